//! Every public item of release 2234c5e, used as a program of that time used it.
//!
//! This file is never edited: a change that breaks it would break users too. It shares no helper
//! with the other tests, for the same reason.

use std::{
    error::Error,
    fmt::{Debug, Display},
    hash::Hash,
    panic::{RefUnwindSafe, UnwindSafe},
    process::ExitCode,
    time::Duration,
};

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_rand::prelude::{ChaCha8Rng, EntropyComponent, EntropyPlugin, GlobalEntropy};
use serde::{Serialize, de::DeserializeOwned};
use topdown_survival::prelude::*;

/// Compiles only if the type has all the bounds.
macro_rules! has {
    ($($type:ty),+: $($bounds:tt)+) => {{
        fn check<T: $($bounds)+>() {}
        $(check::<$type>();)+
    }};
}

const _TRAITS: fn() = || {
    has!(MovementPlugin, NavPlugin, PursuitPlugin, IdleBehaviorPlugin, OverlayPlugin: Plugin + Default);
    has!(Body, Brain, Enemy, Health, Intent, Player, SimId: Component + Copy + Debug + Serialize);
    has!(Intent, Player, SimId, Kind, Kinds, IdleSettings, Outcome, Overlays, PlayerInput, RunStatus: Default + Debug);
    has!(Aim, Health, Intent, PlayerInput: Copy + PartialEq + Debug);
    has!(EnemyState, Reason: Copy + Eq + Hash + Debug + Display + Serialize);
    has!(SimId: Ord + Hash);
    has!(Outcome, Overlays: Copy + Eq);
    has!(Kind, IdleSettings: Clone + PartialEq + Serialize + DeserializeOwned);
    has!(Kinds, Outcome, RunStatus: Clone + Serialize);
    has!(Grid, IdleSettings, Kinds, NavMesh, Overlays, PlayerInput, RunStatus: Resource + Clone);
    has!(Grid, InputError: Clone + Debug + Eq);
    has!(InputError: Error + Send + Sync);
    has!(SimSystems: SystemSet + Clone + Debug + Eq + Hash);
    has!(Scenario, Grid, NavMesh, Kind, Kinds: Clone + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe);
    has!(Chase<'static>: Send);
    has!(Commands<'static, 'static>: SpawnEnemy);
    let _: fn() -> ExitCode = topdown_survival::run_command_line;
    let _: fn(&mut World) -> u64 = topdown_survival::checksum;
};

/// The two traits were open, so a host may have implemented them.
struct _Wrapper<'w, 's>(App, Commands<'w, 's>);

impl AddPursuitStyle for _Wrapper<'_, '_> {
    fn add_pursuit_style(&mut self, name: &str, style: fn(&Chase) -> Aim) -> &mut Self {
        self.0.add_pursuit_style(name, style);
        self
    }
}

impl SpawnEnemy for _Wrapper<'_, '_> {
    fn spawn_enemy(&mut self, kind: &str, at: Vec2) -> EntityCommands<'_> {
        self.1.spawn_enemy(kind, at)
    }

    fn spawn_alert_enemy(&mut self, kind: &str, at: Vec2) -> EntityCommands<'_> {
        self.1.spawn_alert_enemy(kind, at)
    }
}

#[test]
fn the_grid_and_the_mesh() -> Result<(), InputError> {
    let grid = Grid::parse(".#.\n...")?;
    assert_eq!(grid, topdown_survival::Grid::from_fn(3, 2, |x: u32, y: u32| (x, y) == (1, 1)));
    assert_eq!((grid.width(), grid.height(), grid.extent(), CELL), (3_u32, 2_u32, Vec2::new(300.0, 200.0), 100.0_f32));
    let (left, right) = (Grid::centre(IVec2::new(0, 1)), Grid::centre(IVec2::new(2, 1)));
    assert_eq!((left, Grid::cell_at(right)), (Vec2::new(50.0, 150.0), IVec2::new(2, 1)));
    assert!(grid.is_wall(IVec2::ONE) && !grid.sees(left, right));
    let route: Option<Vec<Vec2>> = NavMesh::bake(&grid).route(left, right);
    assert_eq!(route, Some(vec![left, Vec2::new(80.0, 80.0), Vec2::new(220.0, 80.0), right]));
    assert!(Grid::parse("?").unwrap_err().to_string().starts_with("map: line 1"));
    Ok(())
}

