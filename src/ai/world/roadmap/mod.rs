//! A graph of the places where a body of one size may stand, on a level with obstacles or links.
//!
//! Most of it is the grid itself: a node in each block, joined to the eight round it. Near an obstacle there are also
//! nodes along its grown outline, and the edges are listed, as in a visibility graph (Lozano-Pérez and Wesley, 1979)
//! that is cut down to neighbouring blocks. An outline leads through every gap that the body fits with a little to
//! spare, and an edit lists only the blocks round it again.

mod build;

use std::sync::Arc;

use bevy::prelude::*;

use super::{CELL, Clearance, Grid, LinkEnd, SizedFloor, cells::neighbour_bit};

/// Listed blocks are kept in squares of so many each way, which versions of a level share.
const CHUNK: i32 = 8;
const CHUNK_AREA: usize = (CHUNK * CHUNK) as usize;

/// A block, and which of its nodes. Every block has a node 0, though an obstacle may take it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Node(pub(crate) u32);

impl Node {
    /// For a block of the level.
    #[inline(always)]
    pub(crate) fn of(block: IVec2) -> Self {
        Self((block.y << 12 | block.x) as u32)
    }

    fn ranked(block: IVec2, rank: usize) -> Self {
        Self(Self::of(block).0 | (rank as u32) << 24)
    }

    #[inline(always)]
    pub(crate) fn block(self) -> IVec2 {
        IVec2::new(self.0 as i32 & 0xFFF, self.0 as i32 >> 12 & 0xFFF)
    }

    #[inline(always)]
    pub(crate) fn rank(self) -> usize {
        (self.0 >> 24) as usize
    }
}

/// A node and its place.
pub(crate) type Stop = (Node, Vec2);

#[derive(Clone, Copy)]
struct Point {
    at: Vec2,
    link: Option<LinkEnd>,
}

/// A block that is touched by an obstacle or holds the end of a link, or is next to one that is.
#[derive(Clone, Default)]
struct Listed {
    is_touched: bool,
    /// Its nodes in order. The first is `None` if an obstacle takes it.
    points: Vec<Option<Point>>,
    /// Where each node's edges end in `edges`.
    ends: Vec<u16>,
    edges: Vec<Stop>,
}

#[derive(Clone)]
struct Chunk {
    blocks: [Option<Arc<Listed>>; CHUNK_AREA],
    /// How many nodes past the first the blocks before each have, and then all of them.
    extras_before: [u16; CHUNK_AREA + 1],
}

#[derive(Clone)]
pub(crate) struct Roadmap {
    /// Without the obstacles that move.
    grid: Grid,
    clearance: Clearance,
    columns: i32,
    /// Each chunk, and how many extra nodes those before it have.
    chunks: Vec<(Option<Arc<Chunk>>, u32)>,
    extras: usize,
    /// The node at each end of a link, where the body fits.
    link_stops: Vec<Option<Stop>>,
}

