//! Time, counted in ticks.

use bevy::prelude::*;
use serde::Serialize;

use super::{Part, SimId, TrackState};

pub(crate) const TICKS_PER_SECOND: u32 = 60;

pub(super) fn plugin(app: &mut App) {
    app.init_tracked::<Clock>(Part::Run);
}

#[derive(Resource, Clone, Copy, Debug, Serialize)]
pub(crate) struct Clock {
    /// The tick now running or last run. It is 0 before the first.
    pub(crate) tick: u32,
    /// The length of a tick, in seconds.
    pub(crate) dt: f32,
}

impl Default for Clock {
    fn default() -> Self {
        Self { tick: 0, dt: 1.0 / TICKS_PER_SECOND as f32 }
    }
}

impl Clock {
    /// The tick that is `seconds` from now.
    pub(crate) fn after(&self, seconds: f32) -> u32 {
        self.tick.saturating_add((seconds / self.dt + 0.5) as u32)
    }

    #[inline]
    pub(crate) fn seconds_since(&self, tick: u32) -> f32 {
        self.tick.saturating_sub(tick) as f32 * self.dt
    }

    pub(crate) fn seconds(&self) -> f32 {
        self.seconds_since(0)
    }

    /// True once in `period` ticks, on different ticks for different ids, to spread work evenly.
    #[inline]
    pub(crate) fn is_turn_of(&self, id: SimId, period: u32) -> bool {
        self.tick.wrapping_add(id.get()).is_multiple_of(period)
    }
}
