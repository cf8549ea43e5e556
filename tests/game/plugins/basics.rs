//! The four plugins as a host first meets them.

use std::time::Duration;

use bevy::time::TimeUpdateStrategy;
use bevy_rand::prelude::{ChaCha8Rng, EntropyPlugin};

use super::host::*;

/// A host at 25 ticks a second, with its player at (950, 50).
fn host<M>(plugins: impl bevy::app::Plugins<M>) -> App {
    let step = Duration::from_millis(40);
    let mut app = App::new();
    app.add_plugins((bevy::time::TimePlugin, plugins))
        .insert_resource(Time::<Fixed>::from_duration(step))
        .insert_resource(TimeUpdateStrategy::ManualDuration(step))
        .insert_resource(open_floor(10, 5));
    app.world_mut().spawn((Player, Transform::from_xyz(950.0, 50.0, 0.0)));
    app.update();
    app
}

fn spawn(app: &mut App, kind: &str) -> Entity {
    let enemy = app
        .world_mut()
        .commands()
        .spawn_alert_enemy(kind, at(50.0, 50.0))
        .insert(Transform::from_xyz(0.0, 0.0, 7.0))
        .id();
    app.world_mut().flush();
    enemy
}

fn position_after(app: &mut App, ticks: u32, entity: Entity) -> Vec3 {
    (0..ticks).for_each(|_| app.update());
    app.world().get::<Transform>(entity).unwrap().translation
}

#[test]
fn the_plugins_work_in_any_order_at_the_hosts_timestep() {
    let mut apps = [
        host((MovementPlugin, NavPlugin, PursuitPlugin, IdleBehaviorPlugin)),
        host((IdleBehaviorPlugin, PursuitPlugin, NavPlugin, MovementPlugin)),
        host(PursuitPlugin),
    ];
    for app in &mut apps {
        let hound = spawn(app, "hound");
        app.update();
        app.update();
        app.update();
        let before = position_after(app, 1, hound);
        assert!((position_after(app, 25, hound) - before).abs_diff_eq(Vec3::X * 300.0, 0.1));
        assert_eq!(before.z, 7.0);
    }
}

#[test]
fn movement_alone_needs_no_grid() {
    let mut app = host(MovementPlugin);
    app.world_mut().remove_resource::<Grid>();
    let body = app
        .world_mut()
        .spawn((Body::new(Vec2::ZERO, 20.0), Intent::toward(at(-12.0, 0.0), 125.0), Transform::default()))
        .id();
    assert_eq!([(); 4].map(|()| position_after(&mut app, 1, body).x), [-5.0, -10.0, -12.0, -12.0]);
    assert_eq!(app.world().get::<Body>(body).unwrap().facing, Vec2::NEG_X);
}

#[test]
fn idling_alone_follows_the_hosts_seed() {
    let wander = |seed: u8| {
        let mut app = host((EntropyPlugin::<ChaCha8Rng>::with_seed([seed; 32]), IdleBehaviorPlugin));
        app.world_mut().resource_mut::<IdleSettings>().short_patrol = 100.0;
        let hound = spawn(&mut app, "hound");
        let position = position_after(&mut app, 100, hound);
        assert!(app.world().get::<Brain>(hound).unwrap().state().is_idle());
        position
    };
    assert_eq!(wander(1), wander(1));
    assert_ne!(wander(1), wander(2));
}

#[test]
fn a_replaced_grid_is_baked_and_obeyed() {
    let mut app = host(PursuitPlugin);
    let hound = spawn(&mut app, "hound");
    position_after(&mut app, 10, hound);
    app.insert_resource(Grid::from_fn(10, 5, |x, y| x == 5 && y < 4));
    assert!((0..100).any(|_| position_after(&mut app, 1, hound).y >= 420.0));
    assert!(position_after(&mut app, 100, hound).truncate().distance(at(950.0, 50.0)) < 42.0);
}

