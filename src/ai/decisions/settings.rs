//! Settings that apply to every kind.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::ai::{
    schema::{embedded, settings_section},
    world::ENEMY_DEFAULTS,
};

settings_section! {
    /// How enemies work together, as a resource. Its lengths are in centimetres.
    #[derive(Resource, Reflect)]
    #[reflect(Resource)]
    #[non_exhaustive]
    pub struct GroupSettings {
        /// An enemy that spots a target alerts those this near it. 0 turns that off.
        pub alert_radius: f32 => Number(0.0, 3000.0, "cm"),
        /// Whether pack kinds hunt together. Without it each just pursues.
        pub surround: bool => Flag,
        /// How long one of a kind with `attackers` attacks while another waits.
        pub turn_seconds: f32 => Number(0.5, 600.0, "s"); serde(default = "turn_seconds"),
    }
}

/// For what was stored without the key.
fn turn_seconds() -> f32 {
    GroupSettings::default().turn_seconds
}

/// What enemies learn, as a resource.
#[derive(Resource, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Resource)]
#[non_exhaustive]
pub struct LearningSettings {
    /// Whether learning styles study their target's habits. Without it, `intercept_learned` is `intercept_exact`.
    pub prediction: bool,
}

impl Default for GroupSettings {
    fn default() -> Self {
        embedded(ENEMY_DEFAULTS, "groups")
    }
}

impl Default for LearningSettings {
    fn default() -> Self {
        embedded(ENEMY_DEFAULTS, "learning")
    }
}

settings_section! {
    /// The idle weights and timings. Change the resource at any time; the weights need no
    /// particular sum, and one that is not a positive number is never chosen. Its lengths are in centimetres.
    #[derive(Resource, Reflect)]
    #[reflect(Resource)]
    #[non_exhaustive]
    pub struct IdleSettings {
        /// The weight of standing still.
        pub wait: f32 => Weight,
        /// The weight of sweeping the view round.
        pub look_around: f32 => Weight,
        /// The weight of strolling to a point nearby.
        pub short_patrol: f32 => Weight,
        /// How far away a patrol point may be.
        pub patrol_radius: f32 => Number(0.0, 10_000.0, "cm"),
        /// The share of its full speed at which an enemy patrols.
        pub patrol_pace: f32 => Number(0.05, 1.0, "share"),
        /// The mean length of a wait.
        pub wait_seconds: f32 => Number(0.05, 600.0, "s"),
        /// The time for a full sweep of the view.
        pub look_seconds: f32 => Number(0.05, 600.0, "s"),
    }
}

impl Default for IdleSettings {
    fn default() -> Self {
        embedded(ENEMY_DEFAULTS, "idle")
    }
}

impl IdleSettings {
    /// The names of the weights.
    pub(crate) const ACTIONS: [&str; 3] = ["wait", "look_around", "short_patrol"];

    /// In the order of [`super::EnemyState::IDLE`].
    pub(crate) fn weights(&self) -> [f32; 3] {
        [self.wait, self.look_around, self.short_patrol]
    }
}
