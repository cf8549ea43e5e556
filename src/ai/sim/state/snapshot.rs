//! A copy of the state in memory, for rewinding.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    StateRegistry,
    entry::{Entry, Restore},
    registry::despawn_all,
};
use crate::{
    ai::sim::{Entities, SimId, ids::renumber},
    platform::engine::{EvenDisabled, is_disabled, set_disabled},
};

/// All of the AI's state between two ticks, in memory, for rollback and undo. It holds what a [`SavedAi`](crate::SavedAi)
/// does, is far quicker, and is cheap to clone.
///
/// ```
/// # use {bevy::prelude::*, topdown_survival::prelude::*};
/// # let mut app = App::new();
/// # let world = app.add_plugins(PursuitPlugin).insert_resource(Grid::from_fn(8, 8, |_, _| false)).world_mut();
/// let snapshot = AiSnapshot::take(world);
/// step_ai(world, 1.0 / 60.0);
/// snapshot.restore(world);
/// assert_eq!(world.resource::<SimClock>().tick, 0);
/// ```
#[derive(Clone)]
pub struct AiSnapshot(Arc<Contents>);

struct Contents {
    /// In order of id, and whether each was `Disabled`.
    entities: Vec<(SimId, Entity, bool)>,
    copies: Vec<Restore>,
    bytes: usize,
}

impl AiSnapshot {
    /// Copies the state. The level and the searches over it are shared, not copied.
    ///
    /// # Panics
    /// If the world has none of the plugins.
    pub fn take(world: &mut World) -> Self {
        // A new target has no id yet, and a restore would take it for one that was spawned later.
        StateRegistry::settle(world);
        Self::of(world, |entry, world| ((entry.copy)(world), 0))
    }

    /// It keeps no search's tables, so a restore must search again. It knows its size.
    pub(crate) fn take_packed(world: &mut World) -> Self {
        Self::of(world, |entry, world| (entry.pack.as_ref().unwrap_or(&entry.copy)(world), (entry.size)(world)))
    }

    fn of(world: &mut World, copy: impl Fn(&Entry, &mut World) -> (Restore, usize)) -> Self {
        let registry = world.resource::<StateRegistry>().clone();
        let mut entities: Vec<_> =
            present(world).map(|(id, entity)| (id, entity, is_disabled(world, entity))).collect();
        entities.sort_unstable_by_key(|(id, ..)| *id);
        let (copies, sizes): (_, Vec<_>) = registry.entries.values().map(|entry| copy(entry, world)).unzip();
        Self(Arc::new(Contents { bytes: size_of_val(&entities[..]) + sizes.iter().sum::<usize>(), entities, copies }))
    }

    /// Puts the state back, in place: entities keep their children and your components. Those spawned since are despawned.
    /// One that has been despawned comes back as a new entity, with only its tracked components.
    ///
    /// # Panics
    /// If it was taken from another app.
    pub fn restore(&self, world: &mut World) {
        let mut present: Entities = present(world).collect();
        for &(id, entity, was_disabled) in &self.0.entities {
            // A pool may have reset it since, which gave it another id.
            if !present.contains_key(&id)
                && let Some(&other) = world.get::<SimId>(entity)
            {
                present.remove(&other);
                present.insert(id, entity);
                renumber(world, entity, id);
            }
            present.get(&id).into_iter().for_each(|&entity| set_disabled(world, entity, was_disabled));
        }
        let ids: Vec<SimId> = self.0.entities.iter().map(|(id, ..)| *id).collect();
        StateRegistry::restore(world, &ids, &present, self.0.copies.iter());
    }

    /// As a restore into a world that has no bodies.
    pub(crate) fn replace(&self, world: &mut World) {
        despawn_all::<SimId>(world);
        self.restore(world);
    }

    /// An estimate of the memory that a packed one holds, erring high.
    pub(crate) fn bytes(&self) -> usize {
        self.0.bytes
    }
}

fn present(world: &mut World) -> impl Iterator<Item = (SimId, Entity)> + use<> {
    let mut query = world.query_filtered::<(&SimId, Entity), EvenDisabled>();
    query.iter(world).map(|(&id, entity)| (id, entity)).collect::<Vec<_>>().into_iter()
}
