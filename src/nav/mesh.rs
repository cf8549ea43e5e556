//! The baked triangles, linked, with the tables that queries need.

use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;

use super::{
    bake::bake,
    tiling::{Corners, VOXEL, cross, is_walkable},
};
use crate::grid::{CELL, Grid, Regions, floor};

/// In place of an index: nothing there.
pub(super) const NONE: u32 = u32::MAX;

/// Triangles that cover exactly the places where a body's centre may be. Clones share them.
#[derive(Resource, Clone)]
pub struct NavMesh(pub(super) Arc<Tables>);

pub(super) struct Tables {
    grid: Grid,
    regions: Regions,
    pub(super) vertices: Vec<Vertex>,
    pub(super) triangles: Vec<Triangle>,
    pub(super) triangles_at_vertex: Lists,
    triangles_in_cell: Lists,
    repaired_tiles: usize,
}

/// Positions are whole centimetres, so that every left-or-right test is exact.
#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub(super) at: IVec2,
    /// At a corner that routes can bend round, the diagonal that points into the wall; else zero.
    pub(super) wall: IVec2,
}

#[derive(Clone, Copy)]
pub(super) struct Triangle {
    /// Anticlockwise. Edge `i` runs from corner `i` to the next.
    pub(super) corners: Corners,
    pub(super) vertices: [u32; 3],
    /// The same edge as the neighbour numbers it, as `4 × triangle + edge`, or [`NONE`] at a wall.
    pub(super) across: [u32; 3],
}

impl Triangle {
    #[inline]
    pub(super) fn holds(&self, point: IVec2) -> bool {
        let [a, b, c] = self.corners.map(|corner| corner - point);
        (cross(a, b) | cross(b, c) | cross(c, a)) >= 0
    }
}

impl NavMesh {
    /// Bakes the mesh for a grid. [`NavPlugin`](crate::NavPlugin) does this for you.
    pub fn bake(grid: &Grid) -> Self {
        Self::bake_with_progress(grid, 1, &|_, _| {})
    }

    /// `progress` gets the number of tiles done and the total.
    pub(crate) fn bake_with_progress(grid: &Grid, threads: usize, progress: &(dyn Fn(usize, usize) + Sync)) -> Self {
        let baked = bake(grid, threads, progress);
        let (vertices, triangles) = link(grid, &baked.triangles);
        let numbered = || (0..).zip(&triangles);
        let at_vertex = numbered().flat_map(|(index, triangle)| triangle.vertices.map(|vertex| (vertex, index)));
        let in_cell = numbered().flat_map(|(index, triangle)| {
            let cells = cells_under(triangle.corners).filter_map(|cell| grid.index(cell));
            cells.map(move |cell| (cell as u32, index))
        });
        Self(Arc::new(Tables {
            grid: grid.clone(),
            regions: Regions::of(grid),
            triangles_at_vertex: Lists::new(vertices.len(), at_vertex.collect()),
            triangles_in_cell: Lists::new((grid.width() * grid.height()) as usize, in_cell.collect()),
            vertices,
            triangles,
            repaired_tiles: baked.repaired_tiles,
        }))
    }

    pub(crate) fn grid(&self) -> &Grid {
        &self.0.grid
    }

    pub(crate) fn regions(&self) -> &Regions {
        &self.0.regions
    }

    pub(crate) fn repaired_tiles(&self) -> usize {
        self.0.repaired_tiles
    }

    pub(crate) fn triangle_count(&self) -> usize {
        self.0.triangles.len()
    }

    pub(crate) fn triangle(&self, index: u32) -> [Vec2; 3] {
        self.0.triangles[index as usize].corners.map(|corner| corner.as_vec2())
    }

    /// The triangles that touch a cell.
    #[inline]
    pub(crate) fn triangles_in(&self, cell: IVec2) -> &[u32] {
        self.grid().index(cell).map_or(&[], |index| self.0.triangles_in_cell.get(index))
    }

    /// The triangles that hold a point: several, if it is on an edge.
    #[inline]
    pub(super) fn triangles_holding(&self, point: IVec2) -> impl Iterator<Item = u32> {
        let nearby = self.triangles_in(point / CELL as i32).iter().copied();
        nearby.filter(move |&index| self.0.triangles[index as usize].holds(point))
    }

    /// Whether both points are on floor, with a way between them.
    #[inline]
    pub fn connects(&self, a: Vec2, b: Vec2) -> bool {
        let [a, b] = [a, b].map(|point| self.regions().label(Grid::cell_at(point)));
        a.is_some() && a == b
    }

