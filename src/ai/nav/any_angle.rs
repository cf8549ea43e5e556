//! A flood over a [`Roadmap`], by Theta* (Nash, Daniel, Koenig and Felner, 2007): a node's way leads straight to the
//! farthest earlier one that it can walk to. Eight-way steps alone are up to 8% too long, and so often choose the wrong
//! side of an obstacle.

use bevy::prelude::*;

use super::{
    Waypoint,
    estimate::Estimate,
    flood::{Flood, SOURCE, STEPS, WayBack},
    ground::Ground,
};
use crate::ai::world::{CELL, Node, Roadmap, Stop};

/// Marks a parent that is at the other end of a link.
const BY_LINK: u32 = 1 << 31;
/// A line costs as much to test as it is long. It leads at most so many centimetres to a node, or to the source.
const LONGEST_LINE: f32 = 900.0;
const LONGEST_LAST_LINE: f32 = 2100.0;
/// Settling a node takes as long as so many triangles or plain cells.
const WORK: u32 = 4;

impl WayBack {
    fn is_by_link(self) -> bool {
        self.parent.0 & BY_LINK != 0
    }
}

/// The cost of a line between neighbouring blocks, from what each costs to cross and whether it is free.
#[inline]
fn step_cost(length: f32, (own, is_free): (f32, bool), (other, is_other_free): (f32, bool)) -> f32 {
    (own + other) / 2.0 * if is_free && is_other_free { length / CELL } else { 1.0 }
}

impl Ground<'_> {
    /// The cost from a point to a node in the blocks round it.
    fn cost_to(self, from: Vec2, (node, at): Stop) -> f32 {
        let ends = [self.floor().block_at(from), node.block()].map(|block| self.cost_of(block));
        match ends {
            _ if from == at && ends[0].0.is_finite() => 0.0,
            [(_, true), (_, true)] if self.congestion.is_none() => self.mobility.cost_along(self.grid, from, at),
            _ => step_cost(from.distance(at), ends[0], ends[1]),
        }
    }
}

impl Flood {
    pub(super) fn start_on(&mut self, ground: Ground, roadmap: &Roadmap) {
        let (source, block, mobility) = (self.source, ground.floor().block_at(self.source), ground.mobility);
        let links = ground.grid.link_ways().map(|link| (link, mobility.cost_of_link(&link)));
        self.estimate = self.goal.map_or_else(default, |goal| Estimate::toward(goal.at, links));
        if let Some(goal) = &mut self.goal {
            goal.anchor = roadmap.anchor(goal.at).map(|(node, _)| node);
            if ground.congestion.is_none() && ground.floor().can_walk(source, goal.at) {
                goal.cost = mobility.cost_along(ground.grid, source, goal.at);
            }
        }
        let anchor = roadmap.anchor(source);
        for (node, at) in roadmap.stops_around(block) {
            if anchor == Some((node, at)) || roadmap.joins((block, source), (node.block(), at)) {
                self.offer(
                    ground,
                    (node, at),
                    WayBack { cost: ground.cost_to(source, (node, at)), parent: SOURCE },
                    0.0,
                );
            }
        }
    }

    /// A line that comes into view late may beat the `bound` that has been reached. It is held to that, so that what is
    /// settled stays so.
    #[inline]
    fn offer(&mut self, ground: Ground, (node, at): Stop, way: WayBack, bound: f32) {
        let left = self.estimate.left_from(at);
        let cost = way.cost.max(bound - left);
        if ground.index_of(node).is_some_and(|index| self.improve(index, WayBack { cost, ..way })) {
            self.frontier.push(cost + left, node.0);
        }
    }

    pub(super) fn advance_on(&mut self, ground: Ground, roadmap: &Roadmap, limit: f32, stop_at: u32) -> bool {
        while self.frontier.bound() <= limit.min(f32::MAX)
            && self.goal.as_ref().is_none_or(|goal| self.frontier.bound() < goal.cost)
        {
            let Some((bound, node)) = self.frontier.pop_within(stop_at) else {
                return false;
            };
            let (way, at) = (self.way_of(ground, Node(node)), roadmap.place(Node(node)));
            if bound == way.cost + self.estimate.left_from(at) {
                self.frontier.work += WORK - 1;
                self.try_goal(ground, roadmap, (Node(node), at), way.cost);
                self.spread_on(ground, roadmap, (Node(node), at), way, bound);
            }
        }
        true
    }

