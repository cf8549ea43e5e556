//! An enemy's abilities as a saved moment has them, with times in seconds from now.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::{AbilityUse, Cooldowns};
use crate::ai::{decisions::Brain, sim::SimClock};

impl AbilityUse {
    /// Has an enemy that has been given its mind take up a use. With no `aim`, it is at what the enemy last knew.
    pub(crate) fn resume(enemy: &mut EntityWorldMut, name: &str, aim: Option<Vec2>, lands_in: f32, clock: SimClock) {
        if let Some(&Brain { target, last_known, .. }) = enemy.get() {
            enemy.insert(Self {
                name: name.into(),
                aim: aim.unwrap_or(last_known),
                target: target.map(|target| target.id),
                began_at: clock.tick,
                lands_at: clock.after(lands_in),
                charges_until: None,
            });
        }
    }
}

impl Cooldowns {
    pub(crate) fn resume(enemy: &mut EntityWorldMut, seconds: &BTreeMap<String, f32>, clock: SimClock) {
        if !seconds.is_empty() {
            enemy.insert(Self(seconds.iter().map(|(name, &seconds)| (name.clone(), clock.after(seconds))).collect()));
        }
    }
}
