//! Go to, follow, beat and hold.

use EnemyState::*;

use super::host::*;

fn goals(host: &mut Host) -> Vec<Vec2> {
    host.heard::<Arrived>().iter().map(|arrival| arrival.goal).collect()
}

#[test]
fn with_no_player_and_either_plugin_it_goes_round_a_wall_and_says_when_it_is_there() {
    let grid = Grid::parse("..#..\n..#..\n.....").unwrap();
    for mut host in [Host::with(PursuitPlugin, grid.clone()), Host::with(IdleBehaviorPlugin, grid)] {
        let goal = at(450.0, 250.0);
        let hound = host.enemy_with("hound", at(50.0, 250.0), Order::go_to(goal));
        assert!(host.run_until(3.0, |host| host.world().get::<Order>(hound).is_none()));
        assert!(host.position(hound).distance(goal) <= 1.0);
        host.run(0.1);
        let changes = host.changes();
        assert!(
            matches!(changes[..], [(GoTo, Reason::Ordered), (idle, Reason::OrderEnded)] if idle.is_idle()),
            "{changes:?}"
        );
        assert_eq!(goals(&mut host), [goal]);
    }
}

#[test]
fn a_beat_yields_to_a_hunt_and_resumes_at_the_stop_that_was_next() {
    let mut host = Host::on(open_floor(40, 9));
    let stops = [at(250.0, 150.0), at(850.0, 150.0), at(850.0, 750.0)];
    let guard = host.enemy_with("hound", at(50.0, 150.0), Order::beat(stops));
    host.run(3.2);
    assert_eq!(goals(&mut host), stops[..2]);
    let player = host.player(at(1150.0, 450.0));
    assert!(host.run_until(3.0, |host| host.is_attacking(guard, player)));
    host.place(player, at(3950.0, 50.0));
    host.changes();
    host.run(9.5);
    assert_eq!(host.changes(), [(Pursue, Reason::OutOfReach), (Search, Reason::LostPlayer), (Beat, Reason::Resumed)]);
    assert_eq!(goals(&mut host)[..2], [stops[2], stops[0]]);
}

#[test]
fn pace_and_pauses_set_the_time_of_a_lap() {
    let mut host = Host::on(open_floor(9, 3));
    let beat = Order::beat([at(650.0, 150.0), at(50.0, 150.0)]).at_pace(0.5).pausing(1.0);
    host.enemy_with("hound", at(50.0, 150.0), beat);
    // Each stretch is 600 cm at 150 cm/s, and a second's pause follows it.
    let counts = [3.9, 0.4, 4.6, 0.6].map(|seconds| {
        host.run(seconds);
        goals(&mut host).len()
    });
    assert_eq!(counts, [0, 1, 0, 1]);
}

#[test]
fn one_that_is_told_to_ignore_targets_breaks_off_and_walks_past() {
    let mut host = Host::on(open_floor(20, 5));
    let (player, hound) = (host.player(at(950.0, 250.0)), host.hunter("hound", at(50.0, 150.0)));
    assert!(host.run_until(4.0, |host| host.is_attacking(hound, player)));
    host.changes();
    host.world().entity_mut(hound).insert(Order::go_to(at(50.0, 450.0)).ignoring_targets());
    assert!(host.run_until(4.0, |host| !goals(host).is_empty()));
    assert_eq!(host.changes(), [(GoTo, Reason::Ordered)]);
    assert!(host.run_until(0.2, |host| host.state(hound) == Pursue));
}

#[test]
fn a_follower_keeps_up_with_any_transform_and_is_let_go_when_that_is_gone() {
    let mut host = Host::on(Grid::from_fn(20, 5, |x, y| x == 9 && y > 0));
    let cart = host.world().spawn(Transform::from_xyz(250.0, 450.0, 0.0)).id();
    let dog = host.enemy_with("hound", at(50.0, 450.0), Order::follow(cart).within(250.0));
    host.run(1.0);
    assert_eq!((host.state(dog), host.position(dog)), (Follow, at(50.0, 450.0)));
    // It is within 250 cm of this place long before it is round the wall.
    host.place(cart, at(1050.0, 450.0));
    host.run(6.0);
    assert!(host.position(dog).x > 1000.0 && host.position(dog).distance(host.position(cart)) <= 250.0);
    host.world().despawn(cart);
    host.run(0.2);
    assert!(host.state(dog).is_idle() && host.world().get::<Order>(dog).is_none());
}

#[test]
fn a_holder_comes_back_to_its_post_and_faces_as_it_did() {
    let mut host = Host::on(open_floor(20, 5));
    let guard = host.enemy_with("hound", at(250.0, 250.0), Order::hold());
    let facing = host.get::<Body>(guard).facing;
    host.run(1.0);
    host.world().resource_mut::<Noises>().make(at(1050.0, 250.0), 3.0);
    assert!(host.run_until(4.0, |host| host.position(guard).x > 950.0));
    host.run(8.0);
    assert_eq!((host.state(guard), host.get::<Body>(guard).facing), (Hold, facing));
    assert!(host.position(guard).distance(at(250.0, 250.0)) <= 1.0);
}

