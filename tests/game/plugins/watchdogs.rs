//! Each watchdog against a fault that is planted for it, and against scenes that are healthy.

use Watchdog::*;

use super::host::*;

fn watched(grid: Grid) -> Host {
    Host::with((PursuitPlugin, IdleBehaviorPlugin, WatchdogPlugin::default()), grid)
}

/// A hunter of the kind `probe` at (250, 250), and a player at (2750, 250).
fn chase(style: Option<Style>) -> (Host, Entity) {
    let mut host = watched(open_floor(30, 5));
    host.define("probe", |kind| kind.pursuit = if style.is_some() { "planted" } else { "path" }.into());
    style.into_iter().for_each(|style| _ = host.app.add_style("planted", style));
    host.player(at(2750.0, 250.0));
    let probe = host.hunter("probe", at(250.0, 250.0));
    (host, probe)
}

/// It gets the tick.
type Meddling = fn(&mut Body, u32);

/// Changes every enemy's body after each move.
fn meddle(host: &mut Host, change: Meddling) {
    let system = move |mut bodies: Query<&mut Body, With<Enemy>>, clock: Res<SimClock>| {
        bodies.iter_mut().for_each(|mut body| change(&mut body, clock.tick));
    };
    host.app.add_systems(SimTick, system.in_set(SimStage::Finish));
}

fn faults_after(host: &mut Host, seconds: f32) -> Vec<(Watchdog, Vec<u32>)> {
    host.run(seconds);
    let faults = host.world().resource::<Watchdogs>().faults().iter();
    faults.map(|fault| (fault.rule, fault.ids.iter().map(|id| id.get()).collect())).collect()
}

#[test]
fn a_body_that_is_not_a_number_or_is_in_a_wall_is_caught_at_once() {
    let plants: [(Meddling, _); 2] =
        [(|body, _| body.facing.x = f32::NAN, NotFinite), (|body, _| body.position.y = 19.0, InWall)];
    for (plant, rule) in plants {
        let (mut host, _) = chase(None);
        meddle(&mut host, plant);
        assert_eq!(faults_after(&mut host, 0.1), [(rule, vec![1])]);
    }
}

#[test]
fn harm_needs_a_clear_line_from_whoever_is_blamed() {
    let harmed_on = |map: &str, blamed: Option<&str>| {
        let mut host = watched(Grid::parse(map).unwrap());
        let player = host.world().spawn((Player, Body::new(at(150.0, 50.0), 20.0), Health::full(9.0))).id();
        host.enemy_with("hound", at(250.0, 150.0), Order::hold().ignoring_targets());
        host.enemy_with("crab", at(50.0, 150.0), Order::hold().ignoring_targets());
        host.run(1.0);
        host.world().get_mut::<Health>(player).unwrap().current -= 1.0;
        if let Some(kind) = blamed.and_then(|name| host.world().resource::<Kinds>().id(name)) {
            host.world().resource_mut::<Watchdogs>().blame(kind);
        }
        faults_after(&mut host, 0.1)
    };
    assert_eq!(harmed_on(".#.\n#.#", None), [(HurtThroughWall, vec![2, 1])]);
    assert_eq!(harmed_on(".#.\n#..", None).len() + harmed_on("...\n...", Some("crab")).len(), 0);
    assert_eq!(harmed_on(".#.\n#..", Some("crab")), [(HurtThroughWall, vec![3, 1])]);
}

#[test]
fn a_hunter_that_only_creeps_makes_no_headway() {
    let (mut host, _) = chase(None);
    meddle(&mut host, |body, tick| body.position.x = 250.0 + tick as f32 * 0.2);
    assert_eq!(faults_after(&mut host, 7.0), []);
    assert_eq!(faults_after(&mut host, 3.0), [(NoHeadway, vec![1])]);
}

