//! The question that a pursuit style is asked.

mod habits;
mod line_walk;

use std::cell::Cell;

use bevy::prelude::*;

pub(crate) use habits::{Habit, Habits};
pub(crate) use line_walk::LineWalk;

use super::{Plan, PursuitMemory, custom::Memories};
use crate::{
    ai::{
        locomotion::{Body, Intent, Walk},
        nav::{PathQuery, Route},
        perception::Vicinity,
        sim::{SimClock, SimId},
    },
    platform::engine::AllBut,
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
    pub(super) prey: Option<Entity>,
    pub(super) components: Option<&'a Components<'a, 'a>>,
}

/// Every component but those that steering writes.
pub(super) type Components<'w, 's> = Query<'w, 's, AllBut<(Body, Intent, Walk, Route, Plan, PursuitMemory, Memories)>>;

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
            prey: None,
            components: None,
        }
    }

    /// The hunter's target.
    pub fn prey(&self) -> Option<Entity> {
        self.prey
    }

    /// A component of any entity, such as [`around.entity()`](Vicinity::entity) or the [`prey`](Self::prey). A
    /// [`Body`], an [`Intent`] or a [`Walk`] is being written, and gives `None`.
    pub fn get<C: Component>(&self, entity: Entity) -> Option<&C> {
        self.components?.get(entity).ok()?.get()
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
