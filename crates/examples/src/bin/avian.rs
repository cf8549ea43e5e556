//! Avian moves the bodies, among tilted colliders, a thin wall and crates that they can push: `cargo run --bin avian`.

use avian2d::{parry::shape::TypedShape, prelude::*};
use bevy::prelude::*;
use topdown_ai::prelude::*;

/// World units to a cell, which is a metre.
const METRE: f32 = 40.0;
const GOAL: Vec2 = Vec2::new(520.0, -60.0);

/// A collider that enemies should go round.
#[derive(Component)]
struct Scenery;

fn main() -> AppExit {
    let mut app = App::new();
    app.add_plugins((DefaultPlugins, yard, OverlayPlugin::default())).add_systems(Update, draw_bodies);
    app.world_mut().spawn(Camera2d);
    app.run()
}

fn yard(app: &mut App) {
    let grid = Grid::from_fn(30, 16, |_, _| false);
    app.add_plugins((PhysicsPlugins::default().with_length_unit(METRE), PursuitPlugin))
        .insert_resource(Gravity::ZERO)
        .insert_resource(GridScale::new(METRE).centred(&grid))
        .insert_resource(grid)
        .add_systems(Startup, set_up)
        .add_systems(FixedUpdate, (make_obstacles.before(SimSystems), drive.after(SimSystems)));
}

/// An obstacle follows its entity's transform, so each collider is read once.
fn make_obstacles(mut commands: Commands, colliders: Query<(Entity, &Collider), Added<Scenery>>) {
    for (entity, collider) in &colliders {
        commands.entity(entity).insert(match collider.shape().as_typed_shape() {
            TypedShape::Ball(ball) => Obstacle::circle(ball.radius),
            TypedShape::Cuboid(cuboid) => Obstacle::new(cuboid.to_polyline(), 0.0),
            TypedShape::Capsule(it) => Obstacle::new([it.segment.a, it.segment.b], it.radius),
            TypedShape::ConvexPolygon(polygon) => Obstacle::new(polygon.points().iter().copied(), 0.0),
            _ => continue,
        });
    }
}

fn drive(mut bodies: Query<(&OwnPhysics, &mut LinearVelocity)>) {
    for (body, mut velocity) in &mut bodies {
        velocity.0 = body.desired_velocity();
    }
}

fn set_up(mut commands: Commands) {
    let at = |x: f32, y: f32, turn: f32| Transform::from_xyz(x, y, 0.0).with_rotation(Quat::from_rotation_z(turn));
    for scenery in [
        (Collider::rectangle(70.0, 380.0), at(-300.0, 0.0, 0.4)),
        (Collider::rectangle(200.0, 60.0), at(330.0, 60.0, -0.9)),
        (Collider::circle(50.0), at(-120.0, 170.0, 0.0)),
        (Collider::capsule(2.0, 500.0), at(60.0, -90.0, -0.25)),
    ] {
        commands.spawn((Scenery, RigidBody::Static, scenery));
    }
    for (x, y) in [(130.0, 200.0), (175.0, 250.0), (200.0, 160.0), (-170.0, -40.0), (430.0, -20.0)] {
        let friction = (LinearDamping(8.0), AngularDamping(8.0), ColliderDensity(0.2));
        commands.spawn((Scenery, RigidBody::Dynamic, Collider::rectangle(36.0, 36.0), friction, at(x, y, x)));
    }
    commands.spawn((Player, RigidBody::Kinematic, Collider::circle(8.0), at(GOAL.x, GOAL.y, 0.0)));
    for row in 0..6_u8 {
        let physics = (OwnPhysics::default(), RigidBody::Dynamic, Collider::circle(9.0), LockedAxes::ROTATION_LOCKED);
        commands.spawn_alert_enemy("hound", Vec2::new(-520.0, 30.0 * f32::from(row) - 75.0)).insert(physics);
    }
}

fn draw_bodies(mut gizmos: Gizmos, bodies: Query<(&Transform, Option<&Obstacle>), With<Collider>>) {
    for (transform, obstacle) in &bodies {
        let place = |point: &Vec2| transform.transform_point(point.extend(0.0)).truncate();
        match obstacle {
            Some(it) if it.points.len() > 1 => gizmos.lineloop_2d(it.points.iter().map(place), Color::WHITE),
            _ => _ = gizmos.circle_2d(place(&Vec2::ZERO), obstacle.map_or(9.0, |it| it.radius), Color::WHITE),
        }
    }
}

#[test]
fn every_hunter_arrives_though_crates_are_pushed_about() {
    use bevy::time::TimeUpdateStrategy;

    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, yard)).insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    app.finish();
    let mut arrived = std::collections::HashSet::new();
    for tick in 0..20 * 64 {
        app.update();
        let world = app.world_mut();
        let mut scenery = world.query_filtered::<&mut LinearVelocity, (With<Scenery>, With<LinearDamping>)>();
        if tick % 64 == 32 {
            scenery.iter_mut(world).for_each(|mut velocity| velocity.0 = Vec2::from_angle(tick as f32) * 6.0 * METRE);
        }
        let mut hunters = world.query_filtered::<(Entity, &Transform), With<Enemy>>();
        let near = hunters.iter(world).filter(|(_, at)| at.translation.truncate().distance(GOAL) < 1.5 * METRE);
        arrived.extend(near.map(|(entity, _)| entity));
    }
    assert_eq!(arrived.len(), 6);
}
