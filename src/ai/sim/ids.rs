//! Stable ids. `Entity` values change with every restart, rewind and load, so nothing is ordered by them.

use std::collections::BTreeMap;

use bevy::{ecs::world::DeferredWorld, prelude::*};
use serde::{Deserialize, Serialize};

use super::fork_stream;
use crate::platform::engine::{OnAdd, OnRemove, Stream, is_disabled, on_add, on_remove};

/// The number of a body: 0 for the game's player, then 1, 2, 3… in order of spawning. Targets and
/// leaders that have no body are numbered down from the top of the range, on their first tick. A clone gets
/// an id of its own, and so does a `Disabled` entity whose id a load gives to another.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[component(on_add = on_add::<SimId>, on_remove = on_remove::<SimId>)]
#[reflect(Component)]
pub struct SimId(u32);

impl SimId {
    /// Never given out, so a game may give it to its main player.
    pub const PLAYER: Self = Self(0);
    const UNASSIGNED: Self = Self(u32::MAX);
    /// Ids from here up are given only in place of one that a load has taken.
    const FIRST_SPARE: u32 = 1 << 31;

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
        let (Some(&(mut id)), Some(owners)) = (world.get::<Self>(entity), world.get_resource::<Owners>()) else {
            return;
        };
        let is_clone = owners.0.get(&id).is_some_and(|&owner| owner != entity && world.get(owner) == Some(&id));
        if is_clone || id == Self::UNASSIGNED {
            id = world.resource_mut::<NextId>().take();
            world.get_mut::<Self>(entity).into_iter().for_each(|mut own| *own = id);
        }
        world.resource_mut::<Owners>().0.insert(id, entity);
        if is_clone {
            // Or it would roll what its original does.
            world.commands().queue(move |world: &mut World| {
                if world.get::<Stream>(entity).is_some() {
                    let stream = fork_stream(world);
                    world.entity_mut(entity).insert(stream);
                }
            });
        }
    }
}

impl OnRemove for SimId {
    fn on_remove(mut world: DeferredWorld, entity: Entity) {
        if let Some((id, mut owners)) = world.get::<Self>(entity).copied().zip(world.get_resource_mut::<Owners>())
            && owners.0.get(&id) == Some(&entity)
        {
            owners.0.remove(&id);
        }
    }
}

/// Who has each id, `Disabled` entities included.
#[derive(Resource, Default)]
pub(super) struct Owners(BTreeMap<SimId, Entity>);

/// An id that was there already is replaced without its hooks, so it is removed first.
pub(super) fn renumber(world: &mut World, entity: Entity, id: SimId) {
    world.entity_mut(entity).remove::<SimId>().insert(id);
}

/// Renumbers the `Disabled` entities whose ids are taken.
pub(super) fn make_way(world: &mut World, is_taken: impl Fn(&World, SimId) -> bool) {
    let owners = &world.resource::<Owners>().0;
    let spare = (SimId::FIRST_SPARE..).map(SimId).filter(|&id| !owners.contains_key(&id) && !is_taken(world, id));
    let in_the_way = owners.iter().filter(|&(&id, &entity)| is_disabled(world, entity) && is_taken(world, id));
    for (entity, id) in in_the_way.map(|(_, &entity)| entity).zip(spare).collect::<Vec<_>>() {
        renumber(world, entity, id);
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

    /// Whether it has yet to come to an id.
    pub(super) fn is_ahead(&self, id: SimId) -> bool {
        let is_spare = (SimId::FIRST_SPARE..SimId::FIRST_SPARE / 2 * 3).contains(&id.0);
        !is_spare && id.0 > self.bodies && id.0 < SimId::UNASSIGNED.0 - self.bodiless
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
