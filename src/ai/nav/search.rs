//! One search from one point, whichever way suits the body: cones over the mesh where every cell
//! costs the same, and a flood over the cells where they do not.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Mobility, NavMesh,
    flood::{Flood, Ground},
    lookup::Lookup,
    mesh::{SizedMesh, whole},
    navmesh::Changes,
    wavefront::Wavefront,
};
use crate::ai::world::Grid;

/// A point on a route.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Waypoint {
    pub(crate) to: Vec2,
    /// The length of the route after `to`. Slow floor and doors count for the walk that takes as long.
    pub(crate) beyond: f32,
    /// Whether `to` is the end of the route and not a corner.
    pub(crate) is_last: bool,
}

impl Waypoint {
    pub(crate) fn last(to: Vec2) -> Self {
        Self { to, beyond: 0.0, is_last: true }
    }

    /// The length of the route from a point, by way of this one.
    #[inline]
    pub(crate) fn remaining(self, from: Vec2) -> f32 {
        from.distance(self.to) + self.beyond
    }
}

/// The level as it was when a search began, which an edit does not disturb.
#[derive(Clone, Default)]
enum Over {
    #[default]
    Nothing,
    Mesh(Arc<SizedMesh>),
    Cells(Grid),
}

/// Only what it was asked and how far it got are stored: [`Self::redo`] gives the rest.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Search {
    mobility: Mobility,
    source: Vec2,
    goal: Option<Vec2>,
    /// The version of the level. A search that has not been started has none.
    version: Option<Changes>,
    work: u32,
    #[serde(skip)]
    over: Over,
    #[serde(skip)]
    wavefront: Wavefront,
    #[serde(skip)]
    flood: Flood,
}

impl Search {
    /// Forgets the last search and starts one from `source`. Both points must be legal places.
    pub(super) fn start(&mut self, mesh: &NavMesh, mobility: Mobility, source: Vec2, goal: Option<Vec2>) {
        (self.mobility, self.source, self.goal) = (mobility, source, goal);
        (self.version, self.work) = (Some(mesh.changes().clone()), 0);
        self.over = if mobility.is_plain() {
            let sized = mesh.sized(mobility.clearance());
            self.wavefront.start(sized, whole(source), goal.map(whole));
            Over::Mesh(sized.clone())
        } else {
            self.flood.start(Ground::new(mesh.grid(), mobility), source, goal);
            Over::Cells(mesh.grid().clone())
        };
    }

    /// Repeats a stored search, as far as it had got.
    pub(super) fn redo(&mut self, mesh: &NavMesh) {
        if let Some(version) = &self.version {
            let work = self.work;
            self.start(&mesh.at_version(version), self.mobility, self.source, self.goal);
            self.advance(f32::INFINITY, work);
        }
    }

    /// Lets go of the level, and keeps its memory for the next search.
    pub(super) fn stop(&mut self) {
        (self.version, self.over) = (None, Over::Nothing);
    }

    /// Spreads until every way up to `limit` long is known, or the goal's is, and returns true;
    /// or until about `budget` more work is done, and returns false.
    pub(super) fn advance(&mut self, limit: f32, budget: u32) -> bool {
        let (stop_at, mobility) = (self.work.saturating_add(budget), self.mobility);
        let is_done;
        (is_done, self.work) = match &self.over {
            Over::Nothing => (true, 0),
            Over::Mesh(mesh) => (self.wavefront.advance(mesh, limit, stop_at), self.wavefront.frontier.work),
            Over::Cells(grid) => {
                (self.flood.advance(Ground::new(grid, mobility), limit, stop_at), self.flood.frontier.work)
            }
        };
        is_done
    }

    pub(super) fn is_running(&self) -> bool {
        self.version.is_some()
    }

    pub(super) fn source(&self) -> Vec2 {
        self.source
    }

    pub(super) fn version(&self) -> Option<&Changes> {
        self.version.as_ref()
    }

