//! The navmesh against oracles that know only the grid.

use std::collections::{BTreeMap, BTreeSet};

use proptest::{prelude::*, test_runner::RngSeed};

use rand::{Rng, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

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
fn is_walkable(grid: &Grid, clearance: f32, from: Vec2, to: Vec2) -> bool {
    let (low, high) = (Grid::cell_at(from.min(to) - clearance), Grid::cell_at(from.max(to) + clearance));
    let cells = (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y)));
    !cells.filter(|&cell| grid.is_wall(cell)).any(|wall| {
        let [a, b] = [-1.0, 1.0].map(|side| (Grid::centre(wall) + side * (clearance + 49.99) - from) / (to - from));
        a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(1.0)
    })
}

/// Dijkstra's algorithm over every pair of grown wall corners that see each other.
fn true_distance(grid: &Grid, clearance: f32, from: Vec2, to: Vec2) -> f32 {
    let corners = floor_cells(grid).into_iter().flat_map(|cell| {
        let bends = move |side: &IVec2| {
            grid.is_wall(cell + *side) && !grid.is_wall(cell + side.with_y(0)) && !grid.is_wall(cell + side.with_x(0))
        };
        let sides = [(-1, -1), (1, -1), (-1, 1), (1, 1)].map(IVec2::from).into_iter().filter(bends);
        sides.map(move |side| Grid::centre(cell) + side.as_vec2() * (50.0 - clearance))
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
            if distance + point.distance(*other) < *best && is_walkable(grid, clearance, point, *other) {
                *best = distance + point.distance(*other);
            }
        }
    }
}

/// The seconds that the quickest eight-way walk from middle to middle takes at 300 cm/s.
fn dijkstra_seconds(grid: &Grid, from: IVec2, to: IVec2) -> f32 {
    let seconds_in = |cell: IVec2| 1.0 / 3.0 / TerrainSettings::default().speed_on(grid.kind(cell));
    let seconds_in: BTreeMap<_, _> =
        floor_cells(grid).into_iter().map(|cell| (cell.to_array(), seconds_in(cell))).collect();
    let (mut open, mut done) = (BTreeSet::from([(0, from.to_array())]), BTreeSet::new());
    loop {
        let (bits, cell) = open.pop_first().unwrap();
        if cell == to.to_array() {
            return f32::from_bits(bits);
        }
        let is_new = done.insert(cell);
        for step in (0..9).map(|index| IVec2::new(index % 3, index / 3) - 1).filter(|_| is_new) {
            let next = IVec2::from(cell) + step;
            if [next, next.with_x(cell[0]), next.with_y(cell[1])].iter().all(|&cell| !grid.is_wall(cell)) {
                let seconds = (seconds_in[&cell] + seconds_in[&next.to_array()]) / 2.0 * step.as_vec2().length();
                open.insert(((f32::from_bits(bits) + seconds).to_bits(), next.to_array()));
            }
        }
    }
}

