//! Where a body of one size may be.
//!
//! A body that needs a gap of `span` cells sees the level as blocks of that many cells square, each
//! named by its bottom-left cell. Among the blocks it is a small body, so one set of rules serves every size.
//! Obstacles come after the cells, in [`shaped_floor`](super::shaped_floor).

use std::collections::{BTreeSet, VecDeque};

use bevy::prelude::*;
use fearless_simd::{i32x8, prelude::*};

use super::{
    CELL, CellKind, Clearance, Grid, SIDES,
    cell_kind::KindSet,
    cells::neighbour_bit,
    sight::{cast, longest},
};
use crate::ai::math::lanes::{Mask, Vectors};

/// A moving body that does not fit where it is looks through this many cells for room.
pub(super) const ROOM_SEARCH: usize = 256;
/// Routes know whole centimetres, so they may clip a corner by nearly this many.
const GRAZE: f32 = 2.5;

/// The level as a body of one size meets it, in centimetres. From [`Grid::floor_for`].
#[derive(Clone, Copy)]
pub struct SizedFloor<'a> {
    pub(super) grid: &'a Grid,
    pub(super) clearance: Clearance,
}

impl Grid {
    /// The level for bodies of that clearance. `Grid`'s own methods are for [`Clearance::SMALL`].
    #[inline(always)]
    pub fn floor_for(&self, clearance: Clearance) -> SizedFloor<'_> {
        SizedFloor { grid: self, clearance }
    }

    /// Whether a body can walk straight from one point to the other.
    pub fn can_walk(&self, from: Vec2, to: Vec2) -> bool {
        self.floor_for(Clearance::SMALL).can_walk(from, to)
    }

    /// The farthest place that a body could stand on the straight line from `from` toward `to`.
    pub fn farthest_toward(&self, from: Vec2, to: Vec2) -> Vec2 {
        self.floor_for(Clearance::SMALL).farthest_toward(from, to)
    }

    /// Where a body ends up that tries to move by `delta`, sliding along any wall it meets.
    #[inline(always)]
    pub fn slide(&self, from: Vec2, delta: Vec2) -> Vec2 {
        self.floor_for(Clearance::SMALL).slide(from, delta)
    }

    /// The point itself if a body may stand there, else the nearest place where it may.
    /// A grid with no floor leaves the point as it is.
    #[inline(always)]
    pub fn nearest_floor(&self, point: Vec2) -> Vec2 {
        self.floor_for(Clearance::SMALL).nearest_floor(point)
    }

    /// Set for at least those of eight small bodies whose `step` to `end` a cell has a say in.
    #[inline(always)]
    pub(crate) fn may_stop<S: Simd>(&self, step: Vectors<S>, end: Vectors<S>) -> Mask<S> {
        let (simd, floor, size) = (end.x.simd, self.floor_for(Clearance::SMALL), self.extent());
        let is_inside = end.x.simd_ge(0.0) & end.x.simd_lt(size.x) & end.y.simd_ge(0.0) & end.y.simd_lt(size.y);
        let end = end.only_if(is_inside);
        let (column, row) = ((end.x / CELL).trunc(), (end.y / CELL).trunc());
        let index: i32x8<S> = (row * self.width() as f32 + column).to_int();
        let walls = i32x8::from_fn(simd, |lane| i32::from(self.walls_around_index(index[lane] as usize)));
        // The bits of the cells beyond each margin that it keeps to.
        let (margin, none) = (Clearance::SMALL.cm(), i32x8::splat(simd, 0));
        let (x, y) = (end.x - column * CELL, end.y - row * CELL);
        let far = x.simd_ge(margin).select(none + 0o111, none)
            | x.simd_le(CELL - margin).select(none + 0o444, none)
            | y.simd_ge(margin).select(none + 0o007, none)
            | y.simd_le(CELL - margin).select(none + 0o700, none);
        !(is_inside & (walls & !far).simd_eq(0) & step.x.abs().max(step.y.abs()).simd_le(floor.safe_step()))
    }

    /// The kinds of the cells in a block.
    #[inline]
    pub(crate) fn block(&self, corner: IVec2, span: i32) -> impl Iterator<Item = CellKind> {
        (0..span).flat_map(move |y| (0..span).map(move |x| self.kind(corner + IVec2::new(x, y))))
    }
}

