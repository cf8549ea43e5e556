//! What every walker asks for, and what it is told.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::ai::{sim::SimId, world::GridScale};

/// Where to go, how near is enough, how fast, facing what, and with what priority.
///
/// Every state of an enemy walks by making one. Insert your own on an enemy, and it walks as you say until you remove
/// it, while it senses, changes state and uses abilities as usual. Its [`Walk`](super::Walk) has the status. Points
/// and lengths are in world units.
///
/// ```
/// # use {bevy::prelude::*, topdown_survival::prelude::*};
/// fn send_to_cover(mut commands: Commands, archer: Entity, cover: Vec2) {
///     commands.entity(archer).insert(MoveRequest::to(cover).within(30.0).facing(Vec2::X));
/// }
///
/// fn release(mut commands: Commands, walks: Query<(Entity, &Walk), With<MoveRequest>>) {
///     for (archer, _) in walks.iter().filter(|(_, walk)| walk.status() == MoveStatus::Arrived) {
///         commands.entity(archer).remove::<MoveRequest>();
///     }
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component)]
#[must_use]
pub struct MoveRequest {
    pub(super) goal: Vec2,
    pub(super) near_enough: f32,
    pub(super) pace: f32,
    pub(super) facing: Option<Vec2>,
    pub(super) has_priority: bool,
    /// Whether it opens doors and breaks walls, if its kind can.
    pub(super) may_breach: bool,
    /// Whether the edge of a crowd that fills the goal counts as the goal.
    #[serde(default = "as_usual")]
    pub(super) stops_at_crowd: bool,
    /// A chase presses on when it is near enough, where any other walk stops. The id is that of a target with a field.
    #[serde(skip)]
    #[reflect(ignore)]
    pub(super) chase: Option<(Aim, Option<SimId>)>,
}

fn as_usual() -> bool {
    true
}

impl MoveRequest {
    /// To a point at full speed, or to the edge of a crowd that fills it.
    pub fn to(goal: Vec2) -> Self {
        Self {
            goal,
            near_enough: 0.0,
            pace: 1.0,
            facing: None,
            has_priority: true,
            may_breach: true,
            stops_at_crowd: true,
            chase: None,
        }
    }

    /// This near the point is near enough.
    pub fn within(self, distance: f32) -> Self {
        Self { near_enough: distance, ..self }
    }

    /// It walks at this share of its full speed.
    pub fn at_pace(self, share: f32) -> Self {
        Self { pace: share.max(0.0), ..self }
    }

    /// Once there, it looks in this direction.
    pub fn facing(self, direction: Vec2) -> Self {
        Self { facing: Some(direction), ..self }
    }

    /// It makes room for others and never pushes through them, as an idler does.
    pub fn yielding(self) -> Self {
        Self { has_priority: false, ..self }
    }

    /// It does not stop at the edge of a crowd that fills the point, as suits a point that is its own.
    pub fn through_crowds(self) -> Self {
        Self { stops_at_crowd: false, ..self }
    }

    /// An idler's walk, which is no reason to open a door.
    pub(crate) fn strolling(self, pace: f32) -> Self {
        Self { may_breach: false, ..self.at_pace(pace).yielding() }
    }

    pub(crate) fn chasing(self, aim: Aim, target: Option<SimId>) -> Self {
        Self { chase: Some((aim, target)), ..self }
    }

    pub(crate) fn in_cm(self, scale: &GridScale) -> Self {
        Self { goal: scale.to_cm(self.goal), near_enough: self.near_enough / scale.units_per_cm(), ..self }
    }
}

/// How a walk is going.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MoveStatus {
    /// Nothing is asked of it: it stands, or is halted or stunned.
    Idle,
    /// It is on its way.
    Moving,
    /// Others hold it up, and it waits its turn.
    Waiting,
    /// It is near enough, or at the edge of a crowd that fills its goal.
    Arrived,
    /// It cannot get there. It gets as near as it can, and goes on when the way opens.
    Blocked(BlockedBy),
}

/// Why a walker cannot get to its goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BlockedBy {
    /// There is no route for a body of its size.
    Walls,
    /// It has found no way round or through those in front of it.
    Bodies,
    /// Its speed or its pace is 0.
    NoSpeed,
}

/// Where a style sends its hunter.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Aim {
    /// Along the quickest route to the target.
    Route,
    /// Straight at this point, or along the route to the target while a wall or slow floor is in the way.
    Toward(Vec2),
    /// Straight at this point, sliding along walls. After a second without progress the hunter
    /// takes the route until the way to the target is clear.
    Blindly(Vec2),
    /// To this point, round walls if need be, or as near to it as there is a way.
    GoTo(Vec2),
    /// Nowhere.
    Stay,
}
