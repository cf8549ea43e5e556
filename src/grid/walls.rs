//! What walls stop: sight, rays and bodies.

use bevy::prelude::*;

use super::{CELL, Grid, cells::neighbour_bit, floor};

/// How far walls hold every body's centre off, in centimetres. Corners are square.
pub(crate) const CLEARANCE: f32 = 20.0;

/// Less than the clearance, so a move this long cannot reach a wall cell from a legal place.
const SAFE_STEP: f32 = CLEARANCE - 1.0;

impl Grid {
    /// Whether the line between two points touches no wall. It is the same in both directions, and
    /// two walls that meet at a corner block it.
    pub fn sees(&self, from: Vec2, to: Vec2) -> bool {
        self.is_swept_clear(from, to, 0.05)
    }

    /// Whether a body can walk straight from one point to the other.
    pub fn can_walk(&self, from: Vec2, to: Vec2) -> bool {
        self.is_swept_clear(from, to, CLEARANCE - 1.0)
    }

    /// Whether a square that reaches `margin` each way from its centre can slide between the points.
    fn is_swept_clear(&self, a: Vec2, b: Vec2, margin: f32) -> bool {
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
        if !direction.is_finite() {
            return 0.0;
        }
        let mut cell = Self::cell_at(from);
        let step = direction.signum().as_ivec2();
        let per_cell = CELL / direction.abs().max(Vec2::splat(1e-9));
        let far_sides = (cell + step.max(IVec2::ZERO)).as_vec2() * CELL;
        let mut crossing = (far_sides - from).abs().max(Vec2::splat(1e-4)) / CELL * per_cell;
        let mut travelled = 0.0;
        while travelled < limit && !self.is_wall(cell) {
            let axis = usize::from(crossing.y < crossing.x);
            travelled = crossing[axis];
            crossing[axis] += per_cell[axis];
            cell[axis] += step[axis];
        }
        travelled.min(limit)
    }

    /// The farthest place that a body could stand on the straight line from `from` toward `to`.
    pub fn farthest_toward(&self, from: Vec2, to: Vec2) -> Vec2 {
        let distance = from.distance(to);
        let direction = (to - from).normalize_or_zero();
        let free = self.cast(from, direction, distance + 1.0) - 1.0;
        self.nearest_floor(from + direction * free.clamp(0.0, distance))
    }

    /// The share of the 6×6 cells round a point that are floor.
    pub fn openness(&self, point: Vec2) -> f32 {
        let blocks = [(-1.5, -1.5), (1.5, -1.5), (-1.5, 1.5), (1.5, 1.5)].map(Vec2::from);
        let walls = blocks.map(|offset| self.walls_around(Self::cell_at(point + offset * CELL)).count_ones().min(9));
        1.0 - walls.iter().sum::<u32>() as f32 / 36.0
    }

    /// Where a body ends up that tries to move by `delta`, sliding along any wall it meets.
    #[inline(always)]
    pub fn slide(&self, from: Vec2, delta: Vec2) -> Vec2 {
        let is_short = delta.x.abs() <= SAFE_STEP && delta.y.abs() <= SAFE_STEP;
        if is_short { self.nearest_floor(from + delta) } else { self.slide_far(from, delta) }
    }

    #[inline(never)]
    fn slide_far(&self, from: Vec2, delta: Vec2) -> Vec2 {
        let delta = if delta.is_finite() { delta.clamp_length_max(self.extent().length()) } else { Vec2::ZERO };
        let steps = (delta.abs().max_element() / SAFE_STEP) as u32 + 1;
        (0..steps).fold(from, |at, _| self.nearest_floor(at + delta / steps as f32))
    }

    /// The point itself if a body may stand there, else the nearest place where it may.
    /// A grid with no floor leaves the point as it is.
    #[inline(always)]
    pub fn nearest_floor(&self, point: Vec2) -> Vec2 {
        let cell = Self::cell_at(point);
        let within = point - cell.as_vec2() * CELL;
        let near = |along: f32| u16::from(along < CLEARANCE) | 2 | u16::from(along > CELL - CLEARANCE) << 2;
        // The columns within reach, repeated in each row within reach. One test spares most bodies.
        let rows = near(within.y);
        let in_reach = near(within.x) * (rows & 1 | (rows & 2) << 2 | (rows & 4) << 4);
        match self.walls_around(cell) & in_reach {
            0 => point,
            walls if walls & neighbour_bit(0, 0) == 0 => hold_off(point, cell, walls),
            _ => self.escape_wall(point),
        }
    }

    #[cold]
    fn escape_wall(&self, point: Vec2) -> Vec2 {
        let inside = point.max(Vec2::ZERO).min(self.extent() - 1.0);
        let centre = Self::cell_at(inside);
        let nearest_in_ring = |ring: i32| {
            let sides = (-ring..=ring).flat_map(|along| [(along, -ring), (along, ring), (-ring, along), (ring, along)]);
            let open = sides.map(|offset| centre + IVec2::from(offset)).filter(|&cell| !self.is_wall(cell));
            let places = open.map(|cell| {
                let corner = cell.as_vec2() * CELL;
                hold_off(inside.clamp(corner, corner + (CELL - 1.0)), cell, self.walls_around(cell))
            });
            places.min_by(|a, b| a.distance_squared(inside).total_cmp(&b.distance_squared(inside)))
        };
        (0..self.width().max(self.height()) as i32).find_map(nearest_in_ring).unwrap_or(point)
    }
}

/// Pushes a point in a floor cell out of the margins of the walls round that cell.
fn hold_off(mut point: Vec2, cell: IVec2, walls: u16) -> Vec2 {
    let low = cell.as_vec2() * CELL + CLEARANCE;
    let core = point.max(low).min(low + (CELL - 2.0 * CLEARANCE));
    let out = point - core;
    let side = |offset: f32| i32::from(offset > 0.0) - i32::from(offset < 0.0);
    let (dx, dy) = (side(out.x), side(out.y));
    let (beside, above) = (walls & neighbour_bit(dx, 0) != 0, walls & neighbour_bit(0, dy) != 0);
    let corner = !beside && !above && walls & neighbour_bit(dx, dy) != 0;
    // A corner pushes the shorter way, which is what lets bodies slip round it.
    let shorter_in_x = out.x.abs() < out.y.abs();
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
    use crate::grid::Regions;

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

    #[test]
    fn no_move_of_any_length_enters_a_margin_or_changes_region() {
        let mut rng = ChaCha8Rng::seed_from_u64(2);
        for _ in 0..50 {
            let grid = rubble(&mut rng);
            let regions = Regions::of(&grid);
            let mut at = grid.nearest_floor(anywhere(&mut rng));
            let home = regions.label(Grid::cell_at(at));
            for _ in 0..200 {
                at = grid.slide(at, (anywhere(&mut rng) - 575.0) * rng.gen_range(0.0..1.0_f32).powi(3));
                assert!(grid.is_swept_clear(at, at, CLEARANCE - 0.01), "{at}");
                assert_eq!(regions.label(Grid::cell_at(at)), home);
            }
        }
    }
}
