//! A thief gets past guards on their beats with a thrown stone and a stun, on 16-pixel tiles that are
//! centred on zero: `cargo run --example stealth`.

mod stage;

use stage::*;

const MAP: &str = "
    ########################
    #......#........#......#
    #......#........#......#
    #......#........#......#
    #......................#
    #......#........#......#
    #......#........########
    #......#...............#
    #......#...............#
    #......#...............#
    ########################
";
/// In pixels, and pixels a second.
const TILE: f32 = 16.0;
const THIEF_SPEED: f32 = 60.0;
const ARMS_LENGTH: f32 = 28.0;

enum Step {
    Sneak(i32, i32),
    Wait(f32),
    Throw(i32, i32),
}
use Step::*;

const HEIST: [Step; 7] = [Sneak(6, 3), Wait(4.0), Throw(22, 1), Wait(3.0), Sneak(6, 6), Sneak(18, 6), Sneak(22, 9)];

fn main() -> AppExit {
    let grid = Grid::parse(MAP).expect("the map is valid");
    let mut app = stage::app();
    app.add_plugins((PursuitPlugin, IdleBehaviorPlugin))
        .insert_resource(GridScale::new(TILE).centred(&grid))
        .insert_resource(grid)
        .add_systems(Startup, set_up)
        .add_systems(SimTick, (play_thief, stun_pursuers).chain().in_set(SimStage::Act))
        .add_systems(Update, narrate);
    app.run()
}

fn set_up(mut commands: Commands, mut kinds: ResMut<Kinds>, scale: Res<GridScale>) {
    // Kinds are in centimetres, 100 to a tile, whatever the tile's size on screen.
    let mut guard = Kind::default();
    (guard.sight, guard.view_angle, guard.hearing) = (450.0, 90.0, 100.0);
    kinds.define("guard", guard.clone());
    guard.hearing = 0.0;
    kinds.define("deaf_guard", guard);

    let tile = |x, y| scale.centre(IVec2::new(x, y));
    let beat = |stops: [Vec2; 2]| Order::beat(stops).at_pace(0.4).pausing(1.0);
    commands.spawn_enemy("guard", tile(14, 4)).insert(beat([tile(14, 8), tile(14, 4)]));
    commands.spawn_enemy("guard", tile(15, 2)).insert(beat([tile(19, 2), tile(15, 2)]));
    commands.spawn_enemy("deaf_guard", tile(21, 6)).insert(beat([tile(21, 8), tile(18, 8)]));
    commands.spawn((Player, Transform::from_translation(tile(2, 2).extend(1.0))));
}

fn play_thief(
    mut thief: Single<&mut Transform, With<Player>>,
    (mut step, mut began): (Local<usize>, Local<u32>),
    (mut noises, mut story): (ResMut<Noises>, ResMut<Story>),
    (nearby, scale, clock): (Nearby, Res<GridScale>, Res<SimClock>),
) {
    let at = thief.translation.truncate();
    let is_done = match HEIST.get(*step) {
        Some(&Sneak(x, y)) => {
            let goal = scale.centre(IVec2::new(x, y));
            thief.translation = nearby.slide(at, step_toward(at, goal, THIEF_SPEED, clock.dt) - at).extend(1.0);
            at.distance(goal) < 1.0
        }
        Some(&Wait(seconds)) => clock.seconds_since(*began) > seconds,
        Some(&Throw(x, y)) => {
            noises.make(scale.centre(IVec2::new(x, y)), 12.0);
            story.tell("A stone clatters in the far corner.");
            true
        }
        None => return story.end("The thief is in the vault."),
    };
    if is_done {
        (*step, *began) = (*step + 1, clock.tick);
    }
}

fn stun_pursuers(
    mut commands: Commands,
    thief: Single<&Transform, With<Player>>,
    brains: Query<&Brain>,
    nearby: Nearby,
) {
    for other in nearby.visible(thief.translation.truncate(), ARMS_LENGTH) {
        if brains.get(other.entity).is_ok_and(|brain| brain.state() != EnemyState::Stunned) {
            commands.entity(other.entity).stun(5.0);
        }
    }
}

fn narrate(mut changes: MessageReader<StateChanged>, mut story: ResMut<Story>) {
    for change in changes.read() {
        story.tell(format!("Guard {}: {} to {} ({})", change.id.get(), change.from, change.to, change.reason));
    }
}