    /// Triangles crossed, corners lit or cells settled since the start.
    pub(super) fn work(&self) -> u32 {
        self.work
    }

    /// Every way that is shorter than this is known. It is infinite once there is nowhere left to spread.
    #[inline]
    pub(super) fn bound(&self) -> f32 {
        match self.over {
            Over::Nothing => 0.0,
            Over::Mesh(_) => self.wavefront.frontier.bound(),
            Over::Cells(_) => self.flood.frontier.bound(),
        }
    }

    /// The first waypoint from a point back to the source that is not within `reach` of it, if a search
    /// with no goal has spread that far.
    #[inline]
    pub(super) fn next_waypoint(&self, from: Vec2, reach: f32) -> Option<Waypoint> {
        let is_ahead = |waypoint: &Waypoint| waypoint.is_last || waypoint.to.distance_squared(from) > reach * reach;
        match &self.over {
            Over::Nothing => None,
            Over::Mesh(mesh) => self.wavefront.waypoints(self.wavefront.link_from(mesh, whole(from))?).find(is_ahead),
            Over::Cells(grid) => {
                let ground = Ground::new(grid, self.mobility);
                let waypoint = self.flood.covers(ground, from).then(|| self.flood.waypoints(ground, from).next())??;
                // Who has the way in a crowd must not depend on how far each looks ahead.
                let slowed_by = self.mobility.cost_along(grid, from, waypoint.to) - from.distance(waypoint.to);
                Some(Waypoint { beyond: waypoint.beyond + slowed_by, ..waypoint })
            }
        }
    }

    /// The one that [`Self::next_waypoint`] will make, where that is scattered in memory.
    #[inline]
    pub(super) fn lookup(&self, from: Vec2) -> Option<Lookup<'_>> {
        let Over::Mesh(mesh) = &self.over else { return None };
        Some(Lookup { mesh, wavefront: &self.wavefront, point: whole(from) })
    }

    /// The route from the source to the goal, both included and the goal first, if one has been found.
    pub(super) fn route(&self) -> Option<Vec<Waypoint>> {
        let goal = self.goal?;
        let back = match &self.over {
            Over::Nothing => return None,
            Over::Mesh(_) => self.wavefront.waypoints(self.wavefront.link_from_goal()?).collect(),
            Over::Cells(grid) => {
                let ground = Ground::new(grid, self.mobility);
                self.flood.has_reached(ground, goal).then(|| self.flood.waypoints(ground, goal).collect())?
            }
        };
        Some(self.turned_round(goal, back))
    }

    /// As [`Self::route`], but by the place that has come nearest to the goal, and from there straight on.
    pub(super) fn best_guess(&self) -> Option<Vec<Waypoint>> {
        let back = match &self.over {
            Over::Nothing => return None,
            Over::Mesh(_) => self.wavefront.waypoints(self.wavefront.link_from_nearest()?).collect(),
            Over::Cells(grid) => {
                let ground = Ground::new(grid, self.mobility);
                let nearest = self.flood.nearest(ground);
                [Waypoint::last(nearest)].into_iter().chain(self.flood.waypoints(ground, nearest)).collect()
            }
        };
        Some(self.turned_round(self.goal?, back))
    }

    /// Measures the way back from `goal` as the way to it.
    fn turned_round(&self, goal: Vec2, back: Vec<Waypoint>) -> Vec<Waypoint> {
        let mut route = vec![Waypoint::last(goal)];
        let corners = back[..back.len() - 1].iter().map(|waypoint| waypoint.to);
        for to in corners.chain([self.source]) {
            let later = route[route.len() - 1];
            let cost = match &self.over {
                Over::Cells(grid) => self.mobility.cost_along(grid, to, later.to),
                _ => to.distance(later.to),
            };
            route.push(Waypoint { to, beyond: later.beyond + cost, is_last: false });
        }
        route
    }
}
