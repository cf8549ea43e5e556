//! A small stealth game: take the gem, and get back to the door. `cargo run`
//!
//! WASD walks, Shift sneaks, Space drops a coin that rings a little later, and F1 opens the AI lab. The level and the
//! guards are in `assets/`. Save either while you play.

use bevy::prelude::*;
use topdown_ai::prelude::*;

/// Pixels to a cell.
const TILE: f32 = 40.0;
const RUN: f32 = 4.0 * TILE;

#[derive(Resource, Default)]
struct Heist {
    door: Vec2,
    is_stolen: bool,
}

#[derive(Component)]
struct Gem;

/// It rings when its timer ends.
#[derive(Component)]
struct Coin(Timer);

/// What goes when the level is saved again.
#[derive(Component)]
struct Tile;

fn main() -> AppExit {
    let files = AiAssetPlugin::default().with_kinds("guards.toml").with_level(LevelFile::new("museum.tmx"));
    App::new()
        .add_plugins((DefaultPlugins, PursuitPlugin, IdleBehaviorPlugin, SmoothingPlugin::default(), files))
        .add_plugins(AiLabPlugin::default())
        .insert_resource(GridScale::new(TILE))
        .insert_resource(ClearColor(Color::srgb(0.13, 0.13, 0.18)))
        .init_resource::<Heist>()
        .add_decision("bar the door", bar_the_door)
        .add_systems(Update, (enter_level, dress_guards, show_suspicion, (walk, drop_coins, judge).chain()))
        .run()
}

/// Once the gem is gone, a porter who sees nobody runs to the door.
fn bar_the_door(guard: &Situation, _: &mut ()) -> Option<Verdict> {
    let (heist, scale) = (guard.world.resource::<Heist>(), guard.world.resource::<GridScale>());
    let post = scale.to_cm(heist.door + Vec2::X * 3.0 * TILE);
    (heist.is_stolen && guard.kind == "porter" && guard.target.is_none()).then_some(Verdict::GoTo(post))
}

fn square(colour: Color, side: f32, at: Vec2, z: f32) -> impl Bundle {
    (Sprite::from_color(colour, Vec2::splat(side)), Transform::from_translation(at.extend(z)))
}

fn enter_level(
    (mut commands, mut heist): (Commands, ResMut<Heist>),
    mut loads: MessageReader<LevelLoaded>,
    (tiles, scale): (Query<Entity, With<Tile>>, Res<GridScale>),
) {
    let Some(LevelLoaded { level, is_reload, .. }) = loads.read().last() else { return };
    tiles.iter().for_each(|tile| commands.entity(tile).despawn());
    let size = UVec2::new(level.grid().width(), level.grid().height()).as_ivec2();
    for cell in (0..size.y).flat_map(|y| (0..size.x).map(move |x| IVec2::new(x, y))) {
        let colour = match level.grid().kind(cell) {
            CellKind::Wall => Color::srgb(0.42, 0.40, 0.50),
            CellKind::Window => Color::srgb(0.30, 0.52, 0.68),
            CellKind::TallGrass => Color::srgb(0.14, 0.32, 0.20),
            _ => continue,
        };
        commands.spawn((Tile, square(colour, TILE, scale.centre(cell), -1.0)));
    }
    if !is_reload {
        heist.door = level.start(&scale);
        level.spawn(&mut commands, &scale);
        commands.spawn((Camera2d, Transform::from_translation((size.as_vec2() * TILE / 2.0).extend(0.0))));
        commands.spawn(square(Color::srgb(0.25, 0.22, 0.12), 1.5 * TILE, heist.door, -2.0));
        commands.spawn((Player, square(Color::WHITE, 0.45 * TILE, heist.door, 1.0)));
        commands.spawn((Gem, square(Color::srgb(0.3, 1.0, 0.9), 0.4 * TILE, level.chests(&scale)[0], 0.0)));
    }
}

fn dress_guards(mut commands: Commands, guards: Query<Entity, Added<Enemy>>) {
    for guard in &guards {
        commands.entity(guard).insert(Sprite::from_color(Color::BLACK, Vec2::splat(0.5 * TILE)));
    }
}

/// A guard reddens as it grows sure, and a line shows where it looks.
fn show_suspicion(
    mut guards: Query<(Entity, &Body, &Transform, &mut Sprite)>,
    suspicions: Suspicions,
    mut gizmos: Gizmos,
) {
    for (guard, body, transform, mut sprite) in &mut guards {
        let level = suspicions.of(guard).first().map_or(0.0, |suspicion| suspicion.level);
        sprite.color = Color::srgb(0.4, 0.6, 1.0).mix(&Color::srgb(1.0, 0.2, 0.2), level);
        gizmos.ray_2d(transform.translation.xy(), body.facing * 0.7 * TILE, sprite.color);
    }
}

fn walk(
    mut player: Single<&mut Transform, With<Player>>,
    keys: Res<ButtonInput<KeyCode>>,
    nearby: Nearby,
    time: Res<Time>,
) {
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let way = Vec2::new(axis(KeyCode::KeyA, KeyCode::KeyD), axis(KeyCode::KeyS, KeyCode::KeyW)).normalize_or_zero();
    let speed = if keys.pressed(KeyCode::ShiftLeft) { 0.4 * RUN } else { RUN };
    player.translation = nearby.slide(player.translation.xy(), way * speed * time.delta_secs()).extend(1.0);
}

fn drop_coins(
    (mut commands, mut noises): (Commands, ResMut<Noises>),
    mut coins: Query<(Entity, &mut Coin, &Transform)>,
    player: Single<&Transform, With<Player>>,
    (keys, time): (Res<ButtonInput<KeyCode>>, Res<Time>),
) {
    if keys.just_pressed(KeyCode::Space) {
        let look = square(Color::srgb(1.0, 0.8, 0.2), 0.2 * TILE, player.translation.xy(), 0.0);
        commands.spawn((Coin(Timer::from_seconds(2.0, TimerMode::Once)), look));
    }
    for (entity, mut coin, transform) in &mut coins {
        if coin.0.tick(time.delta()).is_finished() {
            noises.make(transform.translation.xy(), 3.0);
            commands.entity(entity).despawn();
        }
    }
}

/// Whoever is caught goes back to the door, without the gem.
fn judge(
    mut player: Single<&mut Transform, With<Player>>,
    gem: Single<(&GlobalTransform, &mut Visibility), With<Gem>>,
    (guards, mut heist): (Query<&Brain>, ResMut<Heist>),
    mut window: Single<&mut Window>,
) {
    let ((case, mut visibility), at) = (gem.into_inner(), player.translation.xy());
    let news = if at.distance(heist.door) < TILE {
        std::mem::take(&mut heist.is_stolen).then_some("You got away with it!")
    } else if guards.iter().any(|brain| brain.state() == EnemyState::Attack) {
        (player.translation, heist.is_stolen) = (heist.door.extend(1.0), false);
        Some("Caught. Try again.")
    } else {
        let is_taken = at.distance(case.translation().xy()) < TILE && !std::mem::replace(&mut heist.is_stolen, true);
        is_taken.then_some("Now get back to the door.")
    };
    if let Some(news) = news {
        window.title = news.into();
        *visibility = if heist.is_stolen { Visibility::Hidden } else { Visibility::Inherited };
    }
}