#[test]
fn vectors_bodies_and_styles() {
    assert_eq!(direction_2d(Vec2::ZERO, Vec2::new(0.0, 9.0)), Vec2::Y);
    assert_eq!(step_toward(Vec2::ZERO, Vec2::new(0.0, 8.0), 2.0, 0.5), Vec2::Y);
    let body = Body::new(Vec2::ONE, 20.0);
    let Body { position, velocity, facing, radius, .. } = body;
    assert_eq!((position, velocity, facing, radius), (Vec2::ONE, Vec2::ZERO, Vec2::X, 20.0));
    assert!(body.touches(&Body::new(Vec2::new(41.0, 1.0), 20.0)));
    assert_ne!(Intent::toward(Vec2::X, 5.0), Intent::default());

    let prey = Vec2::new(150.0, 50.0);
    let chase = Chase::new(Vec2::splat(50.0), 5.0, prey, Vec2::ZERO);
    let Chase { position, velocity, speed, prey_position, prey_velocity, .. } = &chase;
    assert_eq!((*position, *velocity, *speed), (Vec2::splat(50.0), Vec2::ZERO, 5.0));
    assert_eq!((*prey_position, *prey_velocity, chase.prey_after(2.0)), (prey, Vec2::ZERO, prey));
    let hunters: [fn(&Chase) -> Aim; 8] = [
        styles::direct,
        styles::axis,
        styles::line,
        styles::path,
        styles::flock,
        styles::intercept,
        styles::intercept_exact,
        styles::intercept_learned,
    ];
    let (blindly, toward) = (Aim::Blindly(prey), Aim::Toward(prey));
    let aims = [blindly, blindly, blindly, Aim::Route, Aim::Route, toward, toward, toward];
    assert_eq!(hunters.map(|style| style(&chase)), aims);
    assert!(matches!(styles::evade(&chase), Aim::GoTo(point) if point.x < 50.0));
    assert_eq!(styles::evade(&Chase::new(Vec2::ZERO, 5.0, Vec2::splat(1e5), Vec2::ZERO)), Aim::Stay);
}

