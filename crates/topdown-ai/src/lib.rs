#![doc = env!("CARGO_PKG_DESCRIPTION")]
//!
//! Add [`PursuitPlugin`] and [`IdleBehaviorPlugin`] to your app, insert a [`Grid`], mark your
//! [`Player`], and spawn enemies with [`SpawnEnemy`]. The features `maps`, `assets`, `overlays` and `lab` add
//! `LevelFile`, `AiAssetPlugin`, `OverlayPlugin` and `AiLabPlugin`.
//!
//! These are the source files of the game `topdown-survival`, so the examples here name that package
//! and Bevy 0.15's `EventReader`. Read `topdown_ai` and `MessageReader` for those.

#![warn(missing_docs)]
// Some private items serve only the game. Its own build finds any that serve nobody.
#![allow(dead_code, unused_imports)]

#[path = "../../../src/ai/mod.rs"]
mod ai;
mod platform;

pub use prelude::*;

/// Everything public, for `use topdown_ai::prelude::*`.
pub mod prelude {
    pub use crate::ai::api::*;
    #[cfg(feature = "assets")]
    pub use crate::ai::assets::{AiAssetPlugin, AiAssets, LevelLoaded};
    #[cfg(feature = "lab")]
    pub use crate::ai::lab::{AddLabSection, AiLab, AiLabPlugin, AiLabSystems, LabPicking, egui};
    #[cfg(feature = "maps")]
    pub use crate::ai::level::{Level, LevelFile};
    #[cfg(feature = "overlays")]
    pub use crate::ai::overlay::{OverlayPlugin, Overlays};
}
