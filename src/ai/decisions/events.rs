//! What the AI tells its host. Read them with an `EventReader`.
//!
//! Within a stage they come in order of id. Points are in world units.

use bevy::prelude::*;

use super::{Brain, EnemyState, Reason};
use crate::{
    ai::{
        sim::SimId,
        world::{CellKind, GridScale},
    },
    platform::engine::Message,
};

/// An enemy has entered a state, or begun the same one afresh.
///
/// ```
/// # use {bevy::prelude::*, topdown_survival::prelude::*};
/// fn raise_alarm(mut changes: EventReader<StateChanged>) {
///     for change in changes.read().filter(|change| change.reason == Reason::SawPlayer) {
///         println!("{} left its {} to {}", change.entity, change.from, change.to);
///     }
/// }
/// ```
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct StateChanged {
    /// The enemy.
    pub entity: Entity,
    /// Its stable id.
    pub id: SimId,
    /// The tick on which it happened.
    pub tick: u32,
    /// The state that it left. A new enemy leaves `Wait`.
    pub from: EnemyState,
    /// The state that it is in now.
    pub to: EnemyState,
    /// Why.
    pub reason: Reason,
    /// Where it was. In world units.
    pub at: Vec2,
    /// Where it set out for, if anywhere. In world units.
    pub goal: Option<Vec2>,
}

impl StateChanged {
    /// From the brain as it now is, and points in centimetres.
    pub(super) fn of(
        entity: Entity,
        id: SimId,
        from: EnemyState,
        brain: &Brain,
        at: Vec2,
        goal: Option<Vec2>,
        scale: &GridScale,
    ) -> Self {
        let (at, goal) = (scale.to_world(at), goal.map(|goal| scale.to_world(goal)));
        Self { entity, id, tick: brain.since, from, to: brain.state, reason: brain.reason, at, goal }
    }
}

/// An enemy has reached the point of its [`Order::go_to`](crate::Order::go_to), or a stop on its beat.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Arrived {
    /// The enemy.
    pub entity: Entity,
    /// The point, as the order gave it. In world units.
    pub goal: Vec2,
}

/// An enemy cannot get where its order, its target or its search is, and goes to the nearest place that it
/// can. It is sent once for each attempt.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NoRoute {
    /// The enemy.
    pub entity: Entity,
    /// Where it wanted to go. In world units.
    pub goal: Vec2,
}

/// An enemy has opened a door, battered one down or broken a weak wall.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Breached {
    /// The enemy. Of several, it is the one with the lowest id.
    pub entity: Entity,
    /// The cell of the [`Grid`](crate::Grid).
    pub cell: IVec2,
    /// What that was.
    pub was: CellKind,
    /// What it is now.
    pub now: CellKind,
}