impl SizedFloor<'_> {
    /// Whether the body may stand with its centre here.
    pub fn fits(self, point: Vec2) -> bool {
        point.is_finite() && !self.is_in_wall(point) && !self.meets_shape(point, point)
    }

    /// Whether the cells alone keep it from a point.
    pub(crate) fn is_in_wall(self, point: Vec2) -> bool {
        !self.is_swept_clear(point, point, self.clearance.cm() - 0.05)
    }

    #[inline(always)]
    fn is_swept_clear(self, from: Vec2, to: Vec2, margin: f32) -> bool {
        self.grid.is_swept_clear(from, to, margin, KindSet::walls(self.clearance.flies()))
    }

    #[inline(always)]
    pub(crate) fn as_small(self) -> Self {
        Self { clearance: self.clearance.as_small(), ..self }
    }

    /// Whether a line touches no cell that stops it.
    pub(super) fn is_between_walls(self, from: Vec2, to: Vec2) -> bool {
        self.is_swept_clear(from, to, 0.05)
    }

    /// Whether nothing that stops it lies right across a line, however narrow the gaps.
    pub(crate) fn is_open(self, from: Vec2, to: Vec2) -> bool {
        self.is_between_walls(from, to) && !self.grid.has_barrier_across(from, to, 0.05)
    }

    /// Whether a cell stops it.
    #[inline(always)]
    pub(crate) fn is_wall(self, cell: IVec2) -> bool {
        self.grid.is_among(cell, KindSet::walls(self.clearance.flies()))
    }

    /// As [`Grid::nearest_floor`], over pits too if it flies.
    #[inline(always)]
    pub(crate) fn nearest_floor(self, point: Vec2) -> Vec2 {
        let point = self.nearest_floor_cell(point);
        self.as_small().off_shapes(point, usize::MAX).unwrap_or(point)
    }

    #[inline(always)]
    fn nearest_floor_cell(self, point: Vec2) -> Vec2 {
        self.as_small().held_off(point, point).unwrap_or_else(|| self.as_small().escape_wall(point))
    }

    #[cold]
    fn escape_wall(self, point: Vec2) -> Vec2 {
        let inside = point.max(Vec2::ZERO).min(self.grid.extent() - 1.0);
        let centre = Grid::cell_at(inside);
        let in_ring = |ring: i32| {
            let sides = (-ring..=ring).flat_map(|along| [(along, -ring), (along, ring), (-ring, along), (ring, along)]);
            self.nearest_among(inside, sides.map(|offset| centre + IVec2::from(offset)))
        };
        // Sides come before corners, or a closing door could squeeze a body between two walls.
        let beside = || self.nearest_among(inside, SIDES.into_iter().map(|side| centre + side));
        let farther = || (1..self.grid.width().max(self.grid.height()) as i32).find_map(in_ring);
        in_ring(0).or_else(beside).or_else(farther).unwrap_or(point)
    }

    /// Whether it can walk straight from one point to the other. An obstacle that is moving does not count.
    #[inline]
    pub fn can_walk(self, from: Vec2, to: Vec2) -> bool {
        self.is_swept_clear(from, to, self.clearance.cm() - 1.0) && self.passes_barriers(from, to)
    }

    /// Whether a body could set off straight for a point, and only have to slide past a corner or two.
    #[inline]
    pub(crate) fn has_line(self, from: Vec2, to: Vec2) -> bool {
        self.is_swept_clear(from, to, self.shift() + 0.05) && self.only_grazes_barriers(from, to)
    }

    /// The point itself if it fits there, else the nearest place where it does, by way of the floor.
    /// Where a room has no such place, it is left wedged there.
    pub fn nearest(self, point: Vec2) -> Vec2 {
        self.find_room(point, usize::MAX).unwrap_or_else(|| self.nearest_floor(point))
    }

    /// The farthest place that it could stand on the straight line from `from` toward `to`.
    pub fn farthest_toward(self, from: Vec2, to: Vec2) -> Vec2 {
        let (distance, direction) = (from.distance(to), (to - from).normalize_or_zero());
        let free = cast(from - self.shift(), direction, distance + 1.0, |block| self.is_blocked(block)) - 1.0;
        let free = longest(free.clamp(0.0, distance), |length| !self.meets_shape(from, from + direction * length));
        self.settled(from + direction * free, from)
    }

    /// Pulls a way straight. Both its `steps` and the corners that are left come last first.
    pub(crate) fn corners_of(
        self,
        mut from: Vec2,
        mut steps: Vec<Vec2>,
        goes_straight: impl Fn(Vec2, Vec2) -> bool,
    ) -> Vec<Vec2> {
        let (mut corners, is_shut) = (Vec::new(), |step: &Vec2| self.is_blocked(self.block_at(*step)));
        loop {
            let straight = steps.iter().position(|&step| goes_straight(from, step));
            let onward = &steps[..straight.unwrap_or(steps.len())];
            // Where a shut door comes next, the corner is the floor beyond, and the route there opens the door.
            let straight = straight.filter(|_| !onward.last().is_some_and(is_shut));
            let Some(index) = straight.or_else(|| onward.iter().rposition(|step| !is_shut(step))) else {
                corners.reverse();
                return corners;
            };
            from = steps[index];
            corners.push(from);
            steps.truncate(index);
        }
    }

    /// Where it ends up when it tries to move by `delta`, sliding along any wall it meets.
    #[inline(always)]
    pub fn slide(self, from: Vec2, delta: Vec2) -> Vec2 {
        if self.grid.has_barriers()
            && let Some(end) = self.slide_among_shapes(from, delta)
        {
            return end;
        }
        let is_short = delta.x.abs() <= self.safe_step() && delta.y.abs() <= self.safe_step();
        if is_short { self.settled_by_cells(from + delta, from) } else { self.slide_far(from, delta) }
    }

    #[inline(never)]
    fn slide_far(self, from: Vec2, delta: Vec2) -> Vec2 {
        let delta = if delta.is_finite() { delta.clamp_length_max(self.grid.extent().length()) } else { Vec2::ZERO };
        let steps = (delta.abs().max_element() / self.safe_step()) as u32 + 1;
        (0..steps).fold(from, |at, _| self.settled_by_cells(at + delta / steps as f32, at))
    }

    /// Less than the margin, so a move this long cannot reach a blocked block from a legal place.
    #[inline(always)]
    fn safe_step(self) -> f32 {
        (self.clearance.margin() - 1) as f32
    }

    /// The nearest legal place for a body that comes `from` another, which it keeps if there is none close by.
    #[inline(always)]
    pub(crate) fn settled(self, point: Vec2, from: Vec2) -> Vec2 {
        self.off_shapes(self.settled_by_cells(point, from), ROOM_SEARCH).unwrap_or(from)
    }

    #[inline(always)]
    pub(super) fn settled_by_cells(self, point: Vec2, from: Vec2) -> Vec2 {
        match self.held_off(point, from) {
            Some(point) => point,
            None => self.search_room(point, ROOM_SEARCH).unwrap_or_else(|| self.nearest_floor_cell(from)),
        }
    }

    /// The block that a body at this point stands in.
    #[inline(always)]
    pub(crate) fn block_at(self, point: Vec2) -> IVec2 {
        Grid::cell_at(point - self.shift())
    }

    #[inline(always)]
    pub(crate) fn centre(self, block: IVec2) -> Vec2 {
        Grid::centre(block) + self.shift()
    }

    #[inline(always)]
    pub(crate) fn is_blocked(self, block: IVec2) -> bool {
        match self.clearance.span() {
            1 => self.is_wall(block),
            span => self.has_wall_in(block, span),
        }
    }

    /// Whether a block, the one a diagonal step from it and the two between are all free.
    #[inline]
    pub(crate) fn is_square_free(self, block: IVec2, step: IVec2) -> bool {
        let square =
            neighbour_bit(0, 0) | neighbour_bit(step.x, 0) | neighbour_bit(0, step.y) | neighbour_bit(step.x, step.y);
        self.blocked_around(block, square) & square == 0
    }

    /// Each cell knows the nine round it, so a large block takes few lookups.
    fn has_wall_in(self, block: IVec2, span: i32) -> bool {
        if span < 3 || self.clearance.flies() {
            return self.grid.block(block, span).any(|kind| kind.stops(self.clearance.flies()));
        }
        let middles = || (1..span + 1).step_by(3).map(|along| along.min(span - 2));
        middles().any(|y| middles().any(|x| self.grid.walls_around(block + IVec2::new(x, y)) != 0))
    }

    /// Which of the `wanted` blocks round one are blocked, as [`neighbour_bit`]s. It may tell of others too.
    #[inline(always)]
    pub(super) fn blocked_around(self, block: IVec2, wanted: u16) -> u16 {
        let is_usual = self.clearance.span() == 1 && !self.clearance.on(self.grid).flies();
        if is_usual { self.grid.walls_around(block) } else { self.blocked_of(block, wanted) }
    }

    /// The place in a free block that is nearest to a point.
    pub(crate) fn nearest_in(self, block: IVec2, point: Vec2) -> Vec2 {
        let corner = block.as_vec2() * CELL + self.shift();
        let inside = point.clamp(corner, corner + (CELL - 1.0));
        self.held_off(inside, inside).unwrap_or(inside)
    }

    fn nearest_among(self, point: Vec2, blocks: impl Iterator<Item = IVec2>) -> Option<Vec2> {
        let places = blocks.filter(|&block| !self.is_blocked(block)).map(|block| self.nearest_in(block, point));
        places.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)))
    }

    #[inline(always)]
    fn shift(self) -> f32 {
        self.clearance.shift() as f32
    }

    /// The point, pushed out of the margins of the blocks round it. `None` if its own block is blocked.
    #[inline(always)]
    fn held_off(self, point: Vec2, from: Vec2) -> Option<Vec2> {
        let (block, margin) = (self.block_at(point), self.clearance.margin() as f32);
        let corner = block.as_vec2() * CELL + self.shift();
        let within = point - corner;
        let near = |along: f32| u16::from(along < margin) | 2 | u16::from(along > CELL - margin) << 2;
        // The columns within reach, repeated in each row within reach. One test spares most bodies.
        let rows = near(within.y);
        let in_reach = near(within.x) * (rows & 1 | (rows & 2) << 2 | (rows & 4) << 4);
        match self.blocked_around(block, in_reach) & in_reach {
            0 => Some(point),
            walls if walls & neighbour_bit(0, 0) == 0 => Some(hold_off(point, point - from, corner, margin, walls)),
            _ => None,
        }
    }

    #[inline(never)]
    fn blocked_of(self, block: IVec2, wanted: u16) -> u16 {
        let is_blocked =
            |bit: &i32| wanted >> bit & 1 == 1 && self.is_blocked(block + IVec2::new(bit % 3, bit / 3) - 1);
        (0..9).filter(is_blocked).map(|bit| 1 << bit).sum()
    }

    /// The nearest legal place, if the floor leads to one within `limit` cells.
    #[inline]
    pub(crate) fn find_room(self, point: Vec2, limit: usize) -> Option<Vec2> {
        self.off_shapes(self.held_off(point, point).or_else(|| self.search_room(point, limit))?, limit)
    }

    /// Spreads over the floor from the point until a cell lies in a free block.
    #[cold]
    fn search_room(self, point: Vec2, limit: usize) -> Option<Vec2> {
        let (span, point) = (self.clearance.span(), self.nearest_floor_cell(point));
        let first = Grid::cell_at(point);
        let search = (first.to_array(), self.clearance, limit);
        if self.grid.no_room[0].has(self.grid.cells_fingerprint(), search) {
            return None;
        }
        let (mut open, mut seen) = (VecDeque::from([first]), BTreeSet::from([first.to_array()]));
        while let Some(cell) = open.pop_front().filter(|_| seen.len() <= limit) {
            let blocks = (0..span * span).map(|index| cell - IVec2::new(index % span, index / span));
            if let Some(place) = self.nearest_among(point, blocks) {
                return Some(place);
            }
            let beside = SIDES.map(|side| cell + side);
            open.extend(beside.into_iter().filter(|&cell| !self.is_wall(cell) && seen.insert(cell.to_array())));
        }
        self.grid.no_room[0].add(self.grid.cells_fingerprint(), search);
        None
    }
}

