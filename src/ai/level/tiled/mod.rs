//! Maps made in the Tiled editor, saved as XML or JSON. One tile is one cell.
//!
//! The `tiled` crate reads no JSON, gives no lines, drops much that is used here and trusts its input.

mod classes;
mod document;
mod layers;
mod objects;
mod reader;
mod tile_data;
mod tilesets;
mod tmx;
mod xml;

pub(super) use reader::read_map;
