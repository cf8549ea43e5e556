//! The public items that release 3d3f027 added to both packages, and a busy save that it made.
//!
//! This file is never edited: a change that breaks it would break users too. It shares no helper
//! with the other tests, for the same reason.

#![allow(dead_code, clippy::type_complexity)]

use std::{
    collections::BTreeMap,
    error::Error,
    fmt::{Debug, Display},
    hash::Hash,
    ops::Index,
    time::Duration,
};

use bevy::{
    ecs::{schedule::ScheduleLabel, system::SystemParam},
    prelude::*,
    time::{TimePlugin, TimeUpdateStrategy},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
#[cfg(lean)]
use topdown_ai::prelude::*;
#[cfg(not(lean))]
use {bevy::prelude::Event as Message, topdown_survival::prelude::*};

/// Compiles only if the type has all the bounds.
macro_rules! has {
    ($($type:ty),+: $($bounds:tt)+) => {{
        fn check<T: $($bounds)+>() {}
        $(check::<$type>();)+
    }};
}

/// Compiles only if the type has these public fields.
macro_rules! fields {
    ($type:ty: $($($field:ident)+ = $field_type:ty),+) => {
        let _ = |value: &$type| { $($(let _: &$field_type = &value.$field;)+)+ };
    };
}

/// Compiles only if the functions have these signatures.
macro_rules! signatures {
    ($($($function:path),+ => $type:ty;)+) => { $($(let _: $type = $function;)+)+ };
}

trait Stored: Clone + Debug + Serialize + DeserializeOwned + Send + Sync {}
impl<T: Clone + Debug + Serialize + DeserializeOwned + Send + Sync> Stored for T {}

const _TRAITS: fn() = || {
    has!(AbilityPlugin, WatchdogPlugin, MovementPlugin, NavPlugin, PursuitPlugin, IdleBehaviorPlugin: Plugin + Default);
    has!(Body, Brain, Enemy, Faction, Health, Intent, OwnPhysics, Player, SimId, Target: Component + Reflect + Copy + Stored);
    has!(AbilityUse, Order: Component + Reflect + Stored);
    has!(BreachSettings, GridScale, GroupSettings, IdleSettings, LearningSettings, SenseSettings, TerrainSettings:
        Resource + Reflect + Default + PartialEq + Stored);
    has!(Alliances, Breaches, Kinds, Noises, SimClock: Resource + Default + Stored);
    has!(Behaviours, Watchdogs: Resource + Default);
    has!(Ability, Kind: Reflect + Default + PartialEq + Stored);
    has!(AbilityAction, AtDoors, CellKind, Clearance: Reflect + Copy + Default + Eq + Stored);
    has!(CellKind, EnemyState, Reason: Reflect + Hash + Stored);
    has!(Clearance, Faction, KindId, SimId: Reflect + Copy + Ord + Hash + Stored);
    has!(BreachSettings, GridScale, SimClock, SlowFloor, TerrainSettings: Reflect + Copy + Stored);
    has!(SlowFloor, Target, Verdict: Copy + PartialEq + Stored);
    has!(Mobility: Copy + Default + Ord + Hash + Stored);
    has!(OwnPhysics: Default);
    has!(SavedAi: Eq + Stored);
    has!(Arrived, Breached, NoRoute, StateChanged: Message + Copy + Debug + PartialEq);
    has!(AbilityEvent: Message + Clone + Debug + PartialEq);
    has!(AbilityPhase: Copy + Debug + Eq);
    has!(IdleStep, Neighbour: Copy + Debug + PartialEq);
    has!(Watchdog: Copy + Debug + Ord + Hash + Serialize + Display);
    has!(AiFault: Clone + Debug + PartialEq + Display);
    has!(AbilityAction: Display);
    has!(NewEnemy: Copy + Debug + Send + Sync);
    has!(RouteMap, Style, Grid, NavMesh: Clone + Send + Sync);
    has!(SizedFloor<'static>, Vicinity<'static>: Copy + Send + Sync);
    has!(SimStage: SystemSet + Copy + Debug + Eq + Hash);
    has!(SimTick: ScheduleLabel + Clone + Debug + Eq + Hash);
    has!(Nearby<'static>: SystemParam);
    has!(Clearance: From<u16>);
    has!(Kinds: Index<KindId, Output = Kind>);
    has!(InputError: Error + Clone + Eq + Send + Sync);
    has!((), u32, Option<Vec2>: Memory);
    has!(App: AddBehaviour + AddPursuitStyle + TrackState);
    has!(EntityCommands<'static>: AiCommands);
};

const _FIELDS: fn() = || {
    fields!(Ability: action = AbilityAction, enabled = bool, count = u32, kind = Option<String>,
        within cooldown speed distance damage = Option<f32>, beyond health_below windup radius spread power amount = f32);
    fields!(Kind: pursuit faction = String, clearance = Option<f32>, doors = AtDoors, ignores_terrain breaks_walls pack = bool,
        speed radius mass sight view_angle hearing health flee_below range reload_seconds = f32,
        idle = BTreeMap<String, f32>, abilities = BTreeMap<String, Ability>,
        other = serde_json::Map<String, serde_json::Value>);
    fields!(SenseSettings: keep_range memory_seconds search_seconds switch_below = f32);
    fields!(GroupSettings: alert_radius = f32, surround = bool);
    fields!(BreachSettings: open_seconds batter_seconds break_seconds = f32);
    fields!(LearningSettings: prediction = bool);
    fields!(IdleSettings: wait look_around short_patrol patrol_radius patrol_pace wait_seconds look_seconds = f32);
    fields!(TerrainSettings: mud water = SlowFloor);
    fields!(SlowFloor: speed = f32);
    fields!(Body: position velocity facing = Vec2, radius = f32, clearance = Option<Clearance>, ignores_terrain = bool);
    fields!(Health: current max = f32);
    fields!(SimClock: tick = u32, dt = f32);
    fields!(Target: radius = f32);
    fields!(Neighbour: entity = Entity, id = SimId, position velocity = Vec2, radius = f32);
    fields!(StateChanged: entity = Entity, id = SimId, tick = u32, from to = EnemyState, reason = Reason, at = Vec2,
        goal = Option<Vec2>);
    fields!(Arrived: entity = Entity, goal = Vec2);
    fields!(NoRoute: entity = Entity, goal = Vec2);
    fields!(Breached: entity = Entity, cell = IVec2, was now = CellKind);
    fields!(AbilityEvent: entity = Entity, kind = KindId, name = String, phase = AbilityPhase, at aim = Vec2,
        target = Option<Entity>);
    fields!(AiFault: rule = Watchdog, tick since = u32, ids = Vec<SimId>, at = Vec2);
    fields!(Chase: position velocity prey_position prey_velocity = Vec2, speed = f32, around = Vicinity);
    fields!(Idler: position facing = Vec2, seconds = f32, has_arrived = bool, around = Vicinity);
    fields!(Situation: entity = Entity, kind = &str, state = EnemyState, position = Vec2, health = Health,
        target = Option<Neighbour>, around = Vicinity, world = &World);
};

const _CONSTANTS: (Faction, Mobility, i32, f32, f32, SimId) = (
    Faction::named("elves"),
    Mobility::of(Clearance::SMALL),
    Clearance::SMALL.span(),
    CELL,
    Body::TOUCH,
    SimId::PLAYER,
);

const _ENEMIES: fn() = || {
    signatures! {
        warm_up, NewEnemy::skip => fn(&mut World);
        checksum => fn(&mut World) -> u64;
        EnemyState::is_idle, EnemyState::is_ordered, EnemyState::is_aware => fn(EnemyState) -> bool;
        Brain::state => fn(&Brain) -> EnemyState;
        Brain::reason => fn(&Brain) -> Reason;
        Brain::since => fn(&Brain) -> u32;
        Brain::target => fn(&Brain) -> Option<Entity>;
        Brain::senses_target => fn(&Brain) -> bool;
        Kind::size_class => fn(&Kind) -> Clearance;
        KindId::index => fn(KindId) -> usize;
        Kinds::define => fn(&mut Kinds, &str, Kind);
        Kinds::get_mut => for<'a> fn(&'a mut Kinds, &str) -> Option<&'a mut Kind>;
        Kinds::id => fn(&Kinds, &str) -> Option<KindId>;
        Kinds::name => fn(&Kinds, KindId) -> &str;
        Enemy::kind => for<'a> fn(&Enemy, &'a Kinds) -> &'a str;
        Enemy::kind_id => fn(&Enemy) -> KindId;
        NewEnemy::new => fn(KindId, Vec2) -> NewEnemy;
        NewEnemy::alert => fn(NewEnemy) -> NewEnemy;
        NewEnemy::searching, NewEnemy::facing => fn(NewEnemy, Vec2) -> NewEnemy;
        NewEnemy::spawn => fn(NewEnemy, &mut World) -> EntityWorldMut;
        Order::go_to => fn(Vec2) -> Order;
        Order::follow => fn(Entity) -> Order;
        Order::beat => fn(Vec<Vec2>) -> Order;
        Order::hold => fn() -> Order;
        Order::ignoring_targets => fn(Order) -> Order;
        Order::at_pace, Order::within, Order::pausing => fn(Order, f32) -> Order;
        Order::state => fn(&Order) -> EnemyState;
        AbilityUse::name => fn(&AbilityUse) -> &str;
        AbilityUse::ability => for<'a> fn(&AbilityUse, &'a Kind) -> Option<&'a Ability>;
        AbilityUse::aim => fn(&AbilityUse) -> Vec2;
        AbilityUse::progress => fn(&AbilityUse, &SimClock) -> f32;
        Breaches::set => fn(&mut Breaches, IVec2, f32);
        Style::fleeing, Style::learning, Style::leading => fn(Style) -> Style;
        styles::direct, styles::axis, styles::line, styles::path, styles::flock, styles::evade => fn(&Chase) -> Aim;
        styles::intercept, styles::intercept_exact, styles::intercept_learned => fn(&Chase) -> Aim;
        Behaviours::idle_action_of => for<'a> fn(&'a Behaviours, &Brain) -> Option<&'a str>;
        Watchdogs::faults => fn(&Watchdogs) -> &[AiFault];
        Watchdogs::take_faults => fn(&mut Watchdogs) -> Vec<AiFault>;
        Watchdogs::expect => fn(&mut Watchdogs, &str, EnemyState, f32);
        Watchdogs::forbid => fn(&mut Watchdogs, &str, EnemyState);
        Watchdogs::blame => fn(&mut Watchdogs, KindId);
    }
    let _ = |kinds: &Kinds| kinds.iter().for_each(|_: (KindId, &str, &Kind)| {});
    let _ = |breaches: &Breaches| breaches.iter().for_each(|_: (IVec2, f32)| {});
    let _ = |ability: Ability| -> Box<dyn Iterator<Item = Vec2>> { Box::new(ability.headings(Vec2::X)) };
    let _ = |mut enemy: EntityCommands| _ = enemy.push(Vec2::X).stun(1_f32).halt(1_f32).search(Vec2::X).id();
    let _ = |chase: &Chase| -> (Vec2, Vec<Vec2>) { (chase.prey_after(1_f32), chase.forecast().to_vec()) };
    let _ = |idler: &mut Idler| -> (f32, Option<Vec2>) { (idler.random(), idler.random_point(1_f32)) };
    let _ = |around: Vicinity, other: &Neighbour| {
        let _: (SimId, SimClock, Option<&Grid>, Option<SizedFloor>) =
            (around.id(), around.clock(), around.grid(), around.floor());
        let _: (bool, Vec<Neighbour>, Option<&str>, bool) =
            (around.can_walk_to(Vec2::X), around.neighbours(1_f32), around.kind_of(other), around.is_hostile(other));
    };
    let _ = ([Aim::Route, Aim::Stay], [Aim::Toward, Aim::Blindly, Aim::GoTo].map(|aim| aim(Vec2::X)));
    let _ = [Verdict::Flee, Verdict::Fight, Verdict::Ignore, Verdict::GoTo(Vec2::X)];
    let _ = [IdleStep::Stand, IdleStep::Face(Vec2::X), IdleStep::WalkTo(Vec2::X), IdleStep::Done];
};

