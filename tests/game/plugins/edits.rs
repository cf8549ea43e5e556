//! Doors, weak walls, slow floor, and cells that change under those who walk.

use super::host::*;

const DOOR: IVec2 = IVec2::new(10, 1);
const PLAYER: Vec2 = Vec2::new(1450.0, 150.0);
const START: Vec2 = Vec2::new(650.0, 150.0);

/// A wall at column 10 with `door` in row 1, and a gap in row `gap`.
fn gate(door: CellKind, gap: Option<u32>) -> Host {
    Host::on(Grid::from_kinds(20, 30, |x, y| match (x, y) {
        (10, 1) => door,
        (10, _) if Some(y) != gap => CellKind::Wall,
        _ => CellKind::Floor,
    }))
}

fn set(host: &mut Host, cell: IVec2, kind: CellKind) {
    assert!(host.world().resource_mut::<Grid>().set(cell, kind));
}

fn door_of(host: &mut Host) -> CellKind {
    host.world().resource::<Grid>().kind(DOOR)
}

fn seconds_to_attack(host: &mut Host, hunter: Entity, player: Entity) -> Option<f32> {
    let began = host.world().resource::<SimClock>().tick;
    host.run_until(40.0, |host| host.is_attacking(hunter, player))
        .then(|| host.world().resource::<SimClock>().seconds_since(began))
}

fn stop_at_doors(host: &mut Host) {
    for name in ["hound", "shambler", "mantis", "bat", "brute", "crab"] {
        host.world().resource_mut::<Kinds>().get_mut(name).unwrap().doors = AtDoors::Stop;
    }
}

#[test]
fn a_kind_opens_a_door_batters_it_or_is_stopped_by_it() {
    // The walk is 745 cm, at 300 cm/s.
    for (doors, delay, leaves) in [(AtDoors::Open, 0.5, CellKind::OpenDoor), (AtDoors::Batter, 4.0, CellKind::Floor)] {
        for (style, is_alert) in [("path", true), ("direct", true), ("intercept", true), ("path", false)] {
            let mut host = gate(CellKind::Door, None);
            host.define("probe", |kind| (kind.doors, kind.pursuit, kind.hearing) = (doors, style.into(), 2000.0));
            let player = host.player(PLAYER);
            let hunter = if is_alert { host.hunter("probe", START) } else { host.enemy("probe", START) };
            let seconds = seconds_to_attack(&mut host, hunter, player).unwrap();
            assert!((seconds - 2.5 - delay).abs() < 0.3, "{doors:?} {style}: {seconds}");
            assert_eq!(door_of(&mut host), leaves);
            let heard: Vec<_> =
                host.heard::<Breached>().iter().map(|it| (it.entity, it.cell, it.was, it.now)).collect();
            assert_eq!(heard, [(hunter, DOOR, CellKind::Door, leaves)]);
        }
    }
    let mut host = gate(CellKind::Door, None);
    stop_at_doors(&mut host);
    let (player, hunter) = (host.player(PLAYER), host.hunter("hound", START));
    assert_eq!((seconds_to_attack(&mut host, hunter, player), door_of(&mut host)), (None, CellKind::Door));
}

#[test]
fn a_route_weighs_the_delay_against_the_way_round() {
    // Four seconds are 12 m. The ways round add about 4 m and 40 m.
    for (gap, door) in [(5, CellKind::Door), (25, CellKind::Floor)] {
        let mut host = gate(CellKind::Door, Some(gap));
        host.define("ram", |kind| kind.doors = AtDoors::Batter);
        let (player, ram) = (host.player(PLAYER), host.hunter("ram", START));
        assert!(seconds_to_attack(&mut host, ram, player).is_some());
        assert_eq!(door_of(&mut host), door);
    }
}

#[test]
fn an_ogre_breaks_as_much_weak_wall_as_it_needs_under_orders_and_an_idler_breaks_nothing() {
    let mut host = Host::on(Grid::from_kinds(20, 9, |x, _| if x == 10 { CellKind::WeakWall } else { CellKind::Floor }));
    host.define("ogre", |kind| (kind.radius, kind.breaks_walls) = (130.0, true));
    let ogre = host.enemy("ogre", at(850.0, 450.0));
    host.run(30.0);
    assert_eq!(host.world().resource::<Grid>().count(CellKind::WeakWall), 9);
    host.world().entity_mut(ogre).insert(Order::go_to(at(1650.0, 450.0)));
    assert!(host.run_until(15.0, |host| !host.heard::<Arrived>().is_empty()));
    assert!((5..=6).contains(&host.world().resource::<Grid>().count(CellKind::WeakWall)));
}

#[test]
fn a_closing_door_eases_bodies_out_and_cuts_sight_in_the_same_tick() {
    let mut host = gate(CellKind::OpenDoor, None);
    host.define("post", |kind| (kind.speed, kind.hearing, kind.view_angle) = (0.0, 0.0, 360.0));
    host.player(PLAYER);
    let (inside, watcher) = (host.enemy("post", at(1040.0, 150.0)), host.enemy("post", START));
    // It looks once in four ticks.
    host.run(0.2);
    while !(host.world().resource::<SimClock>().tick + 1 + host.get::<SimId>(watcher).get()).is_multiple_of(4) {
        host.tick();
    }
    assert!(host.get::<Brain>(watcher).senses_target());
    set(&mut host, DOOR, CellKind::Door);
    host.tick();
    let body = host.get::<Body>(inside);
    assert_eq!((body.position, body.velocity), (at(980.0, 150.0), Vec2::ZERO));
    assert!(!host.get::<Brain>(watcher).senses_target());
}

