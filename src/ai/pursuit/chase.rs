//! The question that a pursuit style is asked, and the answers that it may give.

use std::cell::Cell;

use bevy::prelude::*;

use super::{Habits, styles::LineWalk};
use crate::{
    ai::KindId,
    movement::Crowd,
    nav::{NavMesh, RouteField},
    sim::Clock,
};

/// What a hunter knows when it decides where to head. Units are centimetres and seconds.
#[non_exhaustive]
pub struct Chase<'a> {
    /// Where the hunter is.
    pub position: Vec2,
    /// How the hunter really moved in the last tick.
    pub velocity: Vec2,
    /// The hunter's full speed.
    pub speed: f32,
    /// Where the player is.
    pub prey_position: Vec2,
    /// How the player is moving.
    pub prey_velocity: Vec2,
    pub(super) clock: Clock,
    pub(super) line: Cell<Option<LineWalk>>,
    /// Absent for a chase on an empty, endless plain.
    pub(super) ground: Option<(&'a Ground<'a>, KindId)>,
}

/// The level and the crowd, for the built-in styles that look at them.
pub(super) struct Ground<'a> {
    pub(super) mesh: &'a NavMesh,
    pub(super) field: &'a RouteField,
    pub(super) crowd: &'a Crowd,
    pub(super) habits: &'a Habits,
    pub(super) kind_of: &'a (dyn Fn(Entity) -> Option<KindId> + Sync),
}

impl Chase<'_> {
    /// A hunter at rest on an empty plain, for trying a style without an app.
    pub fn new(position: Vec2, speed: f32, prey_position: Vec2, prey_velocity: Vec2) -> Self {
        Self {
            position,
            velocity: Vec2::ZERO,
            speed,
            prey_position,
            prey_velocity,
            clock: Clock::default(),
            line: Cell::new(None),
            ground: None,
        }
    }

    /// Where the player will be in `seconds` if they run straight on, or where a wall stops them.
    pub fn prey_after(&self, seconds: f32) -> Vec2 {
        let ahead = self.prey_position + self.prey_velocity * seconds;
        self.ground.map_or(ahead, |(ground, _)| ground.mesh.grid().farthest_toward(self.prey_position, ahead))
    }

    /// How far the hunter goes in one tick.
    pub(super) fn step(&self) -> f32 {
        self.speed * self.clock.dt
    }
}

/// Where a style sends its hunter.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Aim {
    /// Along the shortest route to the player.
    Route,
    /// Straight at this point, or along the route to the player while a wall is in the way.
    Toward(Vec2),
    /// Straight at this point, sliding along walls. After a second without progress the hunter
    /// takes the route until the way to the player is clear.
    Blindly(Vec2),
    /// To this point, round walls if need be.
    GoTo(Vec2),
    /// Nowhere.
    Stay,
}
