//! A random point that is near, and only a short walk away.

use bevy::prelude::*;
use rand::Rng;

use super::{Mobility, NavMesh, Search};
use crate::ai::world::Clearance;

/// A walk counts as short up to this many times the radius.
const DETOUR: f32 = 1.5;
/// After so many draws, of which a failed search counts for `SEARCH`, the room is taken to be small
/// beside the radius, and that is halved.
const DRAWS: u32 = 32;
const SEARCH: u32 = 8;
const HALVINGS: u32 = 8;

/// Working memory for drawing points. It holds nothing between draws that could change one.
#[derive(Resource, Default)]
pub(crate) struct PointPicker {
    search: Search,
    work: u32,
}

impl PointPicker {
    /// The work of its searches since this was last asked.
    pub(crate) fn take_work(&mut self) -> u32 {
        std::mem::take(&mut self.work)
    }

    /// A point drawn evenly from where a body fits, within `radius` of `centre` and a short walk from it.
    pub(crate) fn draw(
        &mut self,
        mesh: &NavMesh,
        clearance: Clearance,
        centre: Vec2,
        radius: f32,
        rng: &mut impl Rng,
    ) -> Option<Vec2> {
        let (floor, mobility) = (mesh.grid().floor_for(clearance), Mobility::of(clearance).on(mesh.grid()));
        let regions = mesh.regions_through(mobility.passage());
        let home = regions.at(centre).filter(|_| radius > 0.0)?;
        let (longest_walk, mut draws) = (radius * DETOUR, 0);
        while draws < DRAWS * HALVINGS {
            let reach = radius / (1 << (draws / DRAWS)) as f32;
            let (low, high) = ((centre - reach).max(Vec2::ZERO), (centre + reach).min(mesh.grid().extent()));
            let point = (low + (high - low) * Vec2::from(rng.r#gen::<(f32, f32)>())).round();
            draws += 1;
            if point.distance(centre) > reach || !floor.fits(point) || regions.at(point) != Some(home) {
                continue;
            } else if floor.can_walk(centre, point) {
                return Some(point);
            }
            self.search.start(mesh, mobility, centre, Some(point));
            self.search.advance(longest_walk, u32::MAX);
            let walk = self.search.route().and_then(|route| Some(route.last()?.beyond));
            self.work = self.work.saturating_add(self.search.work());
            self.search.stop();
            if walk.is_some_and(|walk| walk <= longest_walk) {
                return Some(point);
            }
            draws += SEARCH;
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::ai::world::Grid;

    fn draws(grid: &Grid, centre: Vec2, radius: f32) -> Vec<Vec2> {
        let (mesh, mut picker) = (NavMesh::bake(grid), PointPicker::default());
        let mut rng = ChaCha8Rng::seed_from_u64(3);
        (0..4000).map(|_| picker.draw(&mesh, Clearance::SMALL, centre, radius, &mut rng).unwrap()).collect()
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
        assert_eq!(PointPicker::default().draw(&mesh, Clearance::SMALL, Vec2::splat(150.0), 0.0, &mut rng), None);
    }
}
