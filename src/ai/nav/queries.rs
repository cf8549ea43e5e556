//! The routes that a host may ask for, in centimetres. Each is searched at once, outside any budget.

use std::cell::RefCell;

use bevy::prelude::*;

use super::{Mobility, NavMesh, Search};

thread_local! {
    /// Clearing a large level's tables would cost more than most searches.
    static SEARCH: RefCell<Search> = RefCell::default();
}

impl NavMesh {
    /// The shortest route for a small body, as points that include both ends, or `None` if there is no
    /// way. An end that is in a wall's margin moves out of it; one inside a wall has no route. In centimetres.
    pub fn route(&self, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        self.route_for(Mobility::default(), from, to)
    }

    /// As [`Self::route`], but the quickest route for any body. Where nothing slows it and it has no
    /// doors or weak walls to get through, on a level with no obstacles, that is exactly the shortest. A link is a stretch
    /// from one of its ends to the other. In centimetres.
    pub fn route_for(&self, mobility: Mobility, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        let mobility = mobility.on(self.grid());
        let [from, to] = self.ends_for(mobility, from, to)?;
        let route = SEARCH.with_borrow_mut(|search| {
            search.start(self, mobility, from, Some(to));
            search.advance(f32::INFINITY, u32::MAX);
            let route = search.route();
            search.stop();
            route
        });
        Some(route?.iter().rev().map(|waypoint| waypoint.to).collect())
    }

    /// The routes to one goal from everywhere that is less than `within` from it by route, in one search.
    /// In centimetres.
    pub fn routes_to(&self, mobility: Mobility, goal: Vec2, within: f32) -> RouteMap {
        let (mobility, mut search) = (mobility.on(self.grid()), Search::default());
        if goal.is_finite() {
            search.start(self, mobility, self.grid().floor_for(mobility.clearance()).nearest(goal), None);
            search.advance(within, u32::MAX);
        }
        RouteMap { search, within }
    }
}

/// The routes to one goal, from [`NavMesh::routes_to`]. It knows the level as it was then.
#[derive(Clone)]
pub struct RouteMap {
    search: Search,
    within: f32,
}

impl RouteMap {
    /// The length of the route from a place where the body fits. Slow floor and doors count for the
    /// walk that takes as long. `None` if there is none short enough. In centimetres.
    pub fn distance(&self, from: Vec2) -> Option<f32> {
        self.next(from).map(|(_, distance)| distance)
    }

    /// The point to walk straight to from there. In centimetres.
    pub fn next_point(&self, from: Vec2) -> Option<Vec2> {
        self.next(from).map(|(point, _)| point)
    }

    fn next(&self, from: Vec2) -> Option<(Vec2, f32)> {
        let waypoint = self.search.next_waypoint(from, 1.0).filter(|_| from.is_finite())?;
        Some((waypoint.to, from.distance(waypoint.to) + waypoint.beyond)).filter(|next| next.1 <= self.within)
    }
}