const _WORLD: fn() = || {
    signatures! {
        Grid::parse => fn(&str) -> Result<Grid, InputError>;
        Grid::from_fn => fn(u32, u32, fn(u32, u32) -> bool) -> Grid;
        Grid::from_kinds => fn(u32, u32, fn(u32, u32) -> CellKind) -> Grid;
        Grid::kind => fn(&Grid, IVec2) -> CellKind;
        Grid::set => fn(&mut Grid, IVec2, CellKind) -> bool;
        Grid::count => fn(&Grid, CellKind) -> u32;
        Grid::changes => fn(&Grid) -> Vec<(IVec2, CellKind)>;
        Grid::width, Grid::height => fn(&Grid) -> u32;
        Grid::extent => fn(&Grid) -> Vec2;
        Grid::is_wall => fn(&Grid, IVec2) -> bool;
        Grid::cell_at => fn(Vec2) -> IVec2;
        Grid::centre => fn(IVec2) -> Vec2;
        Grid::floor_for => fn(&Grid, Clearance) -> SizedFloor;
        Grid::can_walk, Grid::sees => fn(&Grid, Vec2, Vec2) -> bool;
        Grid::farthest_toward, Grid::slide => fn(&Grid, Vec2, Vec2) -> Vec2;
        Grid::nearest_floor => fn(&Grid, Vec2) -> Vec2;
        Grid::cast => fn(&Grid, Vec2, Vec2, f32) -> f32;
        Grid::openness => fn(&Grid, Vec2) -> f32;
        CellKind::is_wall => fn(CellKind) -> bool;
        Clearance::for_radius, Clearance::of => fn(f32) -> Clearance;
        Clearance::cm => fn(Clearance) -> f32;
        GridScale::new => fn(f32) -> GridScale;
        GridScale::with_origin => fn(GridScale, Vec2) -> GridScale;
        GridScale::centred => fn(GridScale, &Grid) -> GridScale;
        GridScale::cell_size, GridScale::units_per_cm => fn(&GridScale) -> f32;
        GridScale::to_cm, GridScale::to_world => fn(&GridScale, Vec2) -> Vec2;
        GridScale::cell_at => fn(&GridScale, Vec2) -> IVec2;
        GridScale::centre => fn(&GridScale, IVec2) -> Vec2;
        TerrainSettings::speed_on => fn(&TerrainSettings, CellKind) -> f32;
        Body::new => fn(Vec2, f32) -> Body;
        Body::size_class => fn(&Body) -> Clearance;
        Body::pace_on => fn(&Body, &Grid, &TerrainSettings) -> f32;
        Body::touches => fn(&Body, &Body) -> bool;
        Intent::toward => fn(Vec2, f32) -> Intent;
        OwnPhysics::desired_velocity => fn(&OwnPhysics) -> Vec2;
        direction_2d => fn(Vec2, Vec2) -> Vec2;
        step_toward => fn(Vec2, Vec2, f32, f32) -> Vec2;
        Mobility::slowed_by => fn(Mobility, &TerrainSettings) -> Mobility;
        Mobility::through_doors, Mobility::through_weak_walls => fn(Mobility, f32) -> Mobility;
        Mobility::clearance => fn(Mobility) -> Clearance;
        NavMesh::bake => fn(&Grid) -> NavMesh;
        NavMesh::updated => fn(&NavMesh, &Grid) -> NavMesh;
        NavMesh::sizes => fn(&NavMesh) -> Vec<Clearance>;
        NavMesh::connects => fn(&NavMesh, Vec2, Vec2) -> bool;
        NavMesh::connects_for => fn(&NavMesh, Mobility, Vec2, Vec2) -> bool;
        NavMesh::reachable_cells => fn(&NavMesh, Vec2) -> Vec<IVec2>;
        NavMesh::route => fn(&NavMesh, Vec2, Vec2) -> Option<Vec<Vec2>>;
        NavMesh::route_for => fn(&NavMesh, Mobility, Vec2, Vec2) -> Option<Vec<Vec2>>;
        NavMesh::routes_to => fn(&NavMesh, Mobility, Vec2, f32) -> RouteMap;
        RouteMap::distance => fn(&RouteMap, Vec2) -> Option<f32>;
        RouteMap::next_point => fn(&RouteMap, Vec2) -> Option<Vec2>;
        SimClock::after => fn(&SimClock, f32) -> u32;
        SimClock::seconds_since => fn(&SimClock, u32) -> f32;
        SimClock::seconds => fn(&SimClock) -> f32;
        SimId::get => fn(SimId) -> u32;
        Alliances::join, Alliances::part => fn(&mut Alliances, Faction, Faction);
        Alliances::are_hostile => fn(&Alliances, Faction, Faction) -> bool;
        Health::full => fn(f32) -> Health;
        Health::fraction => fn(&Health) -> f32;
        Noises::make => fn(&mut Noises, Vec2, f32);
        Noises::make_as => fn(&mut Noises, Faction, Vec2, f32);
        Target::with_radius => fn(f32) -> Target;
        SavedAi::take => fn(&mut World) -> Result<SavedAi, InputError>;
        SavedAi::load => fn(&SavedAi, &mut World) -> Result<(), InputError>;
    }
    let _ = |floor: SizedFloor, at: Vec2| -> ([bool; 2], [Vec2; 3]) {
        (
            [floor.fits(at), floor.can_walk(at, at)],
            [floor.nearest(at), floor.farthest_toward(at, at), floor.slide(at, at)],
        )
    };
    let _ = |nearby: Nearby, at: Vec2| -> ([Vec<Neighbour>; 2], bool, Vec2) {
        ([nearby.within(at, 1_f32), nearby.visible(at, 1_f32).collect()], nearby.sees(at, at), nearby.slide(at, at))
    };
};

