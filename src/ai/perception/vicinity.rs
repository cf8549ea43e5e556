//! What a host's closures may know of the level and the crowd.

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::ai::{
    locomotion::{Body, Crowd},
    nav::NavMesh,
    sim::{Alliances, Faction, Neighbour, SimClock, SimId, Targets},
    world::{Clearance, Enemy, Grid, Kinds, SizedFloor},
};

#[derive(SystemParam)]
pub(crate) struct Surroundings<'w, 's> {
    pub(crate) mesh: Res<'w, NavMesh>,
    pub(crate) crowd: Res<'w, Crowd>,
    pub(crate) kinds: Res<'w, Kinds>,
    pub(crate) enemies: Query<'w, 's, (&'static Enemy, &'static Faction)>,
    pub(crate) clock: Res<'w, SimClock>,
    targets: Res<'w, Targets>,
    alliances: Res<'w, Alliances>,
}

/// The walls and bodies round one enemy, in centimetres. For [`Chase::new`](crate::Chase::new) it is an empty plain.
#[derive(Clone, Copy)]
pub struct Vicinity<'a> {
    pub(crate) surroundings: Option<&'a Surroundings<'a, 'a>>,
    pub(crate) entity: Entity,
    pub(crate) id: SimId,
    position: Vec2,
    clearance: Clearance,
}

impl<'a> Vicinity<'a> {
    #[inline]
    pub(crate) fn of(surroundings: Option<&'a Surroundings<'a, 'a>>, entity: Entity, id: SimId, body: &Body) -> Self {
        Self { surroundings, entity, id, position: body.position, clearance: body.size_class() }
    }

    /// The enemy's own stable id.
    pub fn id(&self) -> SimId {
        self.id
    }

    /// The time.
    pub fn clock(&self) -> SimClock {
        self.surroundings.map_or_else(default, |surroundings| *surroundings.clock)
    }

    /// The level.
    pub fn grid(&self) -> Option<&'a Grid> {
        self.surroundings.map(|surroundings| surroundings.mesh.grid())
    }

    /// The level as a body of the enemy's size meets it.
    pub fn floor(&self) -> Option<SizedFloor<'a>> {
        self.grid().map(|grid| grid.floor_for(self.clearance))
    }

    /// Whether the enemy could walk straight to a point.
    pub fn can_walk_to(&self, point: Vec2) -> bool {
        self.floor().is_none_or(|floor| floor.can_walk(self.position, point))
    }

    /// The other bodies and the targets within `radius` of the enemy, nearest first.
    pub fn neighbours(&self, radius: f32) -> Vec<Neighbour> {
        let within = |around: &Surroundings| around.crowd.within(&around.targets, self.position, radius);
        let mut found = self.surroundings.map_or_else(Vec::new, within);
        found.retain(|other| other.id != self.id);
        found
    }

    /// The name of a neighbour's kind, if it is an enemy.
    pub fn kind_of(&self, other: &Neighbour) -> Option<&'a str> {
        let surroundings = self.surroundings?;
        Some(surroundings.enemies.get(other.entity).ok()?.0.kind(&surroundings.kinds))
    }

    /// Whether the enemy would hunt that neighbour.
    pub fn is_hostile(&self, other: &Neighbour) -> bool {
        self.surroundings.is_some_and(|Surroundings { enemies, targets, alliances, .. }| {
            let side = |entity| enemies.get(entity).ok().map(|(_, &faction)| faction);
            let theirs = side(other.entity).or_else(|| Some(targets[targets.index_of(other.id)?].faction));
            side(self.entity).zip(theirs).is_some_and(|(own, theirs)| alliances.are_hostile(own, theirs))
        })
    }
}
