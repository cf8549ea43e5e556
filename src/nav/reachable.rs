//! A random point that is near, and only a short walk away.

use bevy::prelude::*;
use rand::Rng;

use super::{NavMesh, Wavefront, mesh::whole};
use crate::math::weighted_choice;

/// A walk counts as short up to this many times the radius.
const DETOUR: f32 = 1.5;
/// Most draws are accepted, so running out of tries means that there is next to no room.
const TRIES: usize = 64;

/// Working memory for drawing points. It holds nothing between draws.
#[derive(Resource, Default)]
pub(crate) struct PointPicker {
    wavefront: Wavefront,
    pieces: Vec<(u32, [Vec2; 3])>,
    areas: Vec<f32>,
}

impl PointPicker {
    /// A point drawn uniformly from the mesh within `radius` of `centre` and a short walk from it.
    pub(crate) fn draw(&mut self, mesh: &NavMesh, centre: Vec2, radius: f32, rng: &mut impl Rng) -> Option<Vec2> {
        let longest_walk = radius * DETOUR;
        self.wavefront.start(mesh, centre, None);
        self.wavefront.advance(mesh, longest_walk, u32::MAX);

        // Triangles can be vast beside the radius, so only their parts near the centre are drawn from.
        self.pieces.clear();
        for triangle in self.wavefront.lit_triangles() {
            let part = clip_to_square(mesh.triangle(triangle), centre, radius);
            let fan = (2..part.len()).map(|index| (triangle, [part[0], part[index - 1], part[index]]));
            self.pieces.extend(fan);
        }
        self.areas.clear();
        self.areas.extend(self.pieces.iter().map(|(_, [a, b, c])| (*b - *a).perp_dot(*c - *a)));

        (0..TRIES).find_map(|_| {
            let (triangle, [a, b, c]) = self.pieces[weighted_choice(&self.areas, rng)?.index];
            let (u, v): (f32, f32) = rng.r#gen();
            // The far half of the parallelogram folds back onto the triangle.
            let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
            let point = mesh.grid().nearest_floor(a + (b - a) * u + (c - a) * v);
            let walk = self.wavefront.link_within(triangle, whole(point))?.distance;
            (point.distance(centre) <= radius && walk <= longest_walk).then_some(point)
        })
    }
}

/// Sutherland–Hodgman clipping against the square that reaches `radius` each way from `centre`.
fn clip_to_square(triangle: [Vec2; 3], centre: Vec2, radius: f32) -> Vec<Vec2> {
    let sides = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
    sides.into_iter().fold(triangle.to_vec(), |polygon, outward| {
        let depth = |point: Vec2| radius - (point - centre).dot(outward);
        let mut kept = Vec::with_capacity(polygon.len() + 1);
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            if depth(from) >= 0.0 {
                kept.push(from);
            }
            if (depth(from) >= 0.0) != (depth(to) >= 0.0) {
                kept.push(from + (to - from) * (depth(from) / (depth(from) - depth(to))));
            }
        }
        kept
    })
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::grid::Grid;

    fn draws(grid: &Grid, centre: Vec2, radius: f32) -> Vec<Vec2> {
        let (mesh, mut picker) = (NavMesh::bake(grid), PointPicker::default());
        let mut rng = ChaCha8Rng::seed_from_u64(3);
        (0..4000).map(|_| picker.draw(&mesh, centre, radius, &mut rng).unwrap()).collect()
    }

    #[test]
    fn a_small_radius_in_a_huge_room_is_filled_evenly() {
        let centre = Vec2::new(2390.0, 1234.0);
        let points = draws(&Grid::from_fn(60, 60, |_, _| false), centre, 100.0);
        let share =
            |test: &dyn Fn(Vec2) -> bool| points.iter().filter(|&&point| test(point - centre)).count() as f32 / 4000.0;
        assert_eq!(share(&|offset| offset.length() <= 100.0), 1.0);
        assert!((share(&|offset| offset.length() < 50.0) - 0.25).abs() < 0.03);
        assert!((share(&|offset| offset.x > 0.0 && offset.y > 0.0) - 0.25).abs() < 0.03);
    }

    #[test]
    fn no_point_falls_in_a_sealed_room_or_a_long_way_round() {
        for door in [None, Some(19)] {
            let grid = Grid::from_fn(9, 20, |x, y| x == 4 && Some(y) != door);
            assert!(draws(&grid, Vec2::new(350.0, 250.0), 400.0).iter().all(|point| point.x <= 380.0));
        }
    }

    #[test]
    fn points_just_round_a_corner_are_drawn() {
        let grid = Grid::from_fn(9, 9, |x, y| (x, y) == (4, 4));
        let centre = Vec2::new(350.0, 450.0);
        assert!(draws(&grid, centre, 400.0).iter().any(|&point| !grid.sees(centre, point)));
    }

    #[test]
    fn a_radius_of_zero_has_no_point() {
        let mesh = NavMesh::bake(&Grid::from_fn(3, 3, |_, _| false));
        let mut rng = ChaCha8Rng::seed_from_u64(3);
        assert_eq!(PointPicker::default().draw(&mesh, Vec2::splat(150.0), 0.0, &mut rng), None);
    }
}
