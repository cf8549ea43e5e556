//! What a cell can be.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// What one cell of a [`Grid`](crate::Grid) is. Each has a symbol in text maps.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CellKind {
    /// `.`
    #[default]
    Floor,
    /// `#`
    Wall,
    /// `+`: a shut door, which is a wall until it is opened or battered down.
    Door,
    /// `/`: floor that can be shut.
    OpenDoor,
    /// `%`: a wall that can be broken.
    WeakWall,
    /// `~`: slow floor.
    Mud,
    /// `=`: slow floor.
    Water,
    /// `"`: floor that hides whoever is in it from all but the near.
    TallGrass,
}

impl CellKind {
    pub(crate) const ALL: [Self; 8] =
        [Self::Floor, Self::Wall, Self::Door, Self::OpenDoor, Self::WeakWall, Self::Mud, Self::Water, Self::TallGrass];

    /// Whether it stops bodies, sight and shots.
    #[inline]
    pub fn is_wall(self) -> bool {
        matches!(self, Self::Wall | Self::Door | Self::WeakWall)
    }

    /// A wall is written as Moving AI's `@`, which other programs read too.
    pub(crate) fn symbol(self) -> char {
        ['.', '@', '+', '/', '%', '~', '=', '"'][self as usize]
    }

    pub(crate) fn from_symbol(symbol: char) -> Option<Self> {
        match symbol {
            'G' | 'S' => Some(Self::Floor),
            '#' | 'O' | 'T' | 'W' => Some(Self::Wall),
            _ => Self::ALL.into_iter().find(|kind| kind.symbol() == symbol),
        }
    }
}
