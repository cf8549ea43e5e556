//! Creeps march on a base, which two players and a pet defend: `cargo run --example defence`.

mod stage;

use stage::*;

const BASE: Vec2 = Vec2::new(2900.0, 900.0);
const GATE: Vec2 = Vec2::new(150.0, 900.0);
const CREEPS: u32 = 40;
const BOW_RANGE: f32 = 450.0;

/// A player, who paces up and down round this point.
#[derive(Component)]
struct Archer(Vec2);

fn main() -> AppExit {
    let is_wall = |x, y| matches!((x, y), (8, 4..=13) | (15, 0..=6 | 11..=17) | (22, 6..=11));
    let mut app = stage::app();
    app.add_plugins((PursuitPlugin, IdleBehaviorPlugin))
        .insert_resource(Grid::from_fn(32, 18, is_wall))
        .add_systems(Startup, set_up)
        .add_systems(SimTick, (pace, shoot, bite, storm_base).chain().in_set(SimStage::Act))
        .add_systems(SimTick, (bury, send_creeps).chain().in_set(SimStage::Finish));
    app.run()
}

fn set_up(mut commands: Commands) {
    commands.spawn((Target::with_radius(90.0), Health::full(100.0), Transform::from_translation(BASE.extend(0.0))));
    let [first, _] = [Vec2::new(1900.0, 1350.0), Vec2::new(2050.0, 350.0)]
        .map(|post| commands.spawn((Player, Archer(post), Transform::from_translation(post.extend(0.0)))).id());
    let pet = (Faction::PLAYER, Order::follow(first), Health::full(500.0));
    commands.spawn_enemy("wolf", Vec2::new(2000.0, 1200.0)).insert(pet);
}

/// Every third creep is a runner, who minds nobody. The others turn on whom they meet, and march on afterwards.
fn send_creeps(
    mut commands: Commands,
    mut sent: Local<u32>,
    sides: Query<&Faction, With<Enemy>>,
    base: Single<&Health, With<Target>>,
    (mut story, clock): (ResMut<Story>, Res<SimClock>),
) {
    if *sent == CREEPS && sides.iter().all(|side| *side != Faction::HORDE) {
        story.end(format!("The last creep is gone, and the base has {:.0} hit points left.", base.current));
    } else if *sent < CREEPS && clock.tick.is_multiple_of(32) {
        *sent += 1;
        let (at, march) =
            (GATE + Vec2::Y * (*sent % 5) as f32 * 60.0 - Vec2::Y * 120.0, Order::go_to(BASE).within(130.0));
        let (kind, order) = if sent.is_multiple_of(3) { ("hound", march.ignoring_targets()) } else { ("crab", march) };
        commands.spawn_enemy(kind, at).insert(order);
    }
}

fn pace(mut archers: Query<(&Archer, &mut Transform)>, clock: Res<SimClock>) {
    for (Archer(post), mut transform) in &mut archers {
        transform.translation = (*post + Vec2::Y * 150.0 * clock.seconds().sin()).extend(0.0);
    }
}

fn shoot(
    mut commands: Commands,
    archers: Query<&Transform, With<Archer>>,
    mut enemies: Query<(&Faction, &mut Health)>,
    (nearby, clock): (Nearby, Res<SimClock>),
) {
    for from in archers.iter().filter(|_| clock.tick.is_multiple_of(40)).map(|archer| archer.translation.truncate()) {
        let is_creep = |other: &Neighbour| enemies.get(other.entity).is_ok_and(|(side, _)| *side == Faction::HORDE);
        let nearest = nearby.visible(from, BOW_RANGE).find(is_creep);
        if let Some((creep, (_, mut health))) =
            nearest.and_then(|creep| Some((creep, enemies.get_mut(creep.entity).ok()?)))
        {
            health.current -= 9.0;
            commands.entity(creep.entity).push(direction_2d(from, creep.position) * 70.0);
        }
    }
}

/// The pet bites creeps, and they bite the pet or the base. The players have no health to lose.
fn bite(biters: Query<(&Brain, &Faction)>, mut victims: Query<&mut Health>, clock: Res<SimClock>) {
    for (brain, side) in biters.iter().filter(|(brain, _)| brain.state() == EnemyState::Attack) {
        if let Some(mut health) = brain.target().and_then(|target| victims.get_mut(target).ok()) {
            health.current -= if *side == Faction::PLAYER { 25.0 } else { 5.0 } * clock.dt;
        }
    }
}

fn storm_base(
    mut arrivals: MessageReader<Arrived>,
    mut commands: Commands,
    mut base: Single<&mut Health, With<Target>>,
    mut story: ResMut<Story>,
) {
    for arrival in arrivals.read() {
        base.current -= 5.0;
        commands.entity(arrival.entity).despawn();
        story.tell(format!("A runner got through. The base is down to {:.0}.", base.current));
    }
}

fn bury(mut commands: Commands, enemies: Query<(Entity, &Health), With<Enemy>>) {
    for (entity, _) in enemies.iter().filter(|(_, health)| health.current <= 0.0) {
        commands.entity(entity).despawn();
    }
}
