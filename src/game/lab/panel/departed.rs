//! The idle choices of enemies that have died or been withdrawn.
//!
//! They are filed by tick, so a rewind brings an enemy back, and a restart or a branch writes over the ticks as it plays them.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::idle_log::Entry;
use crate::ai::{
    decisions::History,
    sim::{SimClock, SimId, SimStage, SimTick},
    world::Enemy,
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Departed>().add_observer(note_leaving);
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

fn note_leaving(
    removal: Trigger<OnRemove, Enemy>,
    mut departed: ResMut<Departed>,
    enemies: Query<(&SimId, &Enemy, &History)>,
    clock: Res<SimClock>,
) {
    let entry = enemies.get(removal.entity()).map(|enemy| Entry { left_at: Some(clock.tick), ..Entry::of(enemy) });
    departed.leaving.extend(entry);
}

/// Those removed between ticks have not died: a seek or a restart took them.
fn begin_tick(mut departed: ResMut<Departed>) {
    departed.leaving.clear();
}

fn file_tick(mut departed: ResMut<Departed>, clock: Res<SimClock>) {
    let entries = std::mem::take(&mut departed.leaving);
    if entries.is_empty() {
        departed.by_tick.remove(&clock.tick);
    } else {
        departed.by_tick.insert(clock.tick, entries);
    }
}
