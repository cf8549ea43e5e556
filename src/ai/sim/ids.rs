//! Stable ids. `Entity` values change with every restart, rewind and load, so nothing is ordered by them.

use std::collections::BTreeMap;

use bevy::{ecs::world::DeferredWorld, prelude::*};
use serde::{Deserialize, Serialize};

use crate::platform::engine::{OnAdd, on_add};

/// The number of a body: 0 for the game's player, then 1, 2, 3… in order of spawning. Targets and
/// leaders that have no body are numbered down from the top of the range, on their first tick.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[component(on_add = on_add::<SimId>)]
#[reflect(Component)]
pub struct SimId(u32);

impl SimId {
    /// Never given out, so a game may give it to its main player.
    pub const PLAYER: Self = Self(0);
    const UNASSIGNED: Self = Self(u32::MAX);

    /// The number itself.
    #[inline]
    pub fn get(self) -> u32 {
        self.0
    }
}

/// An id that becomes the next free one when it is added to an entity.
impl Default for SimId {
    fn default() -> Self {
        Self::UNASSIGNED
    }
}

impl OnAdd for SimId {
    fn on_add(mut world: DeferredWorld, entity: Entity) {
        if world.get(entity) == Some(&Self::UNASSIGNED)
            && let Some(id) = world.get_resource_mut::<NextId>().map(|mut ids| ids.take())
            && let Some(mut slot) = world.get_mut::<Self>(entity)
        {
            *slot = id;
        }
    }
}

/// How many ids have been given out.
#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub(crate) struct NextId {
    bodies: u32,
    bodiless: u32,
}

impl NextId {
    pub(crate) fn take(&mut self) -> SimId {
        self.bodies += 1;
        SimId(self.bodies)
    }
}

/// The id of an entity that may have no body. A new one leaves the numbering of bodies as it was.
pub(crate) fn identify(world: &mut World, entity: Entity) -> Option<SimId> {
    if let Some(&id) = world.get_entity(entity).ok()?.get() {
        return Some(id);
    }
    let mut ids = world.resource_mut::<NextId>();
    ids.bodiless += 1;
    let id = SimId(SimId::UNASSIGNED.0 - ids.bodiless);
    world.entity_mut(entity).insert(id);
    Some(id)
}

/// Who is who, after a rewind or a load.
pub(crate) type Entities = BTreeMap<SimId, Entity>;

/// A reference to an entity, of which only the id is stored.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "SimId", into = "SimId")]
pub(crate) struct Handle {
    pub(crate) id: SimId,
    pub(crate) entity: Entity,
}

impl Handle {
    pub(crate) fn relink(&mut self, entities: &Entities) {
        self.entity = entities.get(&self.id).copied().unwrap_or(Entity::PLACEHOLDER);
    }
}

impl From<SimId> for Handle {
    fn from(id: SimId) -> Self {
        Self { id, entity: Entity::PLACEHOLDER }
    }
}

impl From<Handle> for SimId {
    fn from(handle: Handle) -> Self {
        handle.id
    }
}
