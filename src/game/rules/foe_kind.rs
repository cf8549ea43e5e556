//! What a kind means to the game. The AI keeps these keys in `Kind::other`, and reads none of them.

use serde::Deserialize;

use crate::ai::{api::*, schema::settings_section};

settings_section! {
    #[derive(Copy)]
    #[serde(default)]
    pub(crate) struct FoeKind {
        /// The speed of its shots.
        pub(crate) shot_speed: f32 => Number(50.0, 10_000.0, "cm/s"),
        /// What its touch or an ability takes from its target.
        pub(crate) damage: f32 => Number(0.0, 1e6, "hp"),
        /// The experience that it drops.
        pub(crate) experience: u32 => Whole(0, 10_000, "xp"),
        /// Whether it drops a chest.
        pub(crate) loot: bool => Flag,
        /// Whether it is a boss: large, alert when it comes with a wave, and with a health bar.
        pub(crate) boss: bool => Flag,
    }
}

impl Default for FoeKind {
    fn default() -> Self {
        Self { shot_speed: 620.0, damage: 10.0, experience: 1, loot: false, boss: false }
    }
}

impl FoeKind {
    /// Settings have been checked, so only a host's own kind can fail to read. It gets the defaults.
    pub(crate) fn of(kind: &Kind) -> Self {
        Self::deserialize(&kind.other).unwrap_or_default()
    }
}
