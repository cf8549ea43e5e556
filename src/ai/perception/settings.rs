//! Settings of the senses that apply to every kind.

use bevy::prelude::*;

use crate::ai::{
    schema::{embedded, settings_section},
    world::ENEMY_DEFAULTS,
};

settings_section! {
    /// How enemies keep and lose their targets, as a resource.
    #[derive(Resource, Reflect)]
    #[reflect(Resource)]
    #[non_exhaustive]
    pub struct SenseSettings {
        /// Sight and hearing reach this much farther once a target is noticed, so that nothing flickers.
        pub keep_range: f32 => Number(1.0, 3.0, "×"),
        /// How long a hunter that has lost its target goes on before it starts to search.
        pub memory_seconds: f32 => Number(0.1, 60.0, "s"),
        /// How long a searcher looks about at the last known place.
        pub search_seconds: f32 => Number(0.0, 60.0, "s"),
        /// A hunter turns to another target only if that is nearer than this share of the distance to its own.
        pub switch_below: f32 => Number(0.0, 1.0, "share"),
    }
}

impl Default for SenseSettings {
    fn default() -> Self {
        embedded(ENEMY_DEFAULTS, "senses")
    }
}