/// Pushes a point in the free block at `corner` out of the margins of the blocked ones round it.
fn hold_off(mut point: Vec2, moved: Vec2, corner: Vec2, margin: f32, walls: u16) -> Vec2 {
    let low = corner + margin;
    let core = point.max(low).min(low + (CELL - 2.0 * margin));
    let out = point - core;
    let side = |offset: f32| i32::from(offset > 0.0) - i32::from(offset < 0.0);
    let (dx, dy) = (side(out.x), side(out.y));
    let (beside, above) = (walls & neighbour_bit(dx, 0) != 0, walls & neighbour_bit(0, dy) != 0);
    let corner = !beside && !above && walls & neighbour_bit(dx, dy) != 0;
    // A corner pushes the shorter way, which is what lets bodies slip round it. One that only grazes it
    // is pushed across its way, or steps shorter than the graze would never get it past.
    let grazes = out.abs().max_element() <= GRAZE && moved != Vec2::ZERO;
    let depth = if grazes { moved } else { out };
    let shorter_in_x = depth.x.abs() < depth.y.abs();
    if beside || (corner && shorter_in_x) {
        point.x = core.x;
    }
    if above || (corner && !shorter_in_x) {
        point.y = core.y;
    }
    point
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::ai::world::{Passage, Regions};

    #[test]
    fn no_move_of_any_length_or_size_enters_a_margin_or_changes_region() {
        let mut rng = ChaCha8Rng::seed_from_u64(2);
        let mut tried = 0;
        for (clearance, walls) in [(20.0, 0.3), (40.0, 0.3), (60.0, 0.1), (120.0, 0.04), (210.0, 0.01)].repeat(12) {
            let (grid, clearance) = (Grid::from_fn(14, 14, |_, _| rng.gen_bool(walls)), Clearance::of(clearance));
            let (floor, regions) = (grid.floor_for(clearance), Regions::through(&grid, Passage::of(clearance)));
            // Multiples of 50 cm land on cell edges and corners, where rounding would show.
            let mut anywhere = || Vec2::new(rng.gen_range(0..28) as f32, rng.gen_range(0..28) as f32) * 50.0;
            let Some(mut at) = floor.find_room(anywhere(), usize::MAX) else { continue };
            let home = regions.at(at);
            for step in 0..200 {
                at = floor.slide(at, (anywhere() - 675.0) * ((step % 10) as f32 / 9.0).powi(3));
                assert!(grid.is_swept_clear(at, at, clearance.cm() - 0.01, KindSet::walls(false)), "{at}");
                assert_eq!(regions.at(at), home);
            }
            tried += 1;
        }
        assert!(tried > 50);
    }

    #[test]
    fn a_big_body_finds_room_on_its_own_side_of_a_wall_or_stays_wedged() {
        let grid = Grid::parse("......##...\n#####.##...\n...........\n####.######\n......#....\n......#....").unwrap();
        let floor = grid.floor_for(Clearance::for_radius(130.0));
        assert_eq!(floor.nearest(Vec2::new(50.0, 550.0)), Vec2::new(920.0, 480.0));
        let closet = Vec2::new(850.0, 100.0);
        assert_eq!([floor.nearest(closet), floor.slide(closet, Vec2::X * 50.0)], [closet; 2]);
    }

    #[test]
    fn a_body_in_a_new_wall_leaves_by_a_side_and_never_through_a_seam() {
        let grid = Grid::parse("##.\n.##\n###").unwrap();
        assert_eq!(grid.nearest_floor(Vec2::new(195.0, 195.0)), Vec2::new(80.0, 180.0));
    }
}
