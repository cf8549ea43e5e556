//! Shifts waves toward the kinds that have been hurting this player, and eases off after a near death.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{ai::api::*, game::rules::PlayerTimers};

const REVIEW_SECONDS: f32 = 15.0;
/// The bounds on what a kind's spawn weight is multiplied by.
const FAVOUR_BOUNDS: (f32, f32) = (0.5, 2.0);
/// How far a review moves a kind's favour toward what it has earned, and how much of the record it keeps.
const STEP: f32 = 0.3;
const KEEP: f32 = 0.75;
/// Falling below the first share of health brings a respite; passing the second re-arms that.
const NEAR_DEATH: f32 = 0.25;
const RECOVERED: f32 = 0.5;
const RESPITE_SECONDS: f32 = 15.0;
const RESPITE_PACE: f32 = 0.4;

#[derive(Resource, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct DirectorSettings {
    pub(crate) enabled: bool,
}

/// One kind's recent record.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    pub(crate) sent: f32,
    pub(crate) damage: f32,
    pub(crate) favour: f32,
}

#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Director {
    pub(crate) records: BTreeMap<KindId, Record>,
    /// The tick of the next review. There is none until it has begun to watch.
    pub(in crate::game::rules) review_at: Option<u32>,
    pub(in crate::game::rules) respite_until: u32,
    pub(in crate::game::rules) nearly_died: bool,
}

pub(in crate::game::rules) fn direct(
    mut director: ResMut<Director>,
    health: Single<&Health, With<PlayerTimers>>,
    settings: Res<DirectorSettings>,
    clock: Res<SimClock>,
) {
    if settings.enabled {
        director.watch(health.fraction(), *clock);
    } else {
        *director = Director::default();
    }
}

impl Director {
    /// What a kind's spawn weight is multiplied by.
    pub(crate) fn favour(&self, kind: KindId) -> f32 {
        self.records.get(&kind).map_or(1.0, |record| record.favour)
    }

    /// What the spawn rate is multiplied by.
    pub(crate) fn pace(&self, clock: SimClock) -> f32 {
        if clock.tick < self.respite_until { RESPITE_PACE } else { 1.0 }
    }

    pub(in crate::game::rules) fn note_damage(&mut self, kind: KindId, damage: f32) {
        self.record(kind).damage += damage;
    }

    pub(super) fn note_sent(&mut self, kind: KindId, count: u32) {
        self.record(kind).sent += count as f32;
    }

    fn record(&mut self, kind: KindId) -> &mut Record {
        self.records.entry(kind).or_insert(Record { sent: 0.0, damage: 0.0, favour: 1.0 })
    }

    fn watch(&mut self, health: f32, clock: SimClock) {
        if health < NEAR_DEATH && !self.nearly_died {
            self.respite_until = clock.after(RESPITE_SECONDS);
        }
        self.nearly_died = health < if self.nearly_died { RECOVERED } else { NEAR_DEATH };
        if clock.tick < *self.review_at.get_or_insert(clock.after(REVIEW_SECONDS - clock.dt)) {
            return;
        }
        self.review_at = Some(clock.after(REVIEW_SECONDS));
        let (sent, damage) =
            self.records.values().fold((0.0, 0.0), |sum, record| (sum.0 + record.sent, sum.1 + record.damage));
        for record in self.records.values_mut() {
            // A kind earns its share of the damage over its share of the spawns.
            let has_evidence = damage > 0.0 && record.sent > 0.0;
            let earned = if has_evidence { (record.damage / damage) / (record.sent / sent) } else { 1.0 };
            record.favour += (earned.clamp(FAVOUR_BOUNDS.0, FAVOUR_BOUNDS.1) - record.favour) * STEP;
            (record.sent, record.damage) = (record.sent * KEEP, record.damage * KEEP);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(seconds: u32) -> SimClock {
        SimClock { tick: seconds * 60, ..default() }
    }

    #[test]
    fn favour_moves_to_the_kind_that_hurts_and_stays_in_bounds() {
        let [hound, crab, bat] = ["hound", "crab", "bat"].map(|name| Kinds::default().id(name).unwrap());
        let mut director = Director::default();
        for second in 1..=600 {
            [hound, crab, bat].into_iter().for_each(|kind| director.note_sent(kind, 1));
            director.note_damage(hound, 5.0);
            director.watch(1.0, at(second));
        }
        assert!((1.99..=2.0).contains(&director.favour(hound)));
        assert!((0.5..0.51).contains(&director.favour(crab)));
    }

    #[test]
    fn a_near_death_brings_one_respite_until_the_player_recovers() {
        let mut director = Director::default();
        let paces = [(1, 0.9), (2, 0.2), (16, 0.2), (18, 0.2), (19, 0.6), (20, 0.1)].map(|(second, health)| {
            director.watch(health, at(second));
            director.pace(at(second))
        });
        assert_eq!(paces, [1.0, 0.4, 0.4, 1.0, 1.0, 0.4]);
    }
}
