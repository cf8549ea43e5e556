//! One walker's way to its goal: a straight line, a field that it shares, or a route of its own from
//! the queue. Until it has one of those, it sets off on a guess.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    FieldKey, Goal, Mobility, NavMesh, RecoveryPath, RouteField, RouteFields, RouteQueue, Waypoint, detour::Detour,
    lookup::Lookup,
};
use crate::ai::{
    math::distance_to_segment,
    sim::SimId,
    world::{CELL, Grid},
};

/// A goal that moves less than this keeps its route, in centimetres.
const SAME_GOAL: f32 = 120.0;
/// A goal that has moved by more than this share of its distance needs a new search.
const NEW_GOAL: f32 = 0.25;
/// Within this many centimetres of where it turned off, and bound for the same goal, it is in the same jam.
const SAME_JAM: f32 = 1500.0;

/// What a path search needs: the walker's position and mobility, and the level's routes.
#[derive(Clone, Copy)]
pub(crate) struct PathQuery<'a> {
    pub(crate) mesh: &'a NavMesh,
    pub(crate) fields: &'a RouteFields,
    pub(crate) queue: &'a RouteQueue,
    pub(crate) tick: u32,
    pub(crate) mobility: Mobility,
    pub(crate) from: Vec2,
    /// How far the walker goes in a tick, in centimetres.
    pub(crate) step: f32,
}

impl PathQuery<'_> {
    /// A corner this near counts as passed. Fields know whole centimetres, and a longer cut could miss a door.
    #[inline]
    fn reach(&self) -> f32 {
        self.step.clamp(1.0, 10.0)
    }

    /// The next waypoint to a goal, if it has a field that has got this far.
    #[inline]
    pub(crate) fn by_field(&self, goal: Goal) -> Option<Waypoint> {
        self.along(self.fields.get((goal, self.mobility))?)
    }

    /// There will be a field to this target by the next tick, if there is room for one.
    fn want_field(&self, target: SimId) {
        if self.fields.get((Goal::Target(target), self.mobility)).is_none() {
            self.fields.ask_for(target, self.mobility);
        }
    }

    #[inline]
    fn along(&self, field: &RouteField) -> Option<Waypoint> {
        field.next_waypoint(self.from, self.reach(), self.tick)
    }

    /// Has a field spread toward the walker, and returns whether it is going to get there.
    fn awaits(&self, field: &RouteField) -> bool {
        self.mesh.leads(self.mobility, self.from, field.end()) && field.ask_for_more(self.tick)
    }
}

/// A walker's place in the queue.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Ticket {
    /// The goal when it joined.
    first_goal: Vec2,
    /// The lane that it waits in.
    pub(super) lane: u8,
}

#[derive(Component, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Route {
    /// The field that it follows, if it does.
    shared: Option<Goal>,
    pub(super) mobility: Mobility,
    /// Where it was and where it was going when it last asked, unless that was a straight walk or to a target's field.
    pub(super) ends: Option<[Vec2; 2]>,
    /// What is left of its own route, last waypoint first.
    pub(super) waypoints: Vec<Waypoint>,
    pub(super) ticket: Option<Ticket>,
    is_guessing: bool,
    #[serde(default)]
    detour: Option<Box<Detour>>,
    /// Where it last turned off, and where it was bound then.
    #[serde(default)]
    turned_off: Option<[Vec2; 2]>,
    #[serde(default, rename = "way_out")]
    recovery: Option<Box<RecoveryPath>>,
}

impl Route {
    /// A recovery path stays, as it leads out of a wedge whatever the route.
    #[inline]
    pub(crate) fn cancel(&mut self) {
        (self.shared, self.ends, self.ticket, self.is_guessing) = (None, None, None, false);
        self.waypoints.clear();
        self.detour = None;
    }

    /// Whether there is a recovery path that ends nearer to `goal` than `from` is.
    pub(crate) fn recovery_nears(&self, from: Vec2, goal: Vec2) -> bool {
        self.recovery.as_ref().and_then(|way| way.end()).is_some_and(|end| end.distance(goal) < from.distance(goal))
    }

    pub(crate) fn leave_recovery(&mut self) {
        self.recovery = None;
    }

    /// For a walker that has just crossed a link.
    pub(crate) fn pass_link(&mut self) {
        self.waypoints.truncate(self.waypoints.iter().rposition(|waypoint| waypoint.link.is_some()).unwrap_or(0));
        (self.detour, self.recovery) = (None, None);
    }

    pub(crate) fn leave_detour(&mut self) {
        self.detour = None;
    }

    /// Gives up a detour that it began within `distance` of `at`, and may take another. Returns whether there was one.
    pub(crate) fn turn_back(&mut self, at: Vec2, distance: f32) -> bool {
        let is_new = self.is_on_detour() && self.turned_off.is_some_and(|[from, _]| from.distance(at) < distance);
        if is_new {
            (self.detour, self.turned_off) = (None, None);
        }
        is_new
    }

