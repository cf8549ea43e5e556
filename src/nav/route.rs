//! Routes to goals that have no field: a straight walk if it is clear, else a search from a
//! queue that does a fixed amount of work each tick.

use std::sync::atomic::{AtomicBool, Ordering};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{NavMesh, Wavefront, Waypoint};
use crate::sim::{Part, SimId, SimTick, Stage, Track};

/// Triangles that searches may cross in one tick.
const BUDGET: u32 = 1500;
/// What starting a search counts for, so that many tiny ones are limited too.
const START_COST: u32 = 10;
/// A goal that moves less than this keeps its route, in centimetres.
const SAME_GOAL: f32 = 120.0;

pub(super) fn plugin(app: &mut App) {
    app.track_search::<RouteQueue>("route_queue").track_each::<Route>(Part::Routes, "route");
    app.add_systems(SimTick, serve_queue.in_set(Stage::Routes).run_if(resource_exists::<NavMesh>));
}

#[derive(Component, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Route {
    goal: Option<Vec2>,
    /// What is left of the route, last waypoint first.
    waypoints: Vec<Waypoint>,
    /// Where to search from, while it waits in the queue.
    waiting_at: Option<Vec2>,
}

impl Route {
    pub(crate) fn cancel(&mut self) {
        (self.goal, self.waiting_at) = (None, None);
        self.waypoints.clear();
    }

    pub(crate) fn is_waiting(&self) -> bool {
        self.waiting_at.is_some()
    }

    pub(crate) fn waypoints(&self) -> impl Iterator<Item = Waypoint> {
        self.waypoints.iter().rev().copied()
    }

    /// The waypoint to walk now on the way from `from` to `goal`. There is none if the goal cannot be
    /// reached, or while [`Self::is_waiting`] with no earlier route to follow.
    pub(crate) fn next_waypoint(
        &mut self,
        mesh: &NavMesh,
        queue: &RouteQueue,
        from: Vec2,
        goal: Vec2,
        step: f32,
    ) -> Option<Waypoint> {
        let grid = mesh.grid();
        let goal = grid.nearest_floor(goal);
        if !mesh.connects(from, goal) {
            self.cancel();
            return None;
        }
        if grid.can_walk(from, goal) {
            self.cancel();
            return Some(Waypoint { to: goal, beyond: 0.0, is_last: true });
        }
        while let [.., after, next] = self.waypoints[..]
            && (next.to.distance(from) <= step || grid.can_walk(from, after.to))
        {
            self.waypoints.pop();
        }
        // A crowd may have pushed the walker behind a wall, or an old route may have run out.
        let is_usable = |waypoint: &Waypoint| waypoint.to.distance(from) > step && grid.sees(from, waypoint.to);
        let waypoint = self.waypoints.last().copied().filter(is_usable);
        let same_goal = self.goal.is_some_and(|old| old.distance(goal) < SAME_GOAL);
        if !same_goal || (waypoint.is_none() && !self.is_waiting()) {
            (self.goal, self.waiting_at) = (Some(goal), Some(from));
            queue.anyone_waits.store(true, Ordering::Relaxed);
        }
        waypoint
    }
}

#[derive(Resource, Default, Serialize, Deserialize)]
pub(crate) struct RouteQueue {
    /// Saves looking through every route on the many ticks when none waits.
    anyone_waits: AtomicBool,
    search: Wavefront,
    /// Whose search is half done, and for which goal.
    unfinished: Option<(SimId, Vec2)>,
    /// Service goes round the ids from here, so that high ids never starve.
    next_id: u32,
}

impl RouteQueue {
    pub(super) fn redo_search(&mut self, mesh: &NavMesh) {
        if self.unfinished.is_some() {
            self.search.redo(mesh, None);
        }
    }
}

impl Clone for RouteQueue {
    fn clone(&self) -> Self {
        Self { anyone_waits: self.anyone_waits.load(Ordering::Relaxed).into(), search: self.search.clone(), ..*self }
    }
}

fn serve_queue(mut queue: ResMut<RouteQueue>, mesh: Res<NavMesh>, mut routes: Query<(&SimId, &mut Route)>) {
    let queue = &mut *queue;
    if !*queue.anyone_waits.get_mut() {
        return;
    }
    let mut waiting: Vec<_> = routes.iter_mut().filter(|(_, route)| route.is_waiting()).collect();
    waiting.sort_unstable_by_key(|(id, _)| id.get().wrapping_sub(queue.next_id));
    let mut budget = BUDGET;
    for (&id, mut route) in waiting {
        let (Some(from), Some(goal)) = (route.waiting_at, route.goal) else {
            continue;
        };
        queue.next_id = id.get();
        if queue.unfinished.replace((id, goal)) != Some((id, goal)) {
            queue.search.start(&mesh, goal, Some(from));
        }
        let work_before = queue.search.work();
        if !queue.search.advance(&mesh, f32::INFINITY, budget) {
            return;
        }
        budget = budget.saturating_sub(queue.search.work() - work_before + START_COST);
        queue.unfinished = None;
        route.waiting_at = None;
        route.waypoints.clear();
        let turns = queue.search.turns_from_goal(&mesh).into_iter().flatten();
        route.waypoints.extend(turns.map(|turn| Waypoint { to: turn.at, beyond: turn.beyond, is_last: false }));
        route.waypoints.push(Waypoint { to: goal, beyond: 0.0, is_last: true });
        route.waypoints.reverse();
    }
    *queue.anyone_waits.get_mut() = false;
}
