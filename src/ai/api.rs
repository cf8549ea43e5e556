//! The AI's public items, which both packages export. The game's rules may use these and no others:
//! `tests/public_rules.rs` builds them from outside.

pub use crate::ai::{
    decisions::{
        AbilityEvent, AbilityPhase, AbilityPlugin, AbilityUse, AddBehaviour, AddPursuitStyle, AiCommands, Arrived,
        Asleep, Became, Behaviours, Brain, Breached, Breaches, Callout, Chase, EnemyState, Formation, GroupSettings,
        IdleBehaviorPlugin, IdleSettings, IdleStep, Idler, Intention, LearningSettings, Memory, NewEnemy, NoRoute,
        Order, PursuitPlugin, Reason, Remark, Situation, SpawnEnemy, StateChanged, Style, Suspicion, Suspicions,
        Verdict, styles, warm_up,
    },
    files::InputError,
    locomotion::{
        Aim, BlockedBy, Body, BreachSettings, Crossing, Handling, Intent, LinkEvent, LinkPhase, MoveRequest,
        MoveStatus, MovementPlugin, Nearby, OwnPhysics, SmoothingPlugin, Walk, WalkRoutes,
    },
    math::{direction_2d, step_toward},
    nav::{Mobility, NavMesh, NavPlugin, RouteMap},
    perception::{
        AddSense, Beliefs, PlaceQuery, PlaceSettings, PlaceWeights, Sense, SenseSettings, Sensing, Signs, Vicinity,
    },
    sim::{
        AiSnapshot, Alliances, Conspicuous, Faction, Hazards, Health, ManualTicks, Neighbour, Noises, Player, SavedAi,
        SimClock, SimId, SimStage, SimSystems, SimTick, Target, TrackState, checksum, step_ai,
    },
    watchdogs::{AiFault, Watchdog, WatchdogPlugin, Watchdogs},
    world::{
        Ability, AbilityAction, AtDoors, Becomes, Blocks, CELL, CellKind, Clearance, Enemy, Fixture, Grid, GridScale,
        Kind, KindId, Kinds, Link, Lock, Obstacle, RouteCost, Shield, SizedFloor, SlowFloor, Storey, TerrainSettings,
    },
};
