//! Turns the grid into triangles with `oxidized_navigation`, one tile at a time.
//!
//! Its plugin links tiles in the order they finish, which would differ from run to run. So each
//! tile is baked alone, checked against the grid, and joined to the others afterwards.

use std::{
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

use bevy::prelude::*;
use oxidized_navigation::{
    Area, NavMeshSettings, build_tile_sync,
    conversion::{GeometryCollection, GeometryToConvert},
};
use parry3d::na::Point3;

use super::tiling::{Corners, TILE, TileFloor, VOXELS_PER_CELL, join};
use crate::grid::Grid;

pub(super) struct Baked {
    /// In voxels, anticlockwise, meeting edge to edge, in a canonical order.
    pub(super) triangles: Vec<Corners>,
    /// Tiles whose bake did not match the grid, and which were rebuilt from rectangles.
    pub(super) repaired_tiles: usize,
}

/// Bakes on up to `threads` threads, calling `progress` with the tiles done and the total.
pub(super) fn bake(grid: &Grid, threads: usize, progress: &(dyn Fn(usize, usize) + Sync)) -> Baked {
    let along = |cells: u32| (cells * VOXELS_PER_CELL as u32).div_ceil(TILE as u32) as usize;
    let columns = along(grid.width());
    let total = columns * along(grid.height());
    let (claimed, done, repaired) = (AtomicUsize::new(0), AtomicUsize::new(0), AtomicUsize::new(0));

    let work = || {
        let mut triangles = Vec::new();
        while let index = claimed.fetch_add(1, Ordering::Relaxed)
            && index < total
        {
            let origin = IVec2::new((index % columns) as i32, (index / columns) as i32) * TILE;
            let floor = TileFloor::of(grid, origin);
            let mut tile = bake_tile(&floor);
            if !floor.is_tiled_by(&tile) {
                repaired.fetch_add(1, Ordering::Relaxed);
                tile = floor.rectangles().into_iter().flat_map(halves).collect();
            }
            triangles.extend(tile.into_iter().map(|corners| corners.map(|corner| corner + origin)));
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, total);
        }
        triangles
    };
    let triangles = thread::scope(|scope| {
        let helpers: Vec<_> = (1..threads.min(total)).map(|_| scope.spawn(work)).collect();
        let mut triangles = work();
        for helper in helpers {
            triangles.extend(helper.join().expect("a bake thread finishes"));
        }
        triangles
    });
    Baked { triangles: join(triangles), repaired_tiles: repaired.into_inner() }
}

fn halves(area: IRect) -> [Corners; 2] {
    let (right, left) = (area.min.with_x(area.max.x), area.min.with_y(area.max.y));
    [[area.min, right, area.max], [area.min, area.max, left]]
}

fn bake_tile(floor: &TileFloor) -> Vec<Corners> {
    // An empty rim keeps the floor off the edge of the voxel field.
    const RIM: f32 = 1.0;
    // A quad that ends exactly on a voxel's edge would fill the next voxel too.
    const INSET: f32 = 0.05;

    let (mut vertices, mut faces) = (Vec::new(), Vec::new());
    for area in floor.rectangles() {
        let (low, high) = (area.min.as_vec2() + RIM + INSET, area.max.as_vec2() + RIM - INSET);
        let first = vertices.len() as u32;
        let quad = [(low.x, low.y), (low.x, high.y), (high.x, high.y), (high.x, low.y)];
        vertices.extend(quad.map(|(x, z)| Point3::new(x, 0.0, z)));
        faces.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
    }
    if faces.is_empty() {
        return Vec::new();
    }
    let geometry = GeometryCollection {
        transform: Transform::IDENTITY,
        geometry_to_convert: GeometryToConvert::ParryTriMesh(vertices.into(), faces.into()),
        area: Some(Area(0)),
    };
    let tile = build_tile_sync(vec![geometry], UVec2::ZERO, Box::new([]), &SETTINGS);
    let corner = |index: u32| (tile.vertices[index as usize].xz() - RIM).round().as_ivec2();
    // Seen from above with z as our y, its triangles run clockwise.
    let triangles = tile.polygons.iter().map(|polygon| polygon.indices.map(corner));
    join(triangles.map(|[a, b, c]| [a, c, b]).collect())
}

/// In voxels. The floor arrives with the walls' margin already removed, because the crate's own
/// erosion bevels corners, and bodies meet square ones.
const SETTINGS: NavMeshSettings = NavMeshSettings {
    cell_width: 1.0,
    cell_height: 1.0,
    tile_width: TILE as u16 + 2,
    world_half_extents: 0.0,
    world_bottom_bound: -1.5,
    max_traversable_slope_radians: 0.5,
    walkable_height: 2,
    walkable_radius: 0,
    step_height: 1,
    min_region_area: 0,
    max_region_area_to_merge_into: 500,
    max_edge_length: 2 * TILE as u16,
    // The default of 1.1 tears the mesh.
    max_contour_simplification_error: 0.5,
    max_tile_generation_tasks: None,
};