    /// If no recovery path was found, the detour is no use, and the walker may take another.
    pub(crate) fn begin_recovery(&mut self, recovery: Option<RecoveryPath>) {
        if recovery.is_none() {
            (self.detour, self.turned_off) = (None, None);
        }
        self.recovery = recovery.map(Box::new);
    }

    /// The next waypoint of the recovery path, if there is one.
    #[inline]
    pub(crate) fn along_recovery(&mut self, from: Vec2, tick: u32) -> Option<Waypoint> {
        let turn = self.recovery.as_mut()?.next(from, tick);
        self.recovery.take_if(|_| turn.is_none());
        turn
    }

    #[inline]
    pub(crate) fn is_on_detour(&self) -> bool {
        self.detour.is_some()
    }

    /// A walker leaves a jam only once, so that nobody shuttles between doors. `points` are its route, from where it
    /// is.
    pub(crate) fn may_turn_off(&self, points: &[Vec2]) -> bool {
        let (from, goal) = (points[0], points[points.len() - 1]);
        let is_same_jam = |[at, old]: [Vec2; 2]| at.distance(from) < SAME_JAM && !is_new_goal(from, old, goal);
        !self.is_on_detour() && !self.is_guessing && !self.turned_off.is_some_and(is_same_jam)
    }

    pub(crate) fn turn_off(&mut self, from: Vec2, detour: Detour) {
        (self.turned_off, self.detour) = (Some([from, detour.goal]), Some(Box::new(detour)));
    }

    /// The waypoint to walk now on its detour, if it has one that still leads to the goal.
    #[inline(never)]
    fn along_detour(&mut self, query: &PathQuery, goal: Vec2) -> Option<Waypoint> {
        let mut detour = self.detour.take().filter(|detour| !is_new_goal(query.from, detour.goal, goal))?;
        let stop = detour.next_stop(query.mesh.grid(), query.mobility, query.from)?;
        let place =
            Some(query.mesh.destination(query.mobility, query.from, stop.to)).filter(|place| !place.is_cut_off)?;
        let waypoint = self.toward_place(query, place.at);
        self.detour = Some(detour);
        Some(Waypoint { beyond: waypoint.beyond + stop.beyond, is_last: false, ..waypoint })
    }

    /// Whether its last waypoint was a guess, so that it should ask again soon.
    #[inline]
    pub(crate) fn is_guessing(&self) -> bool {
        self.is_guessing
    }