#[test]
fn the_host_may_despawn_anything() {
    let mut app = host((PursuitPlugin, IdleBehaviorPlugin));
    let [first, second] = ["bat", "seer"].map(|kind| spawn(&mut app, kind));
    position_after(&mut app, 10, first);
    let world = app.world_mut();
    let player = world.query_filtered::<Entity, With<Player>>().iter(world).next().unwrap();
    world.despawn(first);
    world.despawn(player);
    position_after(&mut app, 300, second);
    assert!(app.world().get::<Brain>(second).unwrap().state().is_idle());

    app.world_mut().remove_resource::<Grid>();
    assert!(position_after(&mut app, 10, second).is_finite());
}

#[test]
fn a_style_of_the_hosts_own_steers_its_kind() {
    let mut app = host(PursuitPlugin);
    app.add_pursuit_style("above", |chase| Aim::GoTo(chase.prey_position + Vec2::Y * 300.0));
    let mut kind = Kind::default();
    kind.pursuit = "above".into();
    app.world_mut().resource_mut::<Kinds>().define("hoverer", kind);
    let hoverer = spawn(&mut app, "hoverer");
    assert_eq!(position_after(&mut app, 150, hoverer).truncate(), at(950.0, 350.0));
}

#[test]
fn an_entropy_plugin_listed_after_ours_seeds_as_it_would_alone() {
    let facing = |mut app: App| {
        let hound = spawn(&mut app, "hound");
        app.world().get::<Body>(hound).unwrap().facing
    };
    let unseeded = || [(); 3].map(|()| facing(host((IdleBehaviorPlugin, EntropyPlugin::<ChaCha8Rng>::default()))));
    assert_ne!(unseeded(), unseeded());
    let seeded = || EntropyPlugin::<ChaCha8Rng>::with_seed([9; 32]);
    assert_eq!(facing(host((IdleBehaviorPlugin, seeded()))), facing(host((seeded(), IdleBehaviorPlugin))));
    assert_eq!(facing(host(IdleBehaviorPlugin)), facing(host(IdleBehaviorPlugin)));
}

#[test]
fn an_unknown_kind_leaves_nothing_behind() {
    let mut app = host(PursuitPlugin);
    let ghost = spawn(&mut app, "ghost");
    app.update();
    assert!(app.world().get_entity(ghost).is_err());
    let hound = spawn(&mut app, "hound");
    assert_eq!(app.world().get::<SimId>(hound).unwrap().get(), 1);
}

#[test]
fn a_player_may_vanish_in_mid_run_and_another_appear_later() {
    let mut host = Host::on(Grid::from_fn(90, 90, |x, y| x % 3 == 1 && y % 3 == 1));
    let (first, hound) = (host.player(at(950.0, 50.0)), host.hunter("hound", at(50.0, 50.0)));
    for tick in 0..10 {
        host.place(first, at(950.0 + 5.0 * tick as f32, 50.0));
        host.tick();
    }
    host.world().despawn(first);
    (0..40).for_each(|_| host.tick());
    let second = host.player(at(50.0, 650.0));
    assert!(host.run_until(6.0, |host| host.is_attacking(hound, second)));
}

#[test]
fn a_brain_is_marked_changed_only_when_it_shows_a_change() {
    #[derive(Resource, Default)]
    struct Marks(usize);
    let mut host = Host::on(open_floor(60, 3));
    host.app.init_resource::<Marks>().add_systems(
        Last,
        |brains: Query<(), Changed<Brain>>, mut marks: ResMut<Marks>| {
            marks.0 += brains.iter().count();
        },
    );
    host.world().resource_mut::<IdleSettings>().wait_seconds = 600.0;
    host.define("sleeper", |kind| {
        (kind.sight, kind.idle) = (0.0, weights([("look_around", 0.0), ("short_patrol", 0.0)]))
    });
    host.player(at(5950.0, 50.0));
    host.hunter("hound", at(50.0, 50.0));
    host.enemy("sleeper", at(50.0, 250.0));
    host.run(0.5);
    let before = host.world().resource::<Marks>().0;
    host.run(5.0);
    assert!(before >= 2 && host.world().resource::<Marks>().0 == before);
}

