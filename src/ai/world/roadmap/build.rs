//! Lists the nodes and edges of the blocks round a change.

use std::{f32::consts::PI, sync::Arc};

use bevy::prelude::*;

use super::{CHUNK, CHUNK_AREA, Chunk, Listed, Node, Point, Roadmap};
use crate::ai::{
    math::{distance_to_segment, unit_at},
    world::{CellKind, Clearance, Fixtures, Grid, LinkEnd, fixtures::Edge, shaped_floor::SPARE},
};

/// An outline's nodes lie at most this far beyond the body's clearance, and at most `SPACING` apart, which keeps each in
/// a block next to the last. In centimetres.
const OVERSHOOT: f32 = 10.0;
const SPACING: f32 = 80.0;
/// With so many nodes to a half circle, the way round is 2.3% longer than the arc.
const FEWEST_IN_A_CAP: u32 = 6;
/// A node's rank has seven bits.
const MOST_POINTS: usize = 64;
/// From the middle of a block to its corner.
const HALF_DIAGONAL: f32 = 71.0;

impl Roadmap {
    /// `None` for a level that needs none.
    pub(crate) fn of(grid: &Grid, clearance: Clearance) -> Option<Self> {
        grid.needs_roadmap().then_some(())?;
        let [columns, rows] = [grid.width(), grid.height()].map(|side| side.div_ceil(CHUNK as u32) as i32);
        let chunks = vec![(None, 0); (columns * rows) as usize];
        let empty = Self { grid: grid.clone(), clearance, columns, chunks, extras: 0, link_stops: Vec::new() };
        empty.edited(grid, &Fixtures::default().differences(grid.routed(), grid))
    }

    /// How many blocks from a changed cell its nodes may change. Its edges may change one farther.
    pub(crate) fn reach(clearance: Clearance) -> i32 {
        clearance.span() + 1
    }

    /// For a grid that differs from this one's in the `changed` cells.
    pub(crate) fn edited(&self, grid: &Grid, changed: &[IVec2]) -> Option<Self> {
        let mut new = Self { grid: grid.needs_roadmap().then(|| grid.at_rest())?, ..self.clone() };
        let link_ends = new.link_places();
        // An end that is pushed aside, or has no room any more, may be in a block that the change does not reach.
        let was_at = |end: LinkEnd| self.stop_of(end).map(|(_, at)| at);
        let moved = link_ends.iter().filter(|&&(end, at)| was_at(end) != at);
        let mut changed = changed.to_vec();
        changed.extend(moved.flat_map(|&(end, at)| [was_at(end), at]).flatten().map(Grid::cell_at));
        for block in new.blocks_near(&changed, Self::reach(self.clearance)) {
            let points = new.touched_points(block, &link_ends);
            new.set(block, points.map(|points| Listed { is_touched: true, points, ..default() }));
        }
        let relisted = new.blocks_near(&changed, Self::reach(self.clearance) + 1);
        for &block in &relisted {
            let listed = new.with_edges(block);
            new.set(block, listed);
        }
        new.count_extras(&relisted);
        let stop_of = |&(end, at): &(LinkEnd, Option<Vec2>)| {
            new.stops_in(new.floor().block_at(at?)).find(|&(node, _)| new.link_at(node) == Some(end))
        };
        new.link_stops = link_ends.iter().map(stop_of).collect();
        Some(new)
    }

    /// Where the body stands to use each end, if it can.
    fn link_places(&self) -> Vec<(LinkEnd, Option<Vec2>)> {
        let place = |at: Vec2| {
            let is_near = |room: &Vec2| (*room - at).abs().max_element() <= self.clearance.cm() + SPARE;
            self.floor().find_room(at, 16).filter(is_near).filter(|&room| self.floor().is_open(at, room))
        };
        self.grid.link_ends().map(|(end, at)| (end, place(at))).collect()
    }

