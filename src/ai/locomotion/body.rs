//! What a body is, and what it wants.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::damping::OscillationDamper;
use crate::ai::{
    nav::Footprint,
    sim::SimId,
    world::{Clearance, Grid, Kind, TerrainSettings},
};

/// The most knockback that can be pending, in centimetres.
const MAX_SHOVE: f32 = 1000.0;

/// A disc that moves. Its position is the truth: a `Transform` on the same entity follows it.
#[derive(Component, Reflect, Clone, Copy, Debug, Serialize, Deserialize)]
#[require(SimId, Intent, CrowdRow)]
#[reflect(Component)]
#[non_exhaustive]
pub struct Body {
    /// The centre, in centimetres. Set it to teleport the body.
    pub position: Vec2,
    /// How it really moved in the last tick, in centimetres a second.
    pub velocity: Vec2,
    /// The unit vector that it looks along.
    pub facing: Vec2,
    /// How close other bodies may come, in centimetres.
    pub radius: f32,
    /// How far walls hold it off. `None`: by its radius.
    pub clearance: Option<Clearance>,
    /// Whether it keeps its full speed in mud and water.
    pub ignores_terrain: bool,
    /// Whether it crosses pits.
    #[serde(default)]
    pub flies: bool,
    /// Multiplies every speed that it walks at: 0.5 for a slowing spell, and 0 to root it. Pushes still move it.
    #[serde(default = "full_speed")]
    pub speed_factor: f32,
    /// From 0.1 to 1,000. In a crowd the lighter is pushed farther, and gives way to one of four times its mass.
    pub(crate) mass: f32,
    /// While it stands, no other body moves it.
    pub(crate) is_fixed: bool,
    #[serde(rename = "poise")]
    pub(crate) damping: OscillationDamper,
    /// Knockback that has yet to be travelled, in centimetres.
    pub(crate) shove: Vec2,
}

fn full_speed() -> f32 {
    1.0
}

impl Body {
    /// A body at rest that faces along +x. In centimetres.
    pub fn new(position: Vec2, radius: f32) -> Self {
        let (velocity, facing, shove) = (Vec2::ZERO, Vec2::X, Vec2::ZERO);
        Self {
            position,
            velocity,
            facing,
            radius,
            clearance: None,
            ignores_terrain: false,
            flies: false,
            speed_factor: full_speed(),
            mass: 1.0,
            is_fixed: false,
            damping: default(),
            shove,
        }
    }

    /// How far walls hold it off: its own `clearance`, or that of its radius.
    #[inline]
    pub fn size_class(&self) -> Clearance {
        let size = self.clearance.unwrap_or_else(|| Clearance::for_radius(self.radius));
        size.flying(self.flies | size.flies())
    }

    /// The share of its speed that the floor under it and its `speed_factor` leave it.
    #[inline]
    pub fn pace_on(&self, grid: &Grid, terrain: &TerrainSettings) -> f32 {
        self.pace(Some(grid), terrain)
    }

    #[inline]
    pub(super) fn pace(&self, grid: Option<&Grid>, terrain: &TerrainSettings) -> f32 {
        // Most levels have no slow floor, and a look at the cell would miss the cache.
        let slow_floor = grid.filter(|grid| !grid.is_plain() && !self.ignores_terrain);
        self.speed_factor.max(0.0)
            * slow_floor.map_or(1.0, |grid| terrain.speed_on(grid.kind(Grid::cell_at(self.position))))
    }

    /// Whether the two discs meet, give or take 2 cm.
    pub fn touches(&self, other: &Self) -> bool {
        self.position.distance(other.position) <= self.radius + other.radius + Self::TOUCH
    }

    /// Bodies rest exactly edge to edge, so contact allows this much slack, in centimetres.
    pub const TOUCH: f32 = 2.0;

    pub(crate) fn footprint(&self) -> Footprint {
        Footprint { position: self.position, radius: self.radius, clearance: self.size_class() }
    }

    /// Takes the size, footing and mass of a kind.
    pub(crate) fn shape_as(&mut self, kind: &Kind) {
        (self.radius, self.clearance) = (kind.radius, kind.clearance.map(Clearance::of));
        (self.ignores_terrain, self.flies) = (kind.ignores_terrain, kind.flies);
        self.weigh_as(kind);
    }

    pub(crate) fn weigh_as(&mut self, kind: &Kind) {
        (self.mass, self.is_fixed) = (if kind.mass > 0.1 { kind.mass.min(1000.0) } else { 0.1 }, kind.speed <= 0.0);
    }

    /// Adds knockback, in centimetres.
    pub(crate) fn push(&mut self, offset: Vec2) {
        if offset.is_finite() {
            self.shove = (self.shove + offset).clamp_length_max(MAX_SHOVE);
        }
    }
}

/// Where the crowd filed this body in the present tick. A new body has no row until the next.
#[derive(Component, Clone, Copy)]
pub(crate) struct CrowdRow(pub(super) u32);

impl Default for CrowdRow {
    fn default() -> Self {
        Self(u32::MAX)
    }
}

/// Where a [`Body`] is trying to go. The default is to stand still.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[reflect(Component)]
pub struct Intent {
    pub(crate) target: Vec2,
    /// In centimetres a second; zero to stand.
    pub(crate) speed: f32,
    /// How much farther the route goes after `target`. In a crowd, who has less to go has the way.
    pub(crate) beyond: f32,
    /// Avoidance priority: whether the body insists on its way or its place. Otherwise it yields to those that do.
    #[serde(rename = "presses_on")]
    pub(crate) has_priority: bool,
    /// Whether the body heeds no neighbour, which is how a stuck walker follows its recovery path.
    #[serde(default, rename = "barges")]
    pub(crate) ignores_avoidance: bool,
    /// Whether it answers a move request, and is not the host's own.
    #[serde(default)]
    pub(crate) is_requested: bool,
    /// Whether a body with a limit on its acceleration keeps its speed at the end, as a hunter does.
    #[serde(default)]
    pub(crate) runs_through: bool,
}

impl Intent {
    /// To stand, and make room for nobody.
    pub(crate) const HALTED: Self = Self {
        target: Vec2::ZERO,
        speed: 0.0,
        beyond: 0.0,
        has_priority: true,
        ignores_avoidance: false,
        is_requested: false,
        runs_through: false,
    };

    /// Walk straight to `target` at `speed`, in centimetres a second, and stop there.
    pub fn toward(target: Vec2, speed: f32) -> Self {
        if target.is_finite() {
            Self { target, speed, has_priority: speed > 0.0, ..default() }
        } else {
            Self::default()
        }
    }

    /// How far a body at `from` has to go in all.
    pub(crate) fn remaining(&self, from: Vec2) -> f32 {
        from.distance(self.target) + self.beyond
    }
}
