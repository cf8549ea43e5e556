//! What the player's tricks have left about in a moment.

use bevy::prelude::*;

use super::{LONGEST, seconds_until};
use crate::{
    ai::{api::*, schema::settings_section},
    game::rules::Devices,
};

settings_section! {
    #[derive(Default)]
    #[serde(default)]
    pub(super) struct DevicesMoment {
        /// The cells of a dash's smoke, which are among `cells` too.
        smoke: Vec<Vec2> => Points,
        /// How much longer that hangs.
        smoke_for: f32 => Number(0.0, LONGEST, "s"),
        /// The cells of doors that are trapped.
        traps: Vec<Vec2> => Points,
        /// The time until the next sleep dart.
        dart_in: f32 => Number(0.0, LONGEST, "s"),
    }
}

impl DevicesMoment {
    pub(super) fn of(devices: &Devices, clock: &SimClock) -> Self {
        let [smoke, traps] =
            [&devices.smoke, &devices.traps].map(|cells| cells.iter().copied().map(Grid::centre).collect());
        let [smoke_for, dart_in] =
            [devices.smoke_ends_at, devices.dart_ready_at].map(|tick| seconds_until(tick, clock));
        Self { smoke, smoke_for, traps, dart_in }
    }

    pub(super) fn restored(&self, clock: SimClock) -> Devices {
        let [smoke, traps] =
            [&self.smoke, &self.traps].map(|points| points.iter().copied().map(Grid::cell_at).collect());
        Devices { smoke, smoke_ends_at: clock.after(self.smoke_for), traps, dart_ready_at: clock.after(self.dart_in) }
    }
}
