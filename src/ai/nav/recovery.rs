//! A recovery path for a stuck walker: A* over points a few centimetres apart, round the bodies that routes know
//! nothing of.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Waypoint, frontier::Frontier};
use crate::ai::{
    sim::SimClock,
    world::{CellKind, Clearance, Grid, SIDES, cells_in},
};

/// The points are multiples of the first for a body that fits a cell, and of the second for a wider
/// one, so that some lie along the middle of every gap that it fits. In centimetres.
const SPACINGS: [f32; 2] = [10.0, 25.0];
/// The search covers this many points each way.
const LOOK: i32 = 56;
const SIDE: i32 = 2 * LOOK + 1;
/// A path may brush this far into a fixed body, as a share of the smaller radius.
const BRUSH: f32 = 0.5;
/// A step through a body counts as this many in the clear.
const THROUGH: f32 = 4.0;
/// A point this near counts as passed, in centimetres.
const PASSED: f32 = 2.0;

/// The body that the path is for.
#[derive(Clone, Copy)]
pub(crate) struct Footprint {
    pub(crate) position: Vec2,
    pub(crate) radius: f32,
    pub(crate) clearance: Clearance,
}

/// A body to go round.
#[derive(Clone, Copy)]
pub(crate) struct Bystander {
    pub(crate) position: Vec2,
    pub(crate) radius: f32,
    pub(crate) firmness: Firmness,
}

#[derive(Clone, Copy)]
pub(crate) enum Firmness {
    /// It goes through, if that is far shorter.
    Heavy,
    /// It may brush past.
    Fixed,
    /// A player or a target, which holds it off.
    Solid,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct RecoveryPath {
    /// Last first.
    turns: Vec<Vec2>,
    /// It is dropped on this tick, as the level or a target may have come in the way.
    until: u32,
    /// Whether it stays at the end until then.
    lingers: bool,
}

/// A walker that is wedged.
pub(crate) struct RecoveryQuery<'a> {
    pub(crate) grid: &'a Grid,
    pub(crate) body: Footprint,
    /// In centimetres a second.
    pub(crate) speed: f32,
    /// Its route, from where it is.
    pub(crate) route: &'a [Vec2],
    /// How near to the end of that it must come.
    pub(crate) near_enough: f32,
    pub(crate) obstacles: &'a [Bystander],
}

impl RecoveryPath {
    /// How far round a body its obstacles matter, in centimetres.
    pub(crate) fn reach(body: Footprint) -> f32 {
        spacing(body) * LOOK as f32 * std::f32::consts::SQRT_2 + body.radius
    }

    /// To a point at least `gain` centimetres along the route, or to its end.
    pub(crate) fn find(query: &RecoveryQuery, gain: f32, clock: SimClock) -> Option<Self> {
        let mut points = Lattice::round(query.body).search(query, &query.ends(gain))?;
        let length = (points.len() + 1) as f32 * spacing(query.body) * std::f32::consts::SQRT_2;
        let turns = points.windows(3).filter(|three| three[1] - three[0] != three[2] - three[1]).map(|three| three[1]);
        points = points.first().copied().into_iter().chain(turns).chain(points.last().copied()).collect();
        Some(Self { turns: points, until: clock.after(1.0 + 2.0 * length / query.speed), lingers: false })
    }

    /// With a wait at its end.
    pub(crate) fn lingering(self, ticks: u32) -> Self {
        Self { until: self.until.saturating_add(ticks), lingers: true, ..self }
    }

    pub(super) fn end(&self) -> Option<Vec2> {
        self.turns.first().copied()
    }

    /// Drops the turns that a walker has passed, and returns the next.
    pub(super) fn next(&mut self, from: Vec2, tick: u32) -> Option<Waypoint> {
        while self.turns.len() > usize::from(self.lingers)
            && self.turns.pop_if(|turn| turn.distance(from) < PASSED).is_some()
        {}
        self.turns.last().filter(|_| tick < self.until).map(|&to| Waypoint::corner(to, 0.0))
    }
}

fn spacing(body: Footprint) -> f32 {
    SPACINGS[usize::from(body.clearance.span() > 1)]
}

