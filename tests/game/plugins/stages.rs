//! A host's systems inside the tick, and its own physics.

use super::host::*;

fn column_of_walkers(host: &mut Host) -> Vec<Entity> {
    let walker = |row: u8| {
        let start = at(50.0, 50.0 + 100.0 * f32::from(row));
        let intent = Intent::toward(start + Vec2::X * 5000.0, 100.0 + 10.0 * f32::from(row));
        host.world().spawn((Body::new(start, 20.0), intent, Transform::default())).id()
    };
    (0..8).map(walker).collect()
}

#[test]
fn spawning_despawning_and_changing_archetypes_in_mid_tick_moves_nobody_else() {
    #[derive(Component)]
    struct Hat;
    let mut host = Host::on(open_floor(30, 10));
    let walkers = column_of_walkers(&mut host);
    let meddled = walkers.clone();
    let meddle = move |mut commands: Commands, clock: Res<SimClock>, mut last: Local<Option<Entity>>| {
        let mut walker = commands.entity(meddled[1 + clock.tick as usize % 7]);
        _ = if clock.tick.is_multiple_of(2) { walker.insert(Hat) } else { walker.remove::<Hat>() };
        if let Some(last) = last.replace(commands.spawn(Body::new(at(2500.0, 950.0), 20.0)).id()) {
            commands.entity(last).despawn();
        }
        if clock.tick == 10 {
            commands.entity(meddled[0]).despawn();
        }
    };
    host.app.add_systems(SimTick, meddle.after(SimStage::Steer).before(SimStage::Move));
    host.run(1.0);
    for (row, &walker) in (0_u8..).zip(&walkers).skip(1) {
        let expected = at(150.0 + 10.0 * f32::from(row), 50.0 + 100.0 * f32::from(row));
        assert!(host.position(walker).abs_diff_eq(expected, 0.01), "{} for {expected}", host.position(walker));
    }
}

#[test]
fn a_system_after_steering_overrules_the_intent() {
    let mut host = Host::on(open_floor(30, 10));
    let northward = |mut enemies: Query<(&Body, &mut Intent)>| {
        enemies
            .iter_mut()
            .for_each(|(body, mut intent)| *intent = Intent::toward(body.position + Vec2::Y * 99.0, 100.0));
    };
    host.app.add_systems(SimTick, northward.after(SimStage::Steer).before(SimStage::Move));
    host.player(at(2950.0, 50.0));
    let hound = host.hunter("hound", at(50.0, 50.0));
    host.run(1.0);
    assert!(host.position(hound).abs_diff_eq(at(50.0, 150.0), 0.01));
}

#[test]
fn a_hosts_physics_moves_the_body_and_the_ai_only_wishes() {
    #[derive(Resource)]
    struct Grip(f32);
    fn physics(mut bodies: Query<(&OwnPhysics, &mut Transform)>, grip: Res<Grip>, clock: Res<SimClock>) {
        for (body, mut transform) in &mut bodies {
            transform.translation += body.desired_velocity().extend(0.0) * grip.0 * clock.dt;
        }
    }
    let (grid, scale) = (Grid::parse("..#..\n..#..\n.....").unwrap(), GridScale::new(10.0).with_origin(at(-25.0, 0.0)));
    let mut host = Host::on(grid);
    host.app.insert_resource(scale).insert_resource(Grip(0.0)).add_systems(FixedUpdate, physics.after(SimSystems));
    let (start, player) = (scale.centre(IVec2::new(0, 2)), host.player(scale.centre(IVec2::new(4, 2))));
    let hound = host.command(|commands| commands.spawn_alert_enemy("hound", start).insert(OwnPhysics::default()).id());
    host.run(1.0);
    assert_eq!((host.position(hound), host.get::<Body>(hound).velocity), (start, Vec2::ZERO));
    assert!((host.get::<OwnPhysics>(hound).desired_velocity().length() - 30.0).abs() < 0.01);

    host.app.insert_resource(Grip(0.5));
    host.run(0.5);
    assert!((host.get::<Body>(hound).velocity.length() - 150.0).abs() < 0.1);
    assert!(host.run_until(5.0, |host| host.is_attacking(hound, player)));
}
