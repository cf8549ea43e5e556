//! The game's plugin tests, on Bevy 0.19.

#[path = "../../../tests/game/plugins/mod.rs"]
mod plugins;
