//! Checks a map and the files it names, and hands the `tiled` crate a copy that is safe to read.
//!
//! The crate trusts its input: it inflates without limit, allocates for any tile count, follows
//! templates in circles and indexes past short layers. It also reports no lines, and refuses some
//! things that Tiled writes. So the copy holds only what the game uses, each value checked.

use std::{
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
};

use roxmltree::Node;

use super::{Files, draft::Draft, schema, xml};
use crate::{
    files::{InputError, MIB, decode_text, excerpt},
    level::contents::MAX_LEVEL_BYTES,
};

/// Map, template, tileset and collision template make four.
const MAX_FILE_DEPTH: usize = 6;
const MAX_FILES: usize = 4096;
const MAX_OBJECTS: usize = 250_000;

/// The map in `text`. Each object's id is replaced by its byte offset, so that messages can give
/// its line, and `solid` is the only true or false property left.
pub(super) fn read_map(path: &Path, text: &str, files: Files) -> Result<tiled::Map, InputError> {
    let mut vetter = Vetter { files, copies: BTreeMap::new(), bytes_read: 0, objects: 0, depth: 0 };
    vetter.vet_file(path, text, "map")?;
    let copies = &vetter.copies;
    let reader = |path: &Path| copies.get(path).map(String::as_bytes).ok_or(io::Error::from(io::ErrorKind::NotFound));
    tiled::Loader::with_reader(reader).load_tmx_map(path).map_err(|error| InputError::new(path.display(), error))
}

struct Vetter<'a> {
    files: Files<'a>,
    /// By the path that the crate will ask for.
    copies: BTreeMap<PathBuf, String>,
    bytes_read: u64,
    objects: usize,
    /// How many files are open, each named by the one before.
    depth: usize,
}

impl Vetter<'_> {
    fn vet_file(&mut self, path: &Path, text: &str, expected: &str) -> Result<(), InputError> {
        if text.trim_start().starts_with('{') {
            let cause = format!("is JSON, which is not supported; in Tiled, save the {expected} as XML and use that");
            return Err(InputError::new(path.display(), cause));
        }
        let text = xml::excuse_late_declaration(text);
        let document = xml::parse(&path.display().to_string(), &text)?;
        let root = document.root_element();
        let infinite = root.attribute("infinite").is_some_and(schema::is_true);
        let mut draft = Draft { path, xml: String::new(), infinite, first_gid: u32::MAX };
        if !root.has_tag_name(expected) {
            let found = excerpt(root.tag_name().name());
            return Err(draft.fault(root, format!("expected a Tiled {expected}, but the file holds a <{found}>")));
        }
        draft.check_unpacked_size(root)?;
        self.bytes_read += text.len() as u64;
        self.depth += 1;
        self.copy_element(root, &mut draft)?;
        self.depth -= 1;
        self.copies.insert(path.to_owned(), draft.xml);
        Ok(())
    }

    /// Vets the tileset or template that `element` names.
    fn follow(&mut self, element: Node, name: &str, expected: &str, draft: &Draft) -> Result<(), InputError> {
        let path = draft.path.parent().unwrap_or(Path::new("")).join(name);
        if self.copies.contains_key(&path) {
            return Ok(());
        }
        if self.depth == MAX_FILE_DEPTH {
            return Err(draft.fault(element, "templates and tilesets name each other in a circle"));
        }
        let bytes = self.files.read(&path).map_err(|error| draft.fault(element, format!("{expected} {error}")))?;
        if self.bytes_read + bytes.len() as u64 > MAX_LEVEL_BYTES || self.copies.len() >= MAX_FILES {
            let limit = format!("{} MiB or {MAX_FILES} files", MAX_LEVEL_BYTES / MIB);
            return Err(draft.fault(element, format!("the map's tilesets and templates pass the limit of {limit}")));
        }
        self.vet_file(&path, &decode_text(&bytes), expected)
    }

    fn copy_element(&mut self, element: Node, draft: &mut Draft) -> Result<(), InputError> {
        let tag = element.tag_name().name();
        let mut attributes = schema::attributes(element).map_err(|cause| draft.fault(element, cause))?;
        for (name, value) in &attributes {
            match (tag, *name) {
                ("tileset", "source") => self.follow(element, value, "tileset", draft)?,
                ("object", "template") => self.follow(element, value, "template", draft)?,
                ("tileset", "firstgid") => draft.first_gid = draft.first_gid.min(value.parse().unwrap_or(1)),
                _ => {}
            }
        }
        match tag {
            "map" => {
                check_orientation(element).map_err(|cause| draft.fault(element, cause))?;
                attributes.extend([("version", "1.10".into()), ("orientation", "orthogonal".into())]);
            }
            // The crate would make an entry for every tile, and only described tiles need one.
            "tileset" if !element.has_attribute("source") => attributes.push(("tilecount", "0".into())),
            "object" if self.objects == MAX_OBJECTS => {
                return Err(draft.fault(element, format!("the map passes the limit of {MAX_OBJECTS} objects")));
            }
            "object" => {
                self.objects += 1;
                attributes.push(("id", element.range().start.to_string()));
            }
            _ => {}
        }
        if matches!(tag, "map" | "layer") {
            // An infinite map's stated size means nothing.
            let (width, height) = if draft.infinite { (1, 1) } else { draft.size_of(element)? };
            attributes.extend([("width", width.to_string()), ("height", height.to_string())]);
        }
        draft.open(tag, &attributes);
        draft.copy_properties(element);
        match tag {
            "layer" => draft.copy_tile_data(element)?,
            // The crate refuses empty text, and the game shows none.
            "text" => draft.xml.push('-'),
            _ => {}
        }
        // The crate needs tilesets first, and in order.
        let mut children: Vec<Node> = element.children().filter(|&child| schema::is_used(child)).collect();
        let first_gid = |child: &Node| child.attribute("firstgid").and_then(|gid| gid.trim().parse::<u32>().ok());
        children.sort_by_key(|child| (!child.has_tag_name("tileset"), first_gid(child)));
        for child in children {
            self.copy_element(child, draft)?;
        }
        draft.close(tag);
        Ok(())
    }
}

fn check_orientation(map: Node) -> Result<(), String> {
    match map.attribute("orientation") {
        None | Some("orthogonal") => Ok(()),
        Some(other) => Err(format!(
            "the map is {}, but the game needs square cells; in Tiled, set Map > Map Properties > Orientation to \
             Orthogonal",
            excerpt(other)
        )),
    }
}
