//! Turns the grid into triangles, one tile at a time.
//!
//! `oxidized_navigation`'s plugin links tiles in the order they finish, which would differ from run
//! to run. So each tile is baked alone, checked against the grid, and joined to the others afterwards.

use std::{
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

use super::tiling::{Corners, TILE, TileFloor, VOXELS_PER_CELL, join};
use crate::{engine::triangulate, grid::Grid};
use bevy::prelude::*;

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
            let rectangles = floor.rectangles();
            let halved = || rectangles.iter().copied().flat_map(halves).collect();
            let mut tile = join(triangulate(&rectangles, TILE).unwrap_or_else(halved));
            if !floor.is_tiled_by(&tile) {
                repaired.fetch_add(1, Ordering::Relaxed);
                tile = halved();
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
