//! Snapshots along a run, so that a seek replays only a short stretch.

use bevy::prelude::*;

use crate::ai::sim::AiSnapshot;

const FIRST_GAP: u32 = 600;
const MEMORY_CAP: usize = 256_000_000;

pub(super) struct Snapshots {
    /// In order of tick.
    taken: Vec<(u32, AiSnapshot)>,
    gap: u32,
    cap: usize,
}

impl Default for Snapshots {
    fn default() -> Self {
        Self { taken: Vec::new(), gap: FIRST_GAP, cap: MEMORY_CAP }
    }
}

impl Snapshots {
    /// Takes one if `tick` is due and has none. Tick 0 needs none, as the scenario gives it.
    pub(super) fn offer(&mut self, world: &mut World, tick: u32) {
        if !tick.is_multiple_of(self.gap) || self.taken.last().is_some_and(|(last, _)| *last >= tick) {
            return;
        }
        self.taken.push((tick, AiSnapshot::take_packed(world)));
        while self.bytes() > self.cap {
            self.gap = self.gap.saturating_mul(2);
            self.taken.retain(|(tick, _)| tick.is_multiple_of(self.gap));
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.taken.iter().map(|(_, snapshot)| snapshot.bytes()).sum()
    }

    pub(super) fn ticks(&self) -> impl Iterator<Item = u32> {
        self.taken.iter().map(|(tick, _)| *tick)
    }

    /// The last one that is not after `tick`.
    pub(super) fn before(&self, tick: u32) -> Option<&(u32, AiSnapshot)> {
        self.taken.iter().rfind(|(taken, _)| *taken <= tick)
    }

    pub(super) fn truncate(&mut self, tick: u32) {
        self.taken.retain(|(taken, _)| *taken <= tick);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::replay::Scenario;

    #[test]
    fn the_cap_widens_the_gap() {
        let mut app = Scenario::parse("").unwrap().into_app();
        let mut snapshots = Snapshots { cap: AiSnapshot::take_packed(app.world_mut()).bytes() * 4, ..default() };
        (1..=2400).for_each(|tick| snapshots.offer(app.world_mut(), tick));
        assert_eq!(snapshots.ticks().collect::<Vec<_>>(), [600, 1200, 1800, 2400]);
        (2401..=6000).for_each(|tick| snapshots.offer(app.world_mut(), tick));
        assert_eq!(snapshots.ticks().collect::<Vec<_>>(), [2400, 4800]);
    }
}
