//! The triangles of one tile, linked, with the tables that searches need.
//!
//! A tile knows neither its place nor its neighbours. So an edit replaces one tile and touches no
//! other, and a level's many open tiles are all the same one.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::tiling::{CELL_CM, Corners, TILE_CM, TileFloor, cross};
use crate::ai::world::{CELL, TILE, floor};

/// In place of an edge: a wall.
pub(super) const WALL: u16 = u16::MAX;
/// In place of an edge: this plus an index into [`SIDES`](crate::ai::world::SIDES) is the seam on that side.
pub(super) const SEAM: u16 = WALL - 4;

pub(super) struct Tile {
    pub(super) floor: TileFloor,
    pub(super) vertices: Vec<Vertex>,
    pub(super) triangles: Vec<Triangle>,
    pub(super) triangles_at_vertex: Lists,
    triangles_in_cell: Lists,
    /// The edges along each seam.
    pub(super) seams: [Vec<u16>; 4],
    /// Its bake did not match its floor, so it was rebuilt from rectangles.
    pub(super) is_repaired: bool,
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
    pub(super) vertices: [u16; 3],
    /// The same edge as the neighbour numbers it, as `4 × triangle + edge`, or a [`SEAM`] or [`WALL`].
    pub(super) across: [u16; 3],
}

impl Triangle {
    #[inline]
    pub(super) fn holds(&self, point: IVec2) -> bool {
        let [a, b, c] = self.corners.map(|corner| corner - point);
        (cross(a, b) | cross(b, c) | cross(c, a)) >= 0
    }
}

/// The triangle and the corner that an edge starts at.
#[inline(always)]
pub(super) fn split(edge: u16) -> (usize, usize) {
    (usize::from(edge / 4), usize::from(edge % 4))
}

impl Tile {
    /// From triangles that cover the floor and meet edge to edge.
    pub(super) fn new(floor: TileFloor, cover: &[Corners], is_repaired: bool) -> Self {
        let (vertices, mut triangles) = link(&floor, cover);
        flip_to_delaunay(&mut triangles);
        let numbered = || (0_u16..).zip(&triangles);
        let at_vertex = numbered().flat_map(|(index, triangle)| triangle.vertices.map(|vertex| (vertex, index)));
        let in_cell = numbered().flat_map(|(index, triangle)| cells_under(triangle.corners).map(move |at| (at, index)));
        let edges = || numbered().flat_map(|(index, triangle)| (4 * index..).zip(triangle.across));
        let along = |side: usize| edges().filter(|(_, to)| *to == SEAM + side as u16).map(|(edge, _)| edge).collect();
        Self {
            triangles_at_vertex: Lists::new(vertices.len(), &at_vertex.collect::<Vec<_>>()),
            triangles_in_cell: Lists::new((TILE * TILE) as usize, &in_cell.collect::<Vec<_>>()),
            seams: std::array::from_fn(along),
            floor,
            vertices,
            triangles,
            is_repaired,
        }
    }

    /// The triangles that hold a point: several, if it is on an edge.
    #[inline]
    pub(super) fn triangles_holding(&self, point: IVec2) -> impl Iterator<Item = u16> {
        let nearby = self.triangles_near(point).iter().copied();
        nearby.filter(move |&index| self.triangles[usize::from(index)].holds(point))
    }

    /// Those that reach into a point's cell.
    #[inline]
    pub(super) fn triangles_near(&self, point: IVec2) -> &[u16] {
        let cell = (point.as_uvec2() / CELL_CM as u32).min(UVec2::splat(TILE as u32 - 1));
        self.triangles_in_cell.get((cell.y * TILE as u32 + cell.x) as usize)
    }
}

