//! What a body is, and what it wants.

use bevy::prelude::*;
use serde::Serialize;

use crate::sim::SimId;

/// A disc that moves. Its position is the truth: a `Transform` on the same entity follows it.
#[derive(Component, Clone, Copy, Debug, Serialize)]
#[require(SimId, Intent)]
#[non_exhaustive]
pub struct Body {
    /// The centre, in centimetres. Set it to teleport the body.
    pub position: Vec2,
    /// How it really moved in the last tick, in centimetres a second.
    pub velocity: Vec2,
    /// The unit vector that it looks along.
    pub facing: Vec2,
    /// How close other bodies may come, in centimetres. Walls hold every centre 20 cm off.
    pub radius: f32,
    /// Knockback that has yet to be travelled, in centimetres.
    pub(crate) shove: Vec2,
}

impl Body {
    /// A body at rest that faces along +x.
    pub fn new(position: Vec2, radius: f32) -> Self {
        Self { position, velocity: Vec2::ZERO, facing: Vec2::X, radius, shove: Vec2::ZERO }
    }

    /// Whether the two discs meet, give or take 2 cm.
    pub fn touches(&self, other: &Self) -> bool {
        self.position.distance(other.position) <= self.radius + other.radius + Self::TOUCH
    }

    /// Bodies rest exactly edge to edge, so contact needs a little slack.
    pub(crate) const TOUCH: f32 = 2.0;
}

/// Where a [`Body`] is trying to go. The default is to stand still.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Intent {
    pub(crate) target: Vec2,
    /// In centimetres a second; zero to stand.
    pub(crate) speed: f32,
    /// How much farther the route goes after `target`. In a crowd, who has less to go has the way.
    pub(crate) beyond: f32,
}

impl Intent {
    /// Walk straight to `target` at `speed`, in centimetres a second, and stop there.
    pub fn toward(target: Vec2, speed: f32) -> Self {
        if target.is_finite() { Self { target, speed, beyond: 0.0 } } else { Self::default() }
    }
}
