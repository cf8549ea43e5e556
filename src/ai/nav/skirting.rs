//! The quickest way when danger is a cost: round a hazard if there is a way, and through its thinnest part if not.

use bevy::prelude::*;

use super::{CongestionCosts, Mobility, NavMesh, detour::points_along, flood::Flood, ground::Ground};
use crate::ai::{sim::Danger, world::CELL};

/// A way keeps this gap between a body and danger, in centimetres.
const GAP: f32 = 25.0;
/// A step between two cells that are this far from a point passes well clear of it. In centimetres.
const LEAST_REACH: f32 = 85.0;
/// What a cell in danger adds to a walk, in centimetres.
const COST: f32 = 3000.0;
/// A route is looked along for so many cells.
const LOOK: usize = 22;

/// A route that leads through danger, and the safe point after that at which another way can rejoin it.
pub(crate) struct Skirting<'a> {
    dangers: &'a [Danger],
    radius: f32,
    from: Vec2,
    rejoin: Vec2,
}

impl<'a> Skirting<'a> {
    /// For a body of this radius, whose route begins where it is.
    pub(crate) fn of(route: &[Vec2], radius: f32, dangers: &'a [Danger]) -> Option<Self> {
        let is_across = |leg: &[Vec2]| dangers.iter().any(|danger| danger.is_across(leg[0], leg[1], radius));
        // Most routes are clear, which their corners alone show.
        route.windows(2).any(is_across).then_some(())?;
        let points: Vec<Vec2> = std::iter::once(route[0]).chain(points_along(route).take(LOOK)).collect();
        let last_safe = points.iter().rposition(|&at| !dangers.iter().any(|danger| danger.touches(at, radius)))?;
        let skirting = Self { dangers, radius, from: route[0], rejoin: points[last_safe] };
        points[..=last_safe].windows(2).any(is_across).then_some(skirting)
    }

    /// The corners of the way, last first.
    pub(crate) fn way(&self, mesh: &NavMesh, mobility: Mobility) -> Vec<Vec2> {
        let grid = mesh.grid();
        let reach = |danger: &Danger| (danger.radius + self.radius + GAP).max(LEAST_REACH);
        let costs = CongestionCosts::of_circles(self.from, self.dangers.iter().map(|it| (it.at, reach(it))), COST);
        let (ground, mut flood) = (Ground::congested(mesh, mobility, &costs), Flood::default());
        flood.start(ground, self.rejoin, Some(self.from));
        flood.advance(ground, f32::INFINITY, u32::MAX);
        if !flood.has_reached(ground, self.from) {
            return Vec::new();
        }
        let mut steps: Vec<Vec2> = flood.steps(ground, self.from).into_iter().chain([self.rejoin]).collect();
        steps.reverse();
        let goes_straight = |from: Vec2, to: Vec2| {
            let is_safe = || !self.dangers.iter().any(|danger| danger.is_across(from, to, self.radius + GAP));
            (from.distance(to) < CELL || is_safe()) && mobility.goes_straight(grid, from, to)
        };
        grid.floor_for(mobility.clearance()).corners_of(self.from, steps, goes_straight)
    }
}
