//! The doorways that packs have sensed each target pass. One that is passed again tells of a lap.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::ai::sim::{SimClock, SimId};

/// So many doorways are remembered for each of so many targets, for so many seconds.
const MOST_DOORS: usize = 16;
const MOST_TARGETS: usize = 16;
const MEMORY: f32 = 90.0;
/// Points this near are in the same doorway, in centimetres.
const SAME_DOOR: f32 = 300.0;
/// No lap is shorter, in seconds.
const SHORTEST: f32 = 3.0;

/// For each target, where and on which tick. The latest is last.
#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub(super) struct Laps(BTreeMap<SimId, Vec<(Vec2, u32)>>);

impl Laps {
    pub(super) fn note(&mut self, target: SimId, at: Vec2, clock: SimClock) {
        self.0.retain(|_, doors| doors.last().is_some_and(|&(_, tick)| clock.seconds_since(tick) < MEMORY));
        if self.0.len() >= MOST_TARGETS && !self.0.contains_key(&target) {
            return;
        }
        let doors = self.0.entry(target).or_default();
        let is_same_pass =
            |&(door, tick): &(Vec2, u32)| door.distance(at) < SAME_DOOR && clock.seconds_since(tick) < SHORTEST;
        if !doors.last().is_some_and(is_same_pass) {
            doors.drain(..(doors.len() + 1).saturating_sub(MOST_DOORS));
            doors.push((at, clock.tick));
        }
    }

    /// Each doorway of its last lap, and in how many seconds it will be there if it runs that again.
    pub(super) fn forecast(&self, target: SimId, clock: SimClock) -> Vec<(Vec2, f32)> {
        let Some((&(latest, ended), earlier)) = self.0.get(&target).and_then(|doors| doors.split_last()) else {
            return Vec::new();
        };
        let Some(first) = earlier.iter().rposition(|(door, _)| door.distance(latest) < SAME_DOOR) else {
            return Vec::new();
        };
        let lap = ended.saturating_sub(earlier[first].1) as f32 * clock.dt;
        let doors = earlier[first + 1..].iter().copied().chain([(latest, ended)]);
        doors.map(|(door, tick)| (door, lap - clock.seconds_since(tick))).filter(|(_, due_in)| *due_in > 0.0).collect()
    }
}
