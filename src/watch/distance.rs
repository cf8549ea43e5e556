//! Lines and route lengths from the cells alone, so that a fault in the navmesh cannot hide itself.

use std::{cmp::Reverse, collections::BinaryHeap};

use bevy::prelude::*;

use crate::grid::{CELL, Grid};

/// The fields that are kept hold this many cells together, or there are two of them.
const KEPT_CELLS: usize = 8_000_000;
const MOST_FIELDS: usize = 64;
/// A line is tried at points this far apart, in centimetres.
const LINE_STEP: f32 = 10.0;
const SIDES: [IVec2; 8] =
    [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y, IVec2::ONE, IVec2::NEG_ONE, IVec2::new(1, -1), IVec2::new(-1, 1)];

/// Whether one can step from a cell to a neighbour without squeezing between or cutting past walls.
fn can_step(grid: &Grid, cell: IVec2, side: IVec2) -> bool {
    [side, side.with_x(0), side.with_y(0)].into_iter().all(|offset| !grid.is_wall(cell + offset))
}

/// Whether a line stays on floor, and passes between no two walls that touch at a corner.
pub(super) fn is_clear(grid: &Grid, from: Vec2, to: Vec2) -> bool {
    let (steps, mut last) = ((from.distance(to) / LINE_STEP) as u32 + 1, Grid::cell_at(from));
    (0..=steps).all(|step| {
        let cell = Grid::cell_at(from.lerp(to, step as f32 / steps as f32));
        let before = std::mem::replace(&mut last, cell);
        let is_seam = grid.is_wall(cell.with_x(before.x)) && grid.is_wall(cell.with_y(before.y));
        !grid.is_wall(cell) && !is_seam
    })
}

/// Dijkstra's algorithm over the cells, run only as far as questions need.
struct Field {
    goal: IVec2,
    lengths: Vec<f32>,
    open: BinaryHeap<Reverse<(u32, [i32; 2])>>,
}

impl Field {
    fn new(grid: &Grid, goal: IVec2) -> Self {
        let mut lengths = vec![f32::INFINITY; (grid.width() * grid.height()) as usize];
        grid.index(goal).into_iter().for_each(|index| lengths[index] = 0.0);
        Self { goal, lengths, open: [Reverse((0, goal.to_array()))].into() }
    }

    fn length(&self, grid: &Grid, cell: IVec2) -> f32 {
        grid.index(cell).map_or(f32::INFINITY, |index| self.lengths[index])
    }

    /// Settles the cell and those round it.
    fn reach(&mut self, grid: &Grid, wanted: IVec2, is_blocked: impl Fn(IVec2) -> bool) {
        while let Some(&Reverse((bits, cell))) = self.open.peek()
            && f32::from_bits(bits) <= self.length(grid, wanted) + 2.0 * CELL
        {
            self.open.pop();
            let (length, cell) = (f32::from_bits(bits), IVec2::from(cell));
            let is_stale = length > self.length(grid, cell);
            for side in SIDES.into_iter().filter(|&side| !is_stale && can_step(grid, cell, side)) {
                let (next, length) = (cell + side, length + side.as_vec2().length() * CELL);
                let is_free =
                    [side, side.with_x(0), side.with_y(0)].into_iter().all(|offset| !is_blocked(cell + offset));
                if let Some(index) = grid.index(next).filter(|&index| is_free && length < self.lengths[index]) {
                    self.lengths[index] = length;
                    self.open.push(Reverse((length.to_bits(), next.to_array())));
                }
            }
        }
    }
}

/// The fields of the goals that were lately asked for, the latest last.
#[derive(Default)]
pub(super) struct Distances {
    fields: Vec<Field>,
    grid: u64,
}

impl Distances {
    /// About how long the walk is, in centimetres; `None` if there is no way.
    pub(super) fn between(&mut self, grid: &Grid, from: Vec2, goal: Vec2) -> Option<f32> {
        if from.distance(goal) < 3.0 * CELL && is_clear(grid, from, goal) {
            return Some(from.distance(goal));
        }
        if std::mem::replace(&mut self.grid, grid.fingerprint()) != grid.fingerprint() {
            self.fields.clear();
        }
        let (cell, goal_cell) = (Grid::cell_at(from), Grid::cell_at(goal));
        let known = self.fields.iter().rposition(|field| field.goal == goal_cell);
        let mut field = known.map_or_else(|| Field::new(grid, goal_cell), |index| self.fields.remove(index));
        field.reach(grid, cell, |_| false);
        let steps = SIDES.into_iter().filter(|&side| can_step(grid, cell, side)).map(|side| cell + side);
        let by_way_of = |next: IVec2| field.length(grid, next) + from.distance(Grid::centre(next));
        let length = steps.chain([cell]).map(by_way_of).fold(f32::INFINITY, f32::min);
        if self.fields.len() >= (KEPT_CELLS / field.lengths.len()).clamp(2, MOST_FIELDS) {
            self.fields.remove(0);
        }
        self.fields.push(field);
        length.is_finite().then_some(length)
    }
}

/// Whether there is a way through the cells that are not blocked.
pub(super) fn has_way_round(grid: &Grid, from: Vec2, goal: Vec2, is_blocked: impl Fn(IVec2) -> bool) -> bool {
    let mut field = Field::new(grid, Grid::cell_at(goal));
    field.reach(grid, Grid::cell_at(from), is_blocked);
    field.length(grid, Grid::cell_at(from)).is_finite()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_walk_goes_round_walls_and_never_between_touching_corners() {
        let grid = Grid::parse(".#.#.\n...#.\n####.\n###.#").unwrap();
        let walk = |from: (i32, i32), to: (i32, i32)| {
            Distances::default().between(&grid, Grid::centre(from.into()), Grid::centre(to.into()))
        };
        assert_eq!([walk((0, 3), (2, 3)), walk((0, 2), (2, 2))], [Some(400.0), Some(200.0)]);
        assert_eq!([walk((2, 3), (4, 3)), walk((3, 0), (4, 1))], [None; 2]);
    }
}
