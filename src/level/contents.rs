//! What a level holds, whichever format it came from.

use std::{path::PathBuf, sync::Arc};

use bevy::prelude::*;

use super::LevelArt;
use crate::{
    files::{InputError, MIB},
    grid::Grid,
};

/// The most that a level may hold once unpacked.
pub(super) const MAX_LEVEL_BYTES: u64 = 64 * MIB;

/// A grid with at least one floor cell, and whatever else its file describes. From
/// [`LevelFile::load`](crate::LevelFile::load).
#[derive(Clone, Debug)]
pub struct Level {
    /// The built-in name, or the path as given.
    pub(crate) name: String,
    pub(crate) grid: Grid,
    /// On floor, in centimetres. `None` if the level names no start.
    pub(crate) start: Option<Vec2>,
    /// The enemies that the level places, in file order.
    pub(crate) markers: Vec<Marker>,
    /// `None` if the game is to draw its own look.
    pub(crate) art: Option<Arc<LevelArt>>,
    pub(crate) warnings: Vec<String>,
    /// Every file that it was read from.
    pub(crate) files: Vec<PathBuf>,
}

/// An enemy that a level places.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Marker {
    /// One of [`LevelRequest::kinds`].
    pub kind: String,
    /// On floor, in centimetres.
    pub at: Vec2,
}

pub(crate) struct LevelRequest<'a> {
    /// A built-in name or a path.
    pub level: &'a str,
    /// The Tiled layers that are walls. If empty, the map's own names and properties decide.
    pub wall_layers: &'a [String],
    /// Decides the `generated` level.
    pub seed: u32,
    /// The names of the enemy kinds that a map may place.
    pub kinds: &'a [&'a str],
}

impl Level {
    /// A level of floor and walls alone.
    pub(crate) fn bare(name: &str, grid: Grid) -> Self {
        Self {
            name: name.to_owned(),
            grid,
            start: None,
            markers: Vec::new(),
            art: None,
            warnings: Vec::new(),
            files: Vec::new(),
        }
    }

    /// A level from a format that has no layers.
    pub(super) fn plain(request: &LevelRequest, grid: Grid, start: Option<IVec2>) -> Self {
        let unused = format!("{}: --wall-layer is ignored, because only Tiled maps have layers", request.level);
        Self {
            start: start.map(Grid::centre),
            warnings: if request.wall_layers.is_empty() { Vec::new() } else { vec![unused] },
            ..Self::bare(request.level, grid)
        }
    }

    pub(super) fn from_text_map(request: &LevelRequest, text: &str) -> Result<Self, InputError> {
        Grid::parse_with_start(request.level, text).map(|(grid, start)| Self::plain(request, grid, start))
    }
}

#[cfg(test)]
impl<'a> LevelRequest<'a> {
    pub(super) fn named(level: &'a str) -> Self {
        Self { level, wall_layers: &[], seed: 1, kinds: &["shambler", "crab", "sentry", "hound", "bat"] }
    }
}
