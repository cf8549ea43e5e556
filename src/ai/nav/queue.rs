//! Searches for walkers whose goal has no field, with a fixed amount of work each tick.
//!
//! There are lanes for short, middling and long searches, each with its own share. A search that
//! outgrows its lane moves to the next and leaves its walker a good guess, so none holds up a shorter one.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{FieldKey, NavMesh, Route, RouteFields, Search, field::AtomicMax};
use crate::ai::sim::{SimClock, SimId};

/// The most work for one search in each lane.
const LONGEST: [u32; 3] = [400, 12_000, u32::MAX];
/// Each lane's work in one tick. What one leaves goes to the next.
const BUDGETS: [u32; 3] = [6000, 8000, 4000];
/// What starting a search counts for, so that many tiny ones are limited too.
const START_COST: u32 = 20;
/// A goal with this many walkers gets a flow field.
const SHARERS: u32 = 8;

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub(crate) struct RouteQueue {
    /// Above 0 if anybody waits, which saves looking through every route on the many ticks when nobody does.
    calls: AtomicMax,
    lanes: [Lane; LONGEST.len()],
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Lane {
    /// A search that is still running here is half done.
    search: Search,
    /// Whose turn it is, or the next id up. Turns go round the ids, so that high ones never starve.
    turn: u32,
}

impl RouteQueue {
    #[inline]
    pub(super) fn call(&self) {
        self.calls.raise(1);
    }

    pub(super) fn redo_searches(&mut self, mesh: &NavMesh) {
        self.lanes.iter_mut().for_each(|lane| lane.search.redo(mesh));
    }
}

type Waiter<'a> = (u32, Mut<'a, Route>);

pub(crate) fn serve_queue(
    mut routes: Query<(&SimId, &mut Route)>,
    (mut queue, mut fields): (ResMut<RouteQueue>, ResMut<RouteFields>),
    (mesh, clock): (Res<NavMesh>, Res<SimClock>),
) {
    if std::mem::take(&mut queue.calls).get() == 0 {
        return;
    }
    let (mut waiting, mut bound_for): (Vec<Waiter>, Vec<FieldKey>) = default();
    for (id, route) in &mut routes {
        bound_for.extend(route.place(mesh.grid()));
        waiting.extend(route.ticket.is_some().then_some((id.get(), route)));
    }
    waiting.sort_unstable_by_key(|(id, _)| *id);
    share_fields(&mut waiting, &bound_for, &mut fields, &mesh, clock.tick);

    let mut budget = 0;
    for (index, lane) in queue.lanes.iter_mut().enumerate() {
        budget = lane.serve(index, &mut waiting, &mesh, budget + BUDGETS[index]);
    }
    if waiting.iter().any(|(_, route)| route.ticket.is_some()) {
        queue.call();
    }
}

/// Takes out of the queue those whose goal is popular enough for a new field.
fn share_fields(waiting: &mut [Waiter], bound_for: &[FieldKey], fields: &mut RouteFields, mesh: &NavMesh, tick: u32) {
    let mut keys: Vec<FieldKey> = waiting.iter().filter_map(|(_, route)| route.place(mesh.grid())).collect();
    keys.sort_unstable();
    keys.dedup();
    // A goal that already has a field needs no other: its waiting walkers found that one no help.
    keys.retain(|&key| fields.get(key).is_none());
    let mut sharers = vec![0; keys.len()];
    bound_for.iter().filter_map(|key| keys.binary_search(key).ok()).for_each(|index| sharers[index] += 1);
    for (_, route) in waiting {
        if let Some((key, [_, goal])) = route.place(mesh.grid()).zip(route.ends)
            && keys.binary_search(&key).is_ok_and(|index| sharers[index] >= SHARERS)
            && fields.open(mesh, key, goal, false, tick)
        {
            route.ticket = None;
        }
    }
}

impl Lane {
    /// Serves those in the lane, who are in order of id. Returns what is left of the budget.
    fn serve(&mut self, lane: usize, waiting: &mut [Waiter], mesh: &NavMesh, mut budget: u32) -> u32 {
        let (earlier, later) = waiting.split_at_mut(waiting.partition_point(|(id, _)| *id < self.turn));
        for (id, route) in later.iter_mut().chain(earlier) {
            let Some([from, goal]) = route.ends.filter(|_| route.ticket.is_some_and(|at| usize::from(at.lane) == lane))
            else {
                continue;
            };
            if std::mem::replace(&mut self.turn, *id) != *id || !self.search.is_running() {
                self.search.start(mesh, route.mobility, from, Some(goal));
                budget = budget.saturating_sub(START_COST);
            }
            let before = self.search.work();
            let is_done = self.search.advance(f32::INFINITY, budget.min(LONGEST[lane].saturating_sub(before)));
            budget = budget.saturating_sub(self.search.work() - before);
            if is_done {
                self.hand_over(route, mesh);
            } else if self.search.work() >= LONGEST[lane] {
                route.ticket.iter_mut().for_each(|ticket| ticket.lane += 1);
                if route.waypoints.is_empty() {
                    route.waypoints = self.search.best_guess().unwrap_or_default();
                }
            } else {
                return 0;
            }
            self.search.stop();
            self.turn += 1;
        }
        self.search.stop();
        budget
    }

    fn hand_over(&self, route: &mut Route, mesh: &NavMesh) {
        route.waypoints = self.search.route().unwrap_or_default();
        // The level may have changed under a long search. The walker has this route while it waits for a better.
        if !route.is_touched_by(&self.search.changed_cells(mesh), mesh.grid()) {
            route.ticket = None;
        }
    }
}
