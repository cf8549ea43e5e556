//! Counts the idle choices made under the weights now in force, to set beside what those promise.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_egui::egui::Ui;

use crate::ai::{
    decisions::{History, IdleSettings},
    lab::kit::{note, share_chart},
    sim::{SimClock, SimId},
    world::{Enemy, Kinds},
};

#[derive(Resource, Default)]
pub(crate) struct Tally {
    weights: Option<[f32; 3]>,
    /// When the weights last changed, and each enemy's counts then.
    changed_at: u32,
    earlier: BTreeMap<SimId, [u32; 3]>,
}

impl Tally {
    pub(crate) fn count(&mut self, world: &mut World) -> [u32; 3] {
        let (weights, tick) = (world.resource::<IdleSettings>().weights(), world.resource::<SimClock>().tick);
        let mut enemies = world.query::<(&SimId, &Enemy, &History)>();
        let has_changed = self.weights.replace(weights).is_some_and(|old| old != weights);
        if has_changed {
            self.changed_at = tick;
            self.earlier = enemies.iter(world).map(|(&id, _, history)| (id, history.choice_counts)).collect();
        }
        let kinds = world.resource::<Kinds>();
        let usual = enemies.iter(world).filter(|(_, enemy, _)| kinds[enemy.kind].idle.is_empty());
        usual.fold([0; 3], |sum, (id, _, history)| {
            let earlier = self.earlier.get(id).copied().unwrap_or_default();
            [0, 1, 2].map(|index| sum[index] + history.choice_counts[index].saturating_sub(earlier[index]))
        })
    }
}

/// After a restart or a rewind, the weights may have held from the start.
pub(super) fn forget_the_future(mut tally: ResMut<Tally>, clock: Res<SimClock>) {
    if clock.tick <= tally.changed_at {
        *tally = default();
    }
}

pub(super) fn show(ui: &mut Ui, world: &mut World) {
    let counts = world.resource_scope(|world, mut tally: Mut<Tally>| tally.count(world));
    share_chart(ui, counts, world.resource::<IdleSettings>().weights());
    note(ui, format!("Solid: observed in {} rolls. Faint: expected.", counts.iter().sum::<u32>()))
        .on_hover_text("The rolls of living enemies with no weights of their own, since the weights last changed");
}
