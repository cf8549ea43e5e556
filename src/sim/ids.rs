//! Stable ids. `Entity` values change with every restart and rewind, so nothing is ordered by them.

use bevy::{
    ecs::{component::ComponentId, world::DeferredWorld},
    prelude::*,
};
use serde::Serialize;

use super::{Part, TrackState};

pub(super) fn plugin(app: &mut App) {
    app.init_tracked::<NextId>(Part::Run);
}

/// The number of a body: 0 for the game's player, then 1, 2, 3… in order of spawning.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[component(on_add = assign)]
pub struct SimId(u32);

impl SimId {
    pub(crate) const PLAYER: Self = Self(0);
    const UNASSIGNED: Self = Self(u32::MAX);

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

/// Holds the last id given out.
#[derive(Resource, Clone, Default, Serialize)]
pub(crate) struct NextId(u32);

impl NextId {
    pub(crate) fn take(&mut self) -> SimId {
        self.0 += 1;
        SimId(self.0)
    }
}

fn assign(mut world: DeferredWorld, entity: Entity, _: ComponentId) {
    if world.get(entity) == Some(&SimId::UNASSIGNED)
        && let Some(id) = world.get_resource_mut::<NextId>().map(|mut ids| ids.take())
        && let Some(mut slot) = world.get_mut::<SimId>(entity)
    {
        *slot = id;
    }
}
