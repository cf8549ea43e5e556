//! The best of many points, by branch and bound over a radix tree of Morton codes (Karras, 2012).
//!
//! Building is one sort, so it can be done in every tick. A sweep along one axis is simpler, but it costs the square of
//! two armies that face each other along the other.

use bevy::prelude::*;

const LEAF: usize = 8;
/// A search judges so many points, nearest first. If that was not all, it judges `PROBES` more in an order that differs
/// from time to time, so that nothing stays hidden behind a crowd for good.
const JUDGED: u32 = 32;
const PROBES: u32 = 8;
/// Codes tell points apart down to this many centimetres. With 16 bits each way, that covers the widest level.
const GRAIN: f32 = 4.0;

/// The lowest is best: by rank, then distance, then index.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) struct Cost {
    pub(crate) rank: u8,
    pub(crate) distance: f32,
    pub(crate) index: u32,
}

impl Cost {
    /// Any point beats it.
    pub(crate) const WORST: Self = Self { rank: u8::MAX, distance: f32::INFINITY, index: 0 };
}

/// One who looks for a point.
pub(crate) struct Seeker<Least, Rank> {
    pub(crate) from: Vec2,
    pub(crate) range: f32,
    /// Decides the order of the probes.
    pub(crate) lot: u32,
    /// The least rank of any point in the same region as this one.
    pub(crate) least_rank: Least,
    /// The rank of the point with this index, if it will do at all.
    pub(crate) rank: Rank,
}

#[derive(Clone, Copy)]
struct Point {
    code: u32,
    index: u32,
    at: Vec2,
    region: Option<u32>,
}

#[derive(Clone, Copy)]
struct Node {
    bounds: Rect,
    /// The region that all its points are in.
    region: Option<u32>,
    start: u32,
    end: u32,
    children: Option<[u32; 2]>,
}

#[derive(Default)]
pub(crate) struct PointTree {
    points: Vec<Point>,
    /// The root is last.
    nodes: Vec<Node>,
}

impl PointTree {
    /// From each point's index, place and region.
    pub(crate) fn of(points: impl Iterator<Item = (u32, Vec2, Option<u32>)>) -> Self {
        let points = points.map(|(index, at, region)| Point { code: morton_code(at), index, at, region }).collect();
        let mut tree = Self { points, nodes: Vec::new() };
        tree.points.sort_unstable_by_key(|point| u64::from(point.code) << 32 | u64::from(point.index));
        if !tree.points.is_empty() {
            tree.add_node(0, tree.points.len());
        }
        tree
    }

    fn add_node(&mut self, start: usize, end: usize) -> u32 {
        let points = &self.points[start..end];
        let (first, last) = (points[0], points[points.len() - 1]);
        let (bounds, region, children) = if points.len() <= LEAF {
            let bounds = points.iter().fold(Rect::from_corners(first.at, first.at), |all, it| all.union_point(it.at));
            (bounds, first.region.filter(|_| points.iter().all(|it| it.region == first.region)), None)
        } else {
            let middle = match (first.code ^ last.code).checked_ilog2() {
                Some(bit) => start + points.partition_point(|it| it.code >> bit & 1 == 0),
                None => start + points.len() / 2,
            };
            let children = [self.add_node(start, middle), self.add_node(middle, end)];
            let [a, b] = children.map(|child| self.nodes[child as usize]);
            (a.bounds.union(b.bounds), a.region.filter(|_| a.region == b.region), Some(children))
        };
        self.nodes.push(Node { bounds, region, start: start as u32, end: end as u32, children });
        self.nodes.len() as u32 - 1
    }

    /// The cost of the best point in range, if that beats `to_beat`.
    #[inline]
    pub(crate) fn best<Least, Rank>(&self, seeker: &Seeker<Least, Rank>, to_beat: Cost) -> Option<Cost>
    where
        Least: Fn(Vec2) -> u8,
        Rank: Fn(u32) -> Option<u8>,
    {
        let root = self.nodes.last()?;
        let gap = root.gap_to(seeker.from);
        if gap > seeker.range {
            return None;
        }
        let mut search = Search { tree: self, seeker, best: to_beat, budget: JUDGED, turns: None, region: None };
        search.visit(root, gap);
        if search.budget == 0 {
            (search.budget, search.turns) = (PROBES, Some(seeker.lot.wrapping_mul(0x9E37_79B9)));
            search.visit(root, gap);
        }
        Some(search.best).filter(|best| *best < to_beat)
    }
}

impl Node {
    #[inline]
    fn gap_to(&self, point: Vec2) -> f32 {
        point.distance(point.max(self.bounds.min).min(self.bounds.max))
    }
}

struct Search<'a, Least, Rank> {
    tree: &'a PointTree,
    seeker: &'a Seeker<Least, Rank>,
    best: Cost,
    budget: u32,
    /// While probing, a bit for each fork.
    turns: Option<u32>,
    /// The last region that was asked about, and its least rank.
    region: Option<(u32, u8)>,
}

