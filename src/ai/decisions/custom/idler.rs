//! The question that a host's idle action is asked, and the answers that it may give.

use bevy::prelude::*;
use rand::Rng;

use crate::{
    ai::{
        nav::{NavMesh, PointPicker},
        perception::Vicinity,
        world::Clearance,
    },
    platform::engine::Stream,
};

/// What an idle action knows of its enemy. Lengths are in centimetres.
#[non_exhaustive]
pub struct Idler<'a> {
    /// Where it is.
    pub position: Vec2,
    /// The unit vector that it looks along.
    pub facing: Vec2,
    /// How long ago the action was chosen. It is 0 the first time that the action is asked.
    pub seconds: f32,
    /// Whether it has reached the point of [`IdleStep::WalkTo`], or can get no nearer.
    pub has_arrived: bool,
    /// The walls and bodies round it.
    pub around: Vicinity<'a>,
    pub(in crate::ai::decisions) stream: &'a mut Stream,
    pub(in crate::ai::decisions) picker: &'a mut PointPicker,
    pub(in crate::ai::decisions) mesh: &'a NavMesh,
    pub(in crate::ai::decisions) clearance: Clearance,
}

impl Idler<'_> {
    /// A number from 0 up to 1, from the enemy's own stream.
    pub fn random(&mut self) -> f32 {
        self.stream.r#gen()
    }

    /// A point drawn from that stream, within `radius` and a short walk away. `None` if there is no room.
    pub fn random_point(&mut self, radius: f32) -> Option<Vec2> {
        self.picker.draw(self.mesh, self.clearance, self.position, radius, self.stream)
    }
}

/// What an idle action has its enemy do for now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum IdleStep {
    /// Stand.
    Stand,
    /// Stand, and look along this direction.
    Face(Vec2),
    /// Stroll to this point, round walls, at the patrol pace.
    WalkTo(Vec2),
    /// Roll for the next action.
    Done,
}
