//! Where levels come from: files, the built-in ones and the generator.

mod art;
mod built_in;
mod contents;
mod generator;
mod hosting;
mod load;
mod scen;
mod tmx;

pub(crate) use art::{ArtLayer, ArtTile, LevelArt};
pub(crate) use built_in::{BUILT_IN_LEVELS, is_built_in};
pub use contents::Level;
pub(crate) use contents::{LevelRequest, Marker};
pub use hosting::LevelFile;
pub(crate) use scen::{ScenQuery, load_scen};
