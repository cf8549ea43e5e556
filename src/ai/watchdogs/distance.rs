//! Lines and route lengths by a search of its own, so that a fault in the navmesh cannot hide itself. It goes only by the
//! middles of blocks, and so takes a gap between obstacles that none of those lies in for shut.

use std::{cmp::Reverse, collections::BinaryHeap};

use bevy::prelude::*;

use crate::ai::{
    locomotion::Body,
    world::{AtDoors, Blocks, CELL, CellKind, Clearance, Grid, Kind, cells_in},
};

/// The fields that are kept hold this many cells together, or there are two of them.
const KEPT_CELLS: usize = 8_000_000;
const MOST_FIELDS: usize = 64;
/// A line is tried at points this far apart, in centimetres.
const LINE_STEP: f32 = 10.0;
/// Routes are sure to pass a gap that leaves this much on each side of a body, in centimetres.
const SPARE: f32 = 15.0;
const SIDES: [IVec2; 8] =
    [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y, IVec2::ONE, IVec2::NEG_ONE, IVec2::new(1, -1), IVec2::new(-1, 1)];

/// What a body can get through, from its size and its kind.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct PathQueryFilter {
    clearance: Clearance,
    doors: bool,
    weak_walls: bool,
    keys: u32,
    /// In centimetres a second.
    speed: u32,
}

impl PathQueryFilter {
    pub(super) fn of(body: &Body, kind: &Kind, grid: &Grid) -> Self {
        Self {
            clearance: body.size_class().on(grid),
            doors: kind.doors != AtDoors::Stop,
            weak_walls: kind.breaks_walls,
            keys: kind.keys.iter().fold(0, |bits, key| bits | grid.key_bit(key)),
            speed: if grid.links().is_empty() { 0 } else { kind.speed as u32 },
        }
    }

    pub(super) fn gets_through(self, grid: &Grid, cell: IVec2) -> bool {
        match grid.kind(cell) {
            CellKind::Door => grid.lock_on(cell).map_or(self.doors, |key| self.keys & grid.key_bit(key) != 0),
            CellKind::WeakWall => self.weak_walls,
            kind => !kind.stops(self.clearance.flies()),
        }
    }

    /// Whether it gets past the obstacles along a line, with so much to spare.
    fn passes(self, grid: &Grid, from: Vec2, to: Vec2, spare: f32) -> bool {
        !grid.has_barrier_across(from, to, self.clearance.cm() + spare)
    }

    fn centre(self, block: IVec2) -> Vec2 {
        Grid::centre(block) + self.shift()
    }

    /// The blocks from which it can get at a point.
    fn blocks_at(self, grid: &Grid, point: Vec2) -> impl Iterator<Item = IVec2> {
        let holding = self.cells(Grid::cell_at(point) + 1 - self.clearance.span());
        let is_by_shape = self.clearance.span() == 1 && grid.has_barrier_across(point, point, 2.0 * CELL);
        let beside = SIDES.into_iter().filter(move |_| is_by_shape).map(move |side| Grid::cell_at(point) + side);
        holding.chain(beside.filter(move |&block| is_clear(grid, point, self.centre(block), Blocks::Feet))).filter(
            move |&block| {
                let (centre, reach) = (self.centre(block), self.clearance.cm() - Clearance::SMALL.cm());
                self.fits(grid, block)
                    && self.passes(grid, centre, centre, SPARE)
                    && self.passes(grid, centre, point.move_towards(centre, reach), -1.0)
                    && !grid.has_barrier_across(centre, point, 1.0)
            },
        )
    }

    pub(super) fn stands_at(self, grid: &Grid, at: Vec2) -> bool {
        let reach = self.clearance.cm() - 0.5;
        cells_in(at - reach, at + reach).all(|cell| self.gets_through(grid, cell)) && self.passes(grid, at, at, -0.5)
    }

    fn walks_straight(self, grid: &Grid, from: Vec2, to: Vec2) -> bool {
        let steps = (from.distance(to) / LINE_STEP) as u32 + 1;
        match self.clearance.span() {
            1 => is_clear(grid, from, to, Blocks::Feet) && self.passes(grid, from, to, -1.0),
            _ => (0..=steps).all(|step| self.stands_at(grid, from.lerp(to, step as f32 / steps as f32))),
        }
    }

    /// The cells that it stands on when `block` is the bottom-left one.
    fn cells(self, block: IVec2) -> impl Iterator<Item = IVec2> {
        let span = self.clearance.span();
        (0..span * span).map(move |index| block + IVec2::new(index % span, index / span))
    }