#[test]
fn names_and_order_of_states_and_reasons() {
    use {EnemyState::*, Reason::*};
    let states = [Wait, LookAround, ShortPatrol, Pursue, Attack, Search, Flee];
    assert_eq!(
        states.map(|state| state.to_string()).join(" "),
        "wait look_around short_patrol pursue attack search flee"
    );
    assert_eq!(states.map(EnemyState::is_idle), [true, true, true, false, false, false, false]);
    assert_eq!(states.map(|state| state as u8), [0, 1, 2, 3, 4, 5, 6]);
    let clues = [Spawned, Wave, Alert, SawPlayer, HeardPlayer, HeardNoise, Called];
    let others = [InReach, OutOfReach, LostPlayer, GaveUp, Finished, Hurt, Rallied];
    assert_eq!(
        [clues, others].map(|reasons| reasons.map(|reason| reason.to_string()).join(" ")),
        [
            "spawned wave alert saw_player heard_player heard_noise called",
            "in_reach out_of_reach lost_player gave_up finished hurt rallied"
        ]
    );
    let outcomes = serde_json::to_string(&[Outcome::Running, Outcome::Died, Outcome::Won]).unwrap();
    assert_eq!(outcomes, r#"["running","died","won"]"#);
}

#[test]
fn kinds_and_settings() {
    let Kind { pursuit, speed, radius, sight, view_angle, hearing, health, flee_below, pack, range, .. } = default();
    assert_eq!((pursuit, pack), (String::from("path"), false));
    let numbers: [f32; 8] = [speed, radius, sight, view_angle, hearing, health, flee_below, range];
    assert_eq!(numbers, [300.0, 20.0, 900.0, 130.0, 350.0, 20.0, 0.0, 0.0]);

    let stored: Kind = toml::from_str("speed = 7\ndamage = 50.0\nboss = true").unwrap();
    let written = serde_json::to_value(&stored).unwrap();
    assert_eq!((&written["speed"], &written["damage"], &written["boss"]), (&7.0.into(), &50.0.into(), &true.into()));
    assert_eq!(postcard::from_bytes::<Kind>(&postcard::to_stdvec(&stored).unwrap()).unwrap(), stored);

    let IdleSettings {
        wait, look_around, short_patrol, patrol_radius, patrol_pace, wait_seconds, look_seconds, ..
    } = default();
    let idle: [f32; 7] = [wait, look_around, short_patrol, patrol_radius, patrol_pace, wait_seconds, look_seconds];
    assert_eq!(idle, [6.0, 3.0, 1.0, 400.0, 0.4, 1.5, 2.5]);

    let Overlays { arrows, intercepts, routes, view_cones, navmesh, route_field, .. } = default();
    assert_eq!(
        [arrows, intercepts, routes, view_cones, navmesh, route_field],
        [true, true, false, false, false, false]
    );
}

#[test]
fn a_host_app() {
    let mut app = App::new();
    app.add_plugins((bevy::time::TimePlugin, EntropyPlugin::<ChaCha8Rng>::with_seed([1; 32])))
        .add_plugins((MovementPlugin, NavPlugin, PursuitPlugin, IdleBehaviorPlugin, OverlayPlugin::default()))
        .add_pursuit_style("above", |chase| Aim::GoTo(chase.prey_position + Vec2::Y * 300.0))
        .insert_resource(Grid::from_fn(10, 5, |_, _| false))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(20)))
        .add_systems(FixedUpdate, (|_: Res<GlobalEntropy<ChaCha8Rng>>, _: Res<NavMesh>| {}).after(SimSystems));
    let world = app.world_mut();
    let mut kinds = world.resource_mut::<Kinds>();
    let mut hoverer = kinds.get_mut("hound").unwrap().clone();
    hoverer.pursuit = "above".into();
    kinds.define("hoverer", hoverer);
    world.resource_mut::<IdleSettings>().short_patrol = 0.0;
    world.resource_mut::<Overlays>().navmesh = true;
    world.spawn((Player, Transform::from_xyz(950.0, 50.0, 0.0)));
    (0..3).for_each(|_| app.update());

    let hunter = app.world_mut().commands().spawn_alert_enemy("hoverer", Vec2::splat(50.0)).id();
    let idler = app.world_mut().commands().spawn_enemy("crab", Vec2::new(50.0, 450.0)).id();
    app.world_mut().flush();
    (0..200).for_each(|_| app.update());
    let world = app.world();
    let (hunter, idler) = (world.entity(hunter), world.entity(idler));
    assert_eq!(hunter.get::<Transform>().unwrap().translation, Vec3::new(950.0, 350.0, 0.0));
    let brain = hunter.get::<Brain>().unwrap();
    assert_eq!((brain.state(), brain.reason()), (EnemyState::Pursue, Reason::Alert));
    assert_eq!([hunter, idler].map(|enemy| enemy.get::<SimId>().unwrap().get()), [1_u32, 2]);
    assert_eq!(idler.get::<Enemy>().unwrap().kind(world.resource::<Kinds>()), "crab");
    assert!(idler.contains::<EntropyComponent<ChaCha8Rng>>() && idler.contains::<Intent>());
    let Health { current, max, .. } = *idler.get::<Health>().unwrap();
    assert!(current == max && max > 0.0_f32);
}

#[test]
fn a_scenario() -> Result<(), InputError> {
    let (folder, settings) = (tempfile::tempdir().unwrap(), "waves.enabled = false\nplace = [{ kind = 'bat' }]");
    std::fs::write(folder.path().join("scene.toml"), settings).unwrap();
    let [mut loaded, mut parsed] =
        [Scenario::load(folder.path().join("scene.toml"))?, Scenario::parse(settings)?].map(Scenario::into_app);
    assert_eq!(checksum(loaded.world_mut()), checksum(parsed.world_mut()));

    let settings = "waves.enabled = false\nplayer.at = [150, 150]";
    let mut app: App = Scenario::on_grid(Grid::from_fn(9, 3, |_, _| false), settings)?.into_app();
    let mut input = PlayerInput::default();
    (input.movement, input.dash, input.hold_fire, input.pick) = (Vec2::X, false, true, Some(0_u8));
    app.insert_resource(input);
    (0..60).for_each(|_| app.update());
    let world = app.world_mut();
    let (id, body) = world.query_filtered::<(&SimId, &Body), With<Player>>().single(world);
    assert_eq!((id.get(), body.position.round()), (0, Vec2::new(550.0, 150.0)));
    let RunStatus { outcome, enemies, kills, .. } = world.resource::<RunStatus>().clone();
    assert_eq!((outcome, enemies, kills), (Outcome::Running, 0_u32, 0_u32));
    Ok(())
}
