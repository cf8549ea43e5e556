//! Quickest ways where cells differ in cost: Dijkstra's algorithm over the blocks that a body stands
//! in, eight ways, and A* when there is a goal. A walker looks ahead along its way and cuts the steps short.
//! Among obstacles and links, [`any_angle`](super::any_angle) spreads in its place.

use std::f32::consts::SQRT_2;

use bevy::prelude::*;

use super::{
    Waypoint,
    estimate::Estimate,
    frontier::Frontier,
    ground::{Ground, octile},
};
use crate::ai::world::{CELL, CellKind, Node};

/// Sides first. Corner `i` lies between sides `i` and `i + 1`.
pub(super) const STEPS: [IVec2; 8] =
    [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y, IVec2::ONE, IVec2::new(-1, 1), IVec2::NEG_ONE, IVec2::new(1, -1)];
/// How many steps ahead a walker looks for a straight line, farthest first.
const LOOKS: [usize; 4] = [16, 8, 4, 2];
/// A line may cost this many times as much as the steps that it replaces.
const LENIENCE: f32 = 1.01;
/// A walker leaves its block's own way only to save this much, in centimetres.
const WORTH_A_SIDESTEP: f32 = 20.0;

/// The best known way from a node back to the source.
#[derive(Clone, Copy)]
pub(super) struct WayBack {
    pub(super) cost: f32,
    /// The node that it leads to next, or [`SOURCE`]. The top bit is set if it gets there by a link.
    pub(super) parent: Node,
}

pub(super) const SOURCE: Node = Node(u32::MAX >> 1);
const UNREACHED: WayBack = WayBack { cost: f32::INFINITY, parent: SOURCE };

#[derive(Clone, Default)]
pub(super) struct Flood {
    pub(super) source: Vec2,
    pub(super) goal: Option<Goal>,
    /// On a roadmap.
    pub(super) estimate: Estimate,
    /// The place that has come nearest to the goal, and how near.
    pub(super) nearest: (f32, Vec2),
    pub(super) ways: Vec<WayBack>,
    reached: Vec<u32>,
    pub(super) frontier: Frontier,
}

#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub(super) at: Vec2,
    pub(super) block: IVec2,
    /// On a roadmap: the node that it joins by, and the cost of the best way to it so far.
    pub(super) anchor: Option<Node>,
    pub(super) cost: f32,
}

impl Flood {
    /// Forgets the last search and starts one from `source`.
    pub(super) fn start(&mut self, ground: Ground, source: Vec2, goal: Option<Vec2>) {
        self.reached.drain(..).for_each(|index| self.ways[index as usize] = UNREACHED);
        self.ways.resize(ground.node_count(), UNREACHED);
        self.frontier.clear();
        let (floor, first) = (ground.floor(), ground.floor().block_at(source));
        let goal = goal.map(|at| Goal { at, block: floor.block_at(at), anchor: None, cost: f32::INFINITY });
        (self.source, self.goal, self.nearest) = (source, goal, (f32::INFINITY, floor.centre(first)));
        if let Some(roadmap) = ground.roadmap {
            self.start_on(ground, roadmap);
        } else if ground.cost_of(first).0.is_finite() {
            self.reach(ground, first, WayBack { cost: 0.0, parent: SOURCE });
        }
    }

    #[inline]
    fn ahead(&self, block: IVec2) -> f32 {
        self.goal.as_ref().map_or(0.0, |goal| octile((goal.block - block).as_vec2()) * CELL)
    }

    #[inline]
    fn way(&self, ground: Ground, block: IVec2) -> WayBack {
        ground.index(block).map_or(UNREACHED, |index| self.ways[index])
    }

    #[inline]
    pub(super) fn way_of(&self, ground: Ground, node: Node) -> WayBack {
        ground.index_of(node).map_or(UNREACHED, |index| self.ways[index])
    }

    #[inline(always)]
    fn reach(&mut self, ground: Ground, block: IVec2, way: WayBack) {
        if ground.index(block).is_some_and(|index| self.improve(index, way)) {
            self.frontier.push(way.cost + self.ahead(block), Node::of(block).0);
        }
    }

    /// Keeps a way if it is better than the one in its row, and returns whether it was.
    #[inline(always)]
    pub(super) fn improve(&mut self, index: usize, way: WayBack) -> bool {
        // Ways that differ only by rounding would be spread twice.
        let is_better = way.cost * 1.000_001 < self.ways[index].cost;
        if is_better && std::mem::replace(&mut self.ways[index], way).cost == f32::INFINITY {
            self.reached.push(index as u32);
        }
        is_better
    }

