//! How much more a body can take.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// Hit points. The AI only reads them: lower an enemy's `current` and it flees below its kind's `flee_below`.
/// With none left it is stunned, until it has some again.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component)]
#[non_exhaustive]
pub struct Health {
    /// What is left.
    pub current: f32,
    /// What it has when unhurt.
    pub max: f32,
}

impl Health {
    /// Unhurt.
    pub fn full(max: f32) -> Self {
        Self { current: max, max }
    }

    /// The share that is left.
    pub fn fraction(&self) -> f32 {
        self.current / self.max
    }
}
