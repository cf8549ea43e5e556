//! The one request that every walker makes, and the status that it gets back.

use super::host::*;

fn yard(grid: Grid) -> Host {
    Host::on(grid).with_walkers()
}

fn route_of(host: &mut Host, enemy: Entity) -> Vec<Vec2> {
    use bevy::ecs::system::RunSystemOnce;
    host.world().run_system_once(move |routes: WalkRoutes| routes.of(enemy)).unwrap()
}

#[test]
fn a_request_is_walked_round_walls_at_its_pace_and_ends_facing_as_asked() {
    let mut host = yard(Grid::from_fn(12, 6, |x, y| x == 5 && y < 4));
    let goal = at(1050.0, 50.0);
    let walker =
        host.enemy_with("walker", at(50.0, 50.0), MoveRequest::to(goal).within(80.0).at_pace(0.5).facing(Vec2::Y));
    host.run(1.0);
    assert_eq!(host.status(walker), MoveStatus::Moving);
    assert!((host.get::<Body>(walker).velocity.length() - 150.0).abs() < 0.1);
    let route = route_of(&mut host, walker);
    assert!(route.iter().any(|corner| corner.y >= 400.0) && route.last() == Some(&goal), "{route:?}");

    assert!(host.run_until(10.0, |host| host.status(walker) == MoveStatus::Arrived));
    host.run(1.0);
    assert!((65.0..=80.0).contains(&host.position(walker).distance(goal)));
    assert_eq!((host.get::<Body>(walker).facing, route_of(&mut host, walker)), (Vec2::Y, Vec::new()));
}

#[test]
fn a_request_and_its_route_are_in_world_units() {
    let mut host = yard(open_floor(12, 3));
    host.app.insert_resource(GridScale::new(10.0));
    let walker = host.enemy_with("walker", at(5.0, 15.0), MoveRequest::to(at(105.0, 15.0)).within(20.0));
    host.run(0.5);
    assert_eq!(route_of(&mut host, walker), [at(105.0, 15.0)]);
    host.run(4.0);
    assert!((85.0..88.0).contains(&host.position(walker).x));
}

#[test]
fn a_hunter_keeps_its_target_under_a_request_and_hunts_again_when_it_is_removed() {
    let mut host = Host::on(open_floor(20, 5));
    let (player, hound) = (host.player(at(1850.0, 250.0)), host.hunter("hound", at(950.0, 250.0)));
    host.world().entity_mut(hound).insert(MoveRequest::to(at(150.0, 250.0)));
    assert!(host.run_until(5.0, |host| host.status(hound) == MoveStatus::Arrived));
    assert!(host.position(hound).x < 160.0 && host.get::<Brain>(hound).target() == Some(player));
    host.world().entity_mut(hound).remove::<MoveRequest>();
    assert!(host.run_until(8.0, |host| host.is_attacking(hound, player)));
}

#[test]
fn a_walker_stops_when_its_request_is_removed() {
    let mut host = yard(open_floor(30, 3));
    let walker = host.enemy_with("walker", at(50.0, 150.0), MoveRequest::to(at(2950.0, 150.0)));
    host.run(1.0);
    host.world().entity_mut(walker).remove::<MoveRequest>();
    let place = host.position(walker);
    host.run(1.0);
    assert_eq!((host.position(walker), host.status(walker)), (place, MoveStatus::Idle));
}

#[test]
fn the_status_says_what_blocks_a_walker() {
    let request = MoveRequest::to(at(950.0, 50.0));
    let ends_as = |grid: Grid, request: MoveRequest, posts: &[Vec2]| {
        let mut host = yard(grid);
        host.define("plug", |kind| (kind.speed, kind.radius) = (0.0, 48.0));
        posts.iter().for_each(|&place| _ = host.enemy("plug", place));
        let (walker, mut seen) = (host.enemy_with("walker", at(50.0, 50.0), request), Vec::new());
        host.run_until(6.0, |host| {
            seen.push(host.status(walker));
            false
        });
        seen.dedup();
        seen.retain(|status| *status != MoveStatus::Idle);
        seen
    };
    let (open, blocked) = (|| open_floor(10, 1), MoveStatus::Blocked);
    assert_eq!(ends_as(open(), request, &[]), [MoveStatus::Moving, MoveStatus::Arrived]);
    assert_eq!(ends_as(open(), request.at_pace(0.0), &[]), [blocked(BlockedBy::NoSpeed)]);
    assert_eq!(ends_as(Grid::from_fn(10, 1, |x, _| x == 5), request, &[]), [blocked(BlockedBy::Walls)]);
    let behind_a_plug = [MoveStatus::Moving, MoveStatus::Waiting, blocked(BlockedBy::Bodies)];
    assert_eq!(ends_as(open(), request, &[at(450.0, 50.0)]), behind_a_plug);
}

