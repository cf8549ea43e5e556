#![doc = env!("CARGO_PKG_DESCRIPTION")]
//!
//! Add [`PursuitPlugin`] and [`IdleBehaviorPlugin`] to your app, insert a [`Grid`], mark your
//! [`Player`], and spawn enemies with [`SpawnEnemy`]. The feature `overlays` adds `OverlayPlugin`, and
//! `maps` adds `LevelFile`.
//!
//! These are the source files of the game `topdown-survival`, so the examples here name that package
//! and Bevy 0.15's `EventReader`. Read `topdown_ai` and `MessageReader` for those.

#![warn(missing_docs)]
// Some private items serve only the game. Its own build finds any that serve nobody.
#![allow(dead_code, unused_imports)]

#[path = "../../../src/ai/mod.rs"]
mod ai;
#[path = "../../../src/api.rs"]
mod api;
mod engine;
mod files;
#[path = "../../../src/grid/mod.rs"]
mod grid;
#[cfg(feature = "maps")]
#[path = "../../../src/level/mod.rs"]
mod level;
#[path = "../../../src/math/mod.rs"]
mod math;
#[path = "../../../src/movement/mod.rs"]
mod movement;
#[path = "../../../src/nav/mod.rs"]
mod nav;
#[cfg(feature = "overlays")]
#[path = "../../../src/overlay/mod.rs"]
mod overlay;
#[path = "../../../src/schema.rs"]
mod schema;
#[path = "../../../src/sim/mod.rs"]
mod sim;
#[path = "../../../src/watch/mod.rs"]
mod watch;

pub use prelude::*;

/// Everything public, for `use topdown_ai::prelude::*`.
pub mod prelude {
    pub use crate::api::*;
    #[cfg(feature = "maps")]
    pub use crate::level::{Level, LevelFile};
    #[cfg(feature = "overlays")]
    pub use crate::overlay::{OverlayPlugin, Overlays};
}