impl Roadmap {
    #[inline(always)]
    pub(crate) fn floor(&self) -> SizedFloor<'_> {
        self.grid.floor_for(self.clearance)
    }

    /// The chunk of a block of the level, and the block's place in that.
    #[inline(always)]
    fn slot(&self, block: IVec2) -> (usize, usize) {
        let (chunk, within) = (block.as_uvec2() / CHUNK as u32, block.as_uvec2() % CHUNK as u32);
        ((chunk.y * self.columns as u32 + chunk.x) as usize, (within.y * CHUNK as u32 + within.x) as usize)
    }

    #[inline(always)]
    fn listed(&self, block: IVec2) -> Option<&Listed> {
        let (chunk, within) = self.grid.index(block).map(|_| self.slot(block))?;
        self.chunks[chunk].0.as_ref()?.blocks[within].as_deref()
    }

    #[inline]
    pub(crate) fn is_listed(&self, block: IVec2) -> bool {
        self.listed(block).is_some()
    }

    /// Whether the block may be parted by an obstacle, or has more nodes than one.
    #[inline]
    pub(crate) fn is_touched(&self, block: IVec2) -> bool {
        self.listed(block).is_some_and(|listed| listed.is_touched)
    }

    /// The number of nodes that are not the first of their block.
    pub(crate) fn extras(&self) -> usize {
        self.extras
    }

    /// Such a node's place among them.
    #[inline]
    pub(crate) fn extra_index(&self, node: Node) -> usize {
        let (chunk, within) = self.slot(node.block());
        let (chunk, before) = &self.chunks[chunk];
        *before as usize + chunk.as_ref().map_or(0, |chunk| usize::from(chunk.extras_before[within])) + node.rank() - 1
    }

    #[inline]
    pub(crate) fn place(&self, node: Node) -> Vec2 {
        self.extra_point(node).map_or_else(|| self.first_place(node.block()), |point| point.at)
    }

    #[inline(always)]
    fn extra_point(&self, node: Node) -> Option<Point> {
        (node.rank() > 0).then(|| self.listed(node.block())?.points[node.rank()])?
    }

    /// The middle of a block, moved as near as the body can go to any wall's corner that routes bend round there.
    #[inline]
    pub(crate) fn first_place(&self, block: IVec2) -> Vec2 {
        let (centre, walls) = (self.floor().centre(block), self.floor().blocked_around(block, u16::MAX));
        if walls == 0 {
            return centre;
        }
        let (sum, count) = self.corners(walls).fold((Vec2::ZERO, 0), |(sum, count), corner| (sum + corner, count + 1));
        centre + sum / count.max(1) as f32
    }

    /// From the middle of a block with such walls round it.
    #[inline]
    fn corners(&self, walls: u16) -> impl Iterator<Item = Vec2> {
        let is_convex = move |&(x, y): &(i32, i32)| {
            let square = neighbour_bit(x, y) | neighbour_bit(x, 0) | neighbour_bit(0, y) | neighbour_bit(0, 0);
            walls & square == neighbour_bit(x, y)
        };
        let reach = CELL / 2.0 - self.clearance.margin() as f32;
        [(1, 1), (-1, 1), (-1, -1), (1, -1)]
            .into_iter()
            .filter(is_convex)
            .map(move |way| IVec2::from(way).as_vec2() * reach)
    }

    /// The nodes of a block. There are none outside the level.
    pub(crate) fn stops_in(&self, block: IVec2) -> impl Iterator<Item = Stop> {
        let listed = self.listed(block);
        let plain =
            (listed.is_none() && self.grid.index(block).is_some()).then(|| (Node::of(block), self.first_place(block)));
        let points = listed.map_or(&[][..], |listed| &listed.points).iter().enumerate();
        plain.into_iter().chain(points.filter_map(move |(rank, point)| Some((Node::ranked(block, rank), (*point)?.at))))
    }

    /// The nodes of a block and of the eight round it.
    pub(crate) fn stops_around(&self, block: IVec2) -> impl Iterator<Item = Stop> {
        (0..9).flat_map(move |index| self.stops_in(block + IVec2::new(index % 3 - 1, index / 3 - 1)))
    }

    /// Where a node's edges lead, if its block lists them. Any other is joined to its neighbours as in a plain grid.
    #[inline]
    pub(crate) fn edges(&self, node: Node) -> Option<&[Stop]> {
        let Listed { ends, edges, .. } = self.listed(node.block())?;
        let start = node.rank().checked_sub(1).map_or(0, |before| ends[before]);
        Some(&edges[start.into()..ends[node.rank()].into()])
    }

    /// Whether the body can go straight between points of two neighbouring blocks, if it gets through what the blocks
    /// hold. Nobody comes at a door aslant.
    pub(crate) fn joins(&self, (block, at): (IVec2, Vec2), (other, theirs): (IVec2, Vec2)) -> bool {
        let floor = self.floor();
        match floor.is_blocked(block) || floor.is_blocked(other) {
            true => (block.x == other.x || block.y == other.y) && floor.passes_barriers(at, theirs),
            false => floor.can_walk(at, theirs),
        }
    }

    /// Whether no obstacle keeps the body from going from some place in a block to a neighbouring one.
    pub(crate) fn leads_into(&self, block: IVec2, other: IVec2) -> bool {
        self.listed(block).is_none_or(|listed| listed.edges.iter().any(|(node, _)| node.block() == other))
    }

    /// The nodes of a block that are joined to one of them within it.
    pub(crate) fn piece_of(&self, first: Stop) -> Vec<Stop> {
        let (mut piece, mut visited) = (vec![first], 0);
        while let Some(&(node, _)) = piece.get(visited) {
            for &next in self.edges(node).unwrap_or_default() {
                if next.0.block() == node.block() && !piece.contains(&next) {
                    piece.push(next);
                }
            }
            visited += 1;
        }
        piece
    }

    /// The end of a link that a node is at.
    #[inline]
    pub(crate) fn link_at(&self, node: Node) -> Option<LinkEnd> {
        self.extra_point(node)?.link
    }

    pub(crate) fn stop_of(&self, end: LinkEnd) -> Option<Stop> {
        *self.link_stops.get(end.index())?
    }

    /// The node by which a legal place joins the graph: the nearest that it can walk to, or failing that slide to.
    pub(crate) fn anchor(&self, point: Vec2) -> Option<Stop> {
        let (floor, block) = (self.floor(), self.floor().block_at(point));
        if !self.is_touched(block) {
            return self.stops_in(block).next();
        }
        let mut near: Vec<Stop> =
            self.stops_around(block).filter(|(node, _)| !floor.is_blocked(node.block())).collect();
        near.sort_unstable_by_key(|(node, at)| (at.distance_squared(point).to_bits(), *node));
        let walked = near.iter().find(|(_, at)| floor.can_walk(point, *at));
        walked.or_else(|| near.iter().find(|(_, at)| floor.is_open(point, *at))).copied()
    }

    /// Each listed edge that begins in an area, for drawing.
    pub(crate) fn edges_in(&self, area: Rect) -> impl Iterator<Item = [Vec2; 2]> {
        let blocks = super::cells_in(area.min, area.max).filter(|&block| self.is_touched(block));
        blocks.flat_map(|block| self.stops_in(block)).filter(|(node, _)| node.rank() > 0).flat_map(|(node, at)| {
            self.edges(node).into_iter().flatten().filter(move |(to, _)| *to < node).map(move |&(_, to)| [at, to])
        })
    }
}
