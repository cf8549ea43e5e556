//! How much more a body can take.

use bevy::prelude::*;
use serde::Serialize;

/// Hit points. Lower an enemy's `current` and it flees below its kind's `flee_below`.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Health {
    /// What is left.
    pub current: f32,
    /// What it has when unhurt.
    pub max: f32,
    /// The tick of the last hit.
    pub(crate) hurt_at: Option<u32>,
}

impl Health {
    pub(crate) fn full(max: f32) -> Self {
        Self { current: max, max, hurt_at: None }
    }

    pub(crate) fn fraction(&self) -> f32 {
        self.current / self.max
    }

    pub(crate) fn hurt(&mut self, damage: f32, tick: u32) {
        self.current = (self.current - damage).max(0.0);
        self.hurt_at = Some(tick);
    }

    pub(crate) fn heal(&mut self, amount: f32) {
        self.current = (self.current + amount).min(self.max);
    }
}
