//! The navmesh against oracles that know only the grid.

use std::collections::BTreeSet;

use proptest::{prelude::*, test_runner::RngSeed};

use crate::support::*;

fn flood(grid: &Grid, from: IVec2) -> BTreeSet<[i32; 2]> {
    let (mut reached, mut open) = (BTreeSet::new(), vec![from]);
    while let Some(cell) = open.pop() {
        if !grid.is_wall(cell) && reached.insert(cell.to_array()) {
            open.extend([IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|side| cell + side));
        }
    }
    reached
}

fn floor_cells(grid: &Grid) -> Vec<IVec2> {
    let cells = (0..grid.height()).flat_map(|y| (0..grid.width()).map(move |x| UVec2::new(x, y).as_ivec2()));
    cells.filter(|&cell| !grid.is_wall(cell)).collect()
}

/// Slab test against every wall near the segment, each grown by just under the clearance.
fn is_walkable(grid: &Grid, from: Vec2, to: Vec2) -> bool {
    let (low, high) = (Grid::cell_at(from.min(to)) - 1, Grid::cell_at(from.max(to)) + 1);
    let cells = (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y)));
    !cells.filter(|&cell| grid.is_wall(cell)).any(|wall| {
        let [a, b] = [-69.99, 69.99].map(|half| (Grid::centre(wall) + half - from) / (to - from));
        a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(1.0)
    })
}

/// Dijkstra's algorithm over every pair of grown wall corners that see each other.
fn true_distance(grid: &Grid, from: Vec2, to: Vec2) -> f32 {
    let corners = floor_cells(grid).into_iter().flat_map(|cell| {
        let bends = move |side: &IVec2| {
            grid.is_wall(cell + *side) && !grid.is_wall(cell + side.with_y(0)) && !grid.is_wall(cell + side.with_x(0))
        };
        let sides = [(-1, -1), (1, -1), (-1, 1), (1, 1)].map(IVec2::from).into_iter().filter(bends);
        sides.map(move |side| Grid::centre(cell) + side.as_vec2() * 30.0)
    });
    let mut open: Vec<(f32, Vec2)> =
        corners.chain([to]).map(|point| (f32::INFINITY, point)).chain([(0.0, from)]).collect();
    loop {
        open.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (distance, point) = open.pop().unwrap();
        if point == to {
            return distance;
        }
        for (best, other) in &mut open {
            if distance + point.distance(*other) < *best && is_walkable(grid, point, *other) {
                *best = distance + point.distance(*other);
            }
        }
    }
}

/// Up to 30 cells wide, so that many cross the seam between tiles at cell 24.
fn rubble() -> impl Strategy<Value = Grid> {
    (1..30_u32, 1..14_u32, 0.0..0.45, any::<bool>()).prop_flat_map(|(long, short, density, is_tall)| {
        let (width, height) = if is_tall { (short, long) } else { (long, short) };
        let walls = prop::collection::vec(prop::bool::weighted(density), (width * height) as usize);
        walls.prop_map(move |walls| {
            Grid::from_fn(width, height, |x, y| walls[(y * width + x) as usize] && (x, y) != (0, 0))
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 120, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..default() })]

    #[test]
    fn routes_exist_where_a_flood_fill_says_and_are_the_shortest(grid in rubble(), picks in any::<[prop::sample::Index; 4]>()) {
        let (mesh, floor) = (NavMesh::bake(&grid), floor_cells(&grid));
        let from = *picks[0].get(&floor);
        let reached = flood(&grid, from);
        for &to in &floor {
            let route = mesh.route(Grid::centre(from), Grid::centre(to));
            prop_assert_eq!(route.is_some(), reached.contains(&to.to_array()));
            let Some(route) = route.filter(|_| from != to) else { continue };
            prop_assert!(route.windows(2).all(|leg| is_walkable(&grid, leg[0], leg[1])), "{route:?}");
            if picks[1..].iter().any(|pick| *pick.get(&floor) == to) {
                let best = true_distance(&grid, Grid::centre(from), Grid::centre(to));
                prop_assert!((length(&route) - best).abs() < 1.0, "{} for {best}", length(&route));
            }
        }
    }

    #[test]
    fn a_lone_hunter_walks_within_three_percent_of_the_route(grid in rubble(), pick in any::<prop::sample::Index>()) {
        let reached: Vec<_> = flood(&grid, IVec2::ZERO).into_iter().collect();
        let (from, to) = (Grid::centre((*pick.get(&reached)).into()), at(50.0, 50.0));
        let route = length(&NavMesh::bake(&grid).route(from, to).unwrap());
        let mut game = TestGame::new(grid, to, &hunter("path", 300.0, from));
        let seconds = game.seconds_to_catch(60.0).unwrap();
        // It stops 40 cm short, at the player's edge, and the clock runs in whole ticks.
        prop_assert!(seconds * 300.0 <= (route - 40.0).max(0.0) * 1.03 + 5.001, "{seconds} s for {route} cm");
    }
}

#[test]
fn a_wall_along_a_tile_seam_is_respected() {
    for wall in [23, 24] {
        let mesh = NavMesh::bake(&Grid::from_fn(48, 48, |x, y| x == wall && y != 47));
        let route = mesh.route(at(2050.0, 50.0), at(2850.0, 50.0)).unwrap();
        let left = wall as f32 * 100.0 - 20.0;
        assert_eq!(route[1..route.len() - 1], [at(left, 4720.0), at(left + 140.0, 4720.0)]);
    }
}

#[test]
fn there_is_no_route_into_a_wall_off_the_map_or_between_touching_corners() {
    let mesh = NavMesh::bake(&Grid::parse("#.\n.#").unwrap());
    for goal in [at(150.0, 150.0), at(150.0, 50.0), at(-500.0, 50.0), Vec2::NAN] {
        assert_eq!(mesh.route(at(50.0, 50.0), goal), None);
    }
}
