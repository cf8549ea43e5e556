//! One search from one point, whichever way suits the body: cones over the mesh where every cell
//! costs the same, and a flood where they do not, or where there are obstacles or links.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Mobility, NavMesh,
    flood::Flood,
    ground::Ground,
    lookup::Lookup,
    mesh::{SizedMesh, whole},
    navmesh::Changes,
    wavefront::Wavefront,
};
use crate::ai::world::{Fixtures, LinkEnd};

/// A point on a route.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Waypoint {
    pub(crate) to: Vec2,
    /// The length of the route after `to`. Slow floor and doors count for the walk that takes as long.
    pub(crate) beyond: f32,
    /// Whether `to` is the end of the route and not a corner.
    pub(crate) is_last: bool,
    /// The link to cross from there.
    #[serde(default)]
    pub(crate) link: Option<LinkEnd>,
}

impl Waypoint {
    pub(crate) fn last(to: Vec2) -> Self {
        Self { is_last: true, ..Self::corner(to, 0.0) }
    }

    pub(crate) fn corner(to: Vec2, beyond: f32) -> Self {
        Self { to, beyond, is_last: false, link: None }
    }

    /// A corner is passed from within `reach`. The end of the route, or of a link, is not.
    #[inline]
    pub(super) fn is_ahead_of(&self, from: Vec2, reach: f32) -> bool {
        self.is_last || self.link.is_some() || self.to.distance_squared(from) > reach * reach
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
    Cells(NavMesh),
}

/// Only what it was asked and how far it got are stored: [`Self::redo`] gives the rest.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Search {
    mobility: Mobility,
    source: Vec2,
    goal: Option<Vec2>,
    /// The version of the level. A search that has not been started has none.
    version: Option<Changes>,
    #[serde(default)]
    fixtures: Fixtures,
    work: u32,
    #[serde(skip)]
    over: Over,
    /// A snapshot shares these, until the search goes on.
    #[serde(skip)]
    wavefront: Arc<Wavefront>,
    #[serde(skip)]
    flood: Arc<Flood>,
}

/// Tables to start a search in: the same ones, unless a snapshot has those.
fn unshared<T: Clone + Default>(tables: &mut Arc<T>) -> &mut T {
    if Arc::strong_count(tables) > 1 {
        *tables = Arc::default();
    }
    Arc::make_mut(tables)
}

impl Search {
    /// Forgets the last search and starts one from `source`. Both points must be legal places.
    pub(super) fn start(&mut self, mesh: &NavMesh, mobility: Mobility, source: Vec2, goal: Option<Vec2>) {
        (self.mobility, self.source, self.goal) = (mobility, source, goal);
        (self.version, self.fixtures, self.work) = (Some(mesh.changes().clone()), mesh.grid().routed().clone(), 0);
        self.over = if mesh.has_triangles_for(mobility) {
            let sized = mesh.sized(mobility.clearance());
            unshared(&mut self.wavefront).start(sized, whole(source), goal.map(whole));
            Over::Mesh(sized.clone())
        } else {
            unshared(&mut self.flood).start(Ground::new(mesh, mobility), source, goal);
            Over::Cells(mesh.clone())
        };
    }

    /// Repeats a stored search, as far as it had got.
    pub(super) fn redo(&mut self, mesh: &NavMesh) {
        if let (Some(version), Over::Nothing) = (&self.version, &self.over) {
            let work = self.work;
            self.start(&mesh.at_version(version, &self.fixtures), self.mobility, self.source, self.goal);
            self.advance(f32::INFINITY, work);
        }
    }

    /// Lets go of the level, and keeps its memory for the next search.
    pub(super) fn stop(&mut self) {
        (self.version, self.fixtures, self.over) = (None, default(), Over::Nothing);
    }

    /// Spreads until every way up to `limit` long is known, or the goal's is, and returns true;
    /// or until about `budget` more work is done, and returns false.
    pub(super) fn advance(&mut self, limit: f32, budget: u32) -> bool {
        let (stop_at, mobility) = (self.work.saturating_add(budget), self.mobility);
        let is_done;
        (is_done, self.work) = match &self.over {
            Over::Nothing => (true, 0),
            Over::Mesh(mesh) => {
                (Arc::make_mut(&mut self.wavefront).advance(mesh, limit, stop_at), self.wavefront.frontier.work)
            }
            Over::Cells(mesh) => (
                Arc::make_mut(&mut self.flood).advance(Ground::new(mesh, mobility), limit, stop_at),
                self.flood.frontier.work,
            ),
        };
        is_done
    }

    pub(super) fn is_running(&self) -> bool {
        self.version.is_some()
    }

    pub(super) fn source(&self) -> Vec2 {
        self.source
    }

    /// Whether it spreads over the level as that now is.
    pub(super) fn is_current(&self, mesh: &NavMesh) -> bool {
        self.version.as_ref() == Some(mesh.changes()) && self.fixtures == *mesh.grid().routed()
    }

    /// The cells that have changed since it began.
    pub(super) fn changed_cells(&self, mesh: &NavMesh) -> Vec<IVec2> {
        self.version.as_ref().map_or_else(Vec::new, |changes| mesh.changed_since(changes, &self.fixtures))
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
        let is_ahead = |waypoint: &Waypoint| waypoint.is_ahead_of(from, reach);
        match &self.over {
            Over::Nothing => None,
            Over::Mesh(mesh) => self.wavefront.waypoints(self.wavefront.link_from(mesh, whole(from))?).find(is_ahead),
            Over::Cells(mesh) => {
                let (grid, waypoint) =
                    (mesh.grid(), self.flood.next_waypoint(Ground::new(mesh, self.mobility), from, reach)?);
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
            Over::Cells(mesh) => {
                let ground = Ground::new(mesh, self.mobility);
                self.flood.has_reached(ground, goal).then(|| self.flood.waypoints(ground, goal))?
            }
        };
        Some(self.turned_round(goal, back))
    }

    /// As [`Self::route`], but by the place that has come nearest to the goal, and from there straight on.
    pub(super) fn best_guess(&self) -> Option<Vec<Waypoint>> {
        let back = match &self.over {
            Over::Nothing => return None,
            Over::Mesh(_) => self.wavefront.waypoints(self.wavefront.link_from_nearest()?).collect(),
            Over::Cells(mesh) => {
                let (ground, nearest) = (Ground::new(mesh, self.mobility), self.flood.nearest.1);
                [Waypoint::last(nearest)].into_iter().chain(self.flood.waypoints(ground, nearest)).collect()
            }
        };
        Some(self.turned_round(self.goal?, back))
    }

    /// Measures the way back from `goal` as the way to it.
    fn turned_round(&self, goal: Vec2, back: Vec<Waypoint>) -> Vec<Waypoint> {
        let mut route = vec![Waypoint::last(goal)];
        let (corners, mut arrived_by) = (back[..back.len() - 1].iter().copied(), None::<LinkEnd>);
        for Waypoint { to, link, .. } in corners.chain([Waypoint::last(self.source)]) {
            let (later, link) = (route[route.len() - 1], std::mem::replace(&mut arrived_by, link).map(LinkEnd::other));
            let cost = match &self.over {
                Over::Cells(mesh) => match link.and_then(|end| end.way_in(mesh.grid().links())) {
                    Some(link) => self.mobility.cost_of_link(&link),
                    None => self.mobility.cost_along(mesh.grid(), to, later.to),
                },
                _ => to.distance(later.to),
            };
            route.push(Waypoint { link, ..Waypoint::corner(to, later.beyond + cost) });
        }
        route
    }
}
