//! What walls and obstacles stop: sight, shots and sound.

use bevy::prelude::*;

use super::{Blocks, CELL, Grid, cell_kind::KindSet, floor};

/// A line that comes this near to anything touches it, in centimetres.
const TOUCH: f32 = 0.05;
/// The end of a ray is found to within this many centimetres of an obstacle.
const RAY_PRECISION: f32 = 0.25;

impl Grid {
    /// Whether nothing that stops sight lies between two points. It is the same in both directions, and
    /// two walls that meet at a corner block it. In centimetres.
    pub fn sees(&self, from: Vec2, to: Vec2) -> bool {
        self.is_clear(from, to, Blocks::Sight, const { KindSet::blocking(Blocks::Sight) })
    }

    /// As [`Self::sees`], for a shot or a blow. Only what stops both feet and sight stops that. In centimetres.
    pub fn has_line_of_fire(&self, from: Vec2, to: Vec2) -> bool {
        self.is_clear(from, to, Blocks::Both, const { KindSet::blocking(Blocks::Both) })
    }

    /// As [`Self::sees`], for a body of no size that walks.
    pub(crate) fn is_open_to_feet(&self, from: Vec2, to: Vec2) -> bool {
        self.is_clear(from, to, Blocks::Feet, KindSet::walls(false))
    }

    /// Whether a sound that carries `reach` in the open gets from one point to another. Behind anything that would stop
    /// a shot, the share `muffle` of that is left. In centimetres.
    #[inline(always)]
    pub fn carries(&self, from: Vec2, to: Vec2, reach: f32, muffle: f32) -> bool {
        let distance = from.distance(to);
        distance < reach
            && if distance < reach * muffle {
                self.are_on_one_storey(from, to)
            } else {
                self.has_line_of_fire(from, to)
            }
    }

    #[inline(always)]
    fn is_clear(&self, from: Vec2, to: Vec2, blocks: Blocks, kinds: KindSet) -> bool {
        self.is_swept_clear(from, to, TOUCH, kinds)
            && !self.has_shape_across(from, to, TOUCH, blocks)
            && self.are_on_one_storey(from, to)
    }

    /// Whether a square that reaches `margin` each way from its centre can slide between the points.
    pub(super) fn is_swept_clear(&self, a: Vec2, b: Vec2, margin: f32, kinds: KindSet) -> bool {
        all_swept(a, b, margin, |cell| !self.is_among(cell, kinds))
    }

    /// How far a shot goes along the unit vector `direction` before something stops it, up to `limit`. In centimetres.
    pub fn cast(&self, from: Vec2, direction: Vec2, limit: f32) -> f32 {
        self.cast_against(Blocks::Both, from, direction, limit)
    }

    /// As [`Self::cast`], up to the first thing that stops so much. In centimetres.
    pub fn cast_against(&self, blocks: Blocks, from: Vec2, direction: Vec2, limit: f32) -> f32 {
        let kinds = KindSet::blocking(blocks);
        let free = cast(from, direction, limit, |cell| self.is_among(cell, kinds));
        longest(free, |length| !self.has_shape_across(from, from + direction * length, TOUCH, blocks))
    }

    /// The share of the 6×6 cells round a point that are floor. In centimetres.
    pub fn openness(&self, point: Vec2) -> f32 {
        let blocks = [(-1.5, -1.5), (1.5, -1.5), (-1.5, 1.5), (1.5, 1.5)].map(Vec2::from);
        let walls = blocks.map(|offset| self.walls_around(Self::cell_at(point + offset * CELL)).count_ones().min(9));
        1.0 - walls.iter().sum::<u32>() as f32 / 36.0
    }
}