    /// Every floor cell that can be walked to from a point, row by row from the bottom.
    pub fn reachable_cells(&self, from: Vec2) -> Vec<IVec2> {
        let region = self.regions().label(Grid::cell_at(from));
        region.map(|region| self.regions().cells_of(region).collect()).unwrap_or_default()
    }

    /// The number of separate pieces of mesh, which a sound bake makes equal to the grid's regions.
    pub(crate) fn piece_count(&self) -> usize {
        let triangles = &self.0.triangles;
        let mut seen = vec![false; triangles.len()];
        let mut starts_piece = |first: usize| {
            let fresh = !seen[first];
            let mut open = vec![first];
            while let Some(index) = open.pop() {
                if !std::mem::replace(&mut seen[index], true) {
                    let edges = triangles[index].across.into_iter().filter(|&edge| edge != NONE);
                    open.extend(edges.map(|edge| edge as usize / 4));
                }
            }
            fresh
        };
        (0..triangles.len()).filter(|&first| starts_piece(first)).count()
    }
}

/// The nearest whole centimetre. The mesh's rim is whole too, so a legal point stays legal.
#[inline]
pub(super) fn whole(point: Vec2) -> IVec2 {
    IVec2::new(floor(point.x + 0.5), floor(point.y + 0.5))
}

fn link(grid: &Grid, baked: &[Corners]) -> (Vec<Vertex>, Vec<Triangle>) {
    let mut vertices = Vec::new();
    let mut numbers = BTreeMap::new();
    let mut number = |voxel: IVec2| {
        *numbers.entry(voxel.to_array()).or_insert_with(|| {
            vertices.push(Vertex { at: voxel * VOXEL, wall: wall_side(grid, voxel) });
            vertices.len() as u32 - 1
        })
    };
    let mut triangles: Vec<Triangle> = Vec::with_capacity(baked.len());
    let mut unmatched = BTreeMap::new();
    for (index, corners) in (0_u32..).zip(baked) {
        let ends = corners.map(&mut number);
        let across = [0, 1, 2].map(|edge| {
            let (from, to, own) = (ends[edge], ends[(edge + 1) % 3], 4 * index + edge as u32);
            let Some(other) = unmatched.remove(&(to, from)) else {
                unmatched.insert((from, to), own);
                return NONE;
            };
            triangles[other as usize / 4].across[other as usize % 4] = own;
            other
        });
        triangles.push(Triangle { corners: corners.map(|corner| corner * VOXEL), vertices: ends, across });
    }
    (vertices, triangles)
}

/// A route bends only where exactly one of the four voxels round a vertex is blocked.
fn wall_side(grid: &Grid, vertex: IVec2) -> IVec2 {
    let diagonals = [(-1, -1), (1, -1), (-1, 1), (1, 1)].map(IVec2::from).into_iter();
    let mut blocked = diagonals.filter(|side| !is_walkable(grid, vertex + side.min(IVec2::ZERO)));
    match (blocked.next(), blocked.next()) {
        (Some(side), None) => side,
        _ => IVec2::ZERO,
    }
}

/// Every cell that the triangle touches, and at most a hair more.
fn cells_under(corners: Corners) -> impl Iterator<Item = IVec2> {
    let [a, b, c] = corners.map(|corner| corner.as_vec2());
    let rows = floor(a.y.min(b.y).min(c.y) / CELL)..=floor(a.y.max(b.y).max(c.y) / CELL);
    rows.flat_map(move |row| {
        let (bottom, top) = (row as f32 * CELL, (row + 1) as f32 * CELL);
        let (mut left, mut right) = (f32::MAX, f32::MIN);
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let (low, high) = (from.y.min(to.y).max(bottom), from.y.max(to.y).min(top));
            // A level edge ends where the other two do.
            if from.y != to.y && low <= high {
                for x in [low, high].map(|y| from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y)) {
                    (left, right) = (left.min(x), right.max(x));
                }
            }
        }
        (floor((left - 0.1) / CELL)..=floor((right + 0.1) / CELL)).map(move |column| IVec2::new(column, row))
    })
}

/// Many short lists in one allocation.
pub(super) struct Lists {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Lists {
    /// From `(list, item)` pairs.
    fn new(count: usize, mut pairs: Vec<(u32, u32)>) -> Self {
        pairs.sort_unstable();
        let mut starts = vec![0; count + 1];
        for &(list, _) in &pairs {
            starts[list as usize + 1] += 1;
        }
        for list in 0..count {
            starts[list + 1] += starts[list];
        }
        Self { starts, items: pairs.iter().map(|pair| pair.1).collect() }
    }

    #[inline]
    pub(super) fn get(&self, list: usize) -> &[u32] {
        &self.items[self.starts[list] as usize..self.starts[list + 1] as usize]
    }
}
