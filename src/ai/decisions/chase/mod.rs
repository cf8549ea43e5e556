//! The question that a pursuit style is asked.

mod habits;
mod line_walk;

use std::cell::Cell;

use bevy::prelude::*;

pub(crate) use habits::{Habit, Habits};
pub(crate) use line_walk::LineWalk;

use crate::ai::{
    locomotion::Body,
    nav::PathQuery,
    perception::Vicinity,
    sim::{SimClock, SimId},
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
    /// Where its target is.
    pub prey_position: Vec2,
    /// How its target is moving.
    pub prey_velocity: Vec2,
    /// The walls and bodies round the hunter.
    pub around: Vicinity<'a>,
    pub(super) clock: SimClock,
    pub(super) line: Cell<Option<LineWalk>>,
    /// How it finds its way, whom it senses, and what has been learnt of them, where there are any.
    pub(super) query: Option<PathQuery<'a>>,
    pub(super) target: Option<SimId>,
    pub(super) habits: Option<&'a Habits>,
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
            clock: SimClock::default(),
            line: Cell::new(None),
            around: Vicinity::of(None, Entity::PLACEHOLDER, SimId::default(), &Body::new(position, 0.0)),
            query: None,
            target: None,
            habits: None,
        }
    }

    /// Where the target will be in `seconds` if it runs straight on, or where a wall stops it.
    pub fn prey_after(&self, seconds: f32) -> Vec2 {
        let ahead = self.prey_position + self.prey_velocity * seconds;
        self.around.grid().map_or(ahead, |grid| grid.farthest_toward(self.prey_position, ahead))
    }

    /// Where the target's habits will take it, at every tenth of a second for the next four. It is
    /// empty unless the style is [`learning`](crate::Style::learning).
    pub fn forecast(&self) -> &[Vec2] {
        self.habits.map_or(&[], |habits| &habits.forecast)
    }

    /// How far the hunter goes in one tick.
    pub(super) fn step(&self) -> f32 {
        self.speed * self.clock.dt
    }
}
