//! Searchers that share and divide an occupancy map.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::host::*;

/// In cells, with one wall.
const ROOM: IVec2 = IVec2::new(11, 9);
const LAST_KNOWN: Vec2 = Vec2::new(1550.0, 1350.0);

/// Four rooms by three, each with a door to its neighbours, a pillar and a patch of grass.
fn twelve_rooms() -> Grid {
    Grid::from_kinds(4 * ROOM.x as u32 - 1, 3 * ROOM.y as u32 - 1, |x, y| {
        let cell = UVec2::new(x, y).as_ivec2();
        let (room, within) = (cell / ROOM, cell % ROOM);
        match (within.x, within.y) {
            (10, y) if y == 1 + (room.x + 2 * room.y) % 6 => CellKind::Floor,
            (x, 8) if x == 1 + (3 * room.x + room.y) % 8 => CellKind::Floor,
            (10, _) | (_, 8) | (6..=7, 4..=5) => CellKind::Wall,
            (0..=1, 6..=7) => CellKind::TallGrass,
            _ => CellKind::Floor,
        }
    })
}

fn searchers(grid: Grid, count: usize, from: Vec2, place: Vec2) -> (Host, Vec<Entity>) {
    let mut host = Host::on(grid).with_guards();
    host.tune("guard", |kind| kind.search_for = 300.0);
    let spawn = |index| host.spawn("guard", from + at(0.0, 45.0 * index as f32), |new| new.searching(place));
    let guards = (0..count).map(spawn).collect();
    (host, guards)
}

