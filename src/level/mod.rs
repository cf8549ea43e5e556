//! Levels: the cell grid, what its walls block, and where grids come from.

mod art;
mod built_in;
mod generator;
mod grid;
mod load;
#[cfg(test)]
mod mangling;
mod regions;
mod scen;
mod text_map;
mod tmx;
mod walls;

pub(crate) use art::{ArtLayer, ArtTile, LevelArt};
pub(crate) use built_in::{BUILT_IN_LEVELS, is_built_in};
pub use grid::{CELL, Grid};
pub(crate) use grid::{MAX_SIDE, floor};
pub(crate) use load::{Level, LevelRequest, Marker};
pub(crate) use regions::Regions;
pub(crate) use scen::{ScenQuery, load_scen};
pub(crate) use walls::CLEARANCE;
