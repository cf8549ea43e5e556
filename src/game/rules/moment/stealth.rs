//! What the horde knows in a moment, and the lure.

use bevy::prelude::*;

use super::{LONGEST, MOST, seconds_until};
use crate::{
    ai::{api::*, schema::settings_section},
    game::rules::Stealth,
};

settings_section! {
    #[derive(Default)]
    #[serde(default)]
    pub(super) struct StealthMoment {
        /// Where the horde last had contact. Omitted: where the player is.
        contact: Option<Vec2> => Point,
        /// How long ago that was.
        contact_age: f32 => Number(0.0, LONGEST, "s"),
        /// For how long it has had contact without a break.
        chased_for: f32 => Number(0.0, LONGEST, "s"),
        /// How much longer the player counts as seen.
        seen_for: f32 => Number(0.0, LONGEST, "s"),
        /// How much longer the player counts as heard.
        heard_for: f32 => Number(0.0, LONGEST, "s"),
        /// Where a lure rings.
        lure: Option<Vec2> => Point,
        /// How much longer it rings.
        lure_for: f32 => Number(0.0, LONGEST, "s"),
        /// The time until the next can be thrown.
        lure_in: f32 => Number(0.0, LONGEST, "s"),
        /// Enemies killed by ambush.
        ambushes: u32 => Whole(0, MOST, ""),
        /// Chests taken unseen.
        unseen_chests: u32 => Whole(0, MOST, ""),
    }
}

impl StealthMoment {
    pub(super) fn of(stealth: &Stealth, clock: &SimClock) -> Self {
        Self {
            contact: Some(stealth.contact.round()),
            contact_age: seconds_until(stealth.contact_age, &SimClock::default()),
            chased_for: seconds_until(stealth.chased_for, &SimClock::default()),
            seen_for: seconds_until(stealth.seen_until, clock),
            heard_for: seconds_until(stealth.heard_until, clock),
            lure: stealth.lure(clock).map(Vec2::round),
            lure_for: seconds_until(stealth.lure_ends_at, clock),
            lure_in: seconds_until(stealth.lure_ready_at, clock),
            ambushes: stealth.ambushes,
            unseen_chests: stealth.unseen_chests,
        }
    }

    pub(super) fn restored(&self, player: Vec2, grid: &Grid, clock: SimClock) -> Stealth {
        let in_level = |at: Option<Vec2>| at.unwrap_or(player).clamp(Vec2::ZERO, grid.extent());
        Stealth {
            contact: in_level(self.contact),
            contact_age: SimClock::default().after(self.contact_age),
            chased_for: SimClock::default().after(self.chased_for),
            seen_until: clock.after(self.seen_for),
            heard_until: clock.after(self.heard_for),
            noise: 0.0,
            lure_at: in_level(self.lure),
            lure_ends_at: clock.after(self.lure_for),
            lure_ready_at: clock.after(self.lure_in),
            ambushes: self.ambushes,
            unseen_chests: self.unseen_chests,
        }
    }
}
