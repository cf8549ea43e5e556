//! Lower bounds on the length of a route that know about walls: the ALT heuristic (Goldberg and
//! Harrelson, 2005). No route between two points is shorter than the difference of their distances
//! from a third, so A* need not look into rooms that only seem to be on the way.

use std::sync::Arc;

use bevy::prelude::*;

use super::{mesh::SizedMesh, wavefront::Wavefront};

const COUNT: usize = 16;
/// Searches of a mesh with fewer triangles are quick without.
const WORTH_IT: usize = 600;

type Distances = [f32; COUNT];

/// The distances from each landmark to the vertices of a level as it was made. They stay true bounds
/// as walls are added, but not once one is taken away.
#[derive(Clone, Default)]
pub(super) struct Landmarks {
    /// For each tile, a row for each vertex. There are none for a tile that has changed.
    tiles: Vec<Option<Arc<[Distances]>>>,
}

/// Between what bounds a goal's distance from each landmark lies.
#[derive(Clone)]
pub(super) struct Bearings {
    least: Distances,
    most: Distances,
}

impl Landmarks {
    /// Each is as far as can be from those before it, among the places that connect to `inside`.
    pub(super) fn of(mesh: &SizedMesh, inside: IVec2) -> Self {
        if mesh.triangle_count < WORTH_IT {
            return default();
        }
        let places: Vec<IVec2> = mesh
            .tiles
            .iter()
            .flat_map(|placed| placed.tile.vertices.iter().map(|vertex| vertex.at + placed.origin))
            .collect();
        let (mut rows, mut wavefront) = (vec![[0.0; COUNT]; places.len()], Wavefront::default());
        let mut distances_from = |source: IVec2| -> Vec<f32> {
            wavefront.start(mesh, source, None);
            wavefront.advance(mesh, f32::INFINITY, u32::MAX);
            wavefront.distances().map(|distance| if distance.is_finite() { distance } else { f32::NAN }).collect()
        };
        let mut to_nearest = distances_from(inside);
        for landmark in 0..COUNT {
            let reached = to_nearest.iter().zip(&places).filter(|(distance, _)| !distance.is_nan());
            let farthest = reached.max_by(|a, b| a.0.total_cmp(b.0)).map_or(inside, |(_, &place)| place);
            for ((row, nearest), distance) in rows.iter_mut().zip(&mut to_nearest).zip(distances_from(farthest)) {
                (row[landmark], *nearest) = (distance, if landmark == 0 { distance } else { nearest.min(distance) });
            }
        }
        let of_tile = |first: u32, count: usize| Some(rows[first as usize..][..count].into());
        Self {
            tiles: mesh.tiles.iter().map(|placed| of_tile(placed.first_vertex, placed.tile.vertices.len())).collect(),
        }
    }

    /// Without the tiles that have changed.
    pub(super) fn kept(&self, is_unchanged: impl Fn(usize) -> bool) -> Self {
        Self {
            tiles: self
                .tiles
                .iter()
                .enumerate()
                .map(|(tile, rows)| rows.clone().filter(|_| is_unchanged(tile)))
                .collect(),
        }
    }

    #[inline]
    fn row(&self, tile: u16, vertex: u16) -> Option<&Distances> {
        Some(&self.tiles.get(usize::from(tile))?.as_ref()?[usize::from(vertex)])
    }

    pub(super) fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    /// From some vertices round the goal, each with its tile and its distance from the goal.
    pub(super) fn bearings(&self, around: impl Iterator<Item = (u16, u16, f32)>) -> Bearings {
        let mut bearings = Bearings { least: [0.0; COUNT], most: [f32::INFINITY; COUNT] };
        for (row, away) in around.filter_map(|(tile, vertex, away)| Some((self.row(tile, vertex)?, away))) {
            for (landmark, distance) in row.iter().enumerate() {
                let slack = away + 2.0 + distance * 1e-4;
                bearings.least[landmark] = larger(bearings.least[landmark], distance - slack);
                bearings.most[landmark] = -larger(-bearings.most[landmark], -distance - slack);
            }
        }
        bearings
    }

    /// At least how long the route from a vertex to the goal is.
    #[inline]
    pub(super) fn at_least(&self, tile: u16, vertex: u16, goal: &Bearings) -> f32 {
        self.row(tile, vertex).map_or(0.0, |row| {
            let bounds: Distances =
                std::array::from_fn(|at| larger(larger(0.0, goal.least[at] - row[at]), row[at] - goal.most[at]));
            let fours: [f32; 4] =
                std::array::from_fn(|lane| bounds[lane..].iter().step_by(4).copied().fold(0.0, larger));
            fours.into_iter().fold(0.0, larger)
        })
    }
}

/// A distance that is not known is NaN, and so never wins as `bound`.
#[inline(always)]
fn larger(so_far: f32, bound: f32) -> f32 {
    if bound > so_far { bound } else { so_far }
}
