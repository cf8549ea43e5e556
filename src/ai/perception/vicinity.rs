//! What a host's closures may know of the level and the crowd.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::places::{LoggedChoice, PlaceLog, PlaceSettings};
use crate::ai::{
    locomotion::{Body, Crowd, Mobilities},
    nav::{Mobility, NavMesh},
    sim::{Alliances, Danger, Dangers, Faction, Neighbour, SimClock, SimId, Targets},
    world::{Clearance, Enemy, Grid, Kinds, SizedFloor},
};

/// Half the width of a shot, and the length of line in which allies are looked up at once. In centimetres.
const SHOT_RADIUS: f32 = 10.0;
const LINE_STRIDE: f32 = 200.0;

#[derive(SystemParam)]
pub(crate) struct Surroundings<'w, 's> {
    pub(crate) mesh: Res<'w, NavMesh>,
    pub(crate) crowd: Res<'w, Crowd>,
    pub(crate) kinds: Res<'w, Kinds>,
    pub(crate) enemies: Query<'w, 's, (&'static Enemy, &'static Faction)>,
    pub(crate) clock: Res<'w, SimClock>,
    pub(crate) alliances: Res<'w, Alliances>,
    pub(crate) dangers: Res<'w, Dangers>,
    pub(crate) places: Res<'w, PlaceSettings>,
    targets: Res<'w, Targets>,
    mobilities: Mobilities<'w>,
    log: Option<Res<'w, PlaceLog>>,
}

/// The walls and bodies round one enemy, in centimetres. For [`Chase::new`](crate::Chase::new) it is an empty plain.
#[derive(Clone, Copy)]
pub struct Vicinity<'a> {
    pub(crate) surroundings: Option<&'a Surroundings<'a, 'a>>,
    pub(crate) entity: Entity,
    pub(crate) id: SimId,
    pub(super) position: Vec2,
    pub(super) velocity: Vec2,
    pub(super) radius: f32,
    clearance: Clearance,
    ignores_terrain: bool,
}

impl<'a> Vicinity<'a> {
    #[inline]
    pub(crate) fn of(surroundings: Option<&'a Surroundings<'a, 'a>>, entity: Entity, id: SimId, body: &Body) -> Self {
        let Body { position, velocity, radius, ignores_terrain, .. } = *body;
        Self { surroundings, entity, id, position, velocity, radius, clearance: body.size_class(), ignores_terrain }
    }

    /// The enemy.
    pub fn entity(&self) -> Entity {
        self.entity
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
        self.surroundings.is_some_and(|Surroundings { targets, alliances, .. }| {
            let theirs = self.side_of(other.entity).or_else(|| Some(targets[targets.index_of(other.id)?].faction));
            self.side_of(self.entity).zip(theirs).is_some_and(|(own, theirs)| alliances.are_hostile(own, theirs))
        })
    }

    fn side_of(&self, enemy: Entity) -> Option<Faction> {
        self.surroundings?.enemies.get(enemy).ok().map(|(_, &faction)| faction)
    }

    pub(crate) fn places(&self) -> Option<&'a PlaceSettings> {
        self.surroundings.map(|surroundings| &*surroundings.places)
    }

    pub(crate) fn mobility(&self) -> Option<Mobility> {
        let Surroundings { enemies, kinds, mobilities, mesh, .. } = self.surroundings?;
        let (clearance, ignores_terrain) = (Some(self.clearance), self.ignores_terrain);
        let body = Body { clearance, ignores_terrain, ..Body::new(self.position, self.radius) };
        Some(mobilities.of(&kinds[enemies.get(self.entity).ok()?.0.kind], &body, true, mesh.grid()))
    }

    /// Those within so many centimetres that the enemy minds.
    pub(crate) fn dangers(&self, within: f32) -> Vec<Danger> {
        let Some((Surroundings { dangers, alliances, .. }, side)) = self.surroundings.zip(self.side_of(self.entity))
        else {
            return Vec::new();
        };
        let is_minded = |it: &&Danger| it.touches(self.position, within) && it.is_minded_by(self.id, side, alliances);
        dangers.iter().filter(is_minded).copied().collect()
    }

    /// Whether a shot along a line would pass within `gap` of an ally of the enemy's.
    pub(crate) fn has_ally_in_line(&self, from: Vec2, to: Vec2, gap: f32) -> bool {
        let (length, way) = (from.distance(to), (to - from).normalize_or_zero());
        let is_hit = |other: &Neighbour| {
            let offset = other.position - from;
            other.id != self.id
                && offset.dot(way) > 0.0
                && offset.dot(way) < length
                && offset.perp_dot(way).abs() < other.radius + SHOT_RADIUS + gap
                && self.side_of(other.entity).is_some()
                && !self.is_hostile(other)
        };
        let parts = (length / LINE_STRIDE) as u32 + 1;
        let (middle, reach) = (|part| from.lerp(to, (part as f32 + 0.5) / parts as f32), length / parts as f32 / 2.0);
        self.surroundings.is_some_and(|Surroundings { crowd, .. }| {
            (0..parts).any(|part| crowd.any_near(middle(part), reach + SHOT_RADIUS + gap, is_hit))
        })
    }

    /// `choice` is given the tick.
    pub(super) fn log(&self, choice: impl FnOnce(u32) -> LoggedChoice) {
        if let Some(Surroundings { log: Some(log), clock, .. }) = self.surroundings {
            log.note(self.id, choice(clock.tick));
        }
    }
}
