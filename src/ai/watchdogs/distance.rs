//! Lines and route lengths from the cells alone, so that a fault in the navmesh cannot hide itself.

use std::{cmp::Reverse, collections::BinaryHeap};

use bevy::prelude::*;

use crate::ai::{
    locomotion::Body,
    world::{AtDoors, CELL, CellKind, Clearance, Grid, Kind, cells_in},
};

/// The fields that are kept hold this many cells together, or there are two of them.
const KEPT_CELLS: usize = 8_000_000;
const MOST_FIELDS: usize = 64;
/// A line is tried at points this far apart, in centimetres.
const LINE_STEP: f32 = 10.0;
const SIDES: [IVec2; 8] =
    [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y, IVec2::ONE, IVec2::NEG_ONE, IVec2::new(1, -1), IVec2::new(-1, 1)];

/// What a body can get through, from its size and its kind.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct PathQueryFilter {
    clearance: Clearance,
    doors: bool,
    weak_walls: bool,
}

impl PathQueryFilter {
    pub(super) fn of(body: &Body, kind: &Kind) -> Self {
        Self { clearance: body.size_class(), doors: kind.doors != AtDoors::Stop, weak_walls: kind.breaks_walls }
    }

    pub(super) fn gets_through(self, kind: CellKind) -> bool {
        !kind.is_wall() || (kind == CellKind::Door && self.doors) || (kind == CellKind::WeakWall && self.weak_walls)
    }

    pub(super) fn stands_at(self, grid: &Grid, at: Vec2) -> bool {
        let reach = self.clearance.cm() - 0.5;
        cells_in(at - reach, at + reach).all(|cell| self.gets_through(grid.kind(cell)))
    }

    fn walks_straight(self, grid: &Grid, from: Vec2, to: Vec2) -> bool {
        let steps = (from.distance(to) / LINE_STEP) as u32 + 1;
        match self.clearance.span() {
            1 => is_clear(grid, from, to),
            _ => (0..=steps).all(|step| self.stands_at(grid, from.lerp(to, step as f32 / steps as f32))),
        }
    }

    /// The cells that it stands on when `block` is the bottom-left one.
    fn cells(self, block: IVec2) -> impl Iterator<Item = IVec2> {
        let span = self.clearance.span();
        (0..span * span).map(move |index| block + IVec2::new(index % span, index / span))
    }

    fn fits(self, grid: &Grid, block: IVec2) -> bool {
        self.cells(block).all(|cell| self.gets_through(grid.kind(cell)))
    }

    /// From the middle of a block's bottom-left cell to its own.
    fn shift(self) -> f32 {
        (self.clearance.span() - 1) as f32 * CELL / 2.0
    }
}