fn anywhere(grid: &Grid, rng: &mut ChaCha8Rng) -> Vec2 {
    let mut places = std::iter::repeat_with(|| grid.extent() * at(rng.r#gen(), rng.r#gen()));
    places.find(|&place| grid.nearest_floor(place) == place && place.distance(LAST_KNOWN) > 500.0).unwrap()
}

fn any_senses(host: &Host, guards: &[Entity]) -> bool {
    guards.iter().any(|&guard| host.get::<Brain>(guard).senses_target())
}

#[test]
fn four_find_a_still_player_in_twelve_rooms_in_half_the_time_that_one_takes() {
    let (grid, mut rng) = (twelve_rooms(), ChaCha8Rng::seed_from_u64(23));
    let hideouts: Vec<Vec2> = (0..50).map(|_| anywhere(&grid, &mut rng)).collect();
    let mesh = NavMesh::bake(&grid);
    let times = |count: usize| {
        let time = |&hideout: &Vec2| {
            let (mut host, guards) = searchers(grid.clone(), count, LAST_KNOWN - at(200.0, 100.0), LAST_KNOWN);
            host.world().insert_resource(mesh.clone());
            host.player(hideout);
            // A lone searcher that is cut short here looks quicker than it is, which only makes the test harder.
            host.run_until(91.0, |host| any_senses(host, &guards));
            host.world().resource::<SimClock>().seconds()
        };
        let mut times: Vec<f32> = hideouts.iter().map(time).collect();
        times.sort_by(f32::total_cmp);
        times
    };
    let (one, four) = (times(1), times(4));
    assert!(four[44] <= 90.0 && four[25] <= one[25] / 2.0, "{four:?} against {one:?}");
}

#[test]
fn tracks_are_the_same_wherever_the_player_hides_until_one_senses_them() {
    let mut rng = ChaCha8Rng::seed_from_u64(5);
    let mut compared = 0;
    for count in [1, 3, 4, 8] {
        let grid = twelve_rooms();
        let place = anywhere(&grid, &mut rng);
        let tracks = |hideout: Option<Vec2>| {
            let (mut host, guards) = searchers(grid.clone(), count, LAST_KNOWN, place);
            hideout.into_iter().for_each(|hideout| _ = host.player(hideout));
            let step = |_| {
                host.tick();
                let bodies =
                    guards.iter().map(|&guard| host.get::<Body>(guard)).map(|body| (body.position, body.facing));
                Some(bodies.collect::<Vec<_>>()).filter(|_| !any_senses(&host, &guards))
            };
            (0..1000).map_while(step).collect::<Vec<_>>()
        };
        let alone = tracks(None);
        for hideout in (0..6).map(|_| anywhere(&grid, &mut rng)) {
            let hunted = tracks(Some(hideout));
            assert!(alone.starts_with(&hunted), "{count} searchers knew of {hideout}");
            compared += hunted.len();
        }
    }
    assert!(compared > 10_000);
}

#[test]
fn two_split_at_a_fork_and_neither_looks_in_a_dead_end_twice() {
    let comb = "
        .#####.#####.#####.#####.
        .#####.#####.#####.#####.
        .#####.#####.#####.#####.
        .........................
        ############.############
        ############.############";
    let (mut host, guards) = searchers(Grid::parse(comb).unwrap(), 2, at(1250.0, 50.0), at(1250.0, 250.0));
    let believed = |host: &mut Host| host.world().resource::<Beliefs>().places(Faction::HORDE).count();
    host.run(4.0);
    let [a, b] = [0, 1].map(|index| host.position(guards[index]).x - 1250.0);
    assert!(a * b < 0.0 && (a - b).abs() > 600.0, "{a} {b}");
    // Each has 12 m to walk and two teeth to look into. Once all is cleared, all is believed again.
    let mut before = usize::MAX;
    host.run(1.0);
    host.seconds_until(6.0, |host| std::mem::replace(&mut before, believed(host)) < before);
}

#[test]
fn a_hunter_that_loses_its_target_searches_along_its_heading() {
    let crossing = |x: u32, y: u32| x != 15 && y != 10;
    for way in [1.0, -1.0] {
        let mut host = Host::on(Grid::from_fn(31, 11, crossing)).with_guards();
        host.tune("guard", |kind| (kind.search_for, kind.notice_seconds, kind.hearing) = (30.0, 0.01, 0.0));
        let guard = host.guard(at(1550.0, 150.0), Vec2::Y);
        let runner = (
            Player,
            Body::new(at(1550.0 - 40.0 * way, 1050.0), 20.0),
            Intent::toward(at(1550.0 + 1500.0 * way, 1050.0), 400.0),
        );
        let runner = host.world().spawn(runner).id();
        host.seconds_until(2.0, |host| host.state(guard) == EnemyState::Search);
        host.world().despawn(runner);
        host.seconds_until(6.0, |host| (host.position(guard).x - 1550.0).abs() > 200.0);
        assert!((host.position(guard).x - 1550.0) * way > 0.0);
    }
}

#[test]
fn a_search_lasts_its_search_for_and_its_map_then_goes() {
    let (mut host, guards) = searchers(twelve_rooms(), 1, LAST_KNOWN, LAST_KNOWN);
    host.tune("guard", |kind| kind.search_for = 12.0);
    assert!((host.seconds_until(13.0, |host| host.state(guards[0]).is_idle()) - 12.0).abs() < 0.2);
    assert!(host.world().resource::<Beliefs>().has_lead(Faction::HORDE));
    host.run(6.0);
    assert!(!host.world().resource::<Beliefs>().has_lead(Faction::HORDE));
}

#[test]
fn a_search_goes_on_from_a_save_as_it_would_have() {
    let (mut first, _) = searchers(twelve_rooms(), 3, LAST_KNOWN, LAST_KNOWN + at(300.0, 0.0));
    first.world().resource_mut::<Signs>().leave(at(450.0, 450.0), 0.6, 60.0);
    first.run(4.0);
    let mut second = Host::on(open_floor(2, 2));
    SavedAi::take(first.world()).unwrap().load(second.world()).unwrap();
    for host in [&mut first, &mut second] {
        host.run(10.0);
    }
    assert_eq!(checksum(first.world()), checksum(second.world()));
}
