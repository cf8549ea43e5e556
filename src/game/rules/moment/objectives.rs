//! How far a moment has got with the objectives.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::{LONGEST, MOST, seconds_until};
use crate::{
    ai::{api::*, schema::settings_section},
    game::rules::{MOST_OBJECTIVES, ObjectiveProgress},
};

settings_section! {
    #[derive(Default)]
    #[serde(default)]
    pub(super) struct ObjectivesMoment {
        /// How many have been met.
        pub(super) met: u32 => Whole(0, MOST_OBJECTIVES as u32, ""),
        /// The next one's points that have been collected.
        collected: Vec<Vec2> => Points,
        /// The point or place that the player last stayed by.
        spot: Option<Vec2> => Point,
        /// The time spent there, or surviving.
        spent: f32 => Number(0.0, LONGEST, "s"),
        /// Whether the player has been seen there.
        was_seen: bool => Flag,
        /// How much longer an alarm rings.
        alarm_for: f32 => Number(0.0, LONGEST, "s"),
        /// Alarms so far.
        alarms: u32 => Whole(0, MOST, ""),
        /// Things collected unseen.
        unseen: u32 => Whole(0, MOST, ""),
        /// How many of each kind have been killed.
        kills: BTreeMap<String, u32> => PerEntry("kinds", &Whole(0, u32::MAX, "")),
    }
}

impl ObjectivesMoment {
    pub(super) fn of(met: u32, progress: &ObjectiveProgress, clock: &SimClock) -> Self {
        let ObjectiveProgress { collected, spot, was_seen, ticks_spent, alarm_ends_at, alarms, unseen, kills } =
            progress.clone();
        let (spent, alarm_for) = (seconds_until(ticks_spent, &default()), seconds_until(alarm_ends_at, clock));
        Self { met, collected, spot, was_seen, spent, alarm_for, alarms, unseen, kills }
    }

    pub(super) fn restored(&self, clock: SimClock) -> ObjectiveProgress {
        let Self { met: _, collected, spot, was_seen, spent, alarm_for, alarms, unseen, kills } = self.clone();
        let (ticks_spent, alarm_ends_at) = (SimClock::default().after(spent), clock.after(alarm_for));
        ObjectiveProgress { collected, spot, was_seen, ticks_spent, alarm_ends_at, alarms, unseen, kills }
    }
}
