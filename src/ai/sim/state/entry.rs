//! How one resource or component is hashed, copied, written and read.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Serialize, de::DeserializeOwned};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::holders::{Holders, Put};
use crate::{
    ai::sim::{Entities, SimId},
    platform::engine::{EvenDisabled, Mutable},
};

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

pub(crate) trait Storable: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {}
impl<T: Clone + Serialize + DeserializeOwned + Send + Sync + 'static> Storable for T {}

/// Puts a value back into the world.
pub(super) type Restore = Box<dyn Fn(&mut World, &Entities) + Send + Sync>;
/// Hashes one entry, from a seed and a buffer to reuse.
type Hash = dyn Fn(&mut World, u64, &mut Vec<u8>) -> u64 + Send + Sync;

type Copier = dyn Fn(&mut World) -> Restore + Send + Sync;
/// An estimate of a copy's size in bytes.
type Size = dyn Fn(&mut World) -> usize + Send + Sync;

/// Fills a buffer with what can be observed of one entity's component.
pub(super) trait Observe<C>: Fn(SimId, &C, &mut Vec<u8>) + Copy + Send + Sync + 'static {}
impl<C, F: Fn(SimId, &C, &mut Vec<u8>) + Copy + Send + Sync + 'static> Observe<C> for F {}

/// The serialised form packs integers, so what a value holds on the heap is taken to be this many times its size.
const PACKING: usize = 2;

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) hash: Option<(Part, Arc<Hash>)>,
    pub(super) copy: Arc<Copier>,
    /// A smaller and slower copy, if there is one.
    pub(super) pack: Option<Arc<Copier>>,
    pub(super) size: Arc<Size>,
    pub(super) write: fn(&mut World) -> Result<Vec<u8>, rmp_serde::encode::Error>,
    /// With no bytes, the value is restored as absent.
    pub(super) read: fn(Option<&[u8]>) -> Result<Restore, rmp_serde::decode::Error>,
}

impl Entry {
    /// An entry for a resource that the checksum leaves out.
    pub(super) fn resource<R: Resource + Storable>() -> Self {
        Self {
            hash: None,
            copy: Arc::new(|world| put_resource(world.get_resource::<R>().cloned())),
            pack: None,
            size: Arc::new(|world| size_of::<R>() + heap_estimate(&world.get_resource::<R>())),
            write: |world| rmp_serde::to_vec_named(&world.get_resource::<R>().as_slice()),
            read: |bytes| Ok(put_resource(read_list::<R>(bytes)?.pop())),
        }
    }

    /// The checksum and a copy's size go by what `observe` writes for each entity.
    pub(super) fn component<C: Component + Storable>(part: Part, observe: impl Observe<C>) -> Self {
        let hash_rows = move |world: &mut World, seed: u64, bytes: &mut Vec<u8>| {
            let hash_row = |(&id, component)| {
                observe(id, component, bytes);
                xxh3_64_with_seed(bytes, seed)
            };
            // A sum does not depend on the order in which the query happens to run.
            world.query::<(&SimId, &C)>().iter(world).map(hash_row).fold(0, u64::wrapping_add)
        };
        Self {
            hash: Some((part, Arc::new(hash_rows))),
            copy: Arc::new(|world| {
                let mut query = world.query_filtered::<(&SimId, &C), EvenDisabled>();
                restorer(query.iter(world).map(|(&id, own)| (id, own.clone())).collect(), put_components)
            }),
            pack: None,
            size: Arc::new(move |world| {
                let (mut query, mut bytes) = (world.query::<(&SimId, &C)>(), Vec::new());
                let size = |(&id, component)| {
                    observe(id, component, &mut bytes);
                    size_of::<(SimId, C)>().max(PACKING * bytes.len())
                };
                query.iter(world).map(size).sum()
            }),
            write: |world| rmp_serde::to_vec_named(&rows_of(world, C::clone)),
            read: |bytes| read_list(bytes).map(|rows| restorer(rows, put_components::<C>)),
        }
    }

