//! Where an enemy is heading, and the walking that idlers and hunters share.

use std::f32::consts::TAU;

use bevy::{ecs::query::QueryData, prelude::*};
use serde::Serialize;

use super::{Brain, Enemy};
use crate::{
    math::unit_at,
    movement::{Body, Intent},
    nav::{NavMesh, Route, RouteQueue, Waypoint},
    sim::{Clock, SimId},
};

/// A plan normally stands for this many ticks.
pub(super) const REPLAN_PERIOD: u32 = 4;
/// Slower than this share of full speed is no progress, and nor is shuffling within `STRIDE` centimetres.
const PROGRESS: f32 = 0.25;
const STRIDE: f32 = 30.0;
/// A walker that is held up this long treats where it is as the end, in seconds.
const PATIENCE: f32 = 3.0;

#[derive(Component, Clone, Copy, Debug, Serialize)]
pub(crate) struct Plan {
    /// Where it is heading. For an interceptor, that is the intercept point.
    pub(crate) goal: Option<Vec2>,
    /// The tick on which it next thinks about where to head.
    pub(crate) replan_at: u32,
    /// When it reached a fixed goal, or found that it could not.
    pub(super) arrived_at: Option<u32>,
    /// When and where it last made headway.
    pub(super) moved_at: u32,
    moved_to: Vec2,
}

impl Plan {
    pub(super) fn toward(goal: Option<Vec2>, tick: u32) -> Self {
        Self { goal, replan_at: tick, arrived_at: None, moved_at: tick, moved_to: Vec2::ZERO }
    }
}

/// The parts of an enemy that take it somewhere.
#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Walker {
    pub(super) id: &'static SimId,
    pub(super) enemy: &'static Enemy,
    pub(super) brain: &'static Brain,
    pub(super) body: &'static mut Body,
    pub(super) intent: &'static mut Intent,
    pub(super) plan: &'static mut Plan,
    pub(super) route: &'static mut Route,
}

/// What walking needs from the world.
#[derive(Clone, Copy)]
pub(super) struct Navigation<'a> {
    pub(super) mesh: &'a NavMesh,
    pub(super) queue: &'a RouteQueue,
    pub(super) clock: Clock,
}

impl WalkerItem<'_> {
    /// Walks a waypoint, or stands if there is none. It plans again on its next turn in `period`, or
    /// sooner if it will reach the end of the waypoint first.
    #[inline]
    pub(super) fn walk(&mut self, waypoint: Option<Waypoint>, speed: f32, period: u32, clock: Clock) {
        let mut ticks = period - clock.tick.wrapping_add(self.id.get()) % period;
        *self.intent = waypoint.map_or_else(Intent::default, |waypoint| {
            ticks = ticks.min((waypoint.to.distance(self.body.position) / (speed * clock.dt)) as u32).max(1);
            Intent { target: waypoint.to, speed, beyond: waypoint.beyond }
        });
        self.plan.replan_at = clock.tick + ticks;
    }

    /// Walks toward a point, round walls if need be. Returns false if there is no way.
    pub(super) fn travel(&mut self, goal: Vec2, speed: f32, period: u32, navigation: Navigation) -> bool {
        let waypoint = self.route.next_waypoint(
            navigation.mesh,
            navigation.queue,
            self.body.position,
            goal,
            speed * navigation.clock.dt,
        );
        self.walk(waypoint, speed, period, navigation.clock);
        waypoint.is_some() || self.route.is_waiting()
    }

    /// Walks to the plan's goal, and notes the arrival once within `near_enough` of it.
    pub(super) fn walk_to_goal(&mut self, near_enough: f32, speed: f32, navigation: Navigation) {
        let held_up = self.seconds_without_progress(navigation.clock) > PATIENCE;
        let goal = self.plan.goal.filter(|goal| !held_up && goal.distance(self.body.position) > near_enough);
        if !goal.is_some_and(|goal| self.travel(goal, speed, REPLAN_PERIOD, navigation)) {
            self.plan.arrived_at = Some(navigation.clock.tick);
            self.walk(None, 0.0, 1, navigation.clock);
        }
    }

    /// How long it has been trying to move without getting on.
    pub(super) fn seconds_without_progress(&mut self, clock: Clock) -> f32 {
        let (body, speed) = (*self.body, self.intent.speed);
        let gets_on = body.velocity.dot(body.facing) >= PROGRESS * speed;
        if speed == 0.0 || (gets_on && body.position.distance_squared(self.plan.moved_to) >= STRIDE * STRIDE) {
            (self.plan.moved_at, self.plan.moved_to) = (clock.tick, body.position);
        }
        clock.seconds_since(self.plan.moved_at) - STRIDE / speed
    }

    /// Turns on the spot by one tick's share of a full circle in `seconds`.
    pub(super) fn sweep_view(&mut self, seconds: f32, clock: Clock) {
        let way_round = if self.id.get().is_multiple_of(2) { TAU } else { -TAU };
        let turned = self.body.facing.rotate(unit_at(way_round * clock.dt / seconds.max(clock.dt)));
        self.body.facing = turned.normalize_or(Vec2::X);
    }
}
