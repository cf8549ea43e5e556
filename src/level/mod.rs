//! Levels: the cell grid, what its walls block, and where grids come from.

mod grid;
mod regions;

pub use grid::{CELL, Grid};
pub(crate) use grid::{MAX_SIDE, floor};
pub(crate) use regions::Regions;
