//! The list itself. Anything that outlives a tick and affects a later one must be on it.

use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

use super::entry::{Entry, Part, Restore, Storable, encode, hash, put_resource};
use crate::{
    ai::sim::{Entities, SimId, sealed::Sealed},
    platform::engine::{Mutable, despawn_with_children},
};

/// Adds your own state to what [`SavedAi`](crate::SavedAi) holds and [`checksum`](crate::checksum) covers.
///
/// `name` is its key in a save, so keep it when you rename the type. Store a [`SimId`] in place of an `Entity`.
///
/// # Panics
/// If `name` is tracked already.
pub trait TrackState: Sealed {
    /// Also inserts the resource's default, if it is not there.
    fn track_resource<R>(&mut self, name: &str) -> &mut Self
    where
        R: Resource + Default + Clone + Serialize + DeserializeOwned;

    /// Covers the component on every entity that has a [`SimId`]: enemies, bodies and targets.
    fn track_component<C>(&mut self, name: &str) -> &mut Self
    where
        C: Component + Clone + Serialize + DeserializeOwned;
}

impl TrackState for App {
    fn track_resource<R: Resource + Default + Clone + Serialize + DeserializeOwned>(
        &mut self,
        name: &str,
    ) -> &mut Self {
        self.track_fresh::<R>(Part::Run, &format!("host/{name}"))
    }

    fn track_component<C: Component + Clone + Serialize + DeserializeOwned>(&mut self, name: &str) -> &mut Self {
        add(self, &format!("host/{name}"), Entry::component(Part::Run, whole::<C>))
    }
}

/// The finer ways to register state.
pub(crate) trait Track {
    /// A resource that has its default now and at every restart.
    fn track_fresh<R: Resource + Default + Storable>(&mut self, part: Part, name: &str) -> &mut Self;
    /// A resource that somebody else inserts.
    fn track_given<R: Resource + Storable>(&mut self, part: Part, name: &str) -> &mut Self;
    /// As `track_given`, but the checksum covers only what `observe` gives.
    fn track_observed<R: Resource + Storable, O: Serialize + 'static>(
        &mut self,
        part: Part,
        name: &str,
        observe: fn(&R) -> O,
    ) -> &mut Self;
    /// Working memory. The checksum leaves it out, and a packed snapshot keeps only what it serialises.
    fn track_search<R: Resource + Default + Storable>(&mut self, name: &str) -> &mut Self;
    fn track_each<C: Mutable + Storable>(&mut self, part: Part, name: &str) -> &mut Self;
    /// As `track_each`, but the checksum covers only what `observe` gives.
    fn track_each_observed<C: Mutable + Storable, O: Serialize + 'static>(
        &mut self,
        part: Part,
        name: &str,
        observe: fn(&C) -> O,
    ) -> &mut Self;
    /// Settles what the next tick would, such as missing ids, before a save or a load.
    fn before_save(&mut self, settle: fn(&mut World)) -> &mut Self;
    /// Entities with this component are replaced by a load, and others are kept.
    fn replace_on_load<C: Component>(&mut self) -> &mut Self;
    /// Rebuilds what is not stored, after a rewind or a load.
    fn after_restore(&mut self, rebuild: fn(&mut World, &Entities)) -> &mut Self;
}

impl Track for App {
    fn track_fresh<R: Resource + Default + Storable>(&mut self, part: Part, name: &str) -> &mut Self {
        keep_fresh::<R>(self).track_given::<R>(part, name)
    }

    fn track_given<R: Resource + Storable>(&mut self, part: Part, name: &str) -> &mut Self {
        self.track_observed(part, name, R::clone)
    }

