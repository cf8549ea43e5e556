//! The AI under `bevy_ggrs`: a sync test rolls back seven frames on every frame, and compares checksums.

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_ggrs::{LoadWorld, LoadWorldSystems, LocalInputs, SaveWorld, SaveWorldSystems, prelude::*};
use topdown_ai::prelude::*;

type Config = GgrsConfig<u8>;

/// GGRS keeps one for each frame.
#[derive(Resource, Clone)]
struct AiState {
    snapshot: AiSnapshot,
    checksum: u64,
}

/// All that a game needs.
fn roll_back_the_ai(app: &mut App) {
    let save = |world: &mut World| {
        let state = AiState { snapshot: AiSnapshot::take(world), checksum: checksum(world) };
        world.insert_resource(state);
    };
    let load = |world: &mut World| world.resource::<AiState>().snapshot.clone().restore(world);
    app.init_resource::<ManualTicks>()
        .rollback_resource_with_clone::<AiState>()
        .checksum_resource::<AiState>(|state| state.checksum)
        .add_systems(SaveWorld, save.before(SaveWorldSystems::Checksum))
        .add_systems(LoadWorld, load.after(LoadWorldSystems::Mapping))
        .add_systems(GgrsSchedule, (walk, |world: &mut World| step_ai(world, 1.0 / 60.0)).chain());
}

fn walk(mut player: Single<&mut Transform, With<Player>>, inputs: Res<PlayerInputs<Config>>, nearby: Nearby) {
    let way = Vec2::from_angle(f32::from(inputs[0].0));
    player.translation = nearby.slide(player.translation.xy(), way * 6.0).extend(0.0);
}

fn read_input(mut commands: Commands, mut frame: Local<u32>) {
    *frame += 1;
    commands.insert_resource(LocalInputs::<Config>([(0, (*frame / 45) as u8)].into_iter().collect()));
}

#[derive(Resource, Default)]
struct Mismatches(u32);

#[derive(Component)]
struct Hat;

fn session() -> App {
    let builder = SessionBuilder::<Config>::new().with_num_players(1).unwrap().with_check_distance(7);
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        GgrsPlugin::<Config>::default(),
        AbilityPlugin,
        IdleBehaviorPlugin,
        roll_back_the_ai,
    ))
    .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
    .insert_resource(Session::SyncTest(
        builder.add_player(PlayerType::Local, 0).unwrap().start_synctest_session().unwrap(),
    ))
    .insert_resource(Grid::from_fn(40, 30, |x, y| x % 8 == 4 && y % 10 < 7))
    .init_resource::<Mismatches>()
    .add_systems(ReadInputs, read_input)
    .add_observer(|_: On<SyncTestMismatch>, mut mismatches: ResMut<Mismatches>| mismatches.0 += 1);
    let world = app.world_mut();
    let mut guard = Kind::default();
    (guard.notice_seconds, guard.search_for) = (1.0, 20.0);
    world.resource_mut::<Kinds>().define("guard", guard);
    world.spawn((Player, Transform::from_xyz(1650.0, 850.0, 0.0)));
    for (index, kind) in (0_u16..200).zip(["guard", "hound", "wolf", "spitter", "mantis"].into_iter().cycle()) {
        let at = Vec2::new(f32::from(index % 20) * 200.0 + 150.0, f32::from(index / 20) * 300.0 + 50.0);
        world.commands().spawn_enemy(kind, at).with_child(Hat);
    }
    world.flush();
    warm_up(world);
    app
}

#[test]
fn two_hundred_enemies_stay_in_sync_and_keep_their_hats() {
    let mut app = session();
    (0..300).for_each(|_| app.update());
    let world = app.world_mut();
    assert_eq!((world.resource::<Mismatches>().0, world.query::<&Hat>().iter(world).len()), (0, 200));
    assert!(world.resource::<SimClock>().tick > 290);
    assert!(world.query::<&Brain>().iter(world).any(|brain| brain.state() == EnemyState::Attack));
}

#[test]
fn state_that_is_not_rolled_back_is_noticed() {
    let mut app = session();
    let cheat = |mut bodies: Query<&mut Body>, mut calls: Local<f32>| {
        *calls += 1.0;
        bodies.iter_mut().for_each(|mut body| body.speed_factor = 1.0 / *calls);
    };
    app.add_systems(SimTick, cheat.in_set(SimStage::Act));
    (0..30).for_each(|_| app.update());
    assert!(app.world().resource::<Mismatches>().0 > 0);
}
