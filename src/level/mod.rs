//! Where levels come from: files, the built-in ones and the generator.

mod art;
mod built_in;
mod contents;
mod generator;
mod load;
mod scen;
mod tmx;

pub(crate) use art::{ArtLayer, ArtTile, LevelArt};
pub(crate) use built_in::{BUILT_IN_LEVELS, is_built_in};
pub(crate) use contents::{Level, LevelRequest, Marker};
pub(crate) use scen::{ScenQuery, load_scen};
