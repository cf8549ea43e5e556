//! The idle choices of enemies that have died or been withdrawn.
//!
//! They are filed by tick, so a rewind brings an enemy back, and a restart or a branch writes over the ticks as it plays them.

use std::collections::BTreeMap;

use bevy::{ecs::world::DeferredWorld, prelude::*};

use super::idle_log::Entry;
use crate::{
    ai::{
        decisions::History,
        sim::{SimClock, SimId, SimStage, SimTick},
        world::Enemy,
    },
    platform::engine::lab::observe_removal,
};

/// So many ticks on which some left are remembered, the earliest first.
const MOST_TICKS: usize = 20_000;

pub(crate) fn plugin(app: &mut App) {
    observe_removal::<Enemy>(app.init_resource::<Departed>(), note_leaving);
    app.add_systems(SimTick, (begin_tick.before(SimStage::Prepare), file_tick.after(SimStage::Finish)));
}

#[derive(Resource, Default)]
pub(super) struct Departed {
    by_tick: BTreeMap<u32, Vec<Entry>>,
    leaving: Vec<Entry>,
}

impl Departed {
    pub(super) fn until(&self, tick: u32) -> impl Iterator<Item = &Entry> {
        self.by_tick.range(..=tick).flat_map(|(_, entries)| entries)
    }
}

fn note_leaving(mut world: DeferredWorld, entity: Entity) {
    let (enemy, left_at) = (world.entity(entity), Some(world.resource::<SimClock>().tick));
    let parts = (|| Some((enemy.get::<SimId>()?, enemy.get::<Enemy>()?, enemy.get::<History>()?)))();
    let entry = parts.map(|parts| Entry { left_at, ..Entry::of(parts) });
    world.resource_mut::<Departed>().leaving.extend(entry);
}

/// Those removed between ticks have not died: a seek or a restart took them.
fn begin_tick(mut departed: ResMut<Departed>) {
    departed.leaving.clear();
}

fn file_tick(mut departed: ResMut<Departed>, clock: Res<SimClock>) {
    let entries = std::mem::take(&mut departed.leaving);
    if entries.is_empty() {
        departed.by_tick.remove(&clock.tick);
    } else if departed.by_tick.len() < MOST_TICKS {
        departed.by_tick.insert(clock.tick, entries);
    }
}