#[cfg(any(not(lean), feature = "maps"))]
const _MAPS: fn() = || {
    has!(Level, LevelFile: Clone + Debug + Send + Sync);
    signatures! {
        LevelFile::new => fn(std::path::PathBuf) -> LevelFile;
        LevelFile::wall_layer, LevelFile::wall_class, LevelFile::wall_property => fn(LevelFile, &str) -> LevelFile;
        LevelFile::without_markers => fn(LevelFile) -> LevelFile;
        LevelFile::seed => fn(LevelFile, u32) -> LevelFile;
        LevelFile::load => fn(&LevelFile, &Kinds) -> Result<Level, InputError>;
        Level::grid => fn(&Level) -> &Grid;
        Level::start => fn(&Level, &GridScale) -> Vec2;
        Level::chests, Level::entrances => fn(&Level, &GridScale) -> Vec<Vec2>;
        Level::warnings => fn(&Level) -> &[String];
        Level::spawn => fn(&Level, &mut Commands, &GridScale) -> Vec<Entity>;
    }
};

#[cfg(not(lean))]
const _GAME: fn() = || {
    fields!(Overlays: mobility = Mobility);
    fields!(PlayerInput: lure door reroll = bool);
    signatures! {
        Scenario::with => fn(AbilityPlugin) -> HostedScenario;
        HostedScenario::load => fn(HostedScenario, &'static str) -> Result<App, InputError>;
        HostedScenario::parse => fn(HostedScenario, &str) -> Result<App, InputError>;
        HostedScenario::on_grid => fn(HostedScenario, Grid, &str) -> Result<App, InputError>;
    }
};

#[test]
fn names_and_order_of_variants() {
    fn names<T: Serialize>(variants: &[T]) -> String {
        serde_json::to_string(variants).unwrap().replace(['"', '[', ']'], "")
    }
    /// Binary formats store a variant by its place.
    fn places<T: Serialize>(variants: &[T]) -> Vec<u8> {
        variants.iter().map(|variant| postcard::to_stdvec(variant).unwrap()[0]).collect()
    }
    fn check<T: Serialize>(variants: &[T], first: u8, expected: &str) {
        assert_eq!(names(variants), expected);
        assert!(places(variants).into_iter().eq(first..first + variants.len() as u8), "{expected}");
    }
    {
        use EnemyState::*;
        let states = [GoTo, Follow, Beat, Hold, Stunned, IdleAction, Directed];
        check(&states, 7, "go_to,follow,beat,hold,stunned,idle_action,directed");
    }
    {
        use Reason::*;
        let reasons = [NewTarget, Ordered, Resumed, OrderEnded, Stunned, Recovered, Decided];
        check(&reasons, 14, "new_target,ordered,resumed,order_ended,stunned,recovered,decided");
    }
    {
        use {AbilityAction::*, AtDoors::*, CellKind::*};
        check(&[Charge, Shoot, Slam, Summon, Explode, Heal], 0, "charge,shoot,slam,summon,explode,heal");
        check(&[Stop, Open, Batter], 0, "stop,open,batter");
        check(&[Floor, Wall, Door, OpenDoor, WeakWall, Mud, Water], 0, "floor,wall,door,open_door,weak_wall,mud,water");
    }
    use {AbilityPhase::*, SimStage::*, Watchdog::*};
    check(&[NotFinite, InWall, HurtThroughWall, NoHeadway], 0, "not_finite,in_wall,hurt_through_wall,no_headway");
    check(&[WaitingForRoute, Loop, Flicker, Shaking], 4, "waiting_for_route,loop,flicker,shaking");
    check(&[Crushed, FleesIntoThreat, Expectation], 8, "crushed,flees_into_threat,expectation");
    assert_eq!([Began, Landed, Struck, Cancelled].map(|phase| phase as u8), [0, 1, 2, 3]);
    assert_eq!([Prepare, Decide, Steer, Act, Move, Finish].map(|stage| stage as u8), [0, 1, 2, 3, 4, 5]);
    assert_eq!([Faction::PLAYER, Faction::HORDE], ["player", "horde"].map(Faction::named));
}

#[derive(Component, Clone, Serialize, Deserialize)]
struct Bounty(u32);

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
struct Score(u32);

/// The code of the program that made the save, at 50 ticks a second.
fn saving_host() -> App {
    let stagger = |_: &Chase, asked: &mut u32| {
        *asked += 1;
        if *asked % 20 < 2 { Aim::Stay } else { Aim::Route }
    };
    let roam = |idler: &mut Idler, goal: &mut Option<Vec2>| {
        *goal = goal.filter(|_| idler.seconds > 0.0).or_else(|| idler.random_point(300.0));
        goal.filter(|_| !idler.has_arrived).map_or(IdleStep::Done, IdleStep::WalkTo)
    };
    let summon = |situation: &Situation, (): &mut ()| {
        (situation.kind == "puppet").then_some(Verdict::GoTo(Vec2::new(250.0, 3150.0)))
    };
    let (mut app, step) = (App::new(), Duration::from_millis(20));
    app.add_plugins((TimePlugin, AbilityPlugin, IdleBehaviorPlugin))
        .add_style("stagger", Style::new(stagger))
        .add_idle_action("roam", 0.0, roam)
        .add_decision("summon", summon)
        .track_component::<Bounty>("bounty")
        .track_resource::<Score>("score")
        .insert_resource(Time::<Fixed>::from_duration(step))
        .insert_resource(TimeUpdateStrategy::ManualDuration(step))
        .update();
    app
}

/// The save caught a horde at two doors with some on a detour, a hunter on its way out of a wedge, a wind-up, a
/// half-battered door, every kind of order, and the host's own state.
#[test]
fn a_busy_save_opens_whole_and_its_enemies_carry_on() {
    let mut app = saving_host();
    let saved: SavedAi = serde_json::from_str(include_str!("../../samples/saved-ai-v1-busy.json")).unwrap();
    let world = app.world_mut();
    saved.load(world).unwrap();
    let mut cast: BTreeMap<String, Vec<Entity>> = BTreeMap::new();
    for (entity, enemy) in world.query::<(Entity, &Enemy)>().iter(world) {
        cast.entry(enemy.kind(world.resource()).into()).or_default().push(entity);
    }
    let state = |world: &World, enemy: Entity| world.get::<Brain>(enemy).unwrap().state();
    let place = |world: &World, kind: &str| world.get::<Body>(cast[kind][0]).unwrap().position;
    let listed = cast.iter().map(|(kind, enemies)| format!("{} {kind} {}", enemies.len(), state(world, enemies[0])));
    assert_eq!(
        listed.collect::<Vec<_>>().join(", "),
        "1 courier go_to, 1 coward flee, 1 dazed stunned, 1 drunk pursue, 2 flanker pursue, 1 liner pursue, \
        1 mage attack, 70 mob pursue, 1 oracle pursue, 1 porter hold, 6 post wait, 1 puppet directed, 1 ram pursue, \
        1 rambler idle_action, 1 seeker search, 1 squire follow, 1 watchman beat, 1 wedged pursue"
    );
    assert_eq!((world.resource::<SimClock>().tick, world.resource::<Score>().0), (229, 77));
    assert_eq!(world.get::<Bounty>(cast["drunk"][0]).unwrap().0, 5);
    assert_eq!(world.get::<AbilityUse>(cast["mage"][0]).map(AbilityUse::name), Some("bolt"));
    assert!(world.resource::<Breaches>().iter().map(|(cell, _)| cell).eq([IVec2::new(30, 26)]));

    let mut beat = Rect::from_center_size(place(world, "watchman"), Vec2::ZERO);
    for _ in 0..2000 {
        app.update();
        beat = beat.union_point(place(app.world(), "watchman"));
    }
    let world = app.world();
    for (kind, player) in [("drunk", [1750.0, 2050.0]), ("wedged", [1750.0, 2050.0]), ("ram", [3550.0, 2950.0])] {
        assert!(place(world, kind).distance(player.into()) < 200.0, "{kind} is at {}", place(world, kind));
    }
    assert!(cast["mob"].iter().all(|&enemy| world.get::<Body>(enemy).unwrap().position.x > 2100.0));
    assert!(beat.width() > 750.0 && world.get::<Order>(cast["courier"][0]).is_none());
    assert!(place(world, "squire").distance(place(world, "courier")) < 250.0);
    assert!(place(world, "puppet").distance(Vec2::new(250.0, 3150.0)) < 50.0);
}