    fn fits(self, grid: &Grid, block: IVec2) -> bool {
        self.cells(block).all(|cell| self.gets_through(grid, cell))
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

/// Whether a line meets nothing that `blocks` so much, and passes between no two such cells that touch at a corner.
pub(super) fn is_clear(grid: &Grid, from: Vec2, to: Vec2, blocks: Blocks) -> bool {
    let stops = |cell: IVec2| grid.kind(cell).blocks().is_some_and(|own| own.includes(blocks));
    let (steps, mut last) = ((from.distance(to) / LINE_STEP) as u32 + 1, Grid::cell_at(from));
    !grid.has_shape_across(from, to, 0.0, blocks)
        && (0..=steps).all(|step| {
            let cell = Grid::cell_at(from.lerp(to, step as f32 / steps as f32));
            let before = std::mem::replace(&mut last, cell);
            let is_seam = stops(cell.with_x(before.x)) && stops(cell.with_y(before.y));
            !stops(cell) && !is_seam
        })
}

/// Dijkstra's algorithm over the blocks of cells that a body stands on, run only as far as questions need.
struct Field {
    goal: Vec2,
    /// The block that each link leads to, the one that it leads from, and its cost.
    links: Vec<(IVec2, IVec2, f32)>,
    filter: PathQueryFilter,
    lengths: Vec<f32>,
    open: BinaryHeap<Reverse<(u32, [i32; 2])>>,
}

impl Field {
    fn new(grid: &Grid, filter: PathQueryFilter, goal: Vec2) -> Self {
        let (lengths, goal) = (vec![f32::INFINITY; (grid.width() * grid.height()) as usize], Self::rounded(grid, goal));
        let at_end = |end: Vec2| filter.blocks_at(grid, end).next().filter(|_| filter.stands_at(grid, end));
        let ways = grid
            .link_ways()
            .filter_map(|it| Some((at_end(it.to)?, at_end(it.from)?, it.seconds * filter.speed as f32)));
        let mut field = Self { goal, links: ways.collect(), filter, lengths, open: default() };
        filter.blocks_at(grid, goal).for_each(|block| field.offer(grid, block, filter.centre(block).distance(goal)));
        field
    }

    /// Goals in one cell share a field, unless an obstacle may lie between them.
    fn rounded(grid: &Grid, goal: Vec2) -> Vec2 {
        if grid.has_barrier_across(goal, goal, 2.0 * CELL) { goal } else { Grid::centre(Grid::cell_at(goal)) }
    }

    fn offer(&mut self, grid: &Grid, block: IVec2, length: f32) {
        if let Some(index) = grid.index(block).filter(|&index| length < self.lengths[index]) {
            self.lengths[index] = length;
            self.open.push(Reverse((length.to_bits(), block.to_array())));
        }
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
            if length > self.length(grid, cell) {
                continue;
            }
            let passes = |side: IVec2| filter.passes(grid, filter.centre(cell), filter.centre(cell + side), SPARE);
            for side in SIDES.into_iter().filter(|&side| can_step(cell, side, fits) && passes(side)) {
                self.offer(grid, cell + side, length + side.as_vec2().length() * CELL);
            }
            for (_, from, cost) in self.links.iter().copied().filter(|(to, ..)| *to == cell).collect::<Vec<_>>() {
                self.offer(grid, from, length + cost);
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
        let passes = |next: &IVec2| filter.passes(grid, from + filter.shift(), filter.centre(*next), -1.0);
        let length = steps.chain([cell]).filter(passes).map(by_way_of).fold(f32::INFINITY, f32::min);
        length.is_finite().then_some(length)
    }

    /// How many cells are less than a walk of `length` centimetres from a goal.
    pub(super) fn cells_within(&mut self, grid: &Grid, filter: PathQueryFilter, goal: Vec2, length: f32) -> usize {
        let field = self.field(grid, filter, goal);
        field.reach(grid, |_| length, |_| false);
        cells_in(goal - length, goal + length).filter(|&cell| field.length(grid, cell) < length).count()
    }

    fn field(&mut self, grid: &Grid, filter: PathQueryFilter, goal: Vec2) -> &mut Field {
        if std::mem::replace(&mut self.grid, grid.routes_fingerprint()) != grid.routes_fingerprint() {
            self.fields.clear();
        }
        let goal = Field::rounded(grid, goal);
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
    let (mut field, block) = (Field::new(grid, filter, goal), Grid::cell_at(from - filter.shift()));
    field.reach(grid, |field| field.length(grid, block), is_blocked);
    field.length(grid, block).is_finite()
}

#[cfg(test)]
mod tests {
    use super::*;

    const SMALL: PathQueryFilter =
        PathQueryFilter { clearance: Clearance::SMALL, doors: false, weak_walls: false, keys: 0, speed: 0 };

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
