//! Where levels come from: files, the built-in ones and the generator.

mod art;
mod built_in;
mod contents;
mod files;
mod generator;
mod hosting;
mod json;
mod layered;
mod ldtk;
mod load;
mod property;
mod scen;
#[cfg(test)]
mod tests;
mod tiled;
mod values;

pub(crate) use art::{ArtLayer, ArtTile, LevelArt};
pub(crate) use built_in::{BUILT_IN_LEVELS, DEFAULT_LEVEL, is_built_in, yields_to_file};
pub use contents::Level;
pub(crate) use contents::MAX_LEVEL_BYTES;
pub(crate) use contents::{Decor, LevelRequest, Marker, WallChoice};
pub(crate) use files::{Fetched, without_dots};
pub use hosting::LevelFile;
pub(crate) use load::split_level_name;
pub(crate) use scen::{ScenQuery, load_scen};
pub(crate) use values::listed;
