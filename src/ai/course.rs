//! Where an enemy is heading, and the walking that idlers and hunters share.

use std::f32::consts::TAU;

use bevy::{ecs::query::QueryData, prelude::*};
use serde::Serialize;

use super::{Brain, Enemy};
use crate::{
    movement::{Body, Intent},
    nav::{Journey, Leg, NavMesh, RouteQueue},
    sim::{Clock, SimId, unit_at},
};

/// A plan normally stands for this many ticks.
pub(super) const REPLAN_PERIOD: u32 = 4;
/// Slower than this share of full speed is no progress, and nor is shuffling within `STRIDE` centimetres.
const PROGRESS: f32 = 0.25;
const STRIDE: f32 = 30.0;
/// A walker that is held up this long treats where it is as the end, in seconds.
const PATIENCE: f32 = 3.0;

#[derive(Component, Clone, Copy, Debug, Serialize)]
pub(crate) struct Course {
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

impl Course {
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
    pub(super) course: &'static mut Course,
    pub(super) journey: &'static mut Journey,
}

/// What walking needs from the world.
#[derive(Clone, Copy)]
pub(super) struct Ways<'a> {
    pub(super) mesh: &'a NavMesh,
    pub(super) queue: &'a RouteQueue,
    pub(super) clock: Clock,
}

impl WalkerItem<'_> {
    /// Walks a leg, or stands if there is none. It plans again on its next turn in `period`, or
    /// sooner if it will reach the end of the leg first.
    #[inline]
    pub(super) fn walk(&mut self, leg: Option<Leg>, speed: f32, period: u32, clock: Clock) {
        let mut ticks = period - clock.tick.wrapping_add(self.id.get()) % period;
        *self.intent = leg.map_or_else(Intent::default, |leg| {
            ticks = ticks.min((leg.to.distance(self.body.position) / (speed * clock.dt)) as u32).max(1);
            Intent { target: leg.to, speed, beyond: leg.beyond }
        });
        self.course.replan_at = clock.tick + ticks;
    }

    /// Walks toward a point, round walls if need be. Returns false if there is no way.
    pub(super) fn travel(&mut self, goal: Vec2, speed: f32, period: u32, ways: Ways) -> bool {
        let leg = self.journey.next_leg(ways.mesh, ways.queue, self.body.position, goal, speed * ways.clock.dt);
        self.walk(leg, speed, period, ways.clock);
        leg.is_some() || self.journey.is_waiting()
    }

    /// Walks to the course's goal, and notes the arrival once within `near_enough` of it.
    pub(super) fn finish_course(&mut self, near_enough: f32, speed: f32, ways: Ways) {
        let held_up = self.seconds_without_progress(ways.clock) > PATIENCE;
        let goal = self.course.goal.filter(|goal| !held_up && goal.distance(self.body.position) > near_enough);
        if !goal.is_some_and(|goal| self.travel(goal, speed, REPLAN_PERIOD, ways)) {
            self.course.arrived_at = Some(ways.clock.tick);
            self.walk(None, 0.0, 1, ways.clock);
        }
    }

    /// How long it has been trying to move without getting on.
    pub(super) fn seconds_without_progress(&mut self, clock: Clock) -> f32 {
        let (body, speed) = (*self.body, self.intent.speed);
        let gets_on = body.velocity.dot(body.facing) >= PROGRESS * speed;
        if speed == 0.0 || (gets_on && body.position.distance_squared(self.course.moved_to) >= STRIDE * STRIDE) {
            (self.course.moved_at, self.course.moved_to) = (clock.tick, body.position);
        }
        clock.seconds_since(self.course.moved_at) - STRIDE / speed
    }

    /// Turns on the spot by one tick's share of a full circle in `seconds`.
    pub(super) fn sweep_view(&mut self, seconds: f32, clock: Clock) {
        let way_round = if self.id.get().is_multiple_of(2) { TAU } else { -TAU };
        let turned = self.body.facing.rotate(unit_at(way_round * clock.dt / seconds.max(clock.dt)));
        self.body.facing = turned.normalize_or(Vec2::X);
    }
}
