//! The real time, for pacing and display. No rule reads it. The standard library's clocks panic in a browser.

use std::time::Duration;

pub(crate) use bevy::utils::Instant;
use bevy::utils::SystemTime;

/// Since 1970.
pub(crate) fn wall_clock() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}