    fn try_goal(&mut self, ground: Ground, roadmap: &Roadmap, (node, at): Stop, so_far: f32) {
        let Some(goal) = &mut self.goal else { return };
        if at.distance(goal.at) < self.nearest.0 && !ground.floor().is_blocked(node.block()) {
            self.nearest = (at.distance(goal.at), at);
        }
        let is_beside = (node.block() - goal.block).abs().max_element() <= 1;
        if is_beside && (goal.anchor == Some(node) || roadmap.joins((goal.block, goal.at), (node.block(), at))) {
            goal.cost = goal.cost.min(so_far + ground.cost_to(goal.at, (node, at)));
        }
    }

    fn spread_on(&mut self, ground: Ground, roadmap: &Roadmap, (node, at): Stop, way: WayBack, bound: f32) {
        let (block, floor, own) = (node.block(), ground.floor(), ground.cost_of(node.block()));
        // Congestion is counted block by block, so no line may skip any.
        let root =
            (ground.congestion.is_none() && !way.is_by_link()).then(|| self.stop_at(ground, roadmap, way.parent));
        let longest = if way.parent == SOURCE { LONGEST_LAST_LINE } else { LONGEST_LINE };
        // Where all floor costs the same, a line is never dearer than steps.
        let is_even = root.is_some() && ground.mobility.is_plain() && !ground.grid.has_route_costs();
        let is_open = |known: WayBack| {
            known.cost > way.cost && !(is_even && known.parent == way.parent && known.cost.is_finite())
        };
        let relax = |flood: &mut Self, (next, place): Stop, known: WayBack| {
            let could_gain = |root: &Waypoint| {
                let length = root.to.distance(place);
                let was_tried = || {
                    known.cost.is_finite()
                        && (known.parent == way.parent || flood.steps_off_line_to(ground, known, way.parent))
                };
                length < longest && root.beyond + length + 1.0 < known.cost && !was_tried()
            };
            let root = root.filter(could_gain);
            if root.is_none() && way.cost + at.distance(place) >= known.cost {
                return;
            }
            let stepped = way.cost + step_cost(at.distance(place), own, ground.cost_of(next.block()));
            let straight = root.filter(|root| stepped.is_finite() && floor.can_walk(root.to, place));
            let straight = straight.map(|root| root.beyond + ground.mobility.cost_along(ground.grid, root.to, place));
            let best = match straight.filter(|&cost| cost < stepped + 1.0) {
                Some(cost) => WayBack { cost, parent: way.parent },
                None => WayBack { cost: stepped, parent: node },
            };
            flood.offer(ground, (next, place), best, bound);
        };
        if let Some(edges) = roadmap.edges(node) {
            for &(next, place) in edges {
                let known = self.way_of(ground, next);
                if is_open(known) {
                    relax(self, (next, place), known);
                }
            }
        } else {
            for step in STEPS {
                let Some(known) = ground.index(block + step).map(|index| self.ways[index]) else { continue };
                let is_inside = is_open(known) && ground.grid.index(block + step).is_some();
                if is_inside && (step.x * step.y == 0 || floor.is_square_free(block, step)) {
                    relax(self, (Node::of(block + step), roadmap.first_place(block + step)), known);
                }
            }
        }
        if let Some(end) = roadmap.link_at(node).filter(|_| ground.congestion.is_none())
            // With no goal the flood spreads back from where the walkers are going.
            && let Some(link) = if self.goal.is_some() { end } else { end.other() }.way_in(ground.grid.links())
            && let Some(stop) = roadmap.stop_of(end.other())
        {
            let cost = way.cost + ground.mobility.cost_of_link(&link);
            self.offer(ground, stop, WayBack { cost, parent: Node(node.0 | BY_LINK) }, bound);
        }
    }

    /// Whether a way's last step is from a node whose own leads straight to `root`.
    #[inline]
    fn steps_off_line_to(&self, ground: Ground, way: WayBack, root: Node) -> bool {
        way.parent != SOURCE && !way.is_by_link() && self.way_of(ground, way.parent).parent == root
    }

