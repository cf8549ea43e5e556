//! Answers a request with the next stretch to walk.

use std::sync::Mutex;

use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    prelude::*,
};

use super::{
    Aim, Mobilities, MoveRequest, MoveStatus, Walk, arrival::is_at_crowd, monitor::TRY_ROUTE_AFTER, separation::Among,
};
use crate::{
    ai::{
        locomotion::{Body, Crowd, Intent},
        math::prefetch,
        nav::{Destination, GUESS_PERIOD, NavMesh, PathQuery, Route, RouteFields, RouteQueue, Waypoint},
        sim::{SimClock, SimId, Targets},
        world::{Enemy, Kinds},
    },
    platform::engine::item,
};

/// A plan normally stands for this many ticks.
pub(crate) const REPLAN_PERIOD: u32 = 4;
/// One that plans this seldom skips a turn that comes soon after a corner.
pub(crate) const SELDOM: u32 = 32;
/// No walker need come nearer than this to its goal, in centimetres.
pub(super) const AT_POINT: f32 = 1.0;
/// It looks for a crowd on its goal once it has been held up for this long, in seconds.
const LOOK_FOR_CROWD_AFTER: f32 = 0.5;
/// A goal that moves this far between two requests is another goal, in centimetres.
const OTHER_GOAL: f32 = 200.0;
/// A field is a few ticks old, which matters only this near its end, in centimetres.
const FIELD_LAGS_WITHIN: f32 = 2000.0;
/// This near the end of its route, a large body leans toward its target. In centimetres.
const AT_END: f32 = 20.0;

/// The parts of an enemy that take it somewhere.
#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Walker {
    pub(crate) entity: Entity,
    pub(crate) id: &'static SimId,
    pub(crate) enemy: &'static Enemy,
    pub(crate) body: &'static mut Body,
    pub(crate) intent: &'static mut Intent,
    pub(crate) walk: &'static mut Walk,
    pub(crate) route: &'static mut Route,
}

/// Who found no route in this tick, and to where. Hunters plan on several threads.
#[derive(Resource, Default)]
pub(crate) struct RouteFailures(Mutex<Vec<(SimId, Entity, Vec2)>>);

impl RouteFailures {
    /// In order of id.
    pub(crate) fn take(&self) -> Vec<(SimId, Entity, Vec2)> {
        let mut found = self.0.lock().map(|mut found| std::mem::take(&mut *found)).unwrap_or_default();
        found.sort_by_key(|(id, ..)| *id);
        found
    }
}

/// What walking needs from the world.
#[derive(SystemParam)]
pub(crate) struct Navigation<'w> {
    pub(crate) mesh: Res<'w, NavMesh>,
    pub(crate) fields: Res<'w, RouteFields>,
    pub(crate) targets: Res<'w, Targets>,
    pub(crate) clock: Res<'w, SimClock>,
    pub(super) crowd: Res<'w, Crowd>,
    pub(super) kinds: Res<'w, Kinds>,
    pub(super) mobilities: Mobilities<'w>,
    queue: Res<'w, RouteQueue>,
    route_failures: Res<'w, RouteFailures>,
}

impl Navigation<'_> {
    /// How fast a body would go on this floor with nobody in its way.
    #[inline]
    pub(super) fn free_speed(&self, body: &Body, intent: &Intent) -> f32 {
        intent.speed * body.pace_on(self.mesh.grid(), &self.mobilities.terrain)
    }

    #[inline]
    pub(crate) fn query(&self, walker: &WalkerItem, speed: f32, may_breach: bool) -> PathQuery<'_> {
        let (kind, body, mesh) = (&self.kinds[walker.enemy.kind], &*walker.body, &*self.mesh);
        PathQuery {
            mesh,
            fields: &self.fields,
            queue: &self.queue,
            tick: self.clock.tick,
            mobility: self.mobilities.of(kind, body, may_breach, mesh.grid()),
            from: body.position,
            step: speed * body.speed_factor.max(0.0) * self.clock.dt,
        }
    }
}

