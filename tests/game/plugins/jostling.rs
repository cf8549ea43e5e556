//! What a tight throng does to those in it.

use super::host::*;

#[test]
fn a_shooter_that_gets_only_glimpses_does_not_flicker() {
    let grid = Grid::from_fn(8, 6, |x, y| x == 3 && y > 1);
    let mut host = Host::with((PursuitPlugin, IdleBehaviorPlugin, WatchdogPlugin::default()), grid);
    host.define("turret", |kind| (kind.speed, kind.range) = (0.0, 700.0));
    let (seen, hidden) = (at(550.0, 50.0), at(550.0, 550.0));
    let player = host.player(seen);
    host.enemy("turret", at(150.0, 50.0));
    host.run(2.0);
    for gap in [1.06, 0.56].repeat(6) {
        host.place(player, hidden);
        host.run(gap);
        host.place(player, seen);
        host.run(0.16);
    }
    assert!(host.changes().iter().filter(|(state, _)| *state == EnemyState::Attack).count() > 6);
    assert_eq!(host.world().resource::<Watchdogs>().faults().len(), 0);
}

#[test]
fn nobody_stays_stacked_in_a_room_that_is_far_too_full() {
    let mut host = Host::on(open_floor(3, 3));
    let mut stand = |index: u32| {
        let place = at(25.0, 25.0) + at((index % 20) as f32, (index / 20) as f32) * 12.5;
        host.world().spawn((Body::new(place, 20.0), Intent::toward(at(150.0, 150.0), 300.0))).id()
    };
    let bodies: Vec<Entity> = (0..400).map(&mut stand).collect();
    host.run(3.0);
    let places: Vec<Vec2> = bodies.iter().map(|&body| host.get::<Body>(body).position).collect();
    let is_stacked = |place: &&Vec2| places.iter().filter(|other| other.distance(**place) < 3.0).count() > 1;
    assert_eq!(places.iter().filter(is_stacked).count(), 0);
}
