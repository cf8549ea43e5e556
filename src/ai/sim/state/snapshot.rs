//! A copy of the state in memory, for rewinding.

use bevy::prelude::*;

use super::{
    StateRegistry,
    entry::Restore,
    registry::{despawn_all, sorted_ids},
};
use crate::ai::sim::SimId;

/// All the state at the end of a tick.
pub(crate) struct Snapshot {
    ids: Vec<SimId>,
    copies: Vec<(Restore, usize)>,
}

impl Snapshot {
    pub(crate) fn take(world: &mut World) -> Self {
        let entries = world.resource::<StateRegistry>().entries.clone();
        Self { ids: sorted_ids(world), copies: entries.values().map(|entry| (entry.copy)(world)).collect() }
    }

    pub(crate) fn restore(&self, world: &mut World) {
        despawn_all::<SimId>(world);
        StateRegistry::restore(world, &self.ids, self.copies.iter().map(|(restore, _)| restore));
    }

    /// An estimate of the memory that it holds, erring high.
    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.ids[..]) + self.copies.iter().map(|(_, bytes)| bytes).sum::<usize>()
    }
}
