//! Draws a scene with plain squares, state labels and the overlays.

use bevy::render::camera::ScalingMode;

use super::*;

const FLOOR: Color = Color::srgb(0.09, 0.09, 0.15);
const WALL: Color = Color::srgb(0.3, 0.33, 0.46);
const FRIEND: Color = Color::srgb(0.5, 0.85, 1.0);
const FOE: Color = Color::srgb(1.0, 0.5, 0.35);
const FONT_SIZE: f32 = 28.0;

pub fn app() -> App {
    let mut app = App::new();
    app.add_plugins((DefaultPlugins, OverlayPlugin::default()))
        .insert_resource(ClearColor(FLOOR))
        .init_resource::<Story>()
        .add_systems(Startup, draw_level)
        .add_systems(Update, (dress, label, caption));
    app
}

fn draw_level(mut commands: Commands, mut overlays: ResMut<Overlays>, grid: Res<Grid>, scale: Res<GridScale>) {
    let size = grid.extent() * scale.units_per_cm();
    let scaling_mode = ScalingMode::AutoMin { min_width: size.x, min_height: size.y };
    let middle = Transform::from_translation(scale.to_world(grid.extent() / 2.0).extend(0.0));
    commands.spawn((Camera2d, OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() }, middle));
    let cells = (0..grid.width()).flat_map(|x| (0..grid.height()).map(move |y| UVec2::new(x, y).as_ivec2()));
    for wall in cells.filter(|&cell| grid.is_wall(cell)) {
        let place = Transform::from_translation(scale.centre(wall).extend(-1.0));
        commands.spawn((Sprite::from_color(WALL, Vec2::splat(scale.cell_size())), place));
    }
    commands.spawn((Text::default(), Node { left: Val::Px(12.0), top: Val::Px(8.0), ..default() }));
    // On a small map there is room to show what each guard sees.
    (overlays.routes, overlays.view_cones) = (true, grid.height() < 16);
}

type Newcomer<'a> = (Entity, Option<&'a Body>, Option<&'a Target>, Option<&'a Faction>);

fn dress(mut commands: Commands, newcomers: Query<Newcomer, Added<SimId>>, scale: Res<GridScale>) {
    for (entity, body, target, faction) in &newcomers {
        let radius =
            target.map_or(body.map_or(20.0, |body| body.radius) * scale.units_per_cm(), |target| target.radius);
        let colour = if faction.is_some_and(|faction| *faction != Faction::PLAYER) { FOE } else { FRIEND };
        commands.entity(entity).insert(Sprite::from_color(colour, Vec2::splat(2.0 * radius)));
    }
}

/// Labels are entities of their own, so that an example can despawn an enemy with no thought for them.
fn label(
    mut commands: Commands,
    enemies: Query<(&Brain, &Transform)>,
    old: Query<Entity, With<Text2d>>,
    scale: Res<GridScale>,
) {
    old.iter().for_each(|label| commands.entity(label).despawn());
    for (brain, transform) in &enemies {
        let below = transform.translation + Vec3::new(0.0, -0.45 * scale.cell_size(), 2.0);
        let place = Transform::from_translation(below).with_scale(Vec3::splat(scale.units_per_cm()));
        commands.spawn((Text2d::new(brain.state().to_string()), TextFont::from_font_size(FONT_SIZE), place));
    }
}

fn caption(story: Res<Story>, mut text: Single<&mut Text>) {
    text.0 = story.lines.last().cloned().unwrap_or_default();
}
