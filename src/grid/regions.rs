//! Which floor cells connect to which, by flood fill.

use bevy::prelude::*;

use super::Grid;

/// The separate areas of floor. Cells connect through sides, never through corners.
#[derive(Clone, Debug)]
pub(crate) struct Regions {
    grid: Grid,
    labels: Vec<Option<u32>>,
    /// The number of cells in each region.
    pub(crate) sizes: Vec<u32>,
}

impl Regions {
    pub(crate) fn of(grid: &Grid) -> Self {
        let mut labels = vec![None; (grid.width() * grid.height()) as usize];
        let mut sizes = Vec::new();
        let mut open = Vec::new();
        for seed in grid.floor_cells() {
            let mut size = 0;
            open.push(seed);
            while let Some(cell) = open.pop() {
                let Some(index) = grid.index(cell) else { continue };
                if !grid.is_wall(cell) && labels[index].is_none() {
                    labels[index] = Some(sizes.len() as u32);
                    size += 1;
                    open.extend([IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|side| cell + side));
                }
            }
            if size > 0 {
                sizes.push(size);
            }
        }
        Self { grid: grid.clone(), labels, sizes }
    }

    /// The region of a cell, or `None` for a wall.
    #[inline]
    pub(crate) fn label(&self, cell: IVec2) -> Option<u32> {
        self.labels[self.grid.index(cell)?]
    }

    pub(crate) fn cells_of(&self, region: u32) -> impl Iterator<Item = IVec2> {
        self.grid.cells().filter(move |&cell| self.label(cell) == Some(region))
    }

    /// Open floor near the middle of the largest region, for a level that names no start.
    pub(crate) fn default_start(&self) -> Option<Vec2> {
        let largest = (0..self.sizes.len()).rev().max_by_key(|&region| self.sizes[region])?;
        let middle = Grid::cell_at(self.grid.extent() / 2.0);
        let crampedness = |&cell: &IVec2| (self.grid.walls_around(cell).count_ones(), cell.distance_squared(middle));
        self.cells_of(largest as u32).min_by_key(crampedness).map(Grid::centre)
    }
}
