//! Noises, stuns, pushes, questions, and a scale of the host's own.

use EnemyState::*;
use bevy::ecs::system::RunSystemOnce;

use super::host::*;

#[test]
fn with_no_player_a_noise_draws_those_in_earshot_to_it() {
    let mut host = Host::on(open_floor(30, 3));
    let (near, far) = (host.enemy("hound", at(950.0, 150.0)), host.enemy("hound", at(1050.0, 50.0)));
    // A hound hears 450 cm.
    host.world().resource_mut::<Noises>().make(at(100.0, 150.0), 2.0);
    host.run(0.1);
    assert_eq!((host.get::<Brain>(near).reason(), host.get::<Brain>(near).target()), (Reason::HeardNoise, None));
    assert!(host.state(far).is_idle());
    assert!(host.run_until(4.0, |host| host.position(near).x <= 150.0));
}

#[test]
fn a_stun_stops_a_hunter_at_once_for_the_longer_of_two_times() {
    let mut host = Host::on(open_floor(30, 3));
    host.player(at(2950.0, 150.0));
    let hound = host.hunter("hound", at(50.0, 150.0));
    host.run(1.0);
    let place = host.position(hound);
    host.changes();
    host.command(|commands| _ = commands.entity(hound).stun(2.0).stun(0.5));
    assert_eq!(host.state(hound), Stunned);
    host.run(1.9);
    assert_eq!(host.position(hound), place);
    host.run(0.3);
    let changes: Vec<_> = host
        .heard::<StateChanged>()
        .iter()
        .map(|change| (change.entity, change.from, change.to, change.reason))
        .collect();
    assert_eq!(changes, [(hound, Pursue, Stunned, Reason::Stunned), (hound, Stunned, Pursue, Reason::Recovered)]);
}

#[test]
fn a_stunned_guard_notices_nothing_and_goes_back_to_its_order() {
    let mut host = Host::on(open_floor(30, 3));
    let guard = host.enemy_with("hound", at(250.0, 150.0), Order::hold());
    host.run(0.2);
    host.command(|commands| _ = commands.entity(guard).stun(1.0));
    let player = host.player(at(350.0, 150.0));
    host.run(0.8);
    host.place(player, at(2950.0, 150.0));
    host.run(0.5);
    assert_eq!(host.changes(), [(Hold, Reason::Ordered), (Stunned, Reason::Stunned), (Hold, Reason::Resumed)]);
}

#[test]
fn a_halt_holds_through_a_change_of_state() {
    let mut host = Host::on(open_floor(30, 3));
    let hound = host.enemy("hound", at(250.0, 150.0));
    host.command(|commands| _ = commands.entity(hound).halt(1.0));
    host.player(at(550.0, 150.0));
    host.run(0.9);
    assert_eq!((host.state(hound), host.position(hound)), (Pursue, at(250.0, 150.0)));
    host.run(0.5);
    assert!(host.position(hound).x > 300.0);
}

#[test]
fn a_push_carries_an_enemy_or_a_player_its_full_length_unless_a_wall_is_in_the_way() {
    let mut host = Host::with(PursuitPlugin, Grid::parse(".....#...\n#########\n.....#...").unwrap());
    let player = host.world().spawn((Player, Body::new(at(50.0, 250.0), 20.0), Transform::default())).id();
    host.define("dummy", |kind| (kind.sight, kind.hearing) = (0.0, 0.0));
    let bodies = [host.enemy("dummy", at(50.0, 50.0)), player];
    for (push, expected) in [(200.0, 250.0), (f32::NAN, 250.0), (900.0, 480.0)] {
        host.command(|commands| bodies.map(|body| commands.entity(body).push(Vec2::X * push).id()));
        host.run(1.0);
        assert!(bodies.iter().all(|&body| (host.position(body).x - expected).abs() < 0.01), "{push}");
    }
}

