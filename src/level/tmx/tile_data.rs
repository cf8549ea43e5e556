//! Unpacking a layer's tile numbers, never further than the layer's size allows.

use std::io::{self, Read};

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};
use flate2::bufread::{GzDecoder, ZlibDecoder};
use roxmltree::Node;

use crate::{files::excerpt, grid::check_size};

/// The width and height, in cells, of a map, layer or chunk.
pub(super) fn size_of(element: Node) -> Result<(u32, u32), String> {
    let tag = element.tag_name().name();
    let side = |name: &str| {
        let written = element.ancestors().find_map(|node| node.attribute(name));
        let written = written.ok_or_else(|| format!("<{tag}> has no `{name}`"))?;
        let not_whole = |_| format!("<{tag}> has {name}=\"{}\", which is not a whole number", excerpt(written));
        written.trim().parse::<u64>().map_err(not_whole)
    };
    let (width, height) = (side("width")?, side("height")?);
    check_size(width, height)?;
    Ok((width as u32, height as u32))
}

/// The `count` tile numbers in `block`, which is the `<data>` element itself or one of its chunks.
pub(super) fn unpack(data: Node, block: Node, count: usize) -> Result<Vec<u32>, String> {
    let text: String = block.children().filter(Node::is_text).filter_map(|node| node.text()).collect();
    let number = |text: &str| text.parse().map_err(|_| format!("`{}` is not a tile number", excerpt(text)));
    // One more than expected is enough to know that there are too many.
    let most = count + 1;
    let tiles: Vec<u32> = match data.attribute("encoding") {
        None => {
            let tiles = block.children().filter(|child| child.has_tag_name("tile"));
            tiles.take(most).map(|tile| number(tile.attribute("gid").unwrap_or("0"))).collect::<Result<_, _>>()?
        }
        Some("csv") => {
            let fields = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|field| !field.is_empty());
            fields.take(most).map(number).collect::<Result<_, _>>()?
        }
        Some("base64") => unpack_base64(text, data.attribute("compression").unwrap_or(""), most)?,
        Some(other) => return Err(format!("unknown encoding `{}`; save the layer as CSV or Base64", excerpt(other))),
    };
    match tiles.len() {
        found if found < count => Err(format!("the layer's data has {found} tiles, but its size needs {count}")),
        found if found > count => Err(format!("the layer's data has more tiles than the {count} that its size needs")),
        _ => Ok(tiles),
    }
}

fn unpack_base64(mut text: String, compression: &str, most: usize) -> Result<Vec<u32>, String> {
    let damaged = |error: &dyn std::error::Error| format!("the layer's data is damaged: {error}");
    text.retain(|c| !c.is_whitespace());
    let packed = STANDARD_NO_PAD.decode(text.trim_end_matches('=')).map_err(|error| damaged(&error))?;
    let mut bytes = Vec::new();
    let mut drain = |reader: &mut dyn Read| reader.take(4 * most as u64).read_to_end(&mut bytes);
    let drained: io::Result<usize> = match compression {
        "" => drain(&mut &packed[..]),
        "gzip" => drain(&mut GzDecoder::new(&packed[..])),
        "zlib" => drain(&mut ZlibDecoder::new(&packed[..])),
        "zstd" => zstd::Decoder::with_buffer(&packed[..]).and_then(|mut decoder| drain(&mut decoder)),
        other => return Err(format!("unknown compression `{}`; use gzip, zlib or zstd", excerpt(other))),
    };
    drained.map_err(|error| damaged(&error))?;
    Ok(bytes.as_chunks().0.iter().map(|&tile| u32::from_le_bytes(tile)).collect())
}
