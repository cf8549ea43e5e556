//! A top-down survival game whose enemy AI you can see, tune and replay, and the Bevy plugins
//! behind it.
//!
//! Add [`MovementPlugin`], [`NavPlugin`], [`PursuitPlugin`] and [`IdleBehaviorPlugin`] to your app,
//! insert a [`Grid`], mark your [`Player`], and spawn enemies with [`SpawnEnemy`]. To test a
//! situation with no window, start from a [`Scenario`].
//!
//! Units are centimetres and seconds, with y up. Each module imports only from those listed after it:
//! `cli`, `lab`, `view`, `race`, `watched_game`, `replay`, `settings`, `survival`, `api`, `watch`, `overlay`, `level`, `ai`,
//! `movement`, `nav`, `grid`, `sim`, `files`, `schema`, `math`, `engine`.

#![warn(missing_docs)]

mod ai;
mod api;
mod cli;
mod engine;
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
mod watch;
mod watched_game;

#[doc(hidden)]
pub use cli::run_command_line;
pub use prelude::*;

/// Everything public, for `use topdown_survival::prelude::*`.
pub mod prelude {
    pub use crate::{
        api::*,
        level::{Level, LevelFile},
        overlay::{OverlayPlugin, Overlays},
        replay::{HostedScenario, Scenario},
        survival::{Outcome, PlayerInput, RunStatus},
    };
}
