//! The AI's public items, which both packages export. The game's rules may use these and no others:
//! `tests/public_rules.rs` builds them from outside.

pub use crate::{
    ai::{
        AddBehaviour, AddPursuitStyle, AiCommands, Aim, Arrived, Behaviours, Brain, Chase, Enemy, EnemyState,
        GroupSettings, IdleBehaviorPlugin, IdleSettings, IdleStep, Idler, Kind, KindId, Kinds, LearningSettings,
        Memory, NewEnemy, NoRoute, Order, PursuitPlugin, Reason, SenseSettings, Situation, SpawnEnemy, StateChanged,
        Style, Verdict, Vicinity, styles, warm_up,
    },
    files::InputError,
    grid::{CELL, Grid, GridScale},
    math::{direction_2d, step_toward},
    movement::{Body, Intent, MovementPlugin, Nearby, OwnPhysics},
    nav::{NavMesh, NavPlugin, RouteFields},
    sim::{
        Alliances, Faction, Health, Neighbour, Noises, Player, SavedAi, SimClock, SimId, SimStage, SimSystems, SimTick,
        Target, TrackState, checksum,
    },
    watch::{AiFault, Watchdog, WatchdogPlugin, Watchdogs},
};
