//! Writing the checked copy of one Tiled file.

use std::path::Path;

use base64::{Engine, engine::general_purpose::STANDARD};
use roxmltree::Node;

use super::{schema, tile_data};
use crate::{
    files::{InputError, MIB, excerpt, line_of},
    level::contents::MAX_LEVEL_BYTES,
};

/// The top bits of a tile number flip it. The fourth only turns hexagons.
const FLIP_BITS: u32 = 0xE000_0000;
const GID_BITS: u32 = 0x0FFF_FFFF;
/// Attributes that the crate drops, which are passed through it as properties.
const PASSED_ON: [(&str, &[&str]); 2] =
    [("tileset", &["objectalignment", "tilerendersize"]), ("tile", &["x", "y", "width", "height"])];

/// One file's copy, as it is written.
pub(super) struct Draft<'a> {
    pub path: &'a Path,
    pub xml: String,
    pub infinite: bool,
    /// The lowest tile number that has a tileset.
    pub first_gid: u32,
}

impl Draft<'_> {
    pub(super) fn fault(&self, element: Node, cause: impl ToString) -> InputError {
        let line = line_of(element.document().input_text(), element.range().start);
        InputError::new(self.path.display(), cause).at_line(line)
    }

    pub(super) fn size_of(&self, element: Node) -> Result<(u32, u32), InputError> {
        tile_data::size_of(element).map_err(|cause| self.fault(element, cause))
    }

    /// Adds up the layers from their stated sizes, before any is unpacked.
    pub(super) fn check_unpacked_size(&self, root: Node) -> Result<(), InputError> {
        let mut bytes = 0;
        if root.has_tag_name("map") && !self.infinite {
            self.size_of(root)?;
        }
        for block in root.descendants().filter(|node| node.has_tag_name(if self.infinite { "chunk" } else { "layer" }))
        {
            let (width, height) = self.size_of(block)?;
            // The crate stores an infinite layer in whole squares of 16 tiles a side.
            let stored = |side: u32, axis: &str| {
                let from: i64 = block.attribute(axis).and_then(|from| from.trim().parse().ok()).unwrap_or(0);
                u64::from(if self.infinite { (from.rem_euclid(16) as u32 + side).next_multiple_of(16) } else { side })
            };
            bytes += 4 * stored(width, "x") * stored(height, "y");
            if bytes > MAX_LEVEL_BYTES {
                let cause = format!("the layers unpack to more than the limit of {} MiB", MAX_LEVEL_BYTES / MIB);
                return Err(self.fault(block, cause));
            }
        }
        Ok(())
    }

    pub(super) fn copy_properties(&mut self, element: Node) {
        let lists = element.children().filter(|child| child.has_tag_name("properties"));
        let says_solid = |name: &str| ["solid", "collides"].iter().any(|word| name.trim().eq_ignore_ascii_case(word));
        // Descendants, so that a member of a class property counts too.
        let solid = lists
            .flat_map(|list| list.descendants())
            .filter(|property| property.attribute("name").is_some_and(says_solid))
            .map(|property| property.attribute("value").or(property.text()).is_some_and(schema::is_true))
            .max();
        let mut kept = Vec::from_iter(solid.map(|solid| ("solid", "bool", solid.to_string())));
        for name in PASSED_ON.iter().filter(|(tag, _)| element.has_tag_name(*tag)).flat_map(|(_, names)| *names) {
            kept.extend(element.attribute(*name).map(|value| (*name, "string", excerpt(value))));
        }
        if kept.is_empty() || element.has_tag_name("text") {
            return;
        }
        self.open("properties", &[]);
        for (name, kind, value) in kept {
            self.open("property", &[("name", name.into()), ("type", kind.into()), ("value", value)]);
            self.close("property");
        }
        self.close("properties");
    }

    pub(super) fn copy_tile_data(&mut self, layer: Node) -> Result<(), InputError> {
        let data = layer.children().find(|child| child.has_tag_name("data"));
        let data = data.ok_or_else(|| self.fault(layer, "the layer has no <data>"))?;
        self.open("data", &[("encoding", "base64".into())]);
        if self.infinite {
            if data.text().is_some_and(|text| !text.trim().is_empty()) {
                return Err(self.fault(data, "the map is infinite, but this layer's tiles are not in chunks"));
            }
            for chunk in data.children().filter(|child| child.has_tag_name("chunk")) {
                let (width, height) = self.size_of(chunk)?;
                let mut attributes = schema::attributes(chunk).map_err(|cause| self.fault(chunk, cause))?;
                attributes.extend([("width", width.to_string()), ("height", height.to_string())]);
                self.open("chunk", &attributes);
                self.copy_tiles(data, chunk, width * height)?;
                self.close("chunk");
            }
        } else {
            let (width, height) = self.size_of(layer)?;
            self.copy_tiles(data, data, width * height)?;
        }
        self.close("data");
        Ok(())
    }

    fn copy_tiles(&mut self, data: Node, block: Node, count: u32) -> Result<(), InputError> {
        let tiles = tile_data::unpack(data, block, count as usize).map_err(|cause| self.fault(block, cause))?;
        if let Some(stray) = tiles.iter().map(|tile| tile & GID_BITS).find(|gid| (1..self.first_gid).contains(gid)) {
            return Err(self.fault(block, format!("tile {stray} belongs to no tileset; add its tileset to the map")));
        }
        let bytes: Vec<u8> = tiles.iter().flat_map(|tile| (tile & (FLIP_BITS | GID_BITS)).to_le_bytes()).collect();
        STANDARD.encode_string(bytes, &mut self.xml);
        Ok(())
    }

    pub(super) fn open(&mut self, tag: &str, attributes: &[(&str, String)]) {
        self.xml.extend(["<", tag]);
        for (name, value) in attributes {
            let value = value.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
            self.xml.extend([" ", name, "=\"", &value.replace(char::is_control, " "), "\""]);
        }
        self.xml.push('>');
    }

    pub(super) fn close(&mut self, tag: &str) {
        self.xml.extend(["</", tag, ">"]);
    }
}