#[test]
fn a_kind_that_cannot_move_neither_searches_nor_patrols_for_ever() {
    let mut host = Host::on(open_floor(40, 5));
    host.define("turret", |kind| {
        (kind.speed, kind.view_angle, kind.idle) = (0.0, 360.0, weights([("short_patrol", 99.0)]))
    });
    let (player, turret) = (host.player(at(550.0, 250.0)), host.enemy("turret", at(50.0, 250.0)));
    host.run(0.5);
    host.place(player, at(3950.0, 250.0));
    // A second of memory and three of searching.
    assert!(host.run_until(4.5, |host| host.state(turret).is_idle()));
    host.changes();
    host.run(15.0);
    // A wait lasts 0.75 to 2.25 s.
    assert!((6..=20).contains(&host.changes().len()));
}

#[test]
fn public_components_can_be_reflected() {
    let mut host = Host::on(open_floor(3, 3));
    let registry = host.world().resource::<AppTypeRegistry>().read();
    for name in
        ["Body", "Brain", "Enemy", "Faction", "Health", "Intent", "Order", "OwnPhysics", "Player", "SimId", "Target"]
    {
        let registration = registry.get_with_short_type_path(name);
        assert!(registration.is_some_and(|registration| registration.data::<ReflectComponent>().is_some()), "{name}");
    }
}

#[cfg(any(not(lean), feature = "maps"))]
#[test]
fn a_host_chooses_the_walls_of_a_level_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("yard.tmx");
    let map = r#"<map orientation="orthogonal" width="8" height="1" tilewidth="100" tileheight="100">
        <objectgroup name="Hedges"><object width="100" height="100"/></objectgroup>
        <objectgroup name="Posts"><object x="440" width="20" height="100"/></objectgroup>
        <objectgroup name="Things">
            <object type="fence" x="100" width="100" height="100"/>
            <object x="200" width="100" height="100"><properties><property name="height" value="2"/></properties></object>
        </objectgroup></map>"#;
    std::fs::write(&path, map).unwrap();
    let walls = |file: LevelFile| {
        let level = file.load(&Kinds::default()).unwrap();
        Vec::from_iter((0..8).filter(|&x| level.grid().is_wall(IVec2::new(x, 0))))
    };
    assert_eq!(walls(LevelFile::new(&path).wall_layer("Hedges")), [0]);
    assert_eq!(walls(LevelFile::new(&path).wall_class("fence")), [1]);
    assert_eq!(walls(LevelFile::new(&path).wall_property("height=2").wall_layer("Hedges")), [0, 2]);

    let exact = LevelFile::new(&path).wall_layer("Posts").with_exact_shapes();
    let level = exact.load(&Kinds::default()).unwrap();
    assert_eq!(walls(exact), [0; 0]);
    assert_eq!([430.0, 470.0].map(|x| level.grid().sees(at(50.0, 50.0), at(x, 50.0))), [true, false]);
}

#[cfg(any(not(lean), feature = "maps"))]
#[test]
fn a_level_file_opens_in_a_hosts_app_at_its_scale() {
    let folder = tempfile::tempdir().unwrap();
    let (path, missing) = (folder.path().join("room.map"), folder.path().join("absent.tmx"));
    std::fs::write(&path, "#..\n..P\n").unwrap();
    let (kinds, scale) = (Kinds::default(), GridScale::new(16.0).with_origin(at(-8.0, 100.0)));
    let room = LevelFile::new(&path).load(&kinds).unwrap();
    assert_eq!((room.start(&scale), room.grid().is_wall(IVec2::Y), room.warnings()), (at(32.0, 108.0), true, &[][..]));
    assert!(LevelFile::new(missing).load(&kinds).unwrap_err().to_string().contains("absent.tmx: cannot be read"));

    let (mut host, crypt) = (Host::on(open_floor(1, 1)), LevelFile::new("crypt").load(&kinds).unwrap());
    host.app.insert_resource(scale);
    let placed = crypt.spawn(&mut host.world().commands(), &scale);
    host.world().flush();
    assert!(!placed.is_empty() && host.world().resource::<Grid>() == crypt.grid());
    for enemy in placed {
        assert!(scale.to_world(host.get::<Body>(enemy).position).abs_diff_eq(host.position(enemy), 0.01));
    }
}