#[test]
fn nearby_lists_who_is_there_now_nearest_first_and_walls_hide_them() {
    let mut host = Host::with(PursuitPlugin, Grid::parse("..#.................").unwrap());
    let player = host.player(at(50.0, 50.0));
    host.define("blind", |kind| (kind.sight, kind.hearing, kind.speed) = (0.0, 0.0, 10_000.0));
    let [near, gone, runner] = [450.0, 550.0, 1950.0].map(|x| host.enemy("blind", at(x, 50.0)));
    host.world().entity_mut(runner).insert(Order::go_to(at(650.0, 50.0)));
    assert!(host.run_until(1.0, |host| host.position(runner).x < 700.0));
    host.world().despawn(gone);
    let ask = |nearby: Nearby| {
        let entities = |found: Vec<Neighbour>| found.iter().map(|other| other.entity).collect::<Vec<_>>();
        [nearby.within(at(350.0, 50.0), 290.0), nearby.visible(at(350.0, 50.0), 290.0).collect()].map(entities)
    };
    let [within, visible] = host.world().run_system_once(ask).unwrap();
    assert!(within.len() == 3 && within[0] == near && within.contains(&player) && within.contains(&runner));
    assert_eq!(visible, [near, runner]);
}

#[test]
fn a_scene_in_pixels_round_zero_is_the_same_scene() {
    let grid = Grid::from_fn(20, 10, |x, y| x == 9 && y > 1);
    let story = |scale: GridScale| {
        let mut host = Host::on(grid.clone());
        host.app.insert_resource(scale);
        let cell = |x, y| scale.centre(IVec2::new(x, y));
        let guard = host.enemy_with("hound", cell(1, 8), Order::beat([cell(4, 8), cell(1, 8)]));
        let mut places = Vec::new();
        let mut note = |host: &mut Host, seconds| {
            host.run(seconds);
            places.push((host.state(guard), scale.to_cm(host.position(guard))));
        };
        note(&mut host, 1.5);
        host.command(|commands| _ = commands.entity(guard).stun(1.0).push(Vec2::NEG_Y * 2.0 * scale.cell_size()));
        note(&mut host, 0.9);
        host.run(0.5);
        host.world().resource_mut::<Noises>().make(cell(12, 5), 3.0);
        note(&mut host, 2.0);
        let base = host
            .world()
            .spawn((Target::with_radius(scale.cell_size()), Transform::from_translation(cell(14, 5).extend(0.0))))
            .id();
        note(&mut host, 6.0);
        assert!(host.is_attacking(guard, base));
        assert!((host.position(guard).distance(cell(14, 5)) / scale.cell_size() - 1.2).abs() < 0.01);
        assert_eq!(host.heard::<Arrived>()[0].goal, cell(4, 8));
        let radius = 1.5 * scale.cell_size();
        let centre = cell(14, 5);
        let found = host.world().run_system_once(move |nearby: Nearby| nearby.within(centre, radius)).unwrap();
        assert!(found[1].position.abs_diff_eq(host.position(guard), 0.01));
        places
    };
    for (plain, pixels) in story(default()).into_iter().zip(story(GridScale::new(16.0).centred(&grid))) {
        assert!(plain.0 == pixels.0 && plain.1.distance(pixels.1) < 1.0, "{plain:?} against {pixels:?}");
    }
}

#[test]
fn senses_and_groups_are_resources() {
    let mut host = Host::on(open_floor(40, 3));
    host.world().resource_mut::<SenseSettings>().memory_seconds = 4.0;
    host.world().resource_mut::<GroupSettings>().alert_radius = 0.0;
    host.define("lookout", |kind| kind.view_angle = 360.0);
    host.define("blind", |kind| (kind.sight, kind.hearing) = (0.0, 10.0));
    let player = host.player(at(50.0, 150.0));
    let (lookout, ally) = (host.enemy("lookout", at(850.0, 150.0)), host.enemy("blind", at(950.0, 150.0)));
    host.run(0.2);
    host.place(player, at(3950.0, 150.0));
    host.run(3.7);
    assert_eq!((host.state(lookout), host.state(ally).is_idle()), (Pursue, true));
    host.run(0.5);
    assert_eq!(host.state(lookout), Search);
}