    /// The lookup that a plan from this point will make in the walker's field.
    #[inline]
    pub(crate) fn lookup<'a>(&self, from: Vec2, fields: &'a RouteFields) -> Option<Lookup<'a>> {
        fields.get((self.shared?, self.mobility))?.lookup(from)
    }

    /// The points from `next` on, which is where it is walking now, as far as the next link.
    pub(crate) fn points_from(&self, next: Vec2, fields: &RouteFields) -> impl Iterator<Item = Vec2> {
        let field = self.shared.and_then(|goal| fields.get((goal, self.mobility)));
        let step = move |last: &Waypoint| field.filter(|_| !last.is_last && last.link.is_none())?.peek(last.to, 1.0);
        let shared = std::iter::successors(Some(Waypoint::corner(next, 0.0)), step);
        let stops = self.detour.iter().flat_map(|detour| detour.stops.iter().rev());
        let own = &self.waypoints[self.waypoints.iter().rposition(|it| it.link.is_some()).unwrap_or(0)..];
        let points = shared.chain(own.iter().rev().chain(stops).copied()).map(|waypoint| waypoint.to);
        std::iter::once(next).chain(points.filter(move |&to| to != next))
    }

    /// The waypoint to walk now toward a target that is `at` a point, and whether the walk ends short
    /// of it. `None` if no field is going to help.
    #[inline]
    pub(crate) fn toward_target(&mut self, query: &PathQuery, target: SimId, at: Vec2) -> Option<(Waypoint, bool)> {
        let Some(field) = query.fields.get((Goal::Target(target), query.mobility)) else {
            query.want_field(target);
            return None;
        };
        if self.is_on_detour()
            && let Some(waypoint) = self.along_detour(query, at)
        {
            return Some((waypoint, field.falls_short()));
        }
        let waypoint = query.along(field);
        if waypoint.is_none() && !query.awaits(field) {
            return None;
        }
        self.cancel();
        (self.shared, self.mobility, self.is_guessing) =
            (Some(Goal::Target(target)), query.mobility, waypoint.is_none());
        Some((waypoint.unwrap_or(Waypoint::last(at)), field.falls_short()))
    }

    /// The waypoint to walk now toward a place that it can reach.
    pub(crate) fn toward_place(&mut self, query: &PathQuery, goal: Vec2) -> Waypoint {
        if self.is_on_detour()
            && let Some(waypoint) = self.along_detour(query, goal)
        {
            return waypoint;
        }
        let (grid, from) = (query.mesh.grid(), query.from);
        let floor = grid.floor_for(query.mobility.clearance());
        let is_in_block = floor.block_at(from) == floor.block_at(goal) && floor.passes_barriers(from, goal);
        if is_in_block || query.mobility.goes_straight(grid, from, goal) {
            self.cancel();
            return Waypoint::last(goal);
        } else if self.mobility != query.mobility {
            self.cancel();
        }
        (self.mobility, self.ends, self.is_guessing) = (query.mobility, Some([from, goal]), false);

        let field = self.place(grid).and_then(|key| Some((key.0, query.fields.get(key)?)));
        if let Some((place, waypoint)) = field.and_then(|(place, field)| Some((place, query.along(field)?))) {
            (self.shared, self.ticket) = (Some(place), None);
            self.waypoints.clear();
            return waypoint;
        }
        let own = self.own_waypoint(query, goal);
        if field.is_some_and(|(_, field)| query.awaits(field)) {
            self.ticket = None;
        } else if own.is_none() || self.waypoints[0].to.distance(goal) >= SAME_GOAL {
            self.wait(query.queue);
        }
        own.unwrap_or_else(|| {
            self.is_guessing = true;
            // The way to where its goal was a moment ago is a better guess than the straight line.
            let old = self.shared.and_then(|old| query.fields.get((old, query.mobility)));
            let old = old.filter(|old| !is_new_goal(from, old.end(), goal));
            old.and_then(|old| query.along(old)).unwrap_or(Waypoint::last(goal))
        })
    }

    /// Drops the waypoints that it has passed, or all of them if they are no use.
    fn own_waypoint(&mut self, query: &PathQuery, goal: Vec2) -> Option<Waypoint> {
        let (grid, from) = (query.mesh.grid(), query.from);
        let floor = grid.floor_for(query.mobility.clearance());
        let is_passed = |next: Waypoint| next.link.is_none() && next.to.distance(from) <= query.reach();
        let can_skip = |next: Waypoint, after: Waypoint| {
            let cost = |to: Waypoint| query.mobility.cost_along(grid, from, to.to) + to.beyond;
            let is_at_door = floor.block_at(next.to) == floor.block_at(from)
                && floor.is_in_wall(after.to)
                && floor.passes_barriers(from, after.to);
            next.link.is_none() && (is_at_door || (floor.can_walk(from, after.to) && cost(after) <= cost(next) + 1.0))
        };
        while let [.., after, next] = self.waypoints[..]
            && (is_passed(next) || can_skip(next, after))
        {
            self.waypoints.pop();
        }
        let (end, next) = (*self.waypoints.first()?, *self.waypoints.last()?);
        // A crowd may have pushed the walker behind a wall. A door that it means to get through hides itself.
        let is_at_door =
            || !query.mobility.is_plain() && next.to.distance(from) < 2.0 * CELL && floor.is_in_wall(next.to);
        let is_in_view = || floor.has_line(from, next.to) || is_at_door();
        if is_passed(next) || is_new_goal(from, end.to, goal) || !is_in_view() {
            self.waypoints.clear();
            return None;
        }
        self.shared = None;
        Some(next)
    }

    /// Joins the queue. It keeps its place while its goal only drifts, so its search is never begun afresh for ever.
    pub(super) fn wait(&mut self, queue: &RouteQueue) {
        if let Some([from, goal]) = self.ends {
            let kept = self.ticket.filter(|ticket| !is_new_goal(from, ticket.first_goal, goal));
            self.ticket = Some(kept.unwrap_or(Ticket { first_goal: goal, lane: 0 }));
            queue.call();
        }
    }

    /// The field that would serve it.
    #[inline]
    pub(super) fn place(&self, grid: &Grid) -> Option<FieldKey> {
        let (clearance, goal) = (self.mobility.clearance(), self.ends?[1]);
        let place = match grid.has_barrier_across(goal, goal, clearance.cm() + 1.5 * CELL) {
            true => Goal::Spot((goal / 10.0).as_ivec2().to_array()),
            false => Goal::Place(grid.floor_for(clearance).block_at(goal).to_array()),
        };
        Some((place, self.mobility))
    }

    /// Whether a change to these cells may have blocked its own route, or opened a quicker one.
    pub(super) fn is_touched_by(&self, cells: &[IVec2], grid: &Grid) -> bool {
        let Some(([from, goal], next)) = self.ends.zip(self.waypoints.last()) else {
            return false;
        };
        let reach = (self.mobility.clearance().cm() + CELL / 2.0) * 1.5;
        let length = next.remaining(from);
        let has_links = !grid.links().is_empty() || self.waypoints.iter().any(|waypoint| waypoint.link.is_some());
        cells.iter().any(|&cell| {
            let at = Grid::centre(cell);
            let could_pass = has_links || from.distance(at) + at.distance(goal) < length + 2.0 * reach;
            let starts = self.waypoints[1..].iter().map(|waypoint| waypoint.to).chain([from]);
            let mut legs = starts.zip(&self.waypoints);
            could_pass
                && (self.mobility.can_enter(grid, cell)
                    || legs.any(|(start, end)| distance_to_segment(at, start, end.to) < reach))
        })
    }
}

fn is_new_goal(from: Vec2, old: Vec2, new: Vec2) -> bool {
    old.distance(new) > (NEW_GOAL * from.distance(new)).max(2.0 * SAME_GOAL)
}