/// Whether a test passes for every cell that a square touches as it slides between two points. The square reaches
/// `margin` each way from its centre.
#[inline(always)]
pub(super) fn all_swept(a: Vec2, b: Vec2, margin: f32, mut test: impl FnMut(IVec2) -> bool) -> bool {
    // Always working upward makes rounding, and so the answer, the same both ways.
    let (low, high) = if (a.y, a.x) <= (b.y, b.x) { (a, b) } else { (b, a) };
    let rise = high.y - low.y;
    let run_per_rise = (high.x - low.x) / rise;
    let x_at = |y: f32| low.x + (y - low.y) * run_per_rise;
    // `all` over inclusive ranges would not be inlined.
    for row in floor((low.y - margin) / CELL)..floor((high.y + margin) / CELL).saturating_add(1) {
        let bottom = (row as f32 * CELL - margin).max(low.y);
        let top = ((row + 1) as f32 * CELL + margin).min(high.y);
        let (x0, x1) = if rise > 1e-3 { (x_at(bottom), x_at(top)) } else { (low.x, high.x) };
        for column in floor((x0.min(x1) - margin) / CELL)..floor((x0.max(x1) + margin) / CELL).saturating_add(1) {
            if !test(IVec2::new(column, row)) {
                return false;
            }
        }
    }
    true
}

/// The longest line up to `limit` that is clear, by bisection.
pub(super) fn longest(limit: f32, is_clear: impl Fn(f32) -> bool) -> f32 {
    if limit <= 0.0 || is_clear(limit) {
        return limit;
    }
    let (mut clear, mut blocked) = (0.0, limit);
    while blocked - clear > RAY_PRECISION {
        let middle = f32::midpoint(clear, blocked);
        *if is_clear(middle) { &mut clear } else { &mut blocked } = middle;
    }
    clear
}

/// How far a ray goes before it enters a cell that `stops` it, up to `limit`.
#[inline]
pub(super) fn cast(from: Vec2, direction: Vec2, limit: f32, stops: impl Fn(IVec2) -> bool) -> f32 {
    if !direction.is_finite() {
        return 0.0;
    }
    let mut ends = cells_along(from, direction).filter(|&(cell, entered)| entered >= limit || stops(cell));
    ends.next().map_or(limit, |(_, entered)| entered.min(limit))
}

/// The cells that a ray along a unit vector crosses, without end, and how far it has gone as it enters each.
#[inline]
pub(crate) fn cells_along(from: Vec2, direction: Vec2) -> impl Iterator<Item = (IVec2, f32)> {
    let (mut cell, mut travelled) = (Grid::cell_at(from), 0.0);
    let step = direction.signum().as_ivec2();
    let per_cell = CELL / direction.abs().max(Vec2::splat(1e-9));
    let far_sides = (cell + step.max(IVec2::ZERO)).as_vec2() * CELL;
    let mut crossing = (far_sides - from).abs().max(Vec2::splat(1e-4)) / CELL * per_cell;
    std::iter::repeat_with(move || {
        let (entered, axis) = ((cell, travelled), usize::from(crossing.y < crossing.x));
        travelled = crossing[axis];
        crossing[axis] += per_cell[axis];
        cell[axis] += step[axis];
        entered
    })
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    fn rubble(rng: &mut ChaCha8Rng) -> Grid {
        Grid::from_fn(12, 12, |_, _| rng.gen_bool(0.3))
    }

    fn anywhere(rng: &mut ChaCha8Rng) -> Vec2 {
        // Multiples of 50 cm land on cell edges and corners, where rounding would show.
        Vec2::new(rng.gen_range(0..24) as f32, rng.gen_range(0..24) as f32) * 50.0
    }

    #[test]
    fn sight_is_the_same_both_ways_and_never_crosses_a_wall() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let grid = rubble(&mut rng);
        let mut seen = 0;
        for _ in 0..20_000 {
            let (a, b) = (anywhere(&mut rng), anywhere(&mut rng));
            assert_eq!(grid.sees(a, b), grid.sees(b, a));
            if grid.sees(a, b) {
                seen += 1;
                assert!((0..=200).all(|step| !grid.is_wall(Grid::cell_at(a.lerp(b, step as f32 / 200.0)))));
            }
        }
        assert!(seen > 200);
    }

    #[test]
    fn walls_that_touch_at_a_corner_stop_sight_rays_and_bodies() {
        let grid = Grid::from_fn(2, 2, |x, y| x != y);
        let (from, to) = (Vec2::splat(50.0), Vec2::splat(150.0));
        assert!(!grid.sees(from, to));
        assert!((grid.cast(from, Vec2::ONE.normalize(), 500.0) - 70.71).abs() < 0.01);
        assert_eq!(grid.slide(from, to - from), Vec2::splat(80.0));
    }
}