    /// A node or the source, as a waypoint.
    #[inline]
    fn stop_at(&self, ground: Ground, roadmap: &Roadmap, node: Node) -> Waypoint {
        if node == SOURCE {
            return Waypoint::last(self.source);
        }
        let way = self.way_of(ground, node);
        let link = way.is_by_link().then(|| roadmap.link_at(node)).flatten();
        Waypoint { to: roadmap.place(node), beyond: way.cost, is_last: false, link }
    }

    /// A node, and each after it up to the source.
    pub(super) fn stops_from<'a>(
        &'a self,
        ground: Ground<'a>,
        roadmap: &'a Roadmap,
        node: Node,
    ) -> impl Iterator<Item = Waypoint> + 'a {
        let next = move |&node: &Node| (node != SOURCE).then(|| Node(self.way_of(ground, node).parent.0 & !BY_LINK));
        std::iter::successors(Some(node), next).map(move |node| self.stop_at(ground, roadmap, node))
    }

    /// The best way from any legal place.
    #[inline]
    pub(super) fn way_from(&self, ground: Ground, roadmap: &Roadmap, from: Vec2) -> Option<WayBack> {
        let block = ground.floor().block_at(from);
        if self.goal.is_none() && ground.congestion.is_none() && !roadmap.is_touched(block) {
            let own = ground.index(block).map(|index| self.ways[index]).filter(|own| own.cost.is_finite())?;
            let root = self.stop_at(ground, roadmap, own.parent);
            let cost = root.beyond + ground.mobility.cost_along(ground.grid, from, root.to);
            // Most walkers can go the way of their block's node, unless that takes them into slow floor.
            if cost < own.cost + CELL && ground.floor().can_walk(from, root.to) {
                return Some(WayBack { cost, ..own });
            }
        }
        self.best_way_from(ground, roadmap, block, from)
    }

    /// Tries the nodes round a point and their parents, the most promising first.
    #[inline(never)]
    fn best_way_from(&self, ground: Ground, roadmap: &Roadmap, block: IVec2, from: Vec2) -> Option<WayBack> {
        let (mut candidates, looks_far) = (Vec::with_capacity(64), ground.congestion.is_none());
        let mut add = |node: Node, at: Vec2, beyond: f32, is_near: bool| {
            candidates.push((beyond + from.distance(at), is_near, node, at, beyond));
        };
        let mut last_parent = None;
        for (node, at) in roadmap.stops_around(block) {
            let way = self.way_of(ground, node);
            if way.cost.is_finite() {
                add(node, at, way.cost, true);
                if looks_far && !way.is_by_link() && last_parent.replace(way.parent) != Some(way.parent) {
                    let root = self.stop_at(ground, roadmap, way.parent);
                    add(way.parent, root.to, root.beyond, false);
                }
            }
        }
        if looks_far && self.goal.is_some() {
            add(SOURCE, self.source, 0.0, false);
        }
        candidates.sort_unstable_by_key(|&(least, is_near, node, ..)| (least.to_bits(), is_near, node));
        candidates.dedup_by_key(|&mut (_, is_near, node, ..)| (is_near, node));
        let mut best = WayBack { cost: f32::INFINITY, parent: SOURCE };
        for (least, is_near, parent, at, beyond) in candidates {
            if least >= best.cost {
                break;
            }
            let cost = match is_near {
                true => roadmap.joins((block, from), (parent.block(), at)).then(|| ground.cost_to(from, (parent, at))),
                false => ground.floor().can_walk(from, at).then(|| ground.mobility.cost_along(ground.grid, from, at)),
            };
            if let Some(cost) = cost.map(|cost| cost + beyond).filter(|&cost| cost < best.cost) {
                best = WayBack { cost, parent };
            }
        }
        let by_anchor = || {
            let (parent, at) = roadmap.anchor(from)?;
            Some(WayBack { cost: self.way_of(ground, parent).cost + from.distance(at), parent })
        };
        Some(best).filter(|best| best.cost.is_finite()).or_else(by_anchor).filter(|way| way.cost.is_finite())
    }
}
