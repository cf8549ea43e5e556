//! The level cut into squares, each of which is baked by itself.

use std::collections::BTreeSet;

use bevy::prelude::*;

use super::Grid;

/// The side of a tile, in cells.
pub(crate) const TILE: i32 = 24;

/// The tiles of a grid, numbered row by row from the bottom left.
#[derive(Clone, Copy)]
pub(crate) struct Tiles(UVec2);

impl Tiles {
    pub(crate) fn of(grid: &Grid) -> Self {
        Self(UVec2::new(grid.width().div_ceil(TILE as u32), grid.height().div_ceil(TILE as u32)))
    }

    pub(crate) fn count(self) -> usize {
        self.0.element_product() as usize
    }

    /// Its bottom-left cell.
    pub(crate) fn corner(self, tile: usize) -> IVec2 {
        UVec2::new(tile as u32 % self.0.x, tile as u32 / self.0.x).as_ivec2() * TILE
    }

    /// The tile that holds a cell, and the cell's place in it.
    #[inline]
    pub(crate) fn holding(self, cell: IVec2) -> Option<(usize, IVec2)> {
        let (tile, within) = (cell.as_uvec2() / TILE as u32, cell.as_uvec2() % TILE as u32);
        tile.cmplt(self.0).all().then(|| ((tile.y * self.0.x + tile.x) as usize, within.as_ivec2()))
    }

    pub(crate) fn beside(self, tile: usize, side: IVec2) -> Option<usize> {
        self.holding(self.corner(tile) + side * TILE).map(|(tile, _)| tile)
    }

    /// The tiles that come within `border` of a block of `span` that holds one of the cells.
    pub(crate) fn touched_by(self, cells: &[IVec2], span: i32, border: i32) -> BTreeSet<usize> {
        let (mut tiles, last) = (BTreeSet::new(), self.0.as_ivec2() - 1);
        for &cell in cells {
            let [low, high] =
                [cell - (span - 1) - border, cell + border].map(|end| (end / TILE).clamp(IVec2::ZERO, last));
            tiles.extend((low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| (y * (last.x + 1) + x) as usize)));
        }
        tiles
    }
}