impl RecoveryQuery<'_> {
    /// The places to get to, each with how near will do. A door that it must get through ends the route.
    fn ends(&self, gain: f32) -> Vec<(Vec2, f32)> {
        let (spacing, clearance) = (spacing(self.body), self.body.clearance);
        let is_shut = |cell| matches!(self.grid.kind(cell), CellKind::Door | CellKind::WeakWall);
        let is_at_door = |at: Vec2| cells_in(at - (clearance.cm() - 5.0), at + (clearance.cm() - 5.0)).any(is_shut);
        let (mut ends, mut walked, mut last) = (Vec::new(), 0.0, self.route[0]);
        for leg in self.route.windows(2) {
            let parts = (leg[0].distance(leg[1]) / spacing) as u32 + 1;
            for point in (1..=parts).map(|part| leg[0].lerp(leg[1], part as f32 / parts as f32)) {
                if is_at_door(point) {
                    return [ends, vec![(last, spacing)]].concat();
                } else if (point - self.route[0]).abs().max_element() > spacing * LOOK as f32 {
                    return if ends.is_empty() { vec![(last, spacing)] } else { ends };
                }
                walked += point.distance(std::mem::replace(&mut last, point));
                ends.extend((walked >= gain).then(|| (self.grid.floor_for(clearance).settled(point, point), spacing)));
            }
        }
        ends.push((last, self.near_enough.max(spacing)));
        ends
    }

    /// What a step to a point counts for. `None` if it may not go there.
    fn cost(&self, at: Vec2) -> Option<f32> {
        let Footprint { position, radius, .. } = self.body;
        let mut cost = 1.0;
        for other in self.obstacles {
            let (distance, contact) = (at.distance(other.position), radius + other.radius);
            if distance < contact {
                let nearest = match other.firmness {
                    Firmness::Heavy => 0.0,
                    Firmness::Fixed => contact - BRUSH * radius.min(other.radius),
                    Firmness::Solid => contact,
                };
                // One that is in deeper already may come out.
                cost = (distance >= nearest.min(position.distance(other.position) - PASSED)).then_some(THROUGH)?;
            }
        }
        self.grid.floor_for(self.body.clearance).fits(at).then_some(cost)
    }
}

struct Lattice {
    first: IVec2,
    spacing: f32,
}

impl Lattice {
    fn round(body: Footprint) -> Self {
        Self { first: (body.position / spacing(body)).floor().as_ivec2() - LOOK, spacing: spacing(body) }
    }

    fn point(&self, node: IVec2) -> Vec2 {
        (self.first + node).as_vec2() * self.spacing
    }

    /// The points of the cheapest way to any of `ends`, last first. `None` if it is at one already.
    fn search(&self, query: &RecoveryQuery, ends: &[(Vec2, f32)]) -> Option<Vec<Vec2>> {
        let left =
            |at: Vec2| ends.iter().map(|(end, near)| (at.distance(*end) - near).max(0.0)).fold(f32::MAX, f32::min);
        let (from, node_of) = (query.body.position, |index: u32| IVec2::new(index as i32 % SIDE, index as i32 / SIDE));
        // Each point is opened once, from the first neighbour to get to it.
        let mut steps: Vec<Option<(f32, Option<u32>)>> = vec![None; (SIDE * SIDE) as usize];
        let (mut open, mut before) = (Frontier::default(), (0.0, from, None));
        let mut around = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|corner| corner + LOOK).to_vec();
        while left(from) > 0.0 {
            for node in around.drain(..).filter(|node| node.min_element() >= 0 && node.max_element() < SIDE) {
                let (index, at) = ((node.y * SIDE + node.x) as u32, self.point(node));
                if let Some(cost) = steps[index as usize].is_none().then(|| query.cost(at)).flatten() {
                    let cost = before.0 + before.1.distance(at) * cost;
                    steps[index as usize] = Some((cost, before.2));
                    open.push(cost + left(at), index);
                }
            }
            let (_, index) = open.pop_within(u32::MAX)?;
            let (node, at) = (node_of(index), self.point(node_of(index)));
            if left(at) == 0.0
                && ends.iter().any(|&(end, near)| {
                    at.distance(end) <= near && query.grid.floor_for(query.body.clearance).is_open(at, end)
                })
            {
                let back = std::iter::successors(Some(index), |&index| steps[index as usize]?.1);
                return Some(back.map(|index| self.point(node_of(index))).collect());
            }
            before = (steps[index as usize]?.0, at, Some(index));
            around.extend(SIDES.into_iter().chain(SIDES.map(|side| side + side.perp())).map(|side| node + side));
        }
        None
    }
}
