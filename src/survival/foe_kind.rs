//! What a kind means to the game. The AI keeps these keys in `Kind::other`, and reads none of them.

use serde::Deserialize;

use crate::{api::*, schema::settings_section};

settings_section! {
    #[derive(Copy)]
    #[serde(default)]
    pub(crate) struct FoeKind {
        /// The time between its shots, or a boss's attacks.
        pub(crate) reload_seconds: f32 => Number(0.1, 60.0, "s"),
        /// The speed of its shots.
        pub(crate) shot_speed: f32 => Number(50.0, 10_000.0, "cm/s"),
        /// What its touch or shot takes from its target.
        pub(crate) damage: f32 => Number(0.0, 1e6, "hp"),
        /// The experience that it drops.
        pub(crate) experience: u32 => Whole(0, 10_000, "xp"),
        /// Whether it drops a chest.
        pub(crate) loot: bool => Flag,
        /// Whether it makes a boss's announced attacks.
        pub(crate) boss: bool => Flag,
    }
}

impl Default for FoeKind {
    fn default() -> Self {
        Self { reload_seconds: 3.0, shot_speed: 620.0, damage: 10.0, experience: 1, loot: false, boss: false }
    }
}

impl FoeKind {
    /// Settings have been checked, so only a host's own kind can fail to read. It gets the defaults.
    pub(crate) fn of(kind: &Kind) -> Self {
        Self::deserialize(&kind.other).unwrap_or_default()
    }

    /// By [`KindId::index`], for a loop over many enemies.
    pub(super) fn table(kinds: &Kinds) -> Vec<Self> {
        kinds.iter().map(|(.., kind)| Self::of(kind)).collect()
    }
}
