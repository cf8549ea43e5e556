//! What the lab is looking at: the open tab, the selected enemy and its kind.

use bevy::prelude::*;

use crate::ai::{sim::SimId, world::Enemy};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Panel>().init_resource::<Selection>().init_resource::<FeaturedKind>();
}

#[derive(Resource, Default)]
pub(super) struct Panel {
    pub(super) open: bool,
    pub(super) tab: Tab,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Tab {
    #[default]
    Run,
    Inspect,
    Tune,
    Level,
    Learning,
    Cost,
}

/// The kind whose speed and senses are at the top of the Tune tab.
#[derive(Resource, Default)]
pub(super) struct FeaturedKind(pub(super) String);

/// By id, because a seek respawns every entity.
#[derive(Resource, Default)]
pub(super) struct Selection(pub(super) Option<SimId>);

pub(super) fn select(world: &mut World, id: SimId) {
    world.resource_mut::<Selection>().0 = Some(id);
    *world.resource_mut::<Panel>() = Panel { open: true, tab: Tab::Inspect };
    if let Some(enemy) = selected(world).and_then(|entity| world.get::<Enemy>(entity)) {
        let kind = enemy.kind(world.resource()).to_owned();
        world.resource_mut::<FeaturedKind>().0 = kind;
    }
}

/// The selected enemy, if it is alive at this tick.
pub(super) fn selected(world: &mut World) -> Option<Entity> {
    let wanted = world.resource::<Selection>().0?;
    let mut enemies = world.query_filtered::<(Entity, &SimId), With<Enemy>>();
    enemies.iter(world).find(|(_, id)| **id == wanted).map(|(entity, _)| entity)
}