#[test]
fn those_who_are_shut_out_wait_calmly_at_the_nearest_point_and_go_on_when_it_opens() {
    let mut host = gate(CellKind::Door, None);
    stop_at_doors(&mut host);
    host.app.add_plugins(WatchdogPlugin::default());
    host.player(PLAYER);
    let mut cast: Vec<_> = ["hound", "shambler", "mantis", "bat", "brute", "crab"]
        .repeat(3)
        .into_iter()
        .zip(0_u16..)
        .map(|(kind, row)| host.hunter(kind, at(250.0, 250.0 + 100.0 * f32::from(row))))
        .collect();
    cast.push(host.enemy_with("hound", START, Order::go_to(at(1450.0, 2550.0)).ignoring_targets()));
    host.run(30.0);
    let places = |host: &Host| Vec::from_iter(cast.iter().map(|&enemy| host.position(enemy)));
    let before = places(&host);
    host.run(3.0);
    for (before, now) in before.into_iter().zip(places(&host)) {
        assert!(before.distance(now) < 15.0, "{before} {now}");
        assert!(now.distance(at(980.0, 150.0)) < 350.0 || now.distance(at(980.0, 2550.0)) <= 1.0, "{now}");
    }
    assert_eq!(host.heard::<NoRoute>().len(), cast.len());
    assert_eq!(host.world().resource::<Watchdogs>().faults(), []);
    set(&mut host, DOOR, CellKind::OpenDoor);
    assert!(host.run_until(25.0, |host| !host.heard::<Arrived>().is_empty()));
    assert!(places(&host).iter().all(|place| place.x > 1100.0));
}

#[test]
fn hunters_and_marchers_turn_back_from_a_door_that_shuts_and_take_one_that_opens() {
    for (first, then, seconds) in
        [(CellKind::OpenDoor, CellKind::Door, 15.0..22.0), (CellKind::Door, CellKind::OpenDoor, 2.0..4.0)]
    {
        for is_ordered in [false, true] {
            let (mut host, from) = (gate(first, Some(25)), at(650.0, 450.0));
            stop_at_doors(&mut host);
            let walker = if is_ordered {
                host.enemy_with("hound", from, Order::go_to(PLAYER))
            } else {
                host.hunter("hound", from)
            };
            host.world().resource_mut::<Kinds>().get_mut("hound").unwrap().speed = 300.0;
            _ = (!is_ordered).then(|| host.player(PLAYER));
            host.run(0.5);
            set(&mut host, DOOR, then);
            assert!(host.run_until(seconds.end, |host| host.position(walker).distance(PLAYER) < 60.0));
            assert!(host.world().resource::<SimClock>().seconds() > seconds.start);
        }
    }
}

#[test]
fn a_door_that_flips_far_away_changes_nobodys_walk() {
    let walk = |flips: bool| {
        let mut host = Host::on(Grid::from_fn(200, 60, |x, y| x % 4 == 2 && (x * 7 + y) % 11 > 2));
        let marchers = (0..40_u16)
            .map(|row| (at(50.0, 50.0 + 100.0 * f32::from(row)), at(6050.0, 4450.0 - 110.0 * f32::from(row))));
        let marchers: Vec<_> = marchers.map(|(from, to)| host.enemy_with("hound", from, Order::go_to(to))).collect();
        for tick in 0..300 {
            let kind = if flips && tick % 2 == 0 { CellKind::Wall } else { CellKind::Floor };
            host.world().resource_mut::<Grid>().set(IVec2::new(196, 30), kind);
            host.tick();
        }
        Vec::from_iter(marchers.into_iter().map(|marcher| host.position(marcher)))
    };
    let (calm, flipping) = (walk(false), walk(true));
    assert!(calm.iter().all(|place| place.x > 500.0));
    assert_eq!(calm, flipping);
}

#[test]
fn mud_and_water_slow_all_but_those_who_ignore_them() {
    for (floor, ignores_terrain, share) in
        [(CellKind::Mud, false, 0.4), (CellKind::Water, false, 0.6), (CellKind::Mud, true, 1.0)]
    {
        let mut host = Host::on(Grid::from_kinds(30, 1, |_, _| floor));
        host.define("probe", |kind| kind.ignores_terrain = ignores_terrain);
        let walker = host.enemy_with("probe", at(50.0, 50.0), Order::go_to(at(2950.0, 50.0)));
        host.run(2.0);
        assert!((host.get::<Body>(walker).velocity.x - 300.0 * share).abs() < 0.1);
    }
}

#[test]
fn a_wader_goes_round_a_bog_that_a_bat_flies_over() {
    let is_bog = |x: u32, y: u32| (5..15).contains(&x) && y < 8;
    let mut host =
        Host::on(Grid::from_kinds(20, 12, |x, y| if is_bog(x, y) { CellKind::Mud } else { CellKind::Floor }));
    host.player(at(1850.0, 450.0));
    let cast = ["hound", "mantis", "bat"].map(|kind| host.hunter(kind, at(150.0, 450.0)));
    let mut deepest = [0.0_f32; 3];
    host.run_until(12.0, |host| {
        for (deepest, place) in deepest.iter_mut().zip(cast.map(|hunter| host.position(hunter))) {
            *deepest = deepest.max((800.0 - place.y).min(500.0 - (place.x - 1000.0).abs()));
        }
        false
    });
    assert!(deepest[0] < 50.0 && deepest[1] < 50.0 && deepest[2] > 250.0, "{deepest:?}");
    assert!(cast.iter().all(|&hunter| host.position(hunter).x > 1700.0));
}
