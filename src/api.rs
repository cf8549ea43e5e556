//! The AI's public items, which both packages export. The game's rules may use these and no others:
//! `tests/public_rules.rs` builds them from outside.

pub use crate::{
    ai::{
        Ability, AbilityAction, AbilityEvent, AbilityPhase, AbilityPlugin, AbilityUse, AddBehaviour, AddPursuitStyle,
        AiCommands, Aim, Arrived, AtDoors, Behaviours, Brain, BreachSettings, Breached, Breaches, Chase, Enemy,
        EnemyState, GroupSettings, IdleBehaviorPlugin, IdleSettings, IdleStep, Idler, Kind, KindId, Kinds,
        LearningSettings, Memory, NewEnemy, NoRoute, Order, PursuitPlugin, Reason, SenseSettings, Situation,
        SpawnEnemy, StateChanged, Style, Verdict, Vicinity, styles, warm_up,
    },
    files::InputError,
    grid::{CELL, CellKind, Clearance, Grid, GridScale, SizedFloor, SlowFloor, TerrainSettings},
    math::{direction_2d, step_toward},
    movement::{Body, Intent, MovementPlugin, Nearby, OwnPhysics},
    nav::{Mobility, NavMesh, NavPlugin, RouteMap},
    sim::{
        Alliances, Faction, Health, Neighbour, Noises, Player, SavedAi, SimClock, SimId, SimStage, SimSystems, SimTick,
        Target, TrackState, checksum,
    },
    watch::{AiFault, Watchdog, WatchdogPlugin, Watchdogs},
};
