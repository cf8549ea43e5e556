//! Turns the floor of tiles into triangles.
//!
//! `oxidized_navigation`'s plugin links tiles in the order they finish, which would differ from run
//! to run. So each tile is baked alone and checked against the grid. That takes milliseconds, so
//! edits and larger bodies, which cannot wait, get tiles that are cut into rectangles.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

use bevy::prelude::*;

use super::{
    tile::Tile,
    tiling::{Corners, TILE_CM, TileFloor, join},
};
use crate::platform::engine::triangulate;

/// As wide as a small body's margin, so that the edge of its floor follows voxels exactly. In centimetres.
const VOXEL: i32 = 20;

/// Gets the tiles done and the total.
pub(super) type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// For a small body's floor. The crate now and then paves over a pillar that one of its regions
/// surrounds, so a tile that comes out wrong is baked again in bands, which no region spans.
pub(super) fn bake_well(floor: &TileFloor) -> Tile {
    let in_voxels = |area: IRect| IRect::from_corners(area.min / VOXEL, area.max / VOXEL);
    let voxels: Vec<_> = floor.rectangles().into_iter().map(in_voxels).collect();
    for bands in [1, 2, 5] {
        let Some(triangles) = triangulate(&voxels, TILE_CM / VOXEL, bands) else {
            return bake_quickly(floor);
        };
        let cover = join(triangles.into_iter().map(|corners| corners.map(|corner| corner * VOXEL)).collect());
        if floor.is_tiled_by(&cover) {
            return Tile::new(floor.clone(), &cover, false);
        }
    }
    Tile::new(floor.clone(), &halved_rectangles(floor), true)
}

pub(super) fn bake_quickly(floor: &TileFloor) -> Tile {
    Tile::new(floor.clone(), &halved_rectangles(floor), false)
}

fn halved_rectangles(floor: &TileFloor) -> Vec<Corners> {
    let halves = |area: IRect| {
        let (right, left) = (area.min.with_x(area.max.x), area.min.with_y(area.max.y));
        [[area.min, right, area.max], [area.min, area.max, left]]
    };
    join(floor.rectangles().into_iter().flat_map(halves).collect())
}

/// A tile for each floor. Each different floor that is not among the `known` tiles is baked once.
pub(super) fn bake_all<'a>(
    floors: &'a [TileFloor],
    known: impl Iterator<Item = &'a Arc<Tile>>,
    bake: fn(&TileFloor) -> Tile,
    threads: usize,
    progress: Progress,
) -> Vec<Arc<Tile>> {
    let mut tiles: BTreeMap<_, _> = known.map(|tile| (&tile.floor, tile.clone())).collect();
    let new = Vec::from_iter(floors.iter().filter(|floor| !tiles.contains_key(floor)).collect::<BTreeSet<_>>());
    let (claimed, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = || {
        let mut baked = Vec::new();
        while let Some(&floor) = new.get(claimed.fetch_add(1, Ordering::Relaxed)) {
            baked.push((floor, Arc::new(bake(floor))));
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, new.len());
        }
        baked
    };
    thread::scope(|scope| {
        let helpers: Vec<_> = (1..threads.min(new.len())).map(|_| scope.spawn(work)).collect();
        tiles.extend(work());
        tiles.extend(helpers.into_iter().flat_map(|helper| helper.join().expect("a bake thread finishes")));
    });
    floors.iter().map(|floor| tiles[floor].clone()).collect()
}