#[test]
fn a_locked_queue_is_reported_by_its_head() {
    let mut host = watched(open_floor(30, 1));
    host.player(at(2950.0, 50.0));
    (0..12_u8).for_each(|place| _ = host.hunter("hound", at(50.0 + 45.0 * f32::from(place), 50.0)));
    meddle(&mut host, |body, _| body.position.x = body.position.x.min(800.0));
    let faults = faults_after(&mut host, 25.0);
    let world = host.world();
    let heads: Vec<u32> = world
        .query::<(&SimId, &Body)>()
        .iter(world)
        .filter(|(_, body)| body.position.x > 790.0)
        .map(|(id, _)| id.get())
        .collect();
    assert!(
        !faults.is_empty() && faults.iter().all(|(rule, ids)| *rule == NoHeadway && heads.contains(&ids[0])),
        "{faults:?}"
    );
}

#[test]
fn a_hunter_that_never_sets_off_is_waiting() {
    let (mut host, _) = chase(Some(Style::new(|_, _: &mut ()| Aim::Stay)));
    assert_eq!(faults_after(&mut host, 4.0), [(WaitingForRoute, vec![1])]);
}

#[test]
fn a_hunter_that_paces_to_and_fro_is_in_a_loop() {
    let pace = |chase: &Chase, _: &mut ()| {
        Aim::GoTo(at(if (chase.around.clock().tick / 150).is_multiple_of(2) { 1150.0 } else { 250.0 }, 250.0))
    };
    let (mut host, _) = chase(Some(Style::new(pace)));
    assert_eq!(faults_after(&mut host, 40.0), [(Loop, vec![1])]);
}

#[test]
fn a_mind_that_changes_at_every_look_flickers() {
    let (mut host, _) = chase(None);
    host.app.add_decision("dither", |situation, _: &mut ()| {
        (situation.state == EnemyState::Pursue).then_some(Verdict::Flee)
    });
    assert_eq!(faults_after(&mut host, 2.0), [(Flicker, vec![1])]);
}

#[test]
fn a_body_that_buzzes_is_shaking() {
    let (mut host, _) = chase(None);
    meddle(&mut host, |body, tick| body.position = at(250.0 + 3.0 * (tick % 2) as f32, 250.0));
    assert_eq!(faults_after(&mut host, 6.0), [(Shaking, vec![1])]);
}

#[test]
fn two_bodies_that_stay_on_one_point_are_crushed() {
    let mut host = watched(open_floor(5, 5));
    (0..2).for_each(|_| _ = host.enemy("hound", at(250.0, 250.0)));
    let together =
        |mut bodies: Query<&mut Body>| bodies.iter_mut().for_each(|mut body| *body = Body::new(at(250.0, 250.0), 20.0));
    host.app.add_systems(SimTick, together.in_set(SimStage::Finish));
    assert_eq!(faults_after(&mut host, 10.0), [(Crushed, vec![1, 2])]);
}

#[test]
fn a_fleer_that_runs_at_the_player_is_caught() {
    let (mut host, _) = chase(Some(Style::new(|chase, _: &mut ()| Aim::Toward(chase.prey_position)).fleeing()));
    assert_eq!(faults_after(&mut host, 12.0), [(FleesIntoThreat, vec![1])]);
}

#[test]
fn an_order_that_ends_far_off_is_caught_unless_it_allows_that_or_a_crowd_fills_the_floor() {
    let goal = at(1050.0, 1050.0);
    let faults = |within: f32, crowd: u16| {
        let mut host = watched(open_floor(21, 21));
        host.define("post", |kind| (kind.speed, kind.radius) = (0.0, 30.0));
        host.enemy_with("hound", goal - Vec2::X * 700.0, Order::go_to(goal).within(within));
        for place in (0..crowd).map(|index| at(f32::from(index % 10), f32::from(index / 10)) * 70.0) {
            host.enemy("post", goal - 320.0 + place);
        }
        // The walker is put on its goal only while it decides whether it has arrived.
        let put = |place: Vec2| {
            move |mut bodies: Query<&mut Body>| {
                bodies.iter_mut().filter(|body| body.radius == 20.0).for_each(|mut body| body.position = place)
            }
        };
        let there =
            put(goal).after(SimStage::Decide).before(SimStage::Steer).run_if(|clock: Res<SimClock>| clock.tick > 1);
        host.app.add_systems(SimTick, (there, put(goal - Vec2::X * 700.0).in_set(SimStage::Finish)));
        let faults = faults_after(&mut host, 0.5);
        assert_eq!(host.heard::<Arrived>().len(), 1);
        faults
    };
    assert_eq!(faults(1.0, 0), [(EndsShort, vec![1])]);
    assert_eq!(faults(1.0, 20), [(EndsShort, vec![1])]);
    assert_eq!([faults(600.0, 0), faults(1.0, 100)], [[], []]);
}

