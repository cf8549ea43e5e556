//! Where an enemy is heading, and the walking that idlers and hunters share.

use std::{f32::consts::TAU, sync::Mutex};

use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    prelude::*,
};
use serde::{Deserialize, Serialize};

use super::{Brain, EnemyState, NoRoute};
use crate::{
    ai::{
        locomotion::{Among, Body, Crowd, Intent, LateralSeparation, Mobilities},
        math::{prefetch, unit_at},
        nav::{Destination, GUESS_PERIOD, NavMesh, PathQuery, Route, RouteFields, RouteQueue, Waypoint},
        sim::{SimClock, SimId},
        world::{Enemy, GridScale, Kinds},
    },
    platform::engine::{self, Messages, item},
};

/// A plan normally stands for this many ticks.
pub(super) const REPLAN_PERIOD: u32 = 4;
/// One that plans this seldom skips a turn that comes soon after a corner.
pub(super) const SELDOM: u32 = 32;
/// Slower than this share of full speed is no progress, and nor is shuffling within `STRIDE` centimetres.
const PROGRESS: f32 = 0.25;
const STRIDE: f32 = 30.0;
/// A walker that is held up this long treats where it is as the end, in seconds.
pub(super) const PATIENCE: f32 = 3.0;

#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Plan {
    /// Where it is heading. For an interceptor, that is the intercept point.
    pub(crate) goal: Option<Vec2>,
    /// The tick on which it next thinks about where to head.
    pub(super) replan_at: u32,
    /// When it reached a fixed goal, or found that it could not.
    pub(super) arrived_at: Option<u32>,
    /// When and where it last made headway.
    pub(super) moved_at: u32,
    moved_to: Vec2,
    /// The host has been told that there is no route.
    pub(super) is_cut_off: bool,
    #[serde(default, rename = "company")]
    separation: LateralSeparation,
}

impl Plan {
    pub(super) fn toward(goal: Option<Vec2>, tick: u32) -> Self {
        Self {
            goal,
            replan_at: tick,
            arrived_at: None,
            moved_at: tick,
            moved_to: Vec2::ZERO,
            is_cut_off: false,
            separation: default(),
        }
    }

    /// Has it plan again as soon as it may move.
    pub(super) fn wake(&mut self, brain: &Brain) {
        self.replan_at = brain.halted_until;
    }

    /// Whether it has arrived and has nowhere else to go.
    pub(super) fn is_over(&self) -> bool {
        self.arrived_at.is_some() && self.goal.is_none()
    }
}

/// The parts of an enemy that take it somewhere.
#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Walker {
    pub(super) entity: Entity,
    pub(super) id: &'static SimId,
    pub(super) enemy: &'static Enemy,
    pub(super) brain: &'static Brain,
    pub(super) body: &'static mut Body,
    pub(super) intent: &'static mut Intent,
    pub(super) plan: &'static mut Plan,
    pub(super) route: &'static mut Route,
}

/// Enough of a walker to tell whether it has anything to do. Most have not, and to fetch all of each would be slow.
pub(super) type PlanQuery<'w, 's> = Query<'w, 's, (Entity, &'static Brain, &'static Plan)>;

/// Those that pass a test, each once.
#[inline]
pub(super) fn due_walkers(walkers: &PlanQuery, is_due: impl Fn(&Brain, &Plan) -> bool) -> Vec<Entity> {
    let mut due = Vec::new();
    walkers.iter().for_each(|(entity, brain, plan)| {
        if is_due(brain, plan) {
            due.push(entity);
        }
    });
    due
}

/// Who found no route in this tick, and to where. Hunters plan on several threads.
#[derive(Resource, Default)]
pub(super) struct RouteFailures(Mutex<Vec<(SimId, Entity, Vec2)>>);

pub(super) fn report_route_failures(
    route_failures: Res<RouteFailures>,
    mut messages: ResMut<Messages<NoRoute>>,
    scale: Res<GridScale>,
) {
    let mut found = route_failures.0.lock().map(|mut found| std::mem::take(&mut *found)).unwrap_or_default();
    found.sort_by_key(|(id, ..)| *id);
    for (_, entity, goal) in found {
        engine::write(&mut messages, NoRoute { entity, goal: scale.to_world(goal) });
    }
}

/// What walking needs from the world.
#[derive(SystemParam)]
pub(super) struct Navigation<'w> {
    pub(super) mesh: Res<'w, NavMesh>,
    pub(super) fields: Res<'w, RouteFields>,
    queue: Res<'w, RouteQueue>,
    crowd: Res<'w, Crowd>,
    kinds: Res<'w, Kinds>,
    mobilities: Mobilities<'w>,
    route_failures: Res<'w, RouteFailures>,
    pub(super) clock: Res<'w, SimClock>,
}

impl Navigation<'_> {
    #[inline]
    pub(super) fn query(&self, walker: &WalkerItem, speed: f32) -> PathQuery<'_> {
        let (kind, body, mesh) = (&self.kinds[walker.enemy.kind], &*walker.body, &*self.mesh);
        PathQuery {
            mesh,
            fields: &self.fields,
            queue: &self.queue,
            tick: self.clock.tick,
            mobility: self.mobilities.of(kind, body, walker.brain.state.may_breach(), mesh.grid()),
            from: body.position,
            step: speed * self.clock.dt,
        }
    }
}

