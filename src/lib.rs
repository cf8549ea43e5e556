//! A top-down survival game whose enemy AI you can see, tune and replay, and the Bevy plugins
//! behind it.
//!
//! Add [`MovementPlugin`], [`NavPlugin`], [`PursuitPlugin`] and [`IdleBehaviorPlugin`] to your app,
//! insert a [`Grid`], mark your [`Player`], and spawn enemies with [`SpawnEnemy`]. To test a
//! situation with no window, start from a [`Scenario`].
//!
//! Units are centimetres and seconds, with y up. Each module imports only from those listed after it:
//! `cli`, `browser`, `window`, `lab`, `view`, `race`, `watched_game`, `replay`, `settings`, `survival`, `api`, `watch`, `overlay`, `level`, `ai`,
//! `movement`, `nav`, `grid`, `sim`, `files`, `schema`, `math`, `engine`.

#![warn(missing_docs)]
// Some private items serve only the command line. A desktop build finds any that serve nobody.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

mod ai;
mod api;
#[cfg(any(target_family = "wasm", test))]
mod browser;
#[cfg(not(target_family = "wasm"))]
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
mod window;

#[cfg(target_family = "wasm")]
#[doc(hidden)]
pub use browser::{play_in_page, verify_in_page};
#[cfg(not(target_family = "wasm"))]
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