/// Whether one can step from a block to a neighbour without squeezing between or cutting past walls.
fn can_step(block: IVec2, side: IVec2, fits: impl Fn(IVec2) -> bool) -> bool {
    [side, side.with_x(0), side.with_y(0)].into_iter().all(|offset| fits(block + offset))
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

/// Dijkstra's algorithm over the blocks of cells that a body stands on, run only as far as questions need.
struct Field {
    goal: IVec2,
    filter: PathQueryFilter,
    lengths: Vec<f32>,
    open: BinaryHeap<Reverse<(u32, [i32; 2])>>,
}

impl Field {
    fn new(grid: &Grid, filter: PathQueryFilter, goal: IVec2) -> Self {
        let lengths = vec![f32::INFINITY; (grid.width() * grid.height()) as usize];
        let mut field = Self { goal, filter, lengths, open: default() };
        for block in filter.cells(goal + 1 - filter.clearance.span()).filter(|&block| filter.fits(grid, block)) {
            let length = (Grid::centre(block) + filter.shift()).distance(Grid::centre(goal));
            grid.index(block).into_iter().for_each(|index| field.lengths[index] = length);
            field.open.push(Reverse((length.to_bits(), block.to_array())));
        }
        field
    }

    fn length(&self, grid: &Grid, cell: IVec2) -> f32 {
        grid.index(cell).map_or(f32::INFINITY, |index| self.lengths[index])
    }

    /// Settles every cell up to a length, which may depend on what has been settled.
    fn reach(&mut self, grid: &Grid, limit: impl Fn(&Self) -> f32, is_blocked: impl Fn(IVec2) -> bool) {
        let filter = self.filter;
        let fits = |block: IVec2| filter.fits(grid, block) && !filter.cells(block).any(&is_blocked);
        while let Some(&Reverse((bits, cell))) = self.open.peek()
            && f32::from_bits(bits) <= limit(self)
        {
            self.open.pop();
            let (length, cell) = (f32::from_bits(bits), IVec2::from(cell));
            let is_stale = length > self.length(grid, cell);
            for side in SIDES.into_iter().filter(|&side| !is_stale && can_step(cell, side, fits)) {
                let (next, length) = (cell + side, length + side.as_vec2().length() * CELL);
                if let Some(index) = grid.index(next).filter(|&index| length < self.lengths[index]) {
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
    pub(super) fn between(&mut self, grid: &Grid, filter: PathQueryFilter, from: Vec2, goal: Vec2) -> Option<f32> {
        // Whole cells would misjudge a short walk.
        if from.distance(goal) < 3.0 * CELL && filter.walks_straight(grid, from, goal) {
            return Some(from.distance(goal));
        }
        let from = from - filter.shift();
        let (cell, field) = (Grid::cell_at(from), self.field(grid, filter, goal));
        field.reach(grid, |field| field.length(grid, cell) + 2.0 * CELL, |_| false);
        let steps = SIDES
            .into_iter()
            .filter(|&side| can_step(cell, side, |block| filter.fits(grid, block)))
            .map(|side| cell + side);
        let by_way_of = |next: IVec2| field.length(grid, next) + from.distance(Grid::centre(next));
        let length = steps.chain([cell]).map(by_way_of).fold(f32::INFINITY, f32::min);
        length.is_finite().then_some(length)
    }

    /// How many cells are less than a walk of `length` centimetres from a goal.
    pub(super) fn cells_within(&mut self, grid: &Grid, filter: PathQueryFilter, goal: Vec2, length: f32) -> usize {
        let field = self.field(grid, filter, goal);
        field.reach(grid, |_| length, |_| false);
        cells_in(goal - length, goal + length).filter(|&cell| field.length(grid, cell) < length).count()
    }

    fn field(&mut self, grid: &Grid, filter: PathQueryFilter, goal: Vec2) -> &mut Field {
        if std::mem::replace(&mut self.grid, grid.fingerprint()) != grid.fingerprint() {
            self.fields.clear();
        }
        let goal = Grid::cell_at(goal);
        let known = self.fields.iter().rposition(|field| (field.goal, field.filter) == (goal, filter));
        let field = known.map_or_else(|| Field::new(grid, filter, goal), |index| self.fields.remove(index));
        if self.fields.len() >= (KEPT_CELLS / field.lengths.len()).clamp(2, MOST_FIELDS) {
            self.fields.remove(0);
        }
        self.fields.push(field);
        self.fields.last_mut().expect("it has just been pushed")
    }
}

/// Whether there is a way through the cells that are not blocked.
pub(super) fn has_way_round(
    grid: &Grid,
    filter: PathQueryFilter,
    [from, goal]: [Vec2; 2],
    is_blocked: impl Fn(IVec2) -> bool,
) -> bool {
    let (mut field, block) = (Field::new(grid, filter, Grid::cell_at(goal)), Grid::cell_at(from - filter.shift()));
    field.reach(grid, |field| field.length(grid, block), is_blocked);
    field.length(grid, block).is_finite()
}

#[cfg(test)]
mod tests {
    use super::*;

    const SMALL: PathQueryFilter = PathQueryFilter { clearance: Clearance::SMALL, doors: false, weak_walls: false };

    #[test]
    fn a_walk_needs_a_gap_as_wide_as_the_body_and_a_door_that_it_can_open() {
        let grid = Grid::parse("..+..\n.....\n..#..").unwrap();
        let wide = PathQueryFilter { clearance: Clearance::for_radius(70.0), ..SMALL };
        let walk =
            |filter| Distances::default().between(&grid, filter, Vec2::new(100.0, 200.0), Vec2::new(450.0, 250.0));
        assert_eq!(
            [SMALL, wide, PathQueryFilter { doors: true, ..wide }].map(|filter| walk(filter).is_some()),
            [true, false, true]
        );
    }

    #[test]
    fn a_walk_goes_round_walls_and_never_between_touching_corners() {
        let grid = Grid::parse(".#.#.\n...#.\n####.\n###.#").unwrap();
        let walk = |from: (i32, i32), to: (i32, i32)| {
            Distances::default().between(&grid, SMALL, Grid::centre(from.into()), Grid::centre(to.into()))
        };
        assert_eq!([walk((0, 3), (2, 3)), walk((0, 2), (2, 2))], [Some(400.0), Some(200.0)]);
        assert_eq!([walk((2, 3), (4, 3)), walk((3, 0), (4, 1))], [None; 2]);
    }
}
