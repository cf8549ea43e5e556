//! Quickest ways where cells differ in cost: Dijkstra's algorithm over the blocks that a body stands
//! in, eight ways, and A* when there is a goal. A walker looks ahead along its way and cuts the steps short.

use std::f32::consts::SQRT_2;

use bevy::prelude::*;

use super::{
    Mobility, Waypoint,
    congestion::{self, CongestionCosts},
    frontier::Frontier,
};
use crate::ai::world::{CELL, CellKind, Grid};

/// Sides first. Corner `i` lies between sides `i` and `i + 1`.
const STEPS: [IVec2; 8] =
    [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y, IVec2::ONE, IVec2::new(-1, 1), IVec2::NEG_ONE, IVec2::new(1, -1)];
/// How many steps ahead a walker looks for a straight line, farthest first.
const LOOKS: [usize; 4] = [16, 8, 4, 2];
/// A line may cost this many times as much as the steps that it replaces.
const LENIENCE: f32 = 1.01;
/// A walker leaves its block's link only to save this much, in centimetres.
const WORTH_A_SIDESTEP: f32 = 20.0;

/// The best known way from a block back to the source.
#[derive(Clone, Copy)]
struct Link {
    cost: f32,
    /// The one of [`STEPS`] that led here. The source has none.
    step: u8,
}

const UNREACHED: Link = Link { cost: f32::INFINITY, step: u8::MAX };

/// What a flood spreads over.
#[derive(Clone, Copy)]
pub(super) struct Ground<'a> {
    pub(super) grid: &'a Grid,
    pub(super) mobility: Mobility,
    /// With congestion costs, the flood stays within their window.
    pub(super) congestion: Option<&'a CongestionCosts>,
}

impl<'a> Ground<'a> {
    pub(super) fn new(grid: &'a Grid, mobility: Mobility) -> Self {
        Self { grid, mobility, congestion: None }
    }

    fn block_count(self) -> usize {
        self.congestion.map_or(self.grid.width() * self.grid.height(), |_| congestion::SIDE.pow(2) as u32) as usize
    }

    #[inline]
    fn index(self, block: IVec2) -> Option<usize> {
        self.congestion.map_or_else(|| self.grid.index(block), |congestion| congestion.index(block))
    }

    /// What it costs to cross a block, and whether it is free of walls.
    #[inline]
    fn cost_of(self, block: IVec2) -> (f32, bool) {
        let (cost, is_free) = self.bare_cost_of(block);
        (
            self.congestion
                .map_or(cost, |congestion| cost + congestion.of(block + self.mobility.clearance().span() / 2)),
            is_free,
        )
    }

    #[inline]
    fn bare_cost_of(self, block: IVec2) -> (f32, bool) {
        let (span, kind) = (self.mobility.clearance().span(), |block| self.grid.kind(block));
        if span == 1 {
            return (self.mobility.cost_of(kind(block)), !kind(block).is_wall());
        }
        let walls = self.grid.block(block, span).filter(|kind: &CellKind| kind.is_wall());
        match walls.map(|kind| self.mobility.cost_of(kind)).reduce(f32::max) {
            // A wall is in `span` blocks along the way, and is paid for once.
            Some(cost) => (CELL + (cost - CELL) / span as f32, false),
            None => (self.mobility.cost_of(kind(block + span / 2)), true),
        }
    }

    fn block_at(self, point: Vec2) -> IVec2 {
        self.grid.floor_for(self.mobility.clearance()).block_at(point)
    }

    fn centre(self, block: IVec2) -> Vec2 {
        self.grid.floor_for(self.mobility.clearance()).centre(block)
    }

    /// What a line would cost if it were walked in eight-way steps. By its true cost a line could cut
    /// through mud from which every block's own way leads back out, and the walker would dither.
    fn stepped_cost(self, from: Vec2, to: Vec2) -> f32 {
        self.mobility.cost_along(self.grid, from, to) * octile(to - from) / from.distance(to).max(1e-3)
    }
}

fn octile(offset: Vec2) -> f32 {
    offset.abs().max_element() + offset.abs().min_element() * (SQRT_2 - 1.0)
}