#[test]
fn a_walker_under_orders_backs_out_of_a_cup_of_posts() {
    let mut host = yard(open_floor(20, 11));
    for step in -3..=3_i16 {
        host.enemy("post", at(980.0, 550.0) + Vec2::from_angle(0.48 * f32::from(step)) * 90.0);
    }
    let walker = host.enemy_with("walker", at(250.0, 550.0), Order::go_to(at(1600.0, 550.0)));
    assert!(host.run_until(12.0, |host| !host.heard::<Arrived>().is_empty()));
    assert!(host.position(walker).x > 1500.0);
}

#[test]
fn two_groups_that_swap_rooms_all_arrive_on_the_far_side() {
    let mut host = yard(Grid::from_fn(26, 10, |x, y| (9..17).contains(&x) && !(4..6).contains(&y)));
    let ends = [at(450.0, 500.0), at(2150.0, 500.0)];
    for index in 0..120_u16 {
        let (side, rank) = (usize::from(index % 2), index / 2);
        let place = ends[side] + at(f32::from(rank % 8) - 3.5, f32::from(rank / 8) - 3.5) * 45.0;
        host.enemy_with("walker", place, Order::go_to(ends[1 - side]).at_pace(0.4));
    }
    let mut arrivals = 0;
    let have_all_arrived = host.run_until(150.0, |host| {
        for Arrived { entity, goal, .. } in host.heard::<Arrived>() {
            assert!(host.position(entity).distance(goal) < 500.0, "{} for {goal}", host.position(entity));
            arrivals += 1;
        }
        arrivals == 120
    });
    assert!(have_all_arrived, "{arrivals}");
}

#[test]
fn a_follower_keeps_an_even_pace_behind_a_slower_leader() {
    let mut host = yard(open_floor(40, 3));
    let leader = host.enemy_with("walker", at(350.0, 150.0), Order::go_to(at(3950.0, 150.0)).at_pace(0.5));
    let follower = host.enemy_with("walker", at(50.0, 150.0), Order::follow(leader));
    host.run(4.0);
    host.run_until(10.0, |host| {
        let speed = host.get::<Body>(follower).velocity.length();
        assert!((speed - 150.0).abs() < 15.0, "{speed}");
        false
    });
}

#[test]
fn those_with_no_way_make_room_for_one_that_can_break_through() {
    let wall = |x, y| match (x, y) {
        (7, 5) => CellKind::WeakWall,
        (7, _) => CellKind::Wall,
        _ => CellKind::Floor,
    };
    let mut host = Host::on(Grid::from_kinds(14, 10, wall));
    host.player(at(1150.0, 550.0));
    (0..4_u16).for_each(|index| _ = host.hunter("sentry", at(450.0, 480.0 + 50.0 * f32::from(index))));
    host.hunter("brute", at(50.0, 850.0));
    assert!(host.run_until(9.0, |host| !host.heard::<Breached>().is_empty()));
}

#[test]
fn a_hunter_stops_when_it_loses_its_mind_and_its_body_still_obeys_the_host() {
    let mut host = Host::on(open_floor(40, 5));
    host.player(at(3950.0, 250.0));
    let [left, driven] = [100.0, 400.0].map(|y| host.hunter("hound", at(50.0, y)));
    host.run(1.0);
    let place = host.position(left);
    host.world().entity_mut(left).remove::<(Enemy, Brain)>();
    host.world().entity_mut(driven).remove::<(Enemy, Brain)>().insert(Intent::toward(at(50.0, 400.0), 500.0));
    host.run(1.5);
    assert_eq!((host.position(left), host.position(driven)), (place, at(50.0, 400.0)));
}

