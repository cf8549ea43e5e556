//! Time, counted in ticks.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::SimId;

pub(crate) const TICKS_PER_SECOND: u32 = 60;

/// The AI's own time, as a resource. Rules that read it, and never `Time`, replay and load exactly.
#[derive(Resource, Reflect, Clone, Copy, Debug, Serialize, Deserialize)]
#[reflect(Resource)]
#[non_exhaustive]
pub struct SimClock {
    /// The tick now running or last run. It is 0 before the first.
    pub tick: u32,
    /// The length of a tick, in seconds.
    pub dt: f32,
}

impl Default for SimClock {
    fn default() -> Self {
        Self { tick: 0, dt: 1.0 / TICKS_PER_SECOND as f32 }
    }
}

impl SimClock {
    /// The tick that is `seconds` from now.
    pub fn after(&self, seconds: f32) -> u32 {
        self.tick.saturating_add((seconds / self.dt + 0.5) as u32)
    }

    /// The number of ticks that is nearest to `seconds`, and at least 1.
    #[inline]
    pub(crate) fn period(&self, seconds: f32) -> u32 {
        ((seconds / self.dt + 0.5) as u32).max(1)
    }

    /// The seconds from `tick` until now.
    #[inline]
    pub fn seconds_since(&self, tick: u32) -> f32 {
        self.tick.saturating_sub(tick) as f32 * self.dt
    }

    /// The seconds since the first tick began.
    pub fn seconds(&self) -> f32 {
        self.seconds_since(0)
    }

    /// True once in `period` ticks, on different ticks for different ids, to spread work evenly.
    #[inline]
    pub(crate) fn is_turn_of(&self, id: SimId, period: u32) -> bool {
        self.ticks_to_turn_of(id, period) == period
    }

    /// Puts another first in each tick, so that a budget of work starves nobody.
    pub(crate) fn rotate<T>(&self, queue: &mut [T]) {
        let first = self.tick.wrapping_mul(0x9E37_79B9) as usize % queue.len().max(1);
        queue.rotate_left(first);
    }

    /// From 1 to `period`.
    #[inline]
    pub(crate) fn ticks_to_turn_of(&self, id: SimId, period: u32) -> u32 {
        period - self.tick.wrapping_add(id.get()) % period
    }
}
