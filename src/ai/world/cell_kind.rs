//! What a cell can be.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::Blocks;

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
    /// `|`: it stops bodies, but not sight or shots.
    Window,
    /// `_`: as a window, but a kind that flies crosses it.
    Pit,
    /// `*`: floor that stops sight.
    Smoke,
}

/// Some kinds of cell, a bit for each.
#[derive(Clone, Copy)]
pub(super) struct KindSet(u16);

impl KindSet {
    /// Those that stop so much.
    pub(super) const fn blocking(blocks: Blocks) -> Self {
        let (mut bits, mut index) = (0, 0);
        while index < CellKind::ALL.len() {
            bits |= (matches!(CellKind::ALL[index].blocks(), Some(own) if own.includes(blocks)) as u16) << index;
            index += 1;
        }
        Self(bits)
    }

    /// Those that stop a body.
    #[inline(always)]
    pub(super) const fn walls(flies: bool) -> Self {
        Self(const { Self::blocking(Blocks::Feet) }.0 & !((flies as u16) << CellKind::Pit as u16))
    }

    #[inline(always)]
    pub(super) fn has(self, number: u16) -> bool {
        self.0 >> number & 1 == 1
    }
}

impl CellKind {
    pub(crate) const ALL: [Self; 11] = {
        use CellKind::*;
        [Floor, Wall, Door, OpenDoor, WeakWall, Mud, Water, TallGrass, Window, Pit, Smoke]
    };

    /// What it stops, if anything.
    #[inline]
    pub const fn blocks(self) -> Option<Blocks> {
        match self {
            Self::Wall | Self::Door | Self::WeakWall => Some(Blocks::Both),
            Self::Window | Self::Pit => Some(Blocks::Feet),
            Self::Smoke => Some(Blocks::Sight),
            _ => None,
        }
    }

    /// Whether it stops those who walk.
    #[inline]
    pub fn is_wall(self) -> bool {
        self.stops(false)
    }

    /// Whether it stops a body that flies, or one that does not.
    #[inline]
    pub(crate) fn stops(self, flies: bool) -> bool {
        KindSet::walls(flies).has(self as u16)
    }

    /// A wall is written as Moving AI's `@`, which other programs read too.
    pub(crate) fn symbol(self) -> char {
        ['.', '@', '+', '/', '%', '~', '=', '"', '|', '_', '*'][self as usize]
    }

    pub(crate) fn from_symbol(symbol: char) -> Option<Self> {
        match symbol {
            'G' | 'S' => Some(Self::Floor),
            '#' | 'O' | 'T' | 'W' => Some(Self::Wall),
            _ => Self::ALL.into_iter().find(|kind| kind.symbol() == symbol),
        }
    }
}