#[test]
fn a_hunter_with_no_health_lies_still_until_it_is_healed() {
    let mut host = Host::on(open_floor(20, 3));
    let (player, hound) = (host.player(at(1950.0, 150.0)), host.hunter("hound", at(50.0, 150.0)));
    host.run(1.0);
    host.world().get_mut::<Health>(hound).unwrap().current = 0.0;
    host.run(0.1);
    let place = host.position(hound);
    host.run(2.0);
    assert_eq!((host.position(hound), host.state(hound)), (place, EnemyState::Stunned));
    host.world().get_mut::<Health>(hound).unwrap().current = 1000.0;
    assert!(host.run_until(0.1, |host| host.state(hound) == EnemyState::Pursue));
    assert!(host.run_until(8.0, |host| host.is_attacking(hound, player)));
}

#[test]
fn a_request_takes_an_idler_through_a_door_that_it_can_open() {
    let mut host = yard(Grid::from_kinds(10, 1, |x, _| if x == 5 { CellKind::Door } else { CellKind::Floor }));
    host.tune("walker", |kind| kind.doors = AtDoors::Open);
    let walker = host.enemy_with("walker", at(50.0, 50.0), MoveRequest::to(at(950.0, 50.0)));
    assert!(host.run_until(6.0, |host| host.status(walker) == MoveStatus::Arrived));
}

#[test]
fn a_hunter_takes_a_bridge_as_quickly_as_a_walker_under_orders() {
    let goal = at(750.0, 250.0);
    for start in (0..24_u16).map(|index| at(250.0 + 41.0 * f32::from(index % 6), 130.0 + 73.0 * f32::from(index / 6))) {
        let seconds = |is_hunting: bool| {
            let cell = |x, y| if x == 5 && y != 4 { CellKind::Water } else { CellKind::Floor };
            let mut host = yard(Grid::from_kinds(12, 9, cell));
            host.world().resource_mut::<TerrainSettings>().water.speed = 0.05;
            let enemy = if is_hunting {
                host.player(goal);
                host.hunter("walker", start)
            } else {
                host.enemy_with("walker", start, Order::go_to(goal))
            };
            host.seconds_until(20.0, |host| host.position(enemy).distance(goal) < 60.0)
        };
        // The longest way by the bridge is under 8 m, and wading takes 6.7 s.
        let (hunting, ordered) = (seconds(true), seconds(false));
        assert!(hunting < ordered + 0.3 && ordered < 3.0, "from {start}: {hunting} and {ordered} s");
    }
}

#[test]
fn a_walker_stays_out_of_a_stack_of_posts_on_its_goal() {
    let (mut host, goal) = (yard(open_floor(6, 5)), at(250.0, 250.0));
    (0..20).for_each(|_| _ = host.enemy("post", goal));
    let walker = host.enemy_with("walker", at(450.0, 250.0), Order::go_to(goal));
    assert!(!host.run_until(2.5, |host| host.position(walker).distance(goal) < 30.0));
}

#[test]
fn a_walker_takes_another_door_when_the_player_stands_in_its_own() {
    let mut host = yard(Grid::from_fn(13, 9, |x, y| x == 6 && y != 1 && y != 7));
    host.tune("walker", |kind| kind.radius = 45.0);
    host.player(at(650.0, 150.0));
    let walker = host.enemy_with("walker", at(150.0, 150.0), MoveRequest::to(at(1150.0, 150.0)));
    assert!(host.run_until(12.0, |host| host.status(walker) == MoveStatus::Arrived));
}

#[test]
fn one_with_no_route_still_pushes_through_to_the_nearest_place() {
    let mut host = yard(Grid::from_fn(20, 1, |x, _| x == 15));
    host.define("plug", |kind| (kind.radius, kind.sight, kind.hearing) = (48.0, 0.0, 0.0));
    let plug = host.enemy("plug", at(550.0, 50.0));
    host.command(|commands| _ = commands.entity(plug).halt(60.0));
    let walker = host.enemy_with("walker", at(50.0, 50.0), Order::go_to(at(1850.0, 50.0)));
    assert!(host.run_until(30.0, |host| host.position(walker).x > 1300.0));
}
