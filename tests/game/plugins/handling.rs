//! A body's own turn rate, acceleration and speed factor.

use super::host::*;

fn yard(grid: Grid, turn_rate: Option<f32>, acceleration: Option<f32>) -> Host {
    let mut host = Host::on(grid).with_walkers();
    host.tune("walker", |kind| (kind.turn_rate, kind.acceleration) = (turn_rate, acceleration));
    host
}

fn walker_facing(host: &mut Host, place: Vec2, facing: Vec2, request: MoveRequest) -> Entity {
    let walker = host.enemy_with("walker", place, request);
    host.world().get_mut::<Body>(walker).unwrap().facing = facing;
    walker
}

/// The body before each tick until it has arrived, and after the last.
fn track(host: &mut Host, walker: Entity, limit: f32) -> Vec<Body> {
    let mut track = vec![host.get::<Body>(walker)];
    host.seconds_until(limit, |host| {
        track.push(host.get::<Body>(walker));
        assert!(matches!(host.status(walker), MoveStatus::Moving | MoveStatus::Arrived), "{:?}", host.status(walker));
        host.status(walker) == MoveStatus::Arrived
    });
    track
}

#[test]
fn it_gathers_speed_and_brakes_onto_its_goal() {
    let mut host = yard(open_floor(12, 3), None, Some(150.0));
    let walker = walker_facing(&mut host, at(50.0, 150.0), Vec2::X, MoveRequest::to(at(950.0, 150.0)));
    let track = track(&mut host, walker, 6.0);
    // 2 s and 3 m each to gather speed and to brake, and 3 m between.
    assert!((track.len() as f32 * TICK - 5.0).abs() < 0.2, "{}", track.len());
    assert!(track.windows(2).all(|pair| pair[0].velocity.distance(pair[1].velocity) < 150.0 * TICK + 0.05));
    host.run(1.0);
    assert!(host.position(walker).distance(at(950.0, 150.0)) < 1.0);
}

#[test]
fn it_turns_at_its_rate_walks_only_where_it_faces_and_never_circles_its_goal() {
    for (rate, goal) in [(90.0, at(250.0, 550.0)), (20.0, at(550.0, 600.0)), (360.0, at(1050.0, 950.0))] {
        let mut host = yard(open_floor(12, 12), Some(rate), None);
        let request = MoveRequest::to(goal).facing(Vec2::NEG_Y);
        let walker = walker_facing(&mut host, at(550.0, 550.0), Vec2::X, request);
        let most = (rate * TICK).to_radians() + 1e-3;
        for pair in track(&mut host, walker, 270.0 / rate + 2.5).windows(2) {
            assert!(pair[0].facing.perp_dot(pair[1].facing).abs() < most && pair[0].facing.dot(pair[1].facing) > 0.0);
            assert!(pair[1].velocity.distance(pair[1].facing * pair[1].velocity.length()) < 0.5);
        }
        assert!(host.get::<Body>(walker).facing.y > -0.99);
        host.run(180.0 / rate);
        assert_eq!(host.get::<Body>(walker).facing, Vec2::NEG_Y);
    }
}

#[test]
fn clumsy_hunters_get_through_doors_and_round_corners() {
    for (turn_rate, acceleration) in [(Some(60.0), None), (None, Some(100.0)), (Some(120.0), Some(300.0))] {
        let grid = Grid::from_fn(15, 9, |x, y| (x == 4 && y != 7) || (x == 9 && y != 1));
        let mut host = yard(grid, turn_rate, acceleration);
        host.player(at(1350.0, 750.0));
        let pack: Vec<_> =
            (0..8_u16).map(|rank| host.hunter("walker", at(150.0, 50.0 + 50.0 * f32::from(rank)))).collect();
        host.seconds_until(40.0, |host| pack.iter().all(|&hunter| host.position(hunter).x > 1050.0));
    }
}

#[test]
fn a_hosts_handling_takes_the_place_of_the_kinds_until_it_is_removed() {
    let mut host = yard(open_floor(5, 5), Some(90.0), None);
    let walker = host.enemy_with("walker", at(250.0, 250.0), Handling::default().with_turn_rate(10.0));
    let rate_after = |host: &mut Host, kinds: Option<f32>| {
        host.tune("walker", |kind| kind.turn_rate = kinds);
        host.tick();
        host.world().get::<Handling>(walker).and_then(Handling::turn_rate)
    };
    assert_eq!(rate_after(&mut host, Some(45.0)), Some(10.0));
    host.world().entity_mut(walker).remove::<Handling>();
    host.tick();
    assert_eq!(host.get::<Handling>(walker).turn_rate(), Some(45.0));
    assert_eq!([Some(30.0), None].map(|kinds| rate_after(&mut host, kinds)), [Some(30.0), None]);
}

#[test]
fn a_speed_factor_slows_or_roots_it_at_once() {
    let mut host = yard(open_floor(40, 3), None, None);
    let walker = host.enemy_with("walker", at(50.0, 150.0), MoveRequest::to(at(3950.0, 150.0)));
    host.run(0.5);
    for (factor, status) in [(0.1, MoveStatus::Moving), (0.0, MoveStatus::Blocked(BlockedBy::NoSpeed))] {
        host.world().get_mut::<Body>(walker).unwrap().speed_factor = factor;
        let from = host.position(walker);
        host.run(5.0);
        assert!((host.position(walker).distance(from) - 5.0 * 300.0 * factor).abs() < 0.1);
        assert_eq!(host.status(walker), status);
    }
    host.world().get_mut::<Body>(walker).unwrap().speed_factor = 2.0;
    host.run(0.2);
    assert!((host.get::<Body>(walker).velocity.x - 600.0).abs() < 0.1);
}

#[test]
fn a_hosts_own_key_of_the_same_name_stays_its_own() {
    let mut kind: Kind = serde_json::from_str(r#"{ "turn_rate": "slow", "acceleration": 3 }"#).unwrap();
    assert_eq!((kind.turn_rate, kind.acceleration, &kind.other["turn_rate"]), (None, None, &"slow".into()));
    kind.acceleration = Some(900.0);
    assert_eq!(serde_json::from_str::<Kind>(&serde_json::to_string(&kind).unwrap()).unwrap(), kind);
}