#[test]
fn expectations_are_met_missed_or_forbidden() {
    // The walk of 2,445 cm takes a little over 8 s.
    for (seconds, forbidden, faults) in
        [(9.0, EnemyState::Flee, 0), (8.0, EnemyState::Flee, 1), (9.0, EnemyState::Attack, 1)]
    {
        let (mut host, _) = chase(None);
        let mut watchdogs = host.world().resource_mut::<Watchdogs>();
        watchdogs.expect("probe", EnemyState::Attack, seconds);
        watchdogs.forbid("probe", forbidden);
        watchdogs.expect("hound", EnemyState::Flee, 1.0);
        assert_eq!(faults_after(&mut host, 10.0), vec![(Expectation, vec![1]); faults]);
    }
}

#[test]
fn a_sealed_off_player_a_plugged_door_and_orders_at_rest_are_fine() {
    let mut sealed = watched(Grid::parse("......#.").unwrap());
    sealed.player(at(750.0, 50.0));
    sealed.hunter("hound", at(50.0, 50.0));

    let mut plugged = watched(Grid::parse("....#...\n........\n....#...").unwrap());
    plugged.define("boulder", |kind| (kind.speed, kind.radius) = (0.0, 50.0));
    plugged.player(at(750.0, 150.0));
    plugged.enemy("boulder", at(450.0, 150.0));
    plugged.hunter("hound", at(50.0, 150.0));
    meddle(&mut plugged, |body, _| {
        body.position = if body.radius == 50.0 { at(450.0, 150.0) } else { body.position.min(at(380.0, 999.0)) }
    });

    let mut ordered = watched(open_floor(20, 9));
    let guard = ordered.enemy_with(
        "hound",
        at(50.0, 50.0),
        Order::beat([at(950.0, 50.0), at(50.0, 50.0)]).pausing(9.0).at_pace(0.2),
    );
    ordered.enemy_with("hound", at(1950.0, 850.0), Order::hold());
    (0..8).for_each(|_| _ = ordered.enemy_with("hound", at(550.0, 650.0), Order::follow(guard)));

    for host in [&mut sealed, &mut plugged, &mut ordered] {
        assert_eq!(faults_after(host, 40.0), []);
    }
}

#[test]
fn fixed_bodies_round_the_player_excuse_a_hunter_only_if_they_leave_no_gap() {
    let faults = |posts: u8| {
        let (mut host, centre) = (watched(open_floor(12, 9)), at(650.0, 450.0));
        host.define("post", |kind| (kind.speed, kind.radius) = (0.0, 12.0));
        host.player(centre);
        host.hunter("hound", at(150.0, 450.0));
        for turn in 0..posts {
            host.enemy("post", centre + Vec2::from_angle(f32::from(turn) * std::f32::consts::TAU / 8.0) * 35.0);
        }
        meddle(&mut host, |body, _| body.position = if body.radius == 20.0 { at(150.0, 450.0) } else { body.position });
        faults_after(&mut host, 12.0).into_iter().map(|(rule, _)| rule).collect::<Vec<_>>()
    };
    assert_eq!([faults(8), faults(5)], [vec![], vec![NoHeadway]]);
}
