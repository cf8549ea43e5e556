//! Links, storeys, locks and route costs.

use super::host::*;

const WEST: Vec2 = Vec2::new(250.0, 250.0);
const EAST: Vec2 = Vec2::new(1850.0, 250.0);
const FOOT: Vec2 = Vec2::new(750.0, 250.0);
const HEAD: Vec2 = Vec2::new(1350.0, 250.0);

/// Two rooms, with `gap` in the north of the wall between them.
fn two_rooms(gap: CellKind, fixtures: impl IntoIterator<Item = impl Into<Fixture>>) -> Grid {
    let mut grid = Grid::from_kinds(21, 12, |x, y| match (x, y) {
        (10, 10) => gap,
        (10, _) => CellKind::Wall,
        _ => CellKind::Floor,
    });
    grid.add_fixtures(fixtures).unwrap();
    grid
}

fn stairs() -> Link {
    Link::new(FOOT, HEAD)
}

fn phases(host: &mut Host) -> Vec<LinkPhase> {
    host.heard::<LinkEvent>().iter().map(|event| event.phase).collect()
}

#[test]
fn a_walker_takes_a_link_only_if_that_is_quicker() {
    // On foot it is 23 m, and by the link 10 m.
    for (seconds, takes_it) in [(3.0, true), (6.0, false)] {
        let mut host = Host::fighting(two_rooms(CellKind::Floor, [stairs().taking(seconds)])).with_walkers();
        let walker = host.enemy_with("walker", WEST, Order::go_to(EAST));
        host.seconds_until(if takes_it { 6.6 } else { 8.2 }, |host| host.position(walker).distance(EAST) < 50.0);
        assert_eq!(phases(&mut host), [LinkPhase::Entered, LinkPhase::Left][..2 * usize::from(takes_it)]);
        host.assert_no_faults();
    }
}

#[test]
fn a_ledge_leads_one_way() {
    let mut host = Host::fighting(two_rooms(CellKind::Wall, [stairs().one_way()])).with_walkers();
    let [down, up] = [(WEST, EAST), (EAST, WEST)].map(|(from, to)| host.enemy_with("walker", from, Order::go_to(to)));
    host.run(8.0);
    assert!(host.position(down).distance(EAST) < 100.0 && host.position(up).x > 1100.0);
    assert_eq!(host.heard::<NoRoute>().iter().map(|it| it.entity).collect::<Vec<_>>(), [up]);
    host.assert_no_faults();
}

#[test]
fn a_horde_of_several_sizes_hunts_through_stairs() {
    let mut host = Host::fighting(two_rooms(CellKind::Wall, [stairs()]));
    host.player(EAST);
    let place = |index: u8| at(100.0 + 100.0 * f32::from(index % 6), 500.0 + 120.0 * f32::from(index / 6));
    let hunters: Vec<_> =
        (0..30).map(|index| host.hunter(["hound", "brute", "bat"][usize::from(index % 3)], place(index))).collect();
    host.seconds_until(20.0, |host| hunters.iter().all(|&hunter| host.position(hunter).x > 1100.0));
    host.assert_no_faults();
}

#[test]
fn a_crossing_that_the_host_plays_lasts_until_it_is_finished() {
    let mut host = Host::on(two_rooms(CellKind::Wall, [] as [Link; 0])).with_walkers();
    host.world().spawn(stairs().played_by_host());
    let walker = host.enemy_with("walker", WEST, Order::go_to(EAST));
    host.run(3.0);
    assert_eq!((phases(&mut host), host.get::<Crossing>(walker).to), (vec![LinkPhase::Entered], HEAD));
    host.place(walker, at(1050.0, 250.0));
    host.run(1.0);
    assert_eq!(host.position(walker), at(1050.0, 250.0));
    host.command(|commands| _ = commands.entity(walker).finish_crossing());
    host.seconds_until(2.0, |host| host.position(walker).distance(EAST) < 50.0);
    assert_eq!(phases(&mut host), [LinkPhase::Left]);
}

#[test]
fn a_guard_follows_a_player_whom_it_sees_take_the_stairs() {
    let mut host = Host::on(two_rooms(CellKind::Wall, [stairs()])).with_guards();
    let (player, guard) = (host.player(FOOT), host.guard(at(150.0, 250.0), Vec2::X));
    host.seconds_until(3.0, |host| host.state(guard) == EnemyState::Pursue);
    host.command(|commands| _ = commands.entity(player).cross_link());
    host.seconds_until(0.6, |host| host.position(player) == HEAD);
    host.place(player, EAST);
    host.seconds_until(6.0, |host| host.is_attacking(guard, player));
}

