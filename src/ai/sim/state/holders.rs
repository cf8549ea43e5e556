//! Copies one component off every entity, and back. A rollback does this for each type on every frame.

use std::sync::{Arc, Mutex, PoisonError};

use bevy::prelude::*;

use super::entry::Restore;
use crate::{
    ai::sim::{Entities, SimId},
    platform::engine::{EvenDisabled, Mutable},
};

/// Gives each entity its row's value, however the entities have changed.
pub(super) type Put<T> = fn(&mut World, &[(SimId, T)], &Entities);

type Rows<C> = QueryState<(&'static SimId, &'static mut C), EvenDisabled>;

/// The query is kept, as making one takes longer than running it.
pub(super) struct Holders<C: Mutable>(Mutex<Option<Rows<C>>>);

impl<C: Mutable> Default for Holders<C> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<C: Mutable> Holders<C> {
    fn with<R>(&self, world: &mut World, act: impl FnOnce(&mut Rows<C>, &mut World) -> R) -> R {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        act(kept.get_or_insert_with(|| world.query_filtered()), world)
    }

    /// Mostly the same entities still have it, in the same order, and `set` is all that it takes.
    pub(super) fn copy<T: Send + Sync + 'static>(
        self: &Arc<Self>,
        world: &mut World,
        get: impl Fn(&C) -> T,
        set: impl Fn(&mut Mut<C>, &T) + Send + Sync + 'static,
        put: Put<T>,
    ) -> Restore {
        let rows: Vec<_> =
            self.with(world, |query, world| query.iter(world).map(|(&id, own)| (id, get(own))).collect());
        let holders = self.clone();
        Box::new(move |world, entities| {
            let is_done = holders.with(world, |query, world| {
                let mut left = rows.iter();
                let mut set_next =
                    |(id, mut own)| left.next().filter(|row| row.0 == id).map(|row| set(&mut own, &row.1));
                query.iter_mut(world).all(|(&id, own)| set_next((id, own)).is_some()) && left.len() == 0
            });
            if !is_done {
                put(world, &rows, entities);
            }
        })
    }
}