    /// As [`Wavefront::advance`](super::wavefront::Wavefront::advance).
    pub(super) fn advance(&mut self, ground: Ground, limit: f32, stop_at: u32) -> bool {
        if let Some(roadmap) = ground.roadmap {
            return self.advance_on(ground, roadmap, limit, stop_at);
        }
        let (grid, clearance) = (ground.grid, ground.mobility.clearance());
        let by_kind = CellKind::ALL.map(|kind| (ground.mobility.cost_of(kind), !kind.stops(clearance.flies())));
        let is_bare =
            ground.congestion.is_none() && clearance.span() == 1 && !grid.has_locks() && !grid.has_route_costs();
        while self.frontier.bound() <= limit.min(f32::MAX)
            && self.goal.as_ref().is_none_or(|goal| self.frontier.bound() < self.way(ground, goal.block).cost)
        {
            let Some((bound, node)) = self.frontier.pop_within(stop_at) else {
                return false;
            };
            let block = Node(node).block();
            let (cost, ahead) = (self.way(ground, block).cost, self.ahead(block));
            if bound == cost + ahead {
                if ahead < self.nearest.0 {
                    self.nearest = (ahead, ground.floor().centre(block));
                }
                // Nearly every flood is of single cells at their plain cost, and a table is much quicker.
                if is_bare {
                    self.spread(Ground { congestion: None, ..ground }, block, cost, |at| {
                        by_kind[grid.kind(at) as usize]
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
                self.reach(ground, block + offset, WayBack { cost, parent: Node::of(block) });
            }
        }
    }

    pub(super) fn cost_from(&self, ground: Ground, point: Vec2) -> f32 {
        match ground.roadmap {
            Some(roadmap) => self.way_from(ground, roadmap, point).map_or(f32::INFINITY, |way| way.cost),
            None => self.way(ground, ground.floor().block_at(point)).cost,
        }
    }

    pub(super) fn has_reached(&self, ground: Ground, point: Vec2) -> bool {
        self.cost_from(ground, point).is_finite()
    }

    /// The first waypoint from a point, once the quickest way from there is certain. One within `reach` may be passed.
    #[inline]
    pub(super) fn next_waypoint(&self, ground: Ground, from: Vec2, reach: f32) -> Option<Waypoint> {
        let Some(roadmap) = ground.roadmap else {
            return (self.cost_from(ground, from) < self.frontier.bound()).then(|| self.look_ahead(ground, from));
        };
        let way = self.way_from(ground, roadmap, from).filter(|way| way.cost < self.frontier.bound())?;
        self.stops_from(ground, roadmap, way.parent).find(|waypoint| waypoint.is_ahead_of(from, reach))
    }

    /// A place in each block after that of a point, on its way to the source.
    pub(super) fn steps(&self, ground: Ground, from: Vec2) -> Vec<Vec2> {
        if ground.roadmap.is_some() {
            return self.waypoints(ground, from).into_iter().map(|waypoint| waypoint.to).collect();
        }
        let blocks =
            std::iter::successors(Some(ground.floor().block_at(from)), |&block| self.next_block(ground, block));
        blocks.skip(1).map(|block| ground.floor().centre(block)).collect()
    }

    #[inline]
    fn next_block(&self, ground: Ground, block: IVec2) -> Option<IVec2> {
        Some(self.way(ground, block).parent).filter(|&parent| parent != SOURCE).map(Node::block)
    }

    /// The straight stretches from a point that has been reached to the source.
    pub(super) fn waypoints(&self, ground: Ground, from: Vec2) -> Vec<Waypoint> {
        if let Some(roadmap) = ground.roadmap {
            let first = self.way_from(ground, roadmap, from);
            return first.into_iter().flat_map(|way| self.stops_from(ground, roadmap, way.parent)).collect();
        }
        let next = |last: &Waypoint| (!last.is_last).then(|| self.look_ahead(ground, last.to));
        std::iter::successors(Some(self.look_ahead(ground, from)), next).collect()
    }

    fn waypoint(&self, ground: Ground, block: IVec2) -> Waypoint {
        let WayBack { cost, parent } = self.way(ground, block);
        let is_last = parent == SOURCE;
        Waypoint {
            to: if is_last { self.source } else { ground.floor().centre(block) },
            beyond: cost,
            is_last,
            link: None,
        }
    }

    /// The waypoint in a block beside `from`, and the cost of the whole way by it. Ways hold for the middles of blocks.
    /// From elsewhere the `usual` step may wade through slow floor that a step to the side would miss.
    fn first_step(&self, ground: Ground, from: Vec2, usual: Waypoint) -> (Waypoint, f32) {
        let (block, cost) = (ground.floor().block_at(from), ground.stepped_cost(from, usual.to));
        let (whole, per_block) = (cost + usual.beyond, CELL * cost / octile(usual.to - from).max(1.0));
        if cost - octile(usual.to - from) < WORTH_A_SIDESTEP || from == ground.floor().centre(block) {
            return (usual, whole);
        }
        let floor = ground.floor();
        let drier =
            STEPS.into_iter().map(|step| block + step).filter(|&side| ground.bare_cost_of(side).0 < per_block - 1.0);
        let sides = drier.map(|side| self.waypoint(ground, side)).filter(|side| side.beyond < whole);
        (sides.map(|side| (side, ground.stepped_cost(from, side.to) + side.beyond)))
            .filter(|(side, cost)| *cost < whole - WORTH_A_SIDESTEP && floor.can_walk(from, side.to))
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap_or((usual, whole))
    }

    fn look_ahead(&self, ground: Ground, from: Vec2) -> Waypoint {
        let (mut block, mut way, mut steps) = (ground.floor().block_at(from), [IVec2::ZERO; LOOKS[0]], 0);
        while let Some(next) = self.next_block(ground, block).filter(|_| steps < way.len()) {
            block = next;
            way[steps] = block;
            steps += 1;
        }
        let after = |count: usize| self.waypoint(ground, if steps == 0 { block } else { way[count.min(steps) - 1] });
        let (next, whole) = self.first_step(ground, from, after(1));
        let floor = ground.floor();
        let is_as_quick = |far: &Waypoint| {
            floor.can_walk(from, far.to) && ground.stepped_cost(from, far.to) <= (whole - far.beyond) * LENIENCE
        };
        LOOKS.into_iter().filter(|&count| count < 2 * steps).map(after).find(is_as_quick).unwrap_or(next)
    }
}
