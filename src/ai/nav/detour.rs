//! Ways round a jam: through another door, or past the other side of a wall.
//!
//! One flood, with [`CongestionCosts`], spreads back from a point beyond the jam. A walker whose quickest way to that
//! point is not the one that it queues for gets a few stops to walk by, and keeps to them.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Mobility, NavMesh, Waypoint, congestion::CongestionCosts, flood::Flood, ground::Ground};
use crate::ai::{
    math::distance_to_segment,
    world::{CELL, Grid},
};

/// A detour rejoins the route this far on, and serves those whose routes pass within `SAME_WAY` of there
/// in `FARTHEST`. In centimetres.
const REJOIN: f32 = 1800.0;
const SAME_WAY: f32 = 300.0;
const FARTHEST: f32 = 4500.0;
/// A wait that is worth less walk than this is no jam, in centimetres.
const LEAST_WAIT: f32 = 500.0;
/// A crowd will have changed before a longer way round it is walked.
const LONGEST_SECONDS: f32 = 25.0;
/// Stops are this many cells apart, and one is passed from `PASSED` centimetres.
const STRIDE: usize = 3;
const PASSED: f32 = 80.0;
/// A walker backs away from a static blocker by fewer half cells than this.
const MOST_BACK: u32 = 6;
/// A cell with a lower congestion cost counts as clear, in centimetres.
const FREE: f32 = 50.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Detour {
    /// Last first.
    pub(super) stops: Vec<Waypoint>,
    /// Where the route led when it set off.
    pub(super) goal: Vec2,
}

impl Detour {
    /// Drops the stops that a walker has passed, and returns the next.
    pub(super) fn next_stop(&mut self, grid: &Grid, mobility: Mobility, from: Vec2) -> Option<Waypoint> {
        let floor = grid.floor_for(mobility.clearance());
        loop {
            let (&next, later) = self.stops.split_last()?;
            let is_by = |after: &Waypoint| from.distance(after.to) < next.to.distance(after.to) + PASSED;
            let is_passed = match later.last() {
                Some(after) => is_by(after) && floor.has_line(from, after.to),
                None => from.distance(next.to) < 2.0 * PASSED && floor.has_line(from, next.to),
            };
            if !is_passed && from.distance(next.to) > PASSED / 4.0 {
                return Some(next);
            }
            self.stops.pop();
        }
    }
}

/// The quickest ways, crowds and all, to a point beyond a jam.
pub(crate) struct Jam<'a> {
    ground: Ground<'a>,
    congestion: &'a CongestionCosts,
    flood: Flood,
    rejoin: Waypoint,
}

impl<'a> Jam<'a> {
    /// The jam on a route that is `length` long and begins in the middle of `congestion`, if there is one.
    pub(crate) fn on(
        mesh: &'a NavMesh,
        mobility: Mobility,
        congestion: &'a CongestionCosts,
        route: &[Vec2],
        length: f32,
    ) -> Option<Self> {
        let points: Vec<Vec2> = points_along(route).take((REJOIN / CELL) as usize).collect();
        let wait: f32 = points.iter().map(|&point| congestion.of(Grid::cell_at(point))).sum();
        let to = *points.last().filter(|_| wait >= LEAST_WAIT || is_at_static_blocker(congestion, route))?;
        let rejoin = Waypoint::corner(to, (length - points.len() as f32 * CELL).max(0.0));
        let (ground, mut flood) = (Ground::congested(mesh, mobility, congestion), Flood::default());
        flood.start(ground, to, None);
        flood.advance(ground, f32::INFINITY, u32::MAX);
        Some(Self { ground, congestion, flood, rejoin })
    }

    /// The cost of the quickest path from a point, if that begins in the clear or against a static blocker.
    pub(crate) fn cost_of_leaving(&self, from: Vec2) -> Option<f32> {
        let first = *self.flood.steps(self.ground, from).first()?;
        let is_free =
            self.congestion.of(Grid::cell_at(first)) < FREE || self.congestion.has_static_blocker(Grid::cell_at(from));
        is_free.then(|| self.flood.cost_from(self.ground, from))
    }

