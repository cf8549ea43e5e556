//! What walls hide: sight and rays.

use bevy::prelude::*;

use super::{CELL, Grid, floor};

impl Grid {
    /// Whether the line between two points touches no wall. It is the same in both directions, and
    /// two walls that meet at a corner block it.
    pub fn sees(&self, from: Vec2, to: Vec2) -> bool {
        self.is_swept_clear(from, to, 0.05)
    }

    /// Whether a square that reaches `margin` each way from its centre can slide between the points.
    pub(super) fn is_swept_clear(&self, a: Vec2, b: Vec2, margin: f32) -> bool {
        // Always working upward makes rounding, and so the answer, the same both ways.
        let (low, high) = if (a.y, a.x) <= (b.y, b.x) { (a, b) } else { (b, a) };
        let rise = high.y - low.y;
        let run_per_rise = (high.x - low.x) / rise;
        let x_at = |y: f32| low.x + (y - low.y) * run_per_rise;
        (floor((low.y - margin) / CELL)..=floor((high.y + margin) / CELL)).all(|row| {
            let bottom = (row as f32 * CELL - margin).max(low.y);
            let top = ((row + 1) as f32 * CELL + margin).min(high.y);
            let (x0, x1) = if rise > 1e-3 { (x_at(bottom), x_at(top)) } else { (low.x, high.x) };
            let mut columns = floor((x0.min(x1) - margin) / CELL)..=floor((x0.max(x1) + margin) / CELL);
            columns.all(|column| !self.is_wall(IVec2::new(column, row)))
        })
    }

    /// How far a ray goes along the unit vector `direction` before it meets a wall, up to `limit`.
    pub fn cast(&self, from: Vec2, direction: Vec2, limit: f32) -> f32 {
        cast(from, direction, limit, |cell| self.is_wall(cell))
    }

    /// The share of the 6×6 cells round a point that are floor.
    pub fn openness(&self, point: Vec2) -> f32 {
        let blocks = [(-1.5, -1.5), (1.5, -1.5), (-1.5, 1.5), (1.5, 1.5)].map(Vec2::from);
        let walls = blocks.map(|offset| self.walls_around(Self::cell_at(point + offset * CELL)).count_ones().min(9));
        1.0 - walls.iter().sum::<u32>() as f32 / 36.0
    }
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