#[test]
fn a_search_spreads_up_the_stairs() {
    let mut host = Host::on(two_rooms(CellKind::Wall, [stairs()])).with_guards();
    host.tune("guard", |kind| kind.search_for = 60.0);
    host.player(at(1850.0, 950.0));
    let guard = host.spawn("guard", at(150.0, 1050.0), |new| new.searching(at(650.0, 350.0)));
    host.seconds_until(40.0, |host| host.get::<Brain>(guard).senses_target());
}

#[test]
fn no_sight_noise_or_call_crosses_the_edge_of_a_storey() {
    for is_parted in [false, true] {
        let storey = is_parted.then(|| Storey::new(Vec2::ZERO, at(1000.0, 1200.0)));
        let stirs = |provoke: fn(&mut Host)| {
            let mut host = Host::on(floor_with(21, 12, storey)).with_guards();
            let guard = host.guard(at(850.0, 250.0), Vec2::X);
            host.run(0.2);
            provoke(&mut host);
            host.run_until(2.5, |host| !host.state(guard).is_idle())
        };
        let sight = stirs(|host| _ = host.player(HEAD));
        let noise = stirs(|host| host.world().resource_mut::<Noises>().make(at(1100.0, 250.0), 1.0));
        let call = stirs(|host| _ = (host.player(at(1100.0, 750.0)), host.guard(at(1100.0, 350.0), Vec2::Y)));
        assert_eq!([sight, noise, call], [!is_parted; 3]);
    }
}

#[test]
fn a_locked_door_opens_only_for_its_key() {
    for (doors, key, passes) in
        [(AtDoors::Open, "iron", true), (AtDoors::Open, "gold", false), (AtDoors::Batter, "gold", false)]
    {
        let mut host = Host::fighting(two_rooms(CellKind::Door, [Lock::new(at(1050.0, 1050.0), "iron")]));
        host.define("jailer", |kind| (kind.doors, kind.keys, kind.breaks_walls) = (doors, vec![key.into()], true));
        let (player, jailer) = (host.player(at(1350.0, 1050.0)), host.hunter("jailer", at(650.0, 1050.0)));
        assert_eq!(host.run_until(10.0, |host| host.is_attacking(jailer, player)), passes, "{doors:?}, {key}");
        host.assert_no_faults();
    }
}

#[test]
fn a_route_cost_is_walked_round_and_slows_nobody_who_must_cross_it() {
    let walk = |top: f32| {
        let mut host = Host::fighting(open_floor(21, 12)).with_walkers();
        host.world().spawn(RouteCost::new(at(900.0, 0.0), at(1200.0, top), 5.0));
        let (walker, mut farthest) = (host.enemy_with("walker", WEST, Order::go_to(EAST)), 0.0_f32);
        let seconds = host.seconds_until(9.0, |host| {
            farthest = farthest.max(host.position(walker).y);
            host.position(walker).distance(EAST) < 50.0
        });
        (farthest, seconds)
    };
    let ((round, _), (across, seconds)) = (walk(600.0), walk(1200.0));
    assert!(round >= 600.0 && across < 300.0 && seconds < 5.5, "{round}, {across}, {seconds}");
}

#[test]
fn a_save_goes_on_alike_from_the_middle_of_a_crossing_and_of_an_obstacles_move() {
    fn roll(mut carts: Query<&mut Transform, With<Obstacle>>, clock: Res<SimClock>) {
        carts.iter_mut().for_each(|mut cart| cart.translation.y = 100.0 + 3.0 * clock.tick.min(120) as f32);
    }
    let fresh = || {
        let mut host = Host::on(two_rooms(CellKind::Wall, [stairs().taking(1.0)]));
        host.app.add_systems(SimTick, roll.in_set(SimStage::Finish));
        host.world().spawn((Obstacle::circle(60.0), Transform::from_xyz(1600.0, 100.0, 0.0)));
        host
    };
    let mut host = fresh();
    host.player(EAST);
    let hunters = [WEST, at(150.0, 950.0)].map(|place| host.hunter("hound", place));
    host.seconds_until(3.0, |host| host.world().get::<Crossing>(hunters[0]).is_some());
    let (saved, mut other) = (SavedAi::take(host.world()).unwrap(), fresh());
    saved.load(other.world()).unwrap();
    let world = other.world();
    let cart = world.query_filtered::<Entity, With<Obstacle>>().iter(world).next().unwrap();
    let tick = host.world().resource::<SimClock>().tick;
    other.place(cart, at(1600.0, 100.0 + 3.0 * tick as f32));
    for tick in 0..250 {
        host.tick();
        other.tick();
        assert_eq!(checksum(host.world()), checksum(other.world()), "{tick}");
    }
    assert!(hunters.iter().all(|&hunter| host.position(hunter).x > 1100.0));
}
