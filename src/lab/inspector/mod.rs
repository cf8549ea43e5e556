//! One enemy, explained: in the panel, and drawn over the level.

mod closing;
mod drawing;
mod level_view;
mod machine;
mod report;
mod trails;

use bevy::prelude::*;

pub(super) use closing::{closing_terms, draw_closing};
pub(super) use level_view::show_over_level;
pub(super) use report::show;

use super::{
    panel::{Panel, Tab},
    tuning,
};
use crate::{ai::Enemy, sim::SimId};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Selection>().add_plugins(trails::plugin);
}

/// By id, because a seek respawns every entity.
#[derive(Resource, Default)]
struct Selection(Option<SimId>);

pub(super) fn select(world: &mut World, id: SimId) {
    world.resource_mut::<Selection>().0 = Some(id);
    *world.resource_mut::<Panel>() = Panel { open: true, tab: Tab::Inspect };
    if let Some(enemy) = selected(world).and_then(|entity| world.get::<Enemy>(entity)) {
        let kind = enemy.kind(world.resource()).to_owned();
        tuning::feature_kind(world, kind);
    }
}

/// The selected enemy, if it is alive at this tick.
fn selected(world: &mut World) -> Option<Entity> {
    let wanted = world.resource::<Selection>().0?;
    let mut enemies = world.query_filtered::<(Entity, &SimId), With<Enemy>>();
    enemies.iter(world).find(|(_, id)| **id == wanted).map(|(entity, _)| entity)
}