impl item!(WalkerItem<'_>) {
    #[inline]
    pub(super) fn prefetch(&self) {
        prefetch(self.enemy);
        prefetch(self.brain);
        prefetch(&*self.body);
        prefetch(&*self.intent);
        prefetch(&*self.plan);
        prefetch(&*self.route);
    }

    /// Walks to a waypoint, or stands if there is none. It plans again on its next turn in `period`, or
    /// sooner if it will reach the waypoint first.
    #[inline]
    pub(super) fn walk(&mut self, waypoint: Option<Waypoint>, speed: f32, period: u32, clock: SimClock) {
        let mut ticks = clock.ticks_to_turn_of(*self.id, period);
        if period >= SELDOM && 2 * ticks < period {
            ticks += period;
        }
        *self.intent = waypoint.map_or_else(Intent::default, |waypoint| {
            ticks = ticks.min((waypoint.to.distance(self.body.position) / (speed * clock.dt)) as u32).max(1);
            Intent {
                target: waypoint.to,
                speed,
                beyond: waypoint.beyond,
                has_priority: self.has_priority(),
                ignores_avoidance: false,
            }
        });
        self.plan.replan_at = clock.tick + ticks;
    }

    /// As [`Self::walk`], but through whoever is in the way.
    pub(super) fn push_through(&mut self, waypoint: Waypoint, speed: f32, clock: SimClock) {
        self.walk(Some(waypoint), speed, REPLAN_PERIOD, clock);
        (self.intent.ignores_avoidance, self.plan.moved_at) = (true, clock.tick);
    }

    /// As [`Self::walk`], but clear of those that it walks among. If the waypoint is a guess, it asks again soon.
    #[inline]
    pub(super) fn walk_route(&mut self, waypoint: Waypoint, speed: f32, period: u32, navigation: &Navigation) {
        let (clock, crowd, grid) = (*navigation.clock, &*navigation.crowd, navigation.mesh.grid());
        let among = Among { id: *self.id, body: &self.body, crowd, grid, clock };
        let waypoint = if self.has_priority() { self.plan.separation.spread(waypoint, among) } else { waypoint };
        let period = if self.route.is_guessing() { period.min(GUESS_PERIOD) } else { period };
        self.walk(Some(waypoint), speed, period, clock);
    }

    #[inline]
    fn has_priority(&self) -> bool {
        !self.brain.state.is_idle() && self.brain.state != EnemyState::Flee
    }

    /// Where it can get to on the way to a point. The host is told if that is not the point.
    pub(super) fn destination(&mut self, goal: Vec2, query: &PathQuery, navigation: &Navigation) -> Destination {
        let destination = query.mesh.destination(query.mobility, query.from, goal);
        self.note_route(!destination.is_cut_off, goal, navigation);
        destination
    }

    /// Walks toward a place that it can reach, round walls if need be.
    pub(super) fn travel(&mut self, place: Vec2, speed: f32, period: u32, query: &PathQuery, navigation: &Navigation) {
        let waypoint = self.route.toward_place(query, place);
        self.walk_route(waypoint, speed, period, navigation);
    }

    /// Tells the host once that there is no route, until there has been one again.
    #[inline]
    pub(super) fn note_route(&mut self, has_route: bool, goal: Vec2, navigation: &Navigation) {
        if !std::mem::replace(&mut self.plan.is_cut_off, !has_route) && !has_route {
            navigation.route_failures.0.lock().iter_mut().for_each(|found| found.push((*self.id, self.entity, goal)));
        }
    }

    /// Walks to the plan's goal, and notes the arrival once within `near_enough` of it or unable to go on.
    pub(super) fn walk_to_goal(&mut self, near_enough: f32, speed: f32, navigation: &Navigation) {
        let clock = *navigation.clock;
        let held_up = self.seconds_without_progress(navigation) > PATIENCE || speed <= 0.0;
        let query = navigation.query(self, speed);
        let place = self.plan.goal.filter(|_| !held_up).map(|goal| self.destination(goal, &query, navigation).at);
        if let Some(place) = place.filter(|place| place.distance(query.from) > near_enough) {
            return self.travel(place, speed, REPLAN_PERIOD, &query, navigation);
        }
        self.plan.arrived_at = Some(clock.tick);
        self.route.cancel();
        self.walk(None, 0.0, 1, clock);
    }

    /// How long it has been trying to move without getting on.
    pub(super) fn seconds_without_progress(&mut self, navigation: &Navigation) -> f32 {
        let (body, clock) = (*self.body, *navigation.clock);
        let speed = self.intent.speed * body.pace_on(navigation.mesh.grid(), &navigation.mobilities.terrain);
        let gets_on = body.velocity.dot(body.facing) >= PROGRESS * speed;
        if speed == 0.0 || (gets_on && body.position.distance_squared(self.plan.moved_to) >= STRIDE * STRIDE) {
            (self.plan.moved_at, self.plan.moved_to) = (clock.tick, body.position);
        }
        clock.seconds_since(self.plan.moved_at) - STRIDE / speed
    }

    /// Turns on the spot by one tick's share of a full circle in `seconds`.
    pub(super) fn sweep_view(&mut self, seconds: f32, clock: SimClock) {
        let way_round = if self.id.get().is_multiple_of(2) { TAU } else { -TAU };
        let turned = self.body.facing.rotate(unit_at(way_round * clock.dt / seconds.max(clock.dt)));
        self.body.facing = turned.normalize_or(Vec2::X);
    }
}
