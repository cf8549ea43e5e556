//! Enemies chase the mouse round walls: `cargo run --example chase_the_mouse`.

use bevy::{prelude::*, render::camera::ScalingMode};
use topdown_survival::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, MovementPlugin, NavPlugin, PursuitPlugin, IdleBehaviorPlugin))
        .add_plugins(OverlayPlugin::default())
        .insert_resource(Grid::from_fn(32, 18, |x, y| x % 8 == 5 && (y + x) % 12 > 3))
        .add_systems(Startup, set_up)
        .add_systems(Update, follow_mouse)
        .run();
}

fn set_up(mut commands: Commands, grid: Res<Grid>) {
    let middle = Transform::from_translation((grid.extent() / 2.0).extend(0.0));
    let scaling_mode = ScalingMode::AutoMin { min_width: grid.extent().x, min_height: grid.extent().y };
    commands.spawn((Camera2d, OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() }, middle));
    commands.spawn((Player, square(Color::WHITE, 40.0), middle));

    let cells = (0..32).flat_map(|x| (0..18).map(move |y| IVec2::new(x, y)));
    for wall in cells.filter(|&cell| grid.is_wall(cell)) {
        let place = Transform::from_translation(Grid::centre(wall).extend(-1.0));
        commands.spawn((square(Color::srgb(0.35, 0.38, 0.5), CELL), place));
    }
    for (row, kind) in ["hound", "mantis", "bat", "wolf"].into_iter().enumerate() {
        for _ in 0..8 {
            let at = Vec2::new(150.0, 300.0 + 400.0 * row as f32);
            commands.spawn_alert_enemy(kind, at).insert(square(Color::hsl(80.0 * row as f32, 0.8, 0.6), 32.0));
        }
    }
}

fn square(colour: Color, side: f32) -> Sprite {
    Sprite::from_color(colour, Vec2::splat(side))
}

fn follow_mouse(
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    mut player: Single<&mut Transform, With<Player>>,
) {
    let (camera, eye) = *camera;
    if let Some(at) = window.cursor_position().and_then(|cursor| camera.viewport_to_world_2d(eye, cursor).ok()) {
        player.translation = at.extend(0.0);
    }
}