    /// For a walker in it with this route and speed.
    pub(crate) fn detour(&self, route: &[Vec2], speed: f32) -> Option<Detour> {
        let (grid, rejoin) = (self.ground.grid, self.rejoin.to);
        let is_near = |leg: &[Vec2]| distance_to_segment(rejoin, leg[0], leg[1]) < SAME_WAY;
        let own = &route[..=route.windows(2).position(is_near).filter(|&legs| length(&route[..=legs]) < FARTHEST)?];
        let way = self.flood.steps(self.ground, self.backed_out(route));
        let outline: Vec<Vec2> = own.iter().chain([&rejoin]).chain(way.iter().rev()).copied().collect();
        let is_solid = |cell: IVec2| {
            let centre = Grid::centre(cell);
            self.ground.floor().is_wall(cell)
                || self.congestion.has_static_blocker(cell)
                || grid.has_barrier_across(centre, centre, CELL / 2.0)
        };
        let is_too_long = !is_at_static_blocker(self.congestion, route) && length(&way) > speed * LONGEST_SECONDS;
        if way.is_empty() || is_too_long || !encloses(&outline, is_solid) {
            return None;
        }
        // From where it has a clear line to that point, its usual route will do.
        let floor = grid.floor_for(self.ground.mobility.clearance());
        let last_hidden = way.iter().rposition(|&point| !floor.can_walk(point, rejoin));
        let end = last_hidden.map_or(way.len(), |hidden| hidden + 2).min(way.len() - 1);
        let (mut beyond, mut later) = (self.rejoin.beyond, rejoin);
        let stop = |&to: &Vec2| {
            beyond += to.distance(std::mem::replace(&mut later, to));
            Waypoint::corner(to, beyond)
        };
        let stops: Vec<Waypoint> = way[..=end].iter().rev().step_by(STRIDE).map(stop).collect();
        Some(Detour { stops, goal: *route.last()? })
    }

    /// From inside a blocked cell the way on looks free, so a walker there starts from where it came in.
    fn backed_out(&self, route: &[Vec2]) -> Vec2 {
        let back = (route[0] - route[1]).normalize_or_zero() * CELL / 2.0;
        let mut behind = (0..MOST_BACK).map(|halves| self.ground.grid.slide(route[0], back * halves as f32));
        behind.find(|&point| !self.congestion.has_static_blocker(Grid::cell_at(point))).unwrap_or(route[0])
    }
}

fn is_at_static_blocker(congestion: &CongestionCosts, route: &[Vec2]) -> bool {
    points_along(route).take(2).chain([route[0]]).any(|point| congestion.has_static_blocker(Grid::cell_at(point)))
}

fn length(route: &[Vec2]) -> f32 {
    route.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}

/// A point in about each cell's length of a route, after its start.
pub(super) fn points_along(route: &[Vec2]) -> impl Iterator<Item = Vec2> {
    route.windows(2).flat_map(|leg| {
        let parts = (leg[0].distance(leg[1]) / CELL) as u32 + 1;
        (1..=parts).map(move |part| leg[0].lerp(leg[1], part as f32 / parts as f32))
    })
}

/// Whether the middle of a solid cell lies inside an outline, by the even-odd rule.
fn encloses(outline: &[Vec2], is_solid: impl Fn(IVec2) -> bool) -> bool {
    // Each row that an edge crosses, and the first column to the right of that.
    let mut crossings = Vec::new();
    for (&a, &b) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        let [from, to] = [a, b].map(|end| Grid::cell_at(end + CELL / 2.0).y);
        for row in from.min(to)..from.max(to) {
            let share = (Grid::centre(IVec2::splat(row)).y - a.y) / (b.y - a.y);
            crossings.push((row, Grid::cell_at(a.lerp(b, share) + CELL / 2.0).x));
        }
    }
    crossings.sort_unstable();
    crossings.chunks_exact(2).any(|span| (span[0].1..span[1].1).any(|column| is_solid(IVec2::new(column, span[0].0))))
}