fn link(floor: &TileFloor, cover: &[Corners]) -> (Vec<Vertex>, Vec<Triangle>) {
    let (mut vertices, mut numbers) = (Vec::new(), BTreeMap::new());
    let mut number = |at: IVec2| {
        *numbers.entry(at.to_array()).or_insert_with(|| {
            vertices.push(Vertex { at, wall: floor.wall_side(at) });
            vertices.len() as u16 - 1
        })
    };
    let (mut triangles, mut unmatched) = (Vec::<Triangle>::with_capacity(cover.len()), BTreeMap::new());
    for (index, &corners) in (0_u16..).zip(cover) {
        let ends = corners.map(&mut number);
        let across = [0, 1, 2].map(|edge| {
            let (next, own) = ((edge + 1) % 3, 4 * index + edge as u16);
            let Some(other) = unmatched.remove(&(ends[next], ends[edge])) else {
                unmatched.insert((ends[edge], ends[next]), own);
                let (low, high) = (corners[edge].min(corners[next]), corners[edge].max(corners[next]));
                let is_on = [low.x == TILE_CM, low.y == TILE_CM, high.x == 0, high.y == 0];
                return is_on.iter().position(|&is_on| is_on).map_or(WALL, |side| SEAM + side as u16);
            };
            triangles[split(other).0].across[split(other).1] = own;
            other
        });
        triangles.push(Triangle { corners, vertices: ends, across });
    }
    (vertices, triangles)
}

/// Lawson's flips. A line crosses fewer fat triangles than thin ones.
fn flip_to_delaunay(triangles: &mut [Triangle]) {
    let mut open: Vec<u16> = (0..4 * triangles.len() as u16).filter(|edge| edge % 4 < 3).collect();
    while let Some(edge) = open.pop() {
        let (first, corner) = split(edge);
        let other = triangles[first].across[corner];
        if other >= SEAM {
            continue;
        }
        let [own, theirs] = [edge, other].map(|edge| {
            let (triangle, turn) = (triangles[split(edge).0], [0, 1, 2].map(|by| (split(edge).1 + by) % 3));
            turn.map(|corner| (triangle.corners[corner], triangle.vertices[corner], triangle.across[corner]))
        });
        let [a, b, c] = own.map(|corner| corner.0 - theirs[2].0);
        let lifted = |point: IVec2| i64::from(point.length_squared());
        if lifted(a) * cross(b, c) + lifted(b) * cross(c, a) + lifted(c) * cross(a, b) <= 0 {
            continue;
        }
        let ends = [first, split(other).0];
        for (index, twin, keeps, gains) in [(ends[0], ends[1], own, theirs), (ends[1], ends[0], theirs, own)] {
            triangles[index] = Triangle {
                corners: [keeps[2].0, keeps[0].0, gains[2].0],
                vertices: [keeps[2].1, keeps[0].1, gains[2].1],
                across: [keeps[2].2, gains[1].2, 4 * twin as u16 + 2],
            };
            for (own, outer) in (4 * index as u16..).zip([keeps[2].2, gains[1].2]).filter(|(_, outer)| *outer < SEAM) {
                triangles[split(outer).0].across[split(outer).1] = own;
                open.push(own);
            }
        }
    }
}

/// Every cell of the tile that the triangle touches, and at most a hair more.
fn cells_under(corners: Corners) -> impl Iterator<Item = u16> {
    let [a, b, c] = corners.map(|corner| corner.as_vec2());
    let cell = |along: f32| floor(along / CELL).clamp(0, TILE - 1);
    (cell(a.y.min(b.y).min(c.y))..=cell(a.y.max(b.y).max(c.y))).flat_map(move |row| {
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
        (cell(left - 0.1)..=cell(right + 0.1)).map(move |column| (row * TILE + column) as u16)
    })
}

/// Many short lists in one allocation.
pub(super) struct Lists {
    starts: Vec<u32>,
    items: Vec<u16>,
}

impl Lists {
    /// From `(list, item)` pairs.
    fn new(count: usize, pairs: &[(u16, u16)]) -> Self {
        let (mut starts, mut items) = (vec![0; count + 1], vec![0; pairs.len()]);
        for &(list, _) in pairs {
            starts[usize::from(list)] += 1;
        }
        for list in 0..count {
            starts[list + 1] += starts[list];
        }
        for &(list, item) in pairs.iter().rev() {
            starts[usize::from(list)] -= 1;
            items[starts[usize::from(list)] as usize] = item;
        }
        Self { starts, items }
    }

    #[inline]
    pub(super) fn get(&self, list: usize) -> &[u16] {
        &self.items[self.starts[list] as usize..self.starts[list + 1] as usize]
    }
}