impl item!(WalkerItem<'_>) {
    #[inline]
    pub(crate) fn prefetch(&self) {
        prefetch(self.enemy);
        prefetch(&*self.body);
        prefetch(&*self.intent);
        prefetch(&*self.walk);
        prefetch(&*self.route);
    }

    /// Walks as asked, in centimetres. It needs the request again on its next turn in `period` ticks, or sooner if it
    /// reaches a corner or the monitor changes its way.
    #[inline]
    pub(crate) fn go(&mut self, request: MoveRequest, period: u32, navigation: &Navigation) -> MoveStatus {
        let speed = navigation.kinds[self.enemy.kind].speed * request.pace;
        let (query, clock) = (navigation.query(self, speed, request.may_breach), *navigation.clock);
        let is_other_goal = self.walk.goal.is_none_or(|old| old.distance(request.goal) > OTHER_GOAL);
        if is_other_goal && !self.route.recovery_nears(query.from, request.goal) {
            self.route.leave_recovery();
        }
        let walk = &mut *self.walk;
        (walk.goal, walk.near_enough, walk.may_breach) = (Some(request.goal), request.near_enough, request.may_breach);
        walk.may_push = request.has_priority;
        walk.has_no_speed = speed * self.body.speed_factor.max(0.0) <= 0.0;

        let waypoint = match request.chase {
            Some((aim, target)) => self.chase(aim, target, &request, &query, navigation),
            None => self.approach(&request, &query, navigation),
        };
        // One with no way to its goal has no claim on the ground, which another may need to break through.
        let has_priority = request.has_priority && !self.walk.is_cut_off;
        if self.walk.has_arrived {
            self.route.leave_recovery();
        }
        self.walk.link = waypoint.and_then(|waypoint| waypoint.link);
        match (waypoint, self.route.along_recovery(query.from, clock.tick)) {
            (None, _) => self.wait(period, clock),
            (_, Some(turn)) => {
                self.walk_to(turn, speed, request.has_priority, REPLAN_PERIOD, clock);
                self.intent.ignores_avoidance = true;
            }
            (Some(mut waypoint), None) => {
                // One that aims elsewhere has its own way of spreading out.
                let aims_elsewhere = matches!(request.chase, Some((Aim::Toward(point) | Aim::Blindly(point), _))
                    if point == waypoint.to && point != request.goal);
                if has_priority && !aims_elsewhere {
                    let (crowd, grid) = (&*navigation.crowd, navigation.mesh.grid());
                    let among = Among { id: *self.id, body: &self.body, crowd, grid, clock };
                    waypoint = self.walk.separation.spread(waypoint, among);
                }
                let period = if self.route.is_guessing() { period.min(GUESS_PERIOD) } else { period };
                self.walk_to(waypoint, speed, has_priority, period, clock);
                self.intent.runs_through = request.chase.is_some_and(|(aim, _)| !matches!(aim, Aim::GoTo(_)));
            }
        }
        self.walk.status()
    }

    /// Asks for nothing until its next turn in `period` ticks.
    pub(crate) fn stand(&mut self, period: u32, clock: SimClock) {
        self.walk.call_off(clock.tick);
        self.wait(period, clock);
    }

    /// Whether it is as near as it will get for now: it stands, or the monitor has given up.
    pub(crate) fn has_stopped(&self) -> bool {
        self.intent.speed <= 0.0 || self.walk.progress.has_failed
    }

    /// As [`Self::stand`], but the host is not told again that there is no route.
    pub(crate) fn wait(&mut self, period: u32, clock: SimClock) {
        (self.walk.progress.has_failed, self.walk.link) = (false, None);
        self.route.cancel();
        self.route.leave_recovery();
        (*self.intent, self.walk.replan_at) = (Intent::default(), clock.tick + self.ticks_to_turn(period, clock));
    }

    #[inline]
    fn walk_to(&mut self, waypoint: Waypoint, speed: f32, has_priority: bool, period: u32, clock: SimClock) {
        let Waypoint { to: target, beyond, .. } = waypoint;
        let to_corner = (target.distance(self.body.position) / (speed * self.body.speed_factor * clock.dt)) as u32;
        *self.intent = Intent { target, speed, beyond, has_priority, is_requested: true, ..default() };
        self.walk.replan_at = clock.tick + self.ticks_to_turn(period, clock).min(to_corner).max(1);
    }

    #[inline]
    fn ticks_to_turn(&self, period: u32, clock: SimClock) -> u32 {
        let ticks = clock.ticks_to_turn_of(*self.id, period);
        if period >= SELDOM && 2 * ticks < period { ticks + period } else { ticks }
    }

    /// The next waypoint to the goal, or to the nearest place that it can reach. `None` once it is there.
    fn approach(&mut self, request: &MoveRequest, query: &PathQuery, navigation: &Navigation) -> Option<Waypoint> {
        let (grid, goal) = (query.mesh.grid(), request.goal);
        let Destination { at: place, is_cut_off } = query.mesh.destination(query.mobility, query.from, goal);
        // One that stopped behind a crowd stays for as long as the crowd does.
        let has_stopped = self.intent.speed == 0.0 && self.walk.heading == Some(place);
        let may_be_at_crowd = request.stops_at_crowd && (has_stopped || self.walk.is_held_up(LOOK_FOR_CROWD_AFTER));
        let is_near = query.from.distance(place) <= request.near_enough.max(AT_POINT)
            || (may_be_at_crowd && is_at_crowd(*self.id, &self.body, place, navigation));
        let stops = is_near && grid.floor_for(query.mobility.clearance()).is_open(query.from, place);
        (self.walk.heading, self.walk.has_arrived) = (Some(place), stops && !is_cut_off);
        let has_route = self.walk.has_arrived || !(is_cut_off || self.walk.has_no_speed);
        self.note_route(has_route, if goal.is_finite() { grid.nearest_floor(goal) } else { goal }, navigation);
        if let Some(direction) = request.facing.filter(|_| self.walk.has_arrived) {
            self.body.facing = direction.normalize_or(self.body.facing);
        }
        (!stops && !self.walk.has_no_speed).then(|| self.route.toward_place(query, place))
    }

    #[inline]
    fn chase(
        &mut self,
        aim: Aim,
        target: Option<SimId>,
        request: &MoveRequest,
        query: &PathQuery,
        navigation: &Navigation,
    ) -> Option<Waypoint> {
        let (from, goal, grid) = (query.from, request.goal, query.mesh.grid());
        self.walk.has_arrived = from.distance(goal) <= request.near_enough;
        let (point, goes_straight) = match aim {
            Aim::GoTo(point) if point.is_finite() => {
                self.walk.heading = Some(point);
                self.walk.has_arrived |= from.distance(point) <= AT_POINT;
                return Some(self.toward_point(point, query, navigation));
            }
            Aim::Toward(point) if point.is_finite() => {
                (Some(point), !self.route.is_on_detour() && query.mobility.goes_straight(grid, from, point))
            }
            Aim::Blindly(point) if point.is_finite() => {
                let goes_blindly = self.goes_blindly(point, query);
                (goes_blindly.then_some(point), goes_blindly)
            }
            Aim::Route => (None, false),
            _ => {
                (self.walk.heading, self.walk.has_arrived) = (None, true);
                return None;
            }
        };
        let waypoint = match point.filter(|_| goes_straight) {
            Some(to) => {
                self.route.cancel();
                self.walk.is_cut_off &= !grid.can_walk(from, goal);
                // However far ahead it aims, its claim to the way in a crowd is its distance from the goal.
                Waypoint { beyond: from.distance(goal) - from.distance(to), ..Waypoint::last(to) }
            }
            None => self.toward_target(target, goal, query, navigation),
        };
        // In a crowd that holds it up, going back to its line would only set it jostling.
        let is_clear = waypoint.is_last && !self.route.is_guessing() && self.walk.status() == MoveStatus::Moving;
        self.walk.routed_since.take_if(|since| is_clear && navigation.clock.seconds_since(*since) > TRY_ROUTE_AFTER);
        self.walk.heading = point.or(Some(waypoint.to));
        Some(waypoint)
    }

    /// The monitor's first step: a line that a body or a wall keeps it from is given up for the route.
    fn goes_blindly(&mut self, point: Vec2, query: &PathQuery) -> bool {
        let (progress, floor) = (self.walk.progress, query.mesh.grid().floor_for(query.mobility.clearance()));
        let is_stuck = progress.delay > TRY_ROUTE_AFTER && (progress.is_crawling || !floor.has_line(query.from, point));
        if is_stuck || self.route.is_on_detour() {
            self.walk.routed_since.get_or_insert(query.tick);
        }
        self.walk.routed_since.is_none()
    }

    fn toward_point(&mut self, point: Vec2, query: &PathQuery, navigation: &Navigation) -> Waypoint {
        let destination = query.mesh.destination(query.mobility, query.from, point);
        self.note_route(!destination.is_cut_off, point, navigation);
        self.route.toward_place(query, destination.at)
    }

    /// By the target's field, if one will help.
    #[inline]
    fn toward_target(&mut self, id: Option<SimId>, at: Vec2, query: &PathQuery, navigation: &Navigation) -> Waypoint {
        let Some((waypoint, falls_short)) = id.and_then(|id| self.route.toward_target(query, id, at)) else {
            return self.toward_point(at, query, navigation);
        };
        self.note_route(!falls_short, at, navigation);
        if !waypoint.is_last || falls_short || waypoint.to.distance(query.from) >= FIELD_LAGS_WITHIN {
            return waypoint;
        }
        // Where a large body does not fit, making straight for the target could lead along a wall.
        let clearance = query.mobility.clearance();
        let fits = clearance.span() == 1 || query.mesh.grid().floor_for(clearance).fits(at);
        // A target that has just crossed a link, or gone behind a thin wall, is not where its field ends.
        let is_open = || !query.mesh.grid().needs_roadmap() || query.mesh.grid().is_open_to_feet(waypoint.to, at);
        if (fits || query.from.distance(waypoint.to) < AT_END) && is_open() {
            return Waypoint::last(at);
        }
        Waypoint { beyond: waypoint.to.distance(at), ..waypoint }
    }

    /// Tells the host once that there is no route, until there has been one again.
    #[inline]
    fn note_route(&mut self, has_route: bool, goal: Vec2, navigation: &Navigation) {
        if !std::mem::replace(&mut self.walk.is_cut_off, !has_route) && !has_route {
            navigation.route_failures.0.lock().iter_mut().for_each(|found| found.push((*self.id, self.entity, goal)));
        }
    }
}