const KINDS: [CellKind; 7] = {
    use CellKind::*;
    [Floor, Wall, Door, OpenDoor, WeakWall, Mud, Water]
};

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
            prop_assert!(route.windows(2).all(|leg| is_walkable(&grid, 20.0, leg[0], leg[1])), "{route:?}");
            if picks[1..].iter().any(|pick| *pick.get(&floor) == to) {
                let best = true_distance(&grid, 20.0, Grid::centre(from), Grid::centre(to));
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
fn after_any_edits_every_size_has_the_routes_of_a_fresh_bake_and_of_the_oracle() {
    let (rng, mut found, mut missing) = (&mut ChaCha8Rng::seed_from_u64(1), 0, 0);
    for round in 0..16 {
        let (width, height) = [(52, 12), (12, 52), (29, 29), (48, 24)][round % 4];
        let mut grid = Grid::from_fn(width, height, |_, _| rng.gen_bool([0.01, 0.04, 0.1, 0.3][round / 4]));
        let mut mesh = NavMesh::bake(&grid);
        for _ in 0..4 {
            for _ in 0..rng.gen_range(1..12) {
                // Half of them fall on or beside a seam.
                let mut along =
                    |side: u32| if rng.r#gen() { rng.gen_range(0..side as i32) } else { rng.gen_range(21..27) };
                grid.set(IVec2::new(along(width), along(height)), *KINDS.choose(rng).unwrap());
                mesh = mesh.updated(&grid);
            }
            let fresh = NavMesh::bake(&Grid::from_kinds(width, height, |x, y| grid.kind(UVec2::new(x, y).as_ivec2())));
            for size in [20.0, 40.0, 60.0, 120.0, 210.0].map(Clearance::of) {
                let mut place = || {
                    let point = at(rng.gen_range(0..width * 10) as f32, rng.gen_range(0..height * 10) as f32) * 10.0;
                    Some(grid.floor_for(size).nearest(point)).filter(|&place| grid.floor_for(size).fits(place))
                };
                let Some(to) = place() else { continue };
                let field = mesh.routes_to(Mobility::of(size), to, f32::INFINITY);
                for (index, from) in (0..12).filter_map(|_| place()).filter(|&from| from != to).enumerate() {
                    let [route, expected] = [&mesh, &fresh].map(|mesh| mesh.route_for(Mobility::of(size), from, to));
                    let oracle = (index == 0).then(|| true_distance(&grid, size.cm(), from, to));
                    let best = expected.map_or(f32::INFINITY, |route| length(&route));
                    let own = route.as_ref().map_or(f32::INFINITY, |route| length(route));
                    for other in [own, field.distance(from).unwrap_or(f32::INFINITY)].into_iter().chain(oracle) {
                        assert!(
                            other == best || (other - best).abs() < 1.0,
                            "{size:?} {from} {to}: {other} for {best}"
                        );
                    }
                    let mut legs = route.iter().flat_map(|route| route.windows(2)).filter(|leg| leg[0] != leg[1]);
                    assert!(legs.all(|leg| is_walkable(&grid, size.cm(), leg[0], leg[1])), "{route:?}");
                    *(if route.is_some() { &mut found } else { &mut missing }) += 1;
                }
            }
        }
    }
    assert!(found > 1500 && missing > 200, "{found} {missing}");
}

#[test]
fn over_mud_and_water_a_walk_takes_within_five_percent_of_dijkstras_time() {
    let rng = &mut ChaCha8Rng::seed_from_u64(2);
    for round in 0..60 {
        let (patch, walls) = ([1, 2, 5][round % 3], [0.0, 0.15][round / 30]);
        let slow: Vec<_> = (0..900)
            .map(|_| *[CellKind::Floor, CellKind::Floor, CellKind::Mud, CellKind::Water].choose(rng).unwrap())
            .collect();
        let grid = Grid::from_kinds(30, 20, |x, y| {
            if x > 0 && rng.gen_bool(walls) { CellKind::Wall } else { slow[(y / patch * 30 + x / patch) as usize] }
        });
        let from = IVec2::new(0, rng.gen_range(0..20));
        let to = IVec2::from(*flood(&grid, from).last().unwrap());
        let (best, [from, to]) = (dijkstra_seconds(&grid, from, to), [from, to].map(Grid::centre));
        let marcher = format!(
            "kinds.probe = {{ sight = 0, hearing = 0 }}\nplace = [{{ kind = 'probe', at = {from}, go_to = {to} }}]"
        );
        for scene in [hunter("path", 300.0, from), marcher] {
            let mut game = TestGame::new(grid.clone(), to, &scene);
            // It stops 40 cm short, which takes a third of a second in mud.
            let seconds = game.seconds_to_catch(60.0).unwrap() + 0.34;
            assert!(seconds <= best * 1.05, "round {round}: {seconds} s for {best} s in {scene}");
        }
    }
}

#[test]
fn oxidized_navigations_own_tiles_serve_the_built_in_levels() {
    for level in ["keep", "moor", "crypt", "generated"] {
        let result = Folder::new().json(&format!("inspect --level {level}"));
        assert!(result["repaired_tiles"] == 0 && result["triangles"].as_u64() > Some(100), "{level}");
    }
}

#[test]
fn a_change_flips_its_cell_on_time_and_a_door_stays_a_door() {
    let changes = "change = [{ time = 1, at = [150, 50], period = 0.5 }, { time = 1.5, at = [299, 0], wall = false, period = 1 }]";
    let mut game = TestGame::new(Grid::parse("..+.").unwrap(), at(50.0, 50.0), changes);
    let mut seen = Vec::new();
    for _ in 0..150 {
        game.tick();
        let (grid, tick) = (game.app.world().resource::<Grid>(), game.app.world().resource::<SimClock>().tick);
        let kinds = [1, 2].map(|x| grid.kind(IVec2::new(x, 0)));
        seen.extend(seen.last().is_none_or(|&(_, last)| last != kinds).then_some((tick, kinds)));
    }
    use CellKind::*;
    let expected = [
        (1, [Floor, Door]),
        (60, [Wall, Door]),
        (90, [Floor, OpenDoor]),
        (120, [Wall, OpenDoor]),
        (150, [Floor, Door]),
    ];
    assert_eq!(seen, expected);
}

#[test]
fn the_player_opens_a_door_by_walking_into_it_and_is_slowed_by_mud() {
    let mut game = TestGame::new(Grid::parse("..+.~~~~~~%").unwrap(), at(50.0, 50.0), "player.speed = 500");
    game.input().movement = Vec2::X;
    game.run_seconds(1.5);
    assert_eq!(game.app.world().resource::<Grid>().changes(), [(IVec2::new(2, 0), CellKind::OpenDoor)]);
    assert!((game.player().velocity.x - 200.0).abs() < 0.1);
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