    /// It is restored without being inserted again, which is quicker. A host's may be immutable, or have hooks.
    pub(super) fn in_place<C: Mutable + Clone>(self) -> Self {
        let (holders, set) = (Arc::new(Holders::<C>::default()), |own: &mut Mut<C>, old: &C| (**own).clone_from(old));
        Self { copy: Arc::new(move |world| holders.copy(world, C::clone, set, put_components)), ..self }
    }

    /// Where each `Transform` is. The rest of it is the host's own.
    pub(super) fn translations() -> Self {
        fn put(world: &mut World, rows: &[(SimId, Vec3)], entities: &Entities) {
            for (entity, translation) in rows.iter().filter_map(|(id, at)| Some((*entities.get(id)?, *at))) {
                let old = world.get::<Transform>(entity).copied().unwrap_or_default();
                world.entity_mut(entity).insert(Transform { translation, ..old });
            }
        }
        let holders = Arc::new(Holders::<Transform>::default());
        let set = |own: &mut Mut<Transform>, &translation: &Vec3| _ = own.set_if_neq(own.with_translation(translation));
        Self {
            hash: None,
            copy: Arc::new(move |world| holders.copy(world, |own| own.translation, set, put)),
            pack: None,
            size: Arc::new(|world| {
                world.query::<(&SimId, &Transform)>().iter(world).len() * size_of::<(SimId, Vec3)>()
            }),
            write: |world| rmp_serde::to_vec_named(&rows_of(world, |transform: &Transform| transform.translation)),
            read: |bytes| read_list(bytes).map(|rows| restorer(rows, put)),
        }
    }
}

pub(super) fn hash(value: impl Serialize, seed: u64, bytes: &mut Vec<u8>) -> u64 {
    encode(value, bytes);
    xxh3_64_with_seed(bytes, seed)
}

pub(super) fn encode(value: impl Serialize, bytes: &mut Vec<u8>) {
    bytes.clear();
    if postcard::to_io(&value, &mut *bytes).is_err() {
        // A host's type may use a feature of serde that postcard lacks.
        *bytes = rmp_serde::to_vec(&value).unwrap_or_default();
    }
}

fn heap_estimate(value: &impl Serialize) -> usize {
    PACKING * postcard::serialize_with_flavor(value, postcard::ser_flavors::Size::default()).unwrap_or(0)
}

/// In order of id, so that equal states are saved as equal bytes.
fn rows_of<C: Component, T>(world: &mut World, take: impl Fn(&C) -> T) -> Vec<(SimId, T)> {
    let mut rows: Vec<_> = world.query::<(&SimId, &C)>().iter(world).map(|(&id, value)| (id, take(value))).collect();
    rows.sort_unstable_by_key(|(id, _)| *id);
    rows
}

fn read_list<T: DeserializeOwned>(bytes: Option<&[u8]>) -> Result<Vec<T>, rmp_serde::decode::Error> {
    bytes.map_or(Ok(Vec::new()), rmp_serde::from_slice)
}

pub(super) fn put_resource<R: Resource + Clone>(resource: Option<R>) -> Restore {
    Box::new(move |world, _| match &resource {
        Some(resource) => world.insert_resource(resource.clone()),
        None => drop(world.remove_resource::<R>()),
    })
}

fn restorer<T: Send + Sync + 'static>(rows: Vec<(SimId, T)>, put: Put<T>) -> Restore {
    Box::new(move |world, entities| put(world, &rows, entities))
}

fn put_components<C: Component + Clone>(world: &mut World, rows: &[(SimId, C)], entities: &Entities) {
    let mut had_none = entities.clone();
    for (entity, component) in rows.iter().filter_map(|(id, component)| Some((had_none.remove(id)?, component))) {
        world.entity_mut(entity).insert(component.clone());
    }
    for &entity in had_none.values() {
        if world.get::<C>(entity).is_some() {
            world.entity_mut(entity).remove::<C>();
        }
    }
}
