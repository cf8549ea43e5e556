//! The four plugins in somebody else's app.

use std::time::Duration;

use bevy::time::TimeUpdateStrategy;
use bevy_rand::prelude::{ChaCha8Rng, EntropyPlugin};

use crate::support::*;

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
    let player = world.query_filtered::<Entity, With<Player>>().single(world);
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
