//! The goal that an enemy's state has set, and the walks that end when it gets there.

use std::f32::consts::TAU;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Brain, Manoeuvre, NoRoute};
use crate::{
    ai::{
        locomotion::{Body, MoveRequest, Navigation, REPLAN_PERIOD, RouteFailures, Walk, WalkerItem},
        math::unit_at,
        sim::{SimClock, SimId},
        world::GridScale,
    },
    platform::engine::{self, Messages},
};

#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Plan {
    /// Where it is heading. For an interceptor, that is the intercept point.
    pub(crate) goal: Option<Vec2>,
    /// When it reached a fixed goal, or found that it could not.
    pub(super) arrived_at: Option<u32>,
}

impl Plan {
    pub(super) fn toward(goal: Option<Vec2>) -> Self {
        Self { goal, arrived_at: None }
    }

    /// Whether it has arrived and has nowhere else to go.
    pub(super) fn is_over(&self) -> bool {
        self.arrived_at.is_some() && self.goal.is_none()
    }

    /// Makes a request for its goal, and notes the arrival once the walker is as near as it will get.
    pub(super) fn walk_to_goal(
        &mut self,
        walker: &mut WalkerItem,
        manner: impl FnOnce(MoveRequest) -> MoveRequest,
        navigation: &Navigation,
    ) {
        if let Some(goal) = self.goal {
            walker.go(manner(MoveRequest::to(goal)), REPLAN_PERIOD, navigation);
        }
        if self.goal.is_none() || walker.has_stopped() {
            self.arrived_at = Some(navigation.clock.tick);
            walker.stand(1, *navigation.clock);
        }
    }
}

/// Those whom their state walks, and neither a host's request nor a tactic.
pub(super) type Unbidden = (Without<MoveRequest>, Without<Manoeuvre>);

/// Enough of an enemy to tell whether it has anything to do. Most have not, and to fetch all of each would be slow.
pub(super) type DueQuery<'w, 's> = Query<'w, 's, (Entity, &'static Brain, &'static Walk), Unbidden>;

/// Those that need a request and pass a test, each once.
#[inline]
pub(super) fn due_walkers(walkers: &DueQuery, tick: u32, test: impl Fn(&Brain) -> bool) -> Vec<Entity> {
    let mut due = Vec::new();
    walkers.iter().for_each(|(entity, brain, walk)| {
        if walk.replan_at <= tick && test(brain) {
            due.push(entity);
        }
    });
    due
}

/// Turns on the spot by one tick's share of a full circle in `seconds`.
pub(super) fn sweep_view(body: &mut Body, id: SimId, seconds: f32, clock: SimClock) {
    let way_round = if id.get().is_multiple_of(2) { TAU } else { -TAU };
    let turned = body.facing.rotate(unit_at(way_round * clock.dt / seconds.max(clock.dt)));
    body.facing = turned.normalize_or(Vec2::X);
}

pub(super) fn report_route_failures(
    route_failures: Res<RouteFailures>,
    mut messages: ResMut<Messages<NoRoute>>,
    scale: Res<GridScale>,
) {
    for (_, entity, goal) in route_failures.take() {
        engine::write(&mut messages, NoRoute { entity, goal: scale.to_world(goal) });
    }
}