    /// Each once, chunk by chunk.
    fn blocks_near(&self, cells: &[IVec2], reach: i32) -> Vec<IVec2> {
        let (mut marks, last) = (vec![0_u64; self.chunks.len()], Grid::cell_at(self.grid.extent()) - 1);
        for &cell in cells {
            let (low, high) = ((cell - reach).max(IVec2::ZERO), (cell + reach).min(last));
            for block in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y))) {
                let (chunk, within) = self.slot(block);
                marks[chunk] |= 1 << within;
            }
        }
        let in_chunk = |(chunk, bits): (i32, u64)| {
            let corner = IVec2::new(chunk % self.columns, chunk / self.columns) * CHUNK;
            (0..CHUNK * CHUNK)
                .filter(move |at| bits >> at & 1 == 1)
                .map(move |at| corner + IVec2::new(at % CHUNK, at / CHUNK))
        };
        (0..).zip(marks).filter(|(_, bits)| *bits != 0).flat_map(in_chunk).collect()
    }

    fn set(&mut self, block: IVec2, listed: Option<Listed>) {
        if listed.is_some() || self.listed(block).is_some() {
            let (chunk, within) = self.slot(block);
            let empty = || Arc::new(Chunk { blocks: [const { None }; CHUNK_AREA], extras_before: [0; CHUNK_AREA + 1] });
            Arc::make_mut(self.chunks[chunk].0.get_or_insert_with(empty)).blocks[within] = listed.map(Arc::new);
        }
    }

    fn count_extras(&mut self, changed: &[IVec2]) {
        let mut chunks: Vec<usize> = changed.iter().map(|&block| self.slot(block).0).collect();
        chunks.dedup();
        for chunk in chunks {
            if let Some(Chunk { blocks, extras_before }) = self.chunks[chunk].0.as_mut().map(Arc::make_mut) {
                for (index, listed) in blocks.iter().enumerate() {
                    extras_before[index + 1] =
                        extras_before[index] + listed.as_ref().map_or(0, |it| it.points.len() as u16 - 1);
                }
            }
        }
        self.extras = 0;
        for (chunk, before) in &mut self.chunks {
            *before = self.extras as u32;
            self.extras += chunk.as_ref().map_or(0, |chunk| usize::from(chunk.extras_before[CHUNK_AREA]));
        }
    }

    /// The nodes of a block, if an obstacle or a link touches it.
    fn touched_points(&self, block: IVec2, link_ends: &[(LinkEnd, Option<Vec2>)]) -> Option<Vec<Option<Point>>> {
        let (floor, reach) = (self.floor(), self.clearance.cm() + OVERSHOOT + HALF_DIAGONAL);
        let (centre, first) = (floor.centre(block), self.first_place(block));
        let own_ends = link_ends.iter().filter_map(|&(end, at)| Some(Point { at: at?, link: Some(end) }));
        let own_ends: Vec<Point> = own_ends.filter(|point| floor.block_at(point.at) == block).collect();
        (!own_ends.is_empty() || self.grid.has_barrier_across(centre, centre, reach)).then_some(())?;
        let mut places = Vec::new();
        if !floor.is_blocked(block) {
            let mut edges: Vec<Edge> = Vec::new();
            self.grid.visit_edges(centre, reach, |edge| {
                let is_near = distance_to_segment(centre, edge.ends[0], edge.ends[1]) < edge.radius + reach;
                let is_same =
                    |other: &Edge| (other.ends, other.radius, other.is_last) == (edge.ends, edge.radius, edge.is_last);
                if is_near && !edges.iter().any(is_same) {
                    edges.push(*edge);
                }
            });
            edges.iter().for_each(|edge| self.trace_outline(edge, centre, &mut places));
            places.extend(self.corners(floor.blocked_around(block, u16::MAX)).map(|corner| centre + corner));
            places.retain(|&at| at != first && floor.block_at(at) == block && floor.fits(at));
            // The order of the edges depends on obstacles far away.
            places.sort_unstable_by_key(|at| (at.y.to_bits(), at.x.to_bits()));
            places.dedup();
        }
        let first = floor.passes_barriers(first, first).then_some(Point { at: first, link: None });
        let others = own_ends.into_iter().chain(places.into_iter().map(|at| Point { at, link: None }));
        Some(std::iter::once(first).chain(others.map(Some)).take(MOST_POINTS).collect())
    }

    /// Adds the corners of a polygon round a grown edge, or at least those within a cell of `centre`. The edge that
    /// follows it in a polygon gives the cap at its end.
    fn trace_outline(&self, edge: &Edge, centre: Vec2, places: &mut Vec<Vec2>) {
        let ([start, end], radius) = (edge.ends, edge.radius + self.clearance.cm() + 2.0 * SPARE);
        let (length, along) = (start.distance(end), (end - start).normalize_or(Vec2::X));
        let parts = (length / SPACING).ceil();
        if parts > 0.0 {
            let nearest = ((centre - start).dot(along) / length * parts) as i32;
            for part in (nearest - 2..=nearest + 2).filter(|&part| part >= 0 && (part as f32) < parts) {
                let middle = start.lerp(end, (part as f32 + 0.5) / parts);
                places.extend([middle + along.perp() * radius, middle - along.perp() * radius]);
            }
        }
        let count = FEWEST_IN_A_CAP.max((PI * radius / SPACING) as u32 + 1);
        let half_turn = unit_at(PI / (2 * count) as f32);
        let (first, turn) = (along.perp().rotate(half_turn) * (radius / half_turn.x), half_turn.rotate(half_turn));
        for spoke in std::iter::successors(Some(first), |spoke| Some(spoke.rotate(turn))).take(count as usize) {
            places.push(start + spoke);
            places.extend(edge.is_last.then_some(end - spoke));
        }
    }

    /// A block as it is to be listed, now that every touched one has its nodes.
    fn with_edges(&self, block: IVec2) -> Option<Listed> {
        let can_be_entered = |block: IVec2| {
            let mut kinds = self.grid.block(block, self.clearance.span());
            kinds.all(|kind| !kind.stops(self.clearance.flies()) || matches!(kind, CellKind::Door | CellKind::WeakWall))
        };
        let nine = || (0..9).map(|index| block + IVec2::new(index % 3 - 1, index / 3 - 1));
        nine().any(|other| self.is_touched(other)).then_some(())?;
        let mut listed = match self.listed(block).filter(|listed| listed.is_touched) {
            Some(old) => Listed { is_touched: true, points: old.points.clone(), ..default() },
            None => Listed { points: vec![Some(Point { at: self.first_place(block), link: None })], ..default() },
        };
        // The nodes of a block that is not touched are not read from its list, which may be out of date.
        let stops_in = |other: IVec2| match self.is_touched(other) {
            true => self.stops_in(other).collect(),
            false => vec![(Node::of(other), self.first_place(other))],
        };
        let around: Vec<_> =
            nine().filter(|&other| can_be_entered(block) && can_be_entered(other)).flat_map(stops_in).collect();
        for (rank, point) in listed.points.iter().enumerate() {
            if let Some(Point { at, .. }) = *point {
                let others = around.iter().filter(|(other, _)| *other != Node::ranked(block, rank));
                listed
                    .edges
                    .extend(others.filter(|&&(other, theirs)| self.joins((block, at), (other.block(), theirs))));
            }
            listed.ends.push(listed.edges.len() as u16);
        }
        Some(listed)
    }
}
