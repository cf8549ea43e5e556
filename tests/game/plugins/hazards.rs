//! Ground that enemies keep out of.

use super::host::*;

const FIRE: Vec2 = Vec2::new(1050.0, 550.0);

fn burning(grid: Grid, seconds: f32) -> Host {
    let mut host = Host::fighting(grid).with_walkers();
    host.world().resource_mut::<Hazards>().mark(FIRE, 200.0, seconds);
    host
}

fn is_burnt(host: &Host, enemy: Entity) -> bool {
    host.position(enemy).distance(FIRE) < 200.0
}

#[test]
fn hunters_of_every_style_and_walkers_under_orders_go_round() {
    for kind in ["hound", "shambler", "sentry", "mantis", "bat", "walker"] {
        let (mut host, goal) = (burning(open_floor(21, 11), 60.0), at(1850.0, 550.0));
        host.player(goal);
        let enemy = match kind {
            "walker" => host.enemy_with(kind, at(250.0, 550.0), Order::go_to(goal)),
            _ => host.hunter(kind, at(250.0, 550.0)),
        };
        let arrives = host.run_until(12.0, |host| {
            assert!(!is_burnt(host, enemy), "{kind}");
            host.position(enemy).distance(goal) < 100.0
        });
        assert!(arrives, "{kind}");
        host.assert_no_faults();
    }
}

#[test]
fn a_route_takes_the_other_door_and_crosses_only_where_there_is_none() {
    for has_other_door in [true, false] {
        let mut host = burning(Grid::from_fn(21, 14, |x, y| x == 10 && y != 5 && !(has_other_door && y == 12)), 60.0);
        let (player, hound) = (host.player(at(1850.0, 550.0)), host.hunter("hound", at(250.0, 550.0)));
        let mut has_crossed = false;
        host.seconds_until(10.0, |host| {
            has_crossed |= is_burnt(host, hound);
            host.is_attacking(hound, player)
        });
        assert_eq!(has_crossed, !has_other_door);
    }
}

#[test]
fn even_an_idler_leaves_at_once_and_stays_out() {
    let mut host = burning(open_floor(21, 11), 60.0);
    let idlers = [FIRE, FIRE + at(60.0, 0.0), FIRE - at(0.0, 150.0)].map(|at| host.enemy("hound", at));
    // At most 2 m, at 3 m/s.
    host.seconds_until(0.9, |host| idlers.iter().all(|&it| !is_burnt(host, it)));
    assert!(!host.run_until(30.0, |host| idlers.iter().any(|&it| is_burnt(host, it))));
}

#[test]
fn a_hunter_waits_at_the_edge_for_a_target_inside_until_the_fire_is_out() {
    let mut host = burning(open_floor(21, 11), 20.0);
    let (player, hound) = (host.player(FIRE), host.hunter("hound", at(250.0, 550.0)));
    assert!(!host.run_until(19.9, |host| is_burnt(host, hound)));
    host.seconds_until(1.2, |host| host.is_attacking(hound, player));
    host.assert_no_faults();
}

#[test]
fn allies_get_out_from_under_a_slam() {
    let mut host = Host::fighting(open_floor(21, 11));
    host.define("ogre", |kind| {
        let mut slam = Ability::default();
        (slam.action, slam.radius, slam.windup, slam.cooldown) = (AbilityAction::Slam, 200.0, 1.2, Some(60.0));
        kind.abilities.insert("slam".into(), slam);
    });
    let (player, hound) = (host.player(FIRE), host.hunter("hound", FIRE + at(50.0, 0.0)));
    host.hunter("ogre", at(550.0, 550.0));
    host.seconds_until(4.0, |host| !host.landed().is_empty());
    assert!(!is_burnt(&host, hound));
    host.seconds_until(1.5, |host| host.is_attacking(hound, player));
}