    fn track_observed<R: Resource + Storable, O: Serialize + 'static>(
        &mut self,
        part: Part,
        name: &str,
        observe: fn(&R) -> O,
    ) -> &mut Self {
        let observed = move |world: &mut World, seed: u64, bytes: &mut Vec<u8>| {
            hash(world.get_resource().map(observe), seed, bytes)
        };
        add(self, name, Entry { hash: Some((part, Arc::new(observed))), ..Entry::resource::<R>() })
    }

    fn track_search<R: Resource + Default + Storable>(&mut self, name: &str) -> &mut Self {
        let pack = |world: &mut World| {
            let bytes = rmp_serde::to_vec(world.resource::<R>()).expect("a search serialises");
            put_resource::<R>(Some(rmp_serde::from_slice(&bytes).expect("a search reads back")))
        };
        add(keep_fresh::<R>(self), name, Entry { pack: Some(Arc::new(pack)), ..Entry::resource::<R>() })
    }

    fn track_each<C: Mutable + Storable>(&mut self, part: Part, name: &str) -> &mut Self {
        add(self, name, Entry::component(part, whole::<C>).in_place::<C>())
    }

    fn track_each_observed<C: Mutable + Storable, O: Serialize + 'static>(
        &mut self,
        part: Part,
        name: &str,
        observe: fn(&C) -> O,
    ) -> &mut Self {
        let observed = move |id, component: &C, bytes: &mut _| encode((id, observe(component)), bytes);
        add(self, name, Entry::component(part, observed).in_place::<C>())
    }

    fn before_save(&mut self, settle: fn(&mut World)) -> &mut Self {
        registry(self).before_save.push(settle);
        self
    }

    fn replace_on_load<C: Component>(&mut self) -> &mut Self {
        registry(self).before_load.push(despawn_all::<C>);
        self
    }

    fn after_restore(&mut self, rebuild: fn(&mut World, &Entities)) -> &mut Self {
        registry(self).after_restore.push(rebuild);
        self
    }
}

fn whole<C: Serialize>(id: SimId, component: &C, bytes: &mut Vec<u8>) {
    encode((id, component), bytes);
}

fn registry(app: &mut App) -> Mut<'_, StateRegistry> {
    app.init_resource::<StateRegistry>().world_mut().resource_mut()
}

fn add<'a>(app: &'a mut App, name: &str, entry: Entry) -> &'a mut App {
    assert!(
        Arc::make_mut(&mut registry(app).entries).insert(name.to_owned(), entry).is_none(),
        "`{name}` is tracked twice"
    );
    app
}

fn keep_fresh<R: Resource + Default>(app: &mut App) -> &mut App {
    registry(app).resets.push(|world| world.insert_resource(R::default()));
    registry(app).defaults.push(|world| _ = world.init_resource::<R>());
    app.init_resource::<R>()
}

#[derive(Resource, Clone)]
pub(crate) struct StateRegistry {
    pub(super) entries: Arc<BTreeMap<String, Entry>>,
    pub(super) before_save: Vec<fn(&mut World)>,
    pub(super) before_load: Vec<fn(&mut World)>,
    resets: Vec<fn(&mut World)>,
    defaults: Vec<fn(&mut World)>,
    after_restore: Vec<fn(&mut World, &Entities)>,
}

impl Default for StateRegistry {
    fn default() -> Self {
        Self {
            entries: BTreeMap::from([("translation".into(), Entry::translations())]).into(),
            before_save: Vec::new(),
            before_load: Vec::new(),
            resets: Vec::new(),
            defaults: Vec::new(),
            after_restore: Vec::new(),
        }
    }
}

impl StateRegistry {
    pub(super) fn settle(world: &mut World) {
        world.resource::<Self>().before_save.clone().into_iter().for_each(|settle| settle(world));
    }

    /// Despawns every body and puts resources back to their defaults.
    pub(crate) fn reset(world: &mut World) {
        despawn_all::<SimId>(world);
        world.resource::<Self>().resets.clone().into_iter().for_each(|reset| reset(world));
    }

    /// Of those `present`, leaves exactly the entities of `ids`, which are sorted, and gives them and the resources their values.
    pub(super) fn restore<'a>(
        world: &mut World,
        ids: &[SimId],
        present: &Entities,
        values: impl Iterator<Item = &'a Restore>,
    ) {
        for (_, &stranger) in present.iter().filter(|(id, _)| ids.binary_search(id).is_err()) {
            despawn_with_children(world, stranger);
        }
        let entity_of = |&id: &SimId| {
            let kept = present.get(&id).copied().filter(|&entity| world.get_entity(entity).is_ok());
            (id, kept.unwrap_or_else(|| world.spawn(id).id()))
        };
        let entities = ids.iter().map(entity_of).collect();
        values.for_each(|restore| restore(world, &entities));
        let Self { defaults, after_restore, .. } = world.resource::<Self>().clone();
        defaults.into_iter().for_each(|fill| fill(world));
        after_restore.into_iter().for_each(|rebuild| rebuild(world, &entities));
    }
}

pub(super) fn sorted_ids(world: &mut World) -> Vec<SimId> {
    let mut ids: Vec<SimId> = world.query::<&SimId>().iter(world).copied().collect();
    ids.sort_unstable();
    ids
}

pub(super) fn despawn_all<C: Component>(world: &mut World) {
    for entity in world.query_filtered::<Entity, With<C>>().iter(world).collect::<Vec<_>>() {
        despawn_with_children(world, entity);
    }
}
