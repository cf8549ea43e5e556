//! Settings of the senses that apply to every kind.

use bevy::prelude::*;

use crate::ai::{
    schema::{embedded, settings_section},
    world::ENEMY_DEFAULTS,
};

settings_section! {
    /// How enemies keep and lose their targets, as a resource. Its lengths are in centimetres.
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
        /// The time in which full awareness drains away, once nothing feeds it.
        pub calm_seconds: f32 => Number(0.1, 600.0, "s"); serde(default = "calm_seconds"),
        /// How long a suspicious enemy stares before it walks over to look, or lets the matter drop.
        pub stare_seconds: f32 => Number(0.0, 60.0, "s"); serde(default = "stare_seconds"),
        /// For how long after an investigation or a search awareness fills twice as fast.
        pub keen_seconds: f32 => Number(0.0, 3600.0, "s"); serde(default = "keen_seconds"),
        /// For how long the fallen can be found.
        pub body_seconds: f32 => Number(0.0, 3600.0, "s"); serde(default = "body_seconds"),
        /// How far anybody sees into tall grass.
        pub grass_sight: f32 => Number(0.0, 200_000.0, "cm"); serde(default = "grass_sight"),
    }
}

/// What was stored without these keys gets their defaults.
macro_rules! defaults_of {
    ($($key:ident),+) => { $(fn $key() -> f32 { SenseSettings::default().$key })+ };
}
defaults_of!(calm_seconds, stare_seconds, keen_seconds, body_seconds, grass_sight);

impl Default for SenseSettings {
    fn default() -> Self {
        embedded(ENEMY_DEFAULTS, "senses")
    }
}
