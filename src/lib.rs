//! A top-down survival game whose enemy AI you can see, tune and replay, and the Bevy plugins
//! behind it.
//!
//! Add [`MovementPlugin`], [`NavPlugin`], [`PursuitPlugin`] and [`IdleBehaviorPlugin`] to your app,
//! insert a [`Grid`], mark your [`Player`], and spawn enemies with [`SpawnEnemy`]. To test a
//! situation with no window, start from a [`Scenario`].
//!
//! Units are centimetres and seconds, with y up. Each module imports only from those listed after it:
//! `cli`, `lab`, `view`, `replay`, `survival`, `ai`, `movement`, `nav`, `level`, `sim`, `files`.

#![warn(missing_docs)]

mod ai;
mod cli;
mod files;
mod grid;
mod lab;
mod level;
mod math;
mod movement;
mod nav;
mod overlay;
mod race;
mod replay;
mod schema;
mod settings;
mod sim;
mod survival;
mod view;

#[doc(hidden)]
pub use cli::run_command_line;
pub use prelude::*;

/// Everything public, for `use topdown_survival::prelude::*`.
pub mod prelude {
    pub use crate::{
        ai::{
            AddPursuitStyle, Aim, Brain, Chase, Enemy, EnemyState, IdleBehaviorPlugin, IdleSettings, Kind, Kinds,
            PursuitPlugin, Reason, SpawnEnemy, styles,
        },
        files::InputError,
        grid::{CELL, Grid},
        math::{direction_2d, step_toward},
        movement::{Body, Intent, MovementPlugin},
        nav::{NavMesh, NavPlugin},
        overlay::{OverlayPlugin, Overlays},
        replay::{Scenario, checksum},
        sim::{Health, Player, SimId, SimSystems},
        survival::{Outcome, PlayerInput, RunStatus},
    };
}