impl<Least: Fn(Vec2) -> u8, Rank: Fn(u32) -> Option<u8>> Search<'_, Least, Rank> {
    fn could_win(&self, rank: u8, distance: f32) -> bool {
        self.budget > 0 && distance <= self.seeker.range && Cost { rank, distance, index: 0 } < self.best
    }

    fn visit(&mut self, node: &Node, gap: f32) {
        if !self.could_win(0, gap) {
            return;
        }
        let points = &self.tree.points[node.start as usize..node.end as usize];
        let least = node.region.map_or(0, |region| self.least_rank_in(region, points[0].at));
        if !self.could_win(least, gap) {
            return;
        }
        let Some(children) = node.children else {
            return points.iter().for_each(|point| self.judge(point, least));
        };
        let [mut first, mut second] =
            children.map(|child| &self.tree.nodes[child as usize]).map(|child| (child, child.gap_to(self.seeker.from)));
        self.turns = self.turns.map(|turns| turns.rotate_left(1));
        if self.turns.map_or(second.1 < first.1, |turns| turns & 1 == 1) {
            std::mem::swap(&mut first, &mut second);
        }
        self.visit(first.0, first.1);
        self.visit(second.0, second.1);
    }

    fn least_rank_in(&mut self, region: u32, sample: Vec2) -> u8 {
        let known = self.region.filter(|(last, _)| *last == region);
        self.region.insert(known.unwrap_or_else(|| (region, (self.seeker.least_rank)(sample)))).1
    }

    fn judge(&mut self, point: &Point, least: u8) {
        let distance = self.seeker.from.distance(point.at);
        if self.could_win(least, distance) {
            self.budget -= 1;
            let cost = (self.seeker.rank)(point.index).map(|rank| Cost { rank, distance, index: point.index });
            self.best = cost.filter(|cost| *cost < self.best).unwrap_or(self.best);
        }
    }
}

/// The bits of the two coordinates, interleaved.
fn morton_code(point: Vec2) -> u32 {
    let spread = |value: f32| {
        let masks = [(8, 0x00FF_00FF), (4, 0x0F0F_0F0F), (2, 0x3333_3333), (1, 0x5555_5555)];
        masks.into_iter().fold(u32::from((value / GRAIN) as u16), |bits, (shift, mask)| (bits | bits << shift) & mask)
    };
    spread(point.x) | spread(point.y) << 1
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    fn tree_of(points: &[Vec2], region: impl Fn(Vec2) -> u32) -> PointTree {
        PointTree::of((0..).zip(points).map(|(index, &at)| (index, at, Some(region(at)))))
    }

    fn block(columns: u32, rows: u32) -> Vec<Vec2> {
        (0..columns * rows).map(|index| UVec2::new(index % columns, index / columns).as_vec2() * 50.0).collect()
    }

    #[test]
    fn it_finds_what_a_look_at_every_point_finds() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for count in [1, 9, 30, 2000] {
            let mut anywhere = || Vec2::new(rng.gen_range(0..200) as f32, rng.gen_range(0..200) as f32) * 50.0;
            let points: Vec<Vec2> = (0..count).map(|_| anywhere()).collect();
            let side = |at: Vec2| u8::from(at.x > 5000.0);
            let tree = tree_of(&points, |at| side(at).into());
            for from in (0..200).map(|_| anywhere()) {
                let rank = |index: u32| Some(side(points[index as usize]));
                let costs =
                    (0..).zip(&points).map(|(index, &at)| Cost { rank: side(at), distance: from.distance(at), index });
                let expected = costs.filter(|cost| cost.distance <= 3000.0).min_by(|a, b| a.partial_cmp(b).unwrap());
                let found = tree.best(&Seeker { from, range: 3000.0, lot: 0, least_rank: side, rank }, Cost::WORST);
                // Near the border, the budget may go on mixed leaves of the worse side.
                assert!(found == expected || (count == 2000 && side(from) == 1), "{found:?} is not {expected:?}");
            }
        }
    }

    #[test]
    fn an_army_that_is_cut_off_is_ruled_out_without_a_look_at_any_of_it() {
        let judged = Cell::new(0);
        let rank = |_| Some(2).inspect(|_| judged.set(judged.get() + 1));
        let seeker = Seeker { from: Vec2::new(-500.0, 900.0), range: f32::INFINITY, lot: 0, least_rank: |_| 2, rank };
        let own = Cost { rank: 2, distance: 350.0, index: 0 };
        assert_eq!((tree_of(&block(70, 70), |_| 7).best(&seeker, own), judged.get()), (None, 0));
    }

    #[test]
    fn one_behind_a_crowd_is_found_in_time_and_no_search_looks_at_all() {
        let tree = tree_of(&block(20, 20), |_| 0);
        let finds = |lot: u32| {
            let judged = Cell::new(0);
            let rank = |index| Some(0).inspect(|_| judged.set(judged.get() + 1)).filter(|_| index == 399);
            let seeker = Seeker { from: Vec2::ZERO, range: 2000.0, lot, least_rank: |_| 0, rank };
            let found = tree.best(&seeker, Cost::WORST);
            assert!(judged.get() <= JUDGED + PROBES);
            found.is_some()
        };
        assert!((0..200).any(finds));
    }
}
