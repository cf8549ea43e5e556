//! Unpacking a layer's tile numbers, never further than the layer's size allows.

use std::io::{self, Read};

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};
use bevy::math::UVec2;
use flate2::bufread::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::{FrameDecoder, errors::FrameDecoderError};

use super::{
    document::{LayerPart, Side, TileData},
    reader::Place,
};
use crate::ai::{
    files::{InputError, excerpt},
    world::check_size,
};

/// The width and height, in cells, of a map, layer or chunk.
pub(super) fn size_of(width: Side, height: Side, place: Place) -> Result<UVec2, InputError> {
    check_size(width.0 as u64, height.0 as u64).map_err(|cause| place.fault(cause))?;
    Ok(UVec2::new(width.0 as u32, height.0 as u32))
}

pub(super) fn tile_number(text: &str) -> Result<u32, String> {
    text.parse().map_err(|_| format!("`{}` is not a tile number", excerpt(text)))
}

impl TileData {
    pub(super) fn is_empty(&self) -> bool {
        match self {
            Self::Numbers(numbers) => numbers.is_empty(),
            Self::Encoded(text) => text.trim().is_empty(),
        }
    }
}

/// The `count` tile numbers in `data`, which is the layer's own or one of its chunks'.
pub(super) fn unpack(layer: &LayerPart, data: &TileData, count: usize) -> Result<Vec<u32>, String> {
    // One more than expected is enough to know that there are too many.
    let most = count + 1;
    let tiles: Vec<u32> = match (data, layer.encoding.as_deref()) {
        (TileData::Numbers(numbers), _) => numbers.clone(),
        (TileData::Encoded(text), Some("csv")) => {
            let fields = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|field| !field.is_empty());
            fields.take(most).map(tile_number).collect::<Result<_, _>>()?
        }
        (TileData::Encoded(text), None | Some("base64")) => {
            unpack_base64(text.clone(), layer.compression.as_deref().unwrap_or(""), most)?
        }
        (_, Some(other)) => {
            return Err(format!("unknown encoding `{}`; save the layer as CSV or Base64", excerpt(other)));
        }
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
        "zstd" => unpack_zstd(&packed, 4 * most).and_then(|unpacked| drain(&mut &unpacked[..])),
        other => return Err(format!("unknown compression `{}`; use gzip, zlib or zstd", excerpt(other))),
    };
    drained.map_err(|error| damaged(&error))?;
    Ok(bytes.as_chunks().0.iter().map(|&tile| u32::from_le_bytes(tile)).collect())
}

/// Gives up to `most` bytes.
fn unpack_zstd(packed: &[u8], most: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; most];
    match FrameDecoder::new().decode_all(packed, &mut bytes) {
        Ok(length) => bytes.truncate(length),
        Err(FrameDecoderError::TargetTooSmall) => {}
        Err(error) => return Err(io::Error::other(error)),
    }
    Ok(bytes)
}
