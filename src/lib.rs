//! A top-down survival game whose enemy AI you can see, tune and replay, and the Bevy plugins
//! behind it.
//!
//! Add [`MovementPlugin`], [`NavPlugin`], [`PursuitPlugin`] and [`IdleBehaviorPlugin`] to your app,
//! insert a [`Grid`], mark your [`Player`], and spawn enemies with [`SpawnEnemy`]. To test a
//! situation with no window, start from a [`Scenario`].
//!
//! Units are centimetres and seconds, with y up. Each module imports only from those listed after it: `cli`, `game`,
//! `ai`, `platform`.

#![warn(missing_docs)]
// Some private items serve only the command line. A desktop build finds any that serve nobody.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

mod ai;
#[cfg(not(target_family = "wasm"))]
mod cli;
mod game;
mod platform;

#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub use cli::run_command_line;
#[cfg(target_family = "wasm")]
#[doc(hidden)]
pub use game::browser::{play_in_page, verify_in_page};
pub use prelude::*;

/// Everything public, for `use topdown_survival::prelude::*`.
pub mod prelude {
    pub use crate::{
        ai::{
            api::*,
            assets::{AiAssetPlugin, AiAssets, LevelLoaded},
            lab::{AddLabSection, AiLab, AiLabPlugin, AiLabSystems, LabPicking, egui},
            level::{Level, LevelFile},
            overlay::{OverlayPlugin, Overlays},
        },
        game::{
            replay::{HostedScenario, Scenario},
            rules::{Outcome, PlayerInput, RunStatus},
        },
    };
}
