//! What the horde knows of the player, and what the player gains by keeping it in the dark.

mod contact;
mod lure;
mod search;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub(super) use contact::{keep_contact, pass_on_callouts};
pub(super) use lure::{PEAL, use_lure};
pub(crate) use search::SearchPlaces;
pub(super) use search::lead_search;

use crate::ai::{api::*, schema::settings_section};

settings_section! {
    #[derive(Resource, Copy)]
    pub(crate) struct StealthSettings {
        /// The player's hits on an enemy that is not after them do this many times the damage.
        pub(crate) ambush: f32 => Number(1.0, 100.0, "×"),
        /// The extra picks in a chest that is taken unseen.
        pub(crate) unseen_picks: u32 => Whole(0, 10, ""),
        /// The share of their speed at which the player sneaks.
        pub(crate) sneak_pace: f32 => Number(0.05, 1.0, "share"),
        /// How far sneaking is heard, as a share of how far walking at that speed is.
        pub(crate) sneak_noise: f32 => Number(0.0, 1.0, "share"),
        /// How fast the places that waves are sent to spread from the last contact, at the least.
        pub(crate) search_speed: f32 => Number(0.0, 10_000.0, "cm/s"),
        /// The share of their usual rate at which waves come once the horde has lost the player.
        pub(crate) hidden_pace: f32 => Number(0.0, 1.0, "share"),
        /// How far a lure is thrown.
        pub(crate) lure_distance: f32 => Number(0.0, 5000.0, "cm"),
        /// How long it rings.
        pub(crate) lure_seconds: f32 => Number(0.0, 600.0, "s"),
        /// Enemies hear it from this many times their hearing.
        pub(crate) lure_loudness: f32 => Number(0.0, 100.0, "×"),
        /// The time from one throw to the next.
        pub(crate) lure_cooldown: f32 => Number(0.0, 600.0, "s"),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exposure {
    Hidden,
    Heard,
    Seen,
}

/// All times are ticks.
#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Stealth {
    /// Where any of the horde last sensed the player, or heard a lure.
    pub(crate) contact: Vec2,
    pub(super) contact_age: u32,
    /// For how long it has had contact without a break.
    pub(super) chased_for: u32,
    pub(super) seen_until: u32,
    pub(super) heard_until: u32,
    /// The loudest weapon of this tick. It is 0 between ticks.
    pub(super) noise: f32,
    pub(super) lure_at: Vec2,
    pub(super) lure_ends_at: u32,
    pub(crate) lure_ready_at: u32,
    /// Enemies killed by a hit that they did not expect.
    pub(crate) ambushes: u32,
    pub(crate) unseen_chests: u32,
}

impl Stealth {
    pub(crate) fn exposure(&self, clock: &SimClock) -> Exposure {
        if clock.tick < self.seen_until {
            Exposure::Seen
        } else if clock.tick < self.heard_until {
            Exposure::Heard
        } else {
            Exposure::Hidden
        }
    }

    /// Whether the horde has had contact since the run began, and has none now.
    pub(crate) fn has_shaken_off(&self, clock: &SimClock, run: &SimClock) -> bool {
        self.exposure(clock) == Exposure::Hidden && self.contact_age.saturating_add(1) < run.tick
    }

    /// Where a lure is ringing.
    pub(crate) fn lure(&self, clock: &SimClock) -> Option<Vec2> {
        (clock.tick < self.lure_ends_at).then_some(self.lure_at)
    }
}