#[test]
fn with_no_route_it_says_so_once_and_sets_off_when_there_is_one() {
    let mut host = Host::on(Grid::parse("...#...").unwrap());
    let goal = at(650.0, 50.0);
    let hound = host.enemy_with("hound", at(50.0, 50.0), Order::go_to(goal));
    host.run(3.0);
    let reports: Vec<_> = host.heard::<NoRoute>().iter().map(|report| (report.entity, report.goal)).collect();
    assert_eq!((reports, host.state(hound)), (vec![(hound, goal)], GoTo));
    host.app.insert_resource(open_floor(7, 1));
    host.run(2.5);
    assert_eq!(goals(&mut host), [goal]);
}

#[test]
fn a_hunter_says_once_that_its_target_is_sealed_off() {
    let mut host = Host::on(Grid::parse("...#...").unwrap());
    host.player(at(650.0, 50.0));
    host.hunter("hound", at(50.0, 50.0));
    host.run(3.0);
    assert_eq!(host.heard::<NoRoute>().len(), 1);
}

#[test]
fn a_beat_skips_a_stop_that_has_no_route() {
    let mut host = Host::on(Grid::parse("....#.").unwrap());
    let stops = [at(350.0, 50.0), at(550.0, 50.0), at(50.0, 50.0)];
    host.enemy_with("hound", at(50.0, 50.0), Order::beat(stops));
    host.run(2.6);
    assert_eq!((goals(&mut host), host.heard::<NoRoute>().len()), (vec![stops[0], stops[2]], 1));
}

#[test]
fn a_hundred_marchers_all_arrive_though_not_while_they_queue_at_a_door() {
    let mut host = Host::with(PursuitPlugin, Grid::from_fn(24, 11, |x, y| x == 8 && y != 5));
    let base = at(1950.0, 550.0);
    host.world().spawn((Target::with_radius(100.0), Faction::HORDE, Transform::from_translation(base.extend(0.0))));
    for index in 0..100 {
        host.enemy_with(
            "hound",
            at(100.0 + 50.0 * (index % 10) as f32, 300.0 + 50.0 * (index / 10) as f32),
            Order::go_to(base),
        );
    }
    let mut arrived = 0;
    let all_arrived = host.run_until(40.0, |host| {
        for arrival in host.heard::<Arrived>() {
            // A hundred bodies 40 cm wide fill a disc of about 250 cm round the base.
            assert!(host.position(arrival.entity).distance(base) < 500.0);
            arrived += 1;
        }
        arrived == 100
    });
    assert!(all_arrived, "{arrived} did");
}

#[test]
fn an_order_that_is_given_anew_every_tick_is_one_smooth_walk() {
    let mut host = Host::on(open_floor(20, 3));
    let hound = host.enemy_with("hound", at(50.0, 150.0), Order::go_to(at(1950.0, 150.0)));
    host.run(0.2);
    let from = host.position(hound);
    host.run_until(1.0, |host| host.world().entity_mut(hound).insert(Order::go_to(at(1950.0, 150.0))).id() != hound);
    assert!((host.position(hound).distance(from) - 300.0).abs() < 0.1);
    assert_eq!(host.changes().len(), 1);
}

#[test]
fn orders_that_make_no_sense_do_no_harm() {
    let mut host = Host::on(open_floor(5, 5));
    let start = at(250.0, 250.0);
    let orders =
        [Order::go_to(Vec2::NAN), Order::beat([]), Order::beat([start; 3]), Order::go_to(Vec2::ZERO).at_pace(f32::NAN)];
    for order in orders {
        let hound = host.enemy_with("hound", start, order);
        host.run(0.5);
        assert!(host.position(hound).is_finite() && goals(&mut host).len() + host.heard::<NoRoute>().len() <= 1);
        host.world().despawn(hound);
    }
}

#[test]
fn one_that_is_sent_searches_the_place_unless_it_is_hunting() {
    let mut host = Host::on(open_floor(60, 9));
    let player = host.player(at(5850.0, 450.0));
    let [idler, hunter] = [host.enemy("hound", at(50.0, 450.0)), host.hunter("hound", at(5050.0, 450.0))];
    host.run(0.5);
    for enemy in [idler, hunter] {
        host.world().commands().entity(enemy).search(at(950.0, 450.0));
    }
    host.world().flush();
    host.run(3.5);
    assert!(host.position(idler).distance(at(950.0, 450.0)) < 60.0 && host.is_attacking(hunter, player));
}

#[test]
fn a_beat_with_no_stop_in_reach_has_no_goal_to_be_judged_by() {
    let mut host = Host::with((PursuitPlugin, WatchdogPlugin::default()), Grid::parse("......#..").unwrap());
    let guard = host.enemy_with("hound", at(50.0, 50.0), Order::beat([at(750.0, 50.0), at(850.0, 50.0)]));
    host.run(5.0);
    assert_eq!(host.position(guard), at(50.0, 50.0));
    assert_eq!(host.world().resource::<Watchdogs>().faults(), []);
}
