//! The list of everything that a run's future depends on, for checksums and snapshots.

use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::SimId;

/// The state is checksummed in parts, so that a replay that differs can say where.
/// Replay files store the parts in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Settings,
    Random,
    Routes,
    Bodies,
    Minds,
    Run,
}

impl Part {
    pub(crate) const ALL: [Self; 6] =
        [Self::Settings, Self::Random, Self::Routes, Self::Bodies, Self::Minds, Self::Run];

    pub(crate) fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// Registers state. Anything that outlives a tick and affects a later one must pass through here.
pub(crate) trait TrackState {
    fn track_resource<R: Resource + Clone + Serialize>(&mut self, part: Part) -> &mut Self;
    /// The checksum covers only what `observe` gives, so that wording and working memory may change.
    fn track_observed<R: Resource + Clone + Serialize, O: Serialize + 'static>(
        &mut self,
        part: Part,
        observe: fn(&R) -> O,
    ) -> &mut Self;
    fn track_component<C: Component + Clone + Serialize>(&mut self, part: Part) -> &mut Self;
    /// Inserts the resource's default, now and at every restart.
    fn init_for_each_run<R: Resource + Default>(&mut self) -> &mut Self;
    /// Also inserts the resource's default, now and at every restart.
    fn init_tracked<R: Resource + Clone + Serialize + Default>(&mut self, part: Part) -> &mut Self;
}

impl TrackState for App {
    fn track_resource<R: Resource + Clone + Serialize>(&mut self, part: Part) -> &mut Self {
        registry(self).entries.push(Entry {
            part,
            hash: Arc::new(|world, bytes| hash(world.get_resource::<R>(), 0, bytes)),
            save: save_resource::<R>,
        });
        self
    }

    fn track_observed<R: Resource + Clone + Serialize, O: Serialize + 'static>(
        &mut self,
        part: Part,
        observe: fn(&R) -> O,
    ) -> &mut Self {
        registry(self).entries.push(Entry {
            part,
            hash: Arc::new(move |world, bytes| hash(world.get_resource::<R>().map(observe), 0, bytes)),
            save: save_resource::<R>,
        });
        self
    }

    fn init_for_each_run<R: Resource + Default>(&mut self) -> &mut Self {
        registry(self).resets.push(|world| world.insert_resource(R::default()));
        self.init_resource::<R>()
    }

    fn track_component<C: Component + Clone + Serialize>(&mut self, part: Part) -> &mut Self {
        registry(self).entries.push(Entry { part, hash: Arc::new(hash_components::<C>), save: save_components::<C> });
        self
    }

    fn init_tracked<R: Resource + Clone + Serialize + Default>(&mut self, part: Part) -> &mut Self {
        self.init_for_each_run::<R>().track_resource::<R>(part)
    }
}

fn registry(app: &mut App) -> Mut<'_, StateRegistry> {
    app.world_mut().get_resource_or_insert_with(StateRegistry::default)
}

#[derive(Resource, Clone, Default)]
pub(crate) struct StateRegistry {
    entries: Vec<Entry>,
    resets: Vec<fn(&mut World)>,
}

#[derive(Clone)]
struct Entry {
    part: Part,
    hash: Arc<Hasher>,
    save: fn(&mut World) -> Saved,
}

type Hasher = dyn Fn(&mut World, &mut Vec<u8>) -> u64 + Send + Sync;
type Entities = BTreeMap<SimId, Entity>;
type Restore = Box<dyn Fn(&mut World, &Entities) + Send + Sync>;

struct Saved {
    restore: Restore,
    bytes: usize,
}

impl StateRegistry {
    /// Despawns every body and puts resources back to their defaults.
    pub(crate) fn reset(world: &mut World) {
        despawn_bodies(world);
        for reset in world.resource::<Self>().resets.clone() {
            reset(world);
        }
    }
}

/// A hash of each [`Part`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Checksum(pub(crate) [u64; Part::ALL.len()]);

impl Checksum {
    pub(crate) fn of(world: &mut World) -> Self {
        let mut parts = [0_u64; Part::ALL.len()];
        let mut bytes = Vec::new();
        for entry in world.resource::<StateRegistry>().entries.clone() {
            let part = &mut parts[entry.part as usize];
            *part = xxh3_64_with_seed(&(entry.hash)(world, &mut bytes).to_le_bytes(), *part);
        }
        Self(parts)
    }

    pub(crate) fn whole(&self) -> u64 {
        hash(self.0, 0, &mut Vec::new())
    }
}

/// A copy of all the state at the end of a tick.
pub(crate) struct Snapshot {
    ids: Vec<SimId>,
    saved: Vec<Saved>,
}

impl Snapshot {
    pub(crate) fn take(world: &mut World) -> Self {
        let mut ids: Vec<SimId> = world.query::<&SimId>().iter(world).copied().collect();
        ids.sort_unstable();
        let entries = world.resource::<StateRegistry>().entries.clone();
        let saved = entries.iter().map(|entry| (entry.save)(world)).collect();
        Self { ids, saved }
    }

    pub(crate) fn restore(&self, world: &mut World) {
        despawn_bodies(world);
        let entities = self.ids.iter().map(|&id| (id, world.spawn(id).id())).collect();
        for saved in &self.saved {
            (saved.restore)(world, &entities);
        }
    }

    /// An estimate of the memory that it holds, erring high.
    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.ids[..]) + self.saved.iter().map(|saved| saved.bytes).sum::<usize>()
    }
}

fn despawn_bodies(world: &mut World) {
    let bodies: Vec<Entity> = world.query_filtered::<Entity, With<SimId>>().iter(world).collect();
    for body in bodies {
        world.despawn(body);
    }
}

fn hash(value: impl Serialize, seed: u64, bytes: &mut Vec<u8>) -> u64 {
    bytes.clear();
    postcard::to_io(&value, &mut *bytes).expect("state serialises");
    xxh3_64_with_seed(bytes, seed)
}

fn hash_components<C: Component + Serialize>(world: &mut World, bytes: &mut Vec<u8>) -> u64 {
    // A sum does not depend on the order in which the query happens to run.
    let mut query = world.query::<(&SimId, &C)>();
    let hashes = query.iter(world).map(|(id, component)| hash(component, id.get().into(), bytes));
    hashes.fold(0, u64::wrapping_add)
}

/// The serialised form packs integers, so it is doubled to cover what a value holds on the heap.
fn heap_estimate(value: &impl Serialize) -> usize {
    2 * postcard::experimental::serialized_size(value).expect("state serialises")
}

fn save_resource<R: Resource + Clone + Serialize>(world: &mut World) -> Saved {
    let resource = world.get_resource::<R>().cloned();
    Saved {
        bytes: size_of::<R>() + heap_estimate(&resource),
        restore: Box::new(move |world, _| match &resource {
            Some(resource) => world.insert_resource(resource.clone()),
            None => drop(world.remove_resource::<R>()),
        }),
    }
}

fn save_components<C: Component + Clone + Serialize>(world: &mut World) -> Saved {
    let mut query = world.query::<(&SimId, &C)>();
    let mut rows: Vec<(SimId, C)> = query.iter(world).map(|(&id, component)| (id, component.clone())).collect();
    rows.shrink_to_fit();
    Saved {
        bytes: size_of_val(&rows[..]).max(heap_estimate(&rows)),
        restore: Box::new(move |world, entities| {
            for (id, component) in &rows {
                world.entity_mut(entities[id]).insert(component.clone());
            }
        }),
    }
}