#[derive(Clone, Default)]
pub(super) struct Flood {
    source: Vec2,
    goal: Option<IVec2>,
    /// The block that has come nearest to the goal, and how near.
    nearest: (f32, IVec2),
    links: Vec<Link>,
    reached: Vec<u32>,
    pub(super) frontier: Frontier,
}

impl Flood {
    /// Forgets the last search and starts one from `source`.
    pub(super) fn start(&mut self, ground: Ground, source: Vec2, goal: Option<Vec2>) {
        self.reached.drain(..).for_each(|index| self.links[index as usize] = UNREACHED);
        self.links.resize(ground.block_count(), UNREACHED);
        self.frontier.clear();
        let first = ground.block_at(source);
        (self.source, self.goal, self.nearest) = (source, goal.map(|at| ground.block_at(at)), (f32::INFINITY, first));
        if ground.cost_of(first).0.is_finite() {
            self.reach(ground, first, Link { cost: 0.0, ..UNREACHED });
        }
    }

    #[inline]
    fn ahead(&self, block: IVec2) -> f32 {
        self.goal.map_or(0.0, |goal| octile((goal - block).as_vec2()) * CELL)
    }

    #[inline]
    fn link(&self, ground: Ground, block: IVec2) -> Link {
        ground.index(block).map_or(UNREACHED, |index| self.links[index])
    }

    #[inline(always)]
    fn reach(&mut self, ground: Ground, block: IVec2, link: Link) {
        // Ways that differ only by rounding would be spread twice.
        let is_better = |index: &usize| link.cost * 1.000_001 < self.links[*index].cost;
        if let Some(index) = ground.index(block).filter(is_better) {
            if std::mem::replace(&mut self.links[index], link).cost == f32::INFINITY {
                self.reached.push(index as u32);
            }
            self.frontier.push(link.cost + self.ahead(block), (block.y << 16 | block.x) as u32);
        }
    }

    /// As [`Wavefront::advance`](super::wavefront::Wavefront::advance).
    pub(super) fn advance(&mut self, ground: Ground, limit: f32, stop_at: u32) -> bool {
        let by_kind = CellKind::ALL.map(|kind| (ground.mobility.cost_of(kind), !kind.is_wall()));
        let is_bare = ground.congestion.is_none() && ground.mobility.clearance().span() == 1;
        while self.frontier.bound() <= limit.min(f32::MAX)
            && self.goal.is_none_or(|goal| self.frontier.bound() < self.link(ground, goal).cost)
        {
            let Some((bound, block)) = self.frontier.pop_within(stop_at) else {
                return false;
            };
            let block = IVec2::new(block as i32 & 0xFFFF, block as i32 >> 16);
            let (cost, ahead) = (self.link(ground, block).cost, self.ahead(block));
            if bound == cost + ahead {
                self.nearest = if ahead < self.nearest.0 { (ahead, block) } else { self.nearest };
                // Nearly every flood is of single cells at their plain cost, and a table is much quicker.
                if is_bare {
                    self.spread(Ground { congestion: None, ..ground }, block, cost, |at| {
                        by_kind[ground.grid.kind(at) as usize]
                    });
                } else {
                    self.spread(ground, block, cost, |at| ground.cost_of(at));
                }
            }
        }
        true
    }

    #[inline(always)]
    fn spread(&mut self, ground: Ground, block: IVec2, so_far: f32, cost_of: impl Fn(IVec2) -> (f32, bool)) {
        let ((own, is_free), mut around) = (cost_of(block), [false; STEPS.len()]);
        for (step, offset) in STEPS.into_iter().enumerate() {
            let (cost, other_is_free) = cost_of(block + offset);
            around[step] = other_is_free;
            // Nobody cuts past a wall's corner, or comes at a door aslant.
            let is_clear = || is_free && other_is_free && around[step % 4] && around[(step + 1) % 4];
            if step < 4 || is_clear() {
                let cost = so_far + (own + cost) * if step < 4 { 0.5 } else { SQRT_2 / 2.0 };
                self.reach(ground, block + offset, Link { cost, step: step as u8 });
            }
        }
    }

