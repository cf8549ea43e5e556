//! How one resource or component is hashed, copied, written and read.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Serialize, de::DeserializeOwned};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::ai::sim::{Entities, SimId};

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

/// Also gives an estimate of the copy's size in bytes.
type Copier = dyn Fn(&mut World) -> (Restore, usize) + Send + Sync;

/// Fills a buffer with what can be observed of one entity's component.
pub(super) trait Observe<C>: Fn(SimId, &C, &mut Vec<u8>) + Copy + Send + Sync + 'static {}
impl<C, F: Fn(SimId, &C, &mut Vec<u8>) + Copy + Send + Sync + 'static> Observe<C> for F {}

/// The serialised form packs integers, so what a value holds on the heap is taken to be this many times its size.
const PACKING: usize = 2;

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) hash: Option<(Part, Arc<Hash>)>,
    pub(super) copy: Arc<Copier>,
    pub(super) write: fn(&mut World) -> Result<Vec<u8>, rmp_serde::encode::Error>,
    /// With no bytes, the value is restored as absent.
    pub(super) read: fn(Option<&[u8]>) -> Result<Restore, rmp_serde::decode::Error>,
}

impl Entry {
    /// An entry for a resource that the checksum leaves out.
    pub(super) fn resource<R: Resource + Storable>() -> Self {
        Self {
            hash: None,
            copy: Arc::new(|world| {
                let resource = world.get_resource::<R>().cloned();
                let bytes = size_of::<R>() + heap_estimate(&resource);
                (put_resource(resource), bytes)
            }),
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
            copy: Arc::new(move |world| {
                let (rows, mut bytes) = (rows_of(world, C::clone), Vec::new());
                let length = |(id, component): &(SimId, C)| {
                    observe(*id, component, &mut bytes);
                    bytes.len()
                };
                let size = size_of_val(&rows[..]).max(PACKING * rows.iter().map(length).sum::<usize>());
                (put_components(rows), size)
            }),
            write: |world| rmp_serde::to_vec_named(&rows_of(world, C::clone)),
            read: |bytes| read_list(bytes).map(put_components::<C>),
        }
    }

    /// Where each `Transform` is. The rest of it is the host's own.
    pub(super) fn translations() -> Self {
        fn put(rows: Vec<(SimId, Vec3)>) -> Restore {
            Box::new(move |world, entities| {
                for (entity, translation) in rows.iter().filter_map(|(id, at)| Some((*entities.get(id)?, *at))) {
                    let old = world.get::<Transform>(entity).copied().unwrap_or_default();
                    world.entity_mut(entity).insert(Transform { translation, ..old });
                }
            })
        }
        Self {
            hash: None,
            copy: Arc::new(|world| {
                let rows = rows_of(world, |transform: &Transform| transform.translation);
                let bytes = size_of_val(&rows[..]);
                (put(rows), bytes)
            }),
            write: |world| rmp_serde::to_vec_named(&rows_of(world, |transform: &Transform| transform.translation)),
            read: |bytes| read_list(bytes).map(put),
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

fn put_components<C: Component + Clone>(rows: Vec<(SimId, C)>) -> Restore {
    Box::new(move |world, entities| {
        let mut holders = world.query_filtered::<(Entity, &SimId), With<C>>();
        let had_none = |(_, id): &(Entity, &SimId)| rows.binary_search_by_key(*id, |(id, _)| *id).is_err();
        for entity in holders.iter(world).filter(had_none).map(|(entity, _)| entity).collect::<Vec<_>>() {
            world.entity_mut(entity).remove::<C>();
        }
        for (entity, component) in rows.iter().filter_map(|(id, component)| Some((*entities.get(id)?, component))) {
            world.entity_mut(entity).insert(component.clone());
        }
    })
}
