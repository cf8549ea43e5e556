//! Exact checks and joins on triangles whose corners are whole voxels.

use std::collections::BTreeSet;

use bevy::prelude::*;

use crate::grid::{CELL, CLEARANCE, Grid};

/// A voxel is as wide as the walls' margin, so the edge of the walkable floor follows voxels exactly.
pub(super) const VOXEL: i32 = CLEARANCE as i32;
pub(super) const VOXELS_PER_CELL: i32 = CELL as i32 / VOXEL;
/// The side of a tile, in voxels.
pub(super) const TILE: i32 = 120;

pub(super) type Corners = [IVec2; 3];

/// Positive when `b` points to the left of `a`.
#[inline]
pub(super) fn cross(a: IVec2, b: IVec2) -> i64 {
    i64::from(a.x) * i64::from(b.y) - i64::from(a.y) * i64::from(b.x)
}

fn twice_area([a, b, c]: Corners) -> i64 {
    cross(b - a, c - a)
}

/// Whether a body's centre may be anywhere in this voxel.
pub(super) fn is_walkable(grid: &Grid, voxel: IVec2) -> bool {
    let is_floor = |dx, dy| !grid.is_wall((voxel + IVec2::new(dx, dy)).div_euclid(IVec2::splat(VOXELS_PER_CELL)));
    is_floor(-1, -1) && is_floor(1, -1) && is_floor(-1, 1) && is_floor(1, 1)
}

/// The walkable voxels of one tile.
pub(super) struct TileFloor(Vec<bool>);

impl TileFloor {
    pub(super) fn of(grid: &Grid, origin: IVec2) -> Self {
        let voxels = (0..TILE * TILE).map(|index| origin + IVec2::new(index % TILE, index / TILE));
        Self(voxels.map(|voxel| is_walkable(grid, voxel)).collect())
    }

    fn has(&self, voxel: IVec2) -> bool {
        (0..TILE).contains(&voxel.x) && (0..TILE).contains(&voxel.y) && self.0[(voxel.y * TILE + voxel.x) as usize]
    }

    /// The floor as runs along x, each grown upward while the next row repeats it.
    pub(super) fn rectangles(&self) -> Vec<IRect> {
        let mut rectangles: Vec<IRect> = Vec::new();
        for (y, row) in (0..).zip(self.0.chunks(TILE as usize)) {
            let mut x = 0;
            for run in row.chunk_by(|a, b| a == b) {
                let area = IRect::new(x, y, x + run.len() as i32, y + 1);
                x = area.max.x;
                if !run[0] {
                    continue;
                }
                let lies_below = |below: &&mut IRect| below.min.x == area.min.x && below.max == area.max.with_y(y);
                match rectangles.iter_mut().rev().find(lies_below) {
                    Some(below) => below.max.y += 1,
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
        let voxels = self.0.iter().filter(|&&walkable| walkable).count() as i64;
        triangles.iter().all(|&corners| twice_area(corners) > 0)
            && triangles.iter().copied().map(twice_area).sum::<i64>() == 2 * voxels
            && known.len() == 3 * triangles.len()
            && edges().all(|(a, b)| known.contains(&key(b, a)) || self.is_rim(a, b))
    }

    /// Whether the edge has floor all along its left and none on its right.
    fn is_rim(&self, from: IVec2, to: IVec2) -> bool {
        let step = (to - from).signum();
        let beside = |at: IVec2, side: IVec2| self.has(at + (step + side).min(IVec2::ZERO));
        let mut points = (0..(to - from).abs().max_element()).map(|index| from + step * index);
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
    // Tile by tile, so that triangles that are near each other are near in memory too.
    joined.sort_unstable_by_key(|&[a, b, c]| {
        let tile = (a + b + c) / (3 * TILE);
        (tile.y, tile.x, [a, b, c].map(|corner| (corner.y, corner.x)))
    });
    joined
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tile_with_a_gap_an_overlap_or_a_triangle_in_a_wall_is_rejected() {
        // One floor cell leaves the voxels from 1 to 4 walkable.
        let floor = TileFloor::of(&Grid::from_fn(1, 1, |_, _| false), IVec2::ZERO);
        let [a, b, c, d] = [(1, 1), (4, 1), (4, 4), (1, 4)].map(IVec2::from);
        let shifted = |corners: Corners| corners.map(|corner| corner + IVec2::X);
        assert!(floor.is_tiled_by(&[[a, b, c], [a, c, d]]));
        assert!(!floor.is_tiled_by(&[[a, b, c]]));
        assert!(!floor.is_tiled_by(&[[a, b, c], [a, b, d]]));
        assert!(!floor.is_tiled_by(&[shifted([a, b, c]), shifted([a, c, d])]));
    }
}
