//! The cells of floor and wall, and what walls block.

mod cells;
mod regions;
mod text;
mod walls;

pub use cells::{CELL, Grid};
pub(crate) use cells::{check_size, floor};
pub(crate) use regions::Regions;
pub(crate) use text::filled_lines;
pub(crate) use walls::CLEARANCE;
