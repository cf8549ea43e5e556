//! The floor of one tile, and exact checks and joins on triangles over it. All in whole centimetres
//! from the tile's corner.

use std::collections::BTreeSet;

use bevy::prelude::*;

use crate::ai::world::{CELL, SizedFloor, TILE};

pub(super) const CELL_CM: i32 = CELL as i32;
pub(super) const TILE_CM: i32 = TILE * CELL_CM;
/// Each cell is cut in three along each axis: a margin, the middle and a margin.
const STRIPS: i32 = 3 * TILE;

pub(super) type Corners = [IVec2; 3];

/// Positive when `b` points to the left of `a`.
#[inline]
pub(super) fn cross(a: IVec2, b: IVec2) -> i64 {
    i64::from(a.x) * i64::from(b.y) - i64::from(a.y) * i64::from(b.x)
}

fn twice_area([a, b, c]: Corners) -> i64 {
    cross(b - a, c - a)
}

/// All that a tile's triangles depend on, so tiles that are alike are baked once.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TileFloor {
    /// A bit for each blocked block of the tile and of the ring round it, by row.
    blocked: [u32; TILE as usize + 2],
    margin: i32,
}

impl TileFloor {
    pub(super) fn of(floor: SizedFloor, margin: i32, corner: IVec2) -> Self {
        let row = |y: usize| {
            let is_blocked = |x: &i32| floor.is_blocked(corner + IVec2::new(*x, y as i32) - 1);
            (0..TILE + 2).filter(is_blocked).map(|x| 1 << x).sum()
        };
        Self { blocked: std::array::from_fn(row), margin }
    }

    /// Whether a body's centre may be in the square centimetre above and to the right of a point.
    fn has(&self, point: IVec2) -> bool {
        let [low, high] = [-self.margin, self.margin].map(|reach| (point + reach + CELL_CM) / CELL_CM);
        (self.blocked[low.y as usize] | self.blocked[high.y as usize]) & (1 << low.x | 1 << high.x) == 0
    }

    /// A route bends only where exactly one of the four quarters round a vertex is blocked. This is the
    /// diagonal that points into that one, or else zero.
    pub(super) fn wall_side(&self, vertex: IVec2) -> IVec2 {
        let diagonals = [(-1, -1), (1, -1), (-1, 1), (1, 1)].map(IVec2::from).into_iter();
        let mut blocked = diagonals.filter(|side| !self.has(vertex + side.min(IVec2::ZERO)));
        match (blocked.next(), blocked.next()) {
            (Some(side), None) => side,
            _ => IVec2::ZERO,
        }
    }

    /// The floor as runs along x, each grown upward while the next row repeats it.
    pub(super) fn rectangles(&self) -> Vec<IRect> {
        let edge = |strip: i32| strip / 3 * CELL_CM + [0, self.margin, CELL_CM - self.margin][strip as usize % 3];
        let mut rectangles: Vec<IRect> = Vec::new();
        for y in 0..STRIPS {
            let row: [bool; STRIPS as usize] = std::array::from_fn(|x| self.has(IVec2::new(edge(x as i32), edge(y))));
            let mut x = 0;
            for run in row.chunk_by(|a, b| a == b) {
                let area = IRect::new(edge(x), edge(y), edge(x + run.len() as i32), edge(y + 1));
                x += run.len() as i32;
                if !run[0] {
                    continue;
                }
                let lies_below =
                    |below: &&mut IRect| below.min.x == area.min.x && below.max == area.max.with_y(edge(y));
                match rectangles.iter_mut().rev().find(lies_below) {
                    Some(below) => below.max.y = area.max.y,
                    None => rectangles.push(area),
                }
            }
        }
        rectangles
    }

    /// Whether the triangles cover this floor exactly once and nothing else: they face up, their
    /// areas add up, and each edge is either shared with a neighbour or runs along the floor's rim.
    pub(super) fn is_tiled_by(&self, triangles: &[Corners]) -> bool {
        let key = |a: IVec2, b: IVec2| [a.x, a.y, b.x, b.y];
        let edges = || triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
        let known: BTreeSet<_> = edges().map(|(a, b)| key(a, b)).collect();
        let area: i32 = self.rectangles().iter().map(|area| area.size().element_product()).sum();
        triangles.iter().all(|&corners| twice_area(corners) > 0)
            && triangles.iter().copied().map(twice_area).sum::<i64>() == 2 * i64::from(area)
            && known.len() == 3 * triangles.len()
            && edges().all(|(a, b)| known.contains(&key(b, a)) || self.is_rim(a, b))
    }

    /// Whether the edge has floor all along its left and none on its right.
    fn is_rim(&self, from: IVec2, to: IVec2) -> bool {
        let step = (to - from).signum();
        let beside = |at: IVec2, side: IVec2| {
            let point = at + (step + side).min(IVec2::ZERO);
            point.min_element() >= 0 && point.max_element() < TILE_CM && self.has(point)
        };
        let mut points = (0..(to - from).abs().max_element()).step_by(5).map(|along| from + step * along);
        (step.x == 0 || step.y == 0) && points.all(|at| beside(at, step.perp()) && !beside(at, -step.perp()))
    }
}

/// Splits triangles wherever a neighbour's corner lies on a level or upright edge, so that
/// neighbours share whole edges, and sorts the result.
pub(super) fn join(mut open: Vec<Corners>) -> Vec<Corners> {
    let points = || open.iter().flatten();
    let by_column: BTreeSet<_> = points().map(|point| (point.x, point.y)).collect();
    let by_row: BTreeSet<_> = points().map(|point| (point.y, point.x)).collect();
    let inside = |a: IVec2, b: IVec2| {
        let between = |set: &BTreeSet<(i32, i32)>, line: i32, a: i32, b: i32| {
            set.range((line, a.min(b) + 1)..(line, a.max(b))).next().map(|point| point.1)
        };
        if a.x == b.x {
            between(&by_column, a.x, a.y, b.y).map(|y| a.with_y(y))
        } else if a.y == b.y {
            between(&by_row, a.y, a.x, b.x).map(|x| a.with_x(x))
        } else {
            None
        }
    };

    open.retain(|&corners| twice_area(corners) != 0);
    let mut joined = Vec::with_capacity(open.len());
    while let Some([a, b, c]) = open.pop() {
        let turns = [[a, b, c], [b, c, a], [c, a, b]];
        match turns.into_iter().find_map(|[a, b, c]| Some((a, inside(a, b)?, b, c))) {
            Some((a, split, b, c)) => open.extend([[a, split, c], [split, b, c]]),
            None => joined.push([a, b, c]),
        }
    }
    joined.sort_unstable_by_key(|corners| corners.map(|corner| (corner.y, corner.x)));
    joined
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ai::world::{Clearance, Grid};

    #[test]
    fn a_tile_with_a_gap_an_overlap_or_a_triangle_in_a_wall_is_rejected() {
        let floor = TileFloor::of(Grid::from_fn(1, 1, |_, _| false).floor_for(Clearance::SMALL), 20, IVec2::ZERO);
        let [a, b, c, d] = [(20, 20), (80, 20), (80, 80), (20, 80)].map(IVec2::from);
        let shifted = |corners: Corners| corners.map(|corner| corner + IVec2::X * 20);
        assert!(floor.is_tiled_by(&[[a, b, c], [a, c, d]]));
        assert!(!floor.is_tiled_by(&[[a, b, c]]));
        assert!(!floor.is_tiled_by(&[[a, b, c], [a, b, d]]));
        assert!(!floor.is_tiled_by(&[shifted([a, b, c]), shifted([a, c, d])]));
    }
}