    /// Whether the quickest way from a point is certain.
    #[inline]
    pub(super) fn covers(&self, ground: Ground, point: Vec2) -> bool {
        self.link(ground, ground.block_at(point)).cost < self.frontier.bound()
    }

    pub(super) fn cost_from(&self, ground: Ground, point: Vec2) -> f32 {
        self.link(ground, ground.block_at(point)).cost
    }

    pub(super) fn has_reached(&self, ground: Ground, point: Vec2) -> bool {
        self.cost_from(ground, point).is_finite()
    }

    /// The middle of the block that has come nearest to the goal.
    pub(super) fn nearest(&self, ground: Ground) -> Vec2 {
        ground.centre(self.nearest.1)
    }

    /// The middles of the blocks after that of a point, on its way to the source.
    pub(super) fn centres<'a>(&'a self, ground: Ground<'a>, from: Vec2) -> impl Iterator<Item = Vec2> + 'a {
        let back = move |&block: &IVec2| Some(block - *STEPS.get(usize::from(self.link(ground, block).step))?);
        std::iter::successors(Some(ground.block_at(from)), back).skip(1).map(move |block| ground.centre(block))
    }

    /// The straight stretches from a point that has been reached to the source.
    pub(super) fn waypoints<'a>(&'a self, ground: Ground<'a>, from: Vec2) -> impl Iterator<Item = Waypoint> + 'a {
        let mut from = Some(from);
        std::iter::from_fn(move || {
            let waypoint = self.look_ahead(ground, from?);
            from = (!waypoint.is_last).then_some(waypoint.to);
            Some(waypoint)
        })
    }

    fn waypoint(&self, ground: Ground, block: IVec2) -> Waypoint {
        let Link { cost, step } = self.link(ground, block);
        let is_last = step == UNREACHED.step;
        Waypoint { to: if is_last { self.source } else { ground.centre(block) }, beyond: cost, is_last }
    }

    /// The waypoint in a block beside `from`, and the cost of the whole way by it. Links hold for the middles of blocks.
    /// From elsewhere the `linked` step may wade through slow floor that a step to the side would miss.
    fn first_step(&self, ground: Ground, from: Vec2, linked: Waypoint) -> (Waypoint, f32) {
        let (block, cost) = (ground.block_at(from), ground.stepped_cost(from, linked.to));
        let (whole, per_block) = (cost + linked.beyond, CELL * cost / octile(linked.to - from).max(1.0));
        if cost - octile(linked.to - from) < WORTH_A_SIDESTEP || from == ground.centre(block) {
            return (linked, whole);
        }
        let floor = ground.grid.floor_for(ground.mobility.clearance());
        let drier =
            STEPS.into_iter().map(|step| block + step).filter(|&side| ground.bare_cost_of(side).0 < per_block - 1.0);
        let sides = drier.map(|side| self.waypoint(ground, side)).filter(|side| side.beyond < whole);
        (sides.map(|side| (side, ground.stepped_cost(from, side.to) + side.beyond)))
            .filter(|(side, cost)| *cost < whole - WORTH_A_SIDESTEP && floor.can_walk(from, side.to))
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap_or((linked, whole))
    }

    fn look_ahead(&self, ground: Ground, from: Vec2) -> Waypoint {
        let (mut block, mut way, mut steps) = (ground.block_at(from), [IVec2::ZERO; LOOKS[0]], 0);
        while let Some(&step) = STEPS.get(usize::from(self.link(ground, block).step)).filter(|_| steps < way.len()) {
            block -= step;
            way[steps] = block;
            steps += 1;
        }
        let after = |count: usize| self.waypoint(ground, if steps == 0 { block } else { way[count.min(steps) - 1] });
        let (next, whole) = self.first_step(ground, from, after(1));
        let floor = ground.grid.floor_for(ground.mobility.clearance());
        let is_as_quick = |far: &Waypoint| {
            floor.can_walk(from, far.to) && ground.stepped_cost(from, far.to) <= (whole - far.beyond) * LENIENCE
        };
        LOOKS.into_iter().filter(|&count| count < 2 * steps).map(after).find(is_as_quick).unwrap_or(next)
    }
}
