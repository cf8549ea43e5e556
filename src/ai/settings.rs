//! Settings that apply to every kind.

use bevy::prelude::*;

use crate::schema::{embedded, settings_section};

pub(crate) const DEFAULTS: &str = include_str!("../../assets/enemies.toml");

settings_section! {
    #[derive(Resource)]
    pub(crate) struct SenseSettings {
        /// Sight and hearing reach this much farther once the player is noticed, so that nothing flickers.
        pub(crate) keep_range: f32 => Number(1.0, 3.0, "×"),
        /// How long a hunter that has lost the player goes on before it starts to search.
        pub(crate) memory_seconds: f32 => Number(0.1, 60.0, "s"),
        /// How long a searcher looks about at the last known place.
        pub(crate) search_seconds: f32 => Number(0.0, 60.0, "s"),
    }
}

settings_section! {
    #[derive(Resource)]
    pub(crate) struct GroupSettings {
        /// An enemy that spots the player alerts those this near it. 0 turns that off.
        pub(crate) alert_radius: f32 => Number(0.0, 3000.0, "cm"),
        /// Whether pack kinds spread out round the player before they close in.
        pub(crate) surround: bool => Flag,
    }
}

settings_section! {
    #[derive(Resource)]
    pub(crate) struct LearningSettings {
        /// Whether `intercept_learned` learns the player's habits. Without it, it is `intercept_exact`.
        pub(crate) prediction: bool => Flag,
        /// Whether waves shift toward the kinds that work, and ease off after a near death.
        pub(crate) director: bool => Flag,
    }
}

impl Default for SenseSettings {
    fn default() -> Self {
        embedded(DEFAULTS, "senses")
    }
}

impl Default for GroupSettings {
    fn default() -> Self {
        embedded(DEFAULTS, "groups")
    }
}

impl Default for LearningSettings {
    fn default() -> Self {
        embedded(DEFAULTS, "learning")
    }
}
