//! The AI in a 3D game, on the XZ plane and in metres: `cargo run --bin courtyard`. F1 opens the lab.

use bevy::{core_pipeline::tonemapping::Tonemapping, prelude::*};
use topdown_ai::prelude::*;

fn main() -> AppExit {
    let grid = Grid::from_fn(24, 16, |_, _| false);
    App::new()
        .add_plugins((DefaultPlugins, PursuitPlugin, IdleBehaviorPlugin, SmoothingPlugin::default()))
        .add_plugins((OverlayPlugin::default(), AiLabPlugin::default()))
        .insert_resource(GridScale::new(1.0).centred(&grid).on_xz())
        .insert_resource(grid)
        .add_systems(Startup, set_up)
        .add_systems(Update, turn_roundabout)
        .run()
}

#[derive(Component)]
struct Roundabout;

fn set_up(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<StandardMaterial>>) {
    let mut look = |mesh: Mesh, colour: Color| (Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.add(colour)));
    let eye = Transform::from_xyz(0.0, 15.0, 16.0).looking_at(Vec3::Z, Vec3::Y);
    commands.spawn((Camera3d::default(), Tonemapping::None, eye));
    let sun = DirectionalLight { illuminance: 3000.0, ..default() };
    commands.spawn((sun, Transform::from_xyz(2.0, 5.0, 3.0).looking_at(Vec3::ZERO, Vec3::Y)));
    commands.spawn(look(Plane3d::new(Vec3::Y, Vec2::new(12.0, 8.0)).into(), Color::srgb(0.16, 0.2, 0.17)));
    for (x, z, turn) in [(-8.5, 1.0, 1.2), (0.0, 0.0, 0.4), (8.5, -2.0, -1.0)] {
        let place = Transform::from_xyz(x, 0.5, z).with_rotation(Quat::from_rotation_y(turn));
        commands.spawn((
            Obstacle::rectangle(5.0, 0.6),
            look(Cuboid::new(5.0, 1.0, 0.6).into(), Color::srgb(0.6, 0.55, 0.5)),
            place,
        ));
    }
    let rider = (Player, look(Sphere::new(0.35).into(), Color::WHITE), Transform::from_xyz(5.5, 0.35, 0.0));
    commands.spawn((Roundabout, Transform::default(), Visibility::default())).with_child(rider);
    for (kind, x, z) in [("hound", -10.0, 5.0), ("mantis", 10.0, 6.0), ("hound", -10.0, -6.0), ("sentry", 11.0, -6.5)] {
        // The AI moves it over the ground, and leaves its height alone.
        let body =
            (look(Capsule3d::new(0.25, 0.6).into(), Color::srgb(0.9, 0.3, 0.2)), Transform::from_xyz(x, 0.55, z));
        commands.spawn_enemy(kind, Vec2::new(x, z)).insert(body);
    }
}

fn turn_roundabout(mut roundabout: Single<&mut Transform, With<Roundabout>>, time: Res<Time>) {
    roundabout.rotate_y(0.8 * time.delta_secs());
}
