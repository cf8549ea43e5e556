//! The tiles for one size of body, each in its place.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    bake::{Progress, bake_all, bake_quickly, bake_well},
    landmarks::Landmarks,
    tile::{SEAM, Tile, WALL, split},
    tiling::{CELL_CM, TILE_CM, TileFloor},
};
use crate::ai::world::{Clearance, Grid, Regions, SIDES, Tiles, floor};

/// Triangles that cover exactly the places where the centre of a body of one size may be.
pub(super) struct SizedMesh {
    clearance: Clearance,
    layout: Tiles,
    pub(super) tiles: Vec<Placed>,
    pub(super) triangle_count: usize,
    pub(super) vertex_count: usize,
    pub(super) landmarks: Landmarks,
}

pub(super) struct Placed {
    pub(super) tile: Arc<Tile>,
    /// Where its corner is, in centimetres.
    pub(super) origin: IVec2,
    /// Where its rows start in a search's tables.
    pub(super) first_triangle: u32,
    pub(super) first_vertex: u32,
    /// The tile beyond each seam. Walls ring the level, so no edge leads to one that is not there.
    pub(super) beside: [u16; 4],
}

impl SizedMesh {
    /// For small bodies. It takes over the tiles of an `earlier` level that fit this one.
    pub(super) fn of_level(grid: &Grid, earlier: Option<&Self>, threads: usize, progress: Progress) -> Self {
        let (floors, known) = (floors(grid, Clearance::SMALL), earlier.into_iter().flat_map(|mesh| &mesh.tiles));
        let tiles = bake_all(&floors, known.map(|placed| &placed.tile), bake_well, threads, progress);
        let mesh = Self::placing(tiles, Tiles::of(grid), Clearance::SMALL);
        let inside = Regions::of(grid).default_start().unwrap_or_default();
        Self { landmarks: Landmarks::of(&mesh, whole(inside)), ..mesh }
    }

    pub(super) fn of_size(grid: &Grid, clearance: Clearance) -> Self {
        let tiles = bake_all(&floors(grid, clearance), std::iter::empty(), bake_quickly, 1, &|_, _| {});
        Self::placing(tiles, Tiles::of(grid), clearance)
    }

    /// For a grid that differs from this one's in the `changed` cells. A tile that is as it was in the
    /// `level` gets its old triangles back, so the mesh does not depend on the order of edits. `is_no_more_open`
    /// says that every wall of the level still stands.
    pub(super) fn edited(&self, grid: &Grid, changed: &[IVec2], level: &Self, is_no_more_open: bool) -> Self {
        let mut tiles: Vec<_> = self.tiles.iter().map(|placed| placed.tile.clone()).collect();
        for index in self.layout.touched_by(changed, self.clearance.span(), 1) {
            let floor = floor_of(grid, self.clearance, index);
            let old = [&level.tiles[index].tile, &tiles[index]];
            // Another size may share a small body's margin, and even its floor, but is always baked quickly.
            let fitting = old[usize::from(self.clearance != level.clearance)..].iter().find(|old| old.floor == floor);
            tiles[index] = fitting.map_or_else(|| Arc::new(bake_quickly(&floor)), |&old| old.clone());
        }
        let is_unchanged = |tile: usize| Arc::ptr_eq(&tiles[tile], &level.tiles[tile].tile);
        let has_landmarks = is_no_more_open && self.clearance == level.clearance;
        let landmarks = if has_landmarks { level.landmarks.kept(is_unchanged) } else { default() };
        Self { landmarks, ..Self::placing(tiles, self.layout, self.clearance) }
    }

    fn placing(tiles: Vec<Arc<Tile>>, layout: Tiles, clearance: Clearance) -> Self {
        let (mut triangle_count, mut vertex_count) = (0, 0);
        let place = |(index, tile): (usize, Arc<Tile>)| {
            let (first_triangle, first_vertex) = (triangle_count as u32, vertex_count as u32);
            triangle_count += tile.triangles.len();
            vertex_count += tile.vertices.len();
            let beside = SIDES.map(|side| layout.beside(index, side).unwrap_or(index) as u16);
            Placed {
                tile,
                origin: layout.corner(index) * CELL_CM + clearance.shift(),
                first_triangle,
                first_vertex,
                beside,
            }
        };
        let tiles = tiles.into_iter().enumerate().map(place).collect();
        Self { clearance, layout, tiles, triangle_count, vertex_count, landmarks: default() }
    }

    #[inline]
    pub(super) fn tile_at(&self, point: IVec2) -> Option<usize> {
        let block = (point - self.clearance.shift()).as_uvec2() / CELL_CM as u32;
        self.layout.holding(block.as_ivec2()).map(|(tile, _)| tile)
    }

    /// The row in a search's tables of a triangle that holds the point.
    #[inline]
    pub(super) fn locate(&self, point: IVec2) -> Option<u32> {
        let placed = &self.tiles[self.tile_at(point)?];
        Some(placed.first_triangle + u32::from(placed.tile.triangles_holding(point - placed.origin).next()?))
    }

    /// Every tile and triangle that holds a point, which may be on an edge or a seam.
    pub(super) fn triangles_holding(&self, point: IVec2) -> impl Iterator<Item = (u16, u16)> {
        let on_seam = ((point - self.clearance.shift()) % TILE_CM).cmpeq(IVec2::ZERO);
        let nudges = (0..=i32::from(on_seam.y)).flat_map(move |y| (0..=i32::from(on_seam.x)).map(move |x| (x, y)));
        nudges.filter_map(move |nudge| self.tile_at(point - IVec2::from(nudge))).flat_map(move |index| {
            let placed = &self.tiles[index];
            placed.tile.triangles_holding(point - placed.origin).map(move |triangle| (index as u16, triangle))
        })
    }

    /// The tile beyond an edge that lies on a seam, and those of its edges that share some of that one.
    #[inline]
    pub(super) fn across_seam(&self, tile: u16, edge: u16) -> (u16, impl Iterator<Item = u16>) {
        let placed = &self.tiles[usize::from(tile)];
        let side = usize::from(placed.tile.triangles[split(edge).0].across[split(edge).1] - SEAM);
        let stretch = move |tile: &Tile, edge: u16| {
            let (triangle, corner) = split(edge);
            let [a, b] =
                [corner, (corner + 1) % 3].map(|corner| tile.triangles[triangle].corners[corner][1 - side % 2]);
            (a.min(b), a.max(b))
        };
        let (own, other) = (stretch(&placed.tile, edge), &*self.tiles[usize::from(placed.beside[side])].tile);
        let overlaps = move |&edge: &u16| {
            let theirs = stretch(other, edge);
            theirs.0 < own.1 && own.0 < theirs.1
        };
        (placed.beside[side], other.seams[side ^ 2].iter().copied().filter(overlaps))
    }

    /// The triangles of the tiles that meet an area.
    pub(super) fn triangles_near(&self, area: Rect) -> impl Iterator<Item = [Vec2; 3]> {
        let meets = move |placed: &&Placed| {
            !IRect::from_corners(placed.origin, placed.origin + TILE_CM).as_rect().intersect(area).is_empty()
        };
        self.tiles.iter().filter(meets).flat_map(|placed| {
            placed.tile.triangles.iter().map(|triangle| triangle.corners.map(|at| (at + placed.origin).as_vec2()))
        })
    }

    /// The number of separate pieces, which a sound bake makes equal to the grid's regions.
    pub(super) fn piece_count(&self) -> usize {
        let mut seen = vec![false; self.triangle_count];
        let mut starts_piece = |&first: &(u16, u16)| {
            let (mut open, mut is_new) = (vec![first], false);
            while let Some((tile, triangle)) = open.pop() {
                let placed = &self.tiles[usize::from(tile)];
                if std::mem::replace(&mut seen[placed.first_triangle as usize + usize::from(triangle)], true) {
                    continue;
                }
                is_new = true;
                for (edge, across) in (4 * triangle..).zip(placed.tile.triangles[usize::from(triangle)].across) {
                    if across < SEAM {
                        open.push((tile, across / 4));
                    } else if across != WALL {
                        let (tile, edges) = self.across_seam(tile, edge);
                        open.extend(edges.map(|edge| (tile, edge / 4)));
                    }
                }
            }
            is_new
        };
        let in_tile =
            |(tile, placed): (u16, &Placed)| (0..placed.tile.triangles.len() as u16).map(move |at| (tile, at));
        (0..).zip(&self.tiles).flat_map(in_tile).filter(&mut starts_piece).count()
    }
}

fn floor_of(grid: &Grid, clearance: Clearance, tile: usize) -> TileFloor {
    TileFloor::of(grid.floor_for(clearance), clearance.margin(), Tiles::of(grid).corner(tile))
}

fn floors(grid: &Grid, clearance: Clearance) -> Vec<TileFloor> {
    (0..Tiles::of(grid).count()).map(|tile| floor_of(grid, clearance, tile)).collect()
}

/// The nearest whole centimetre. The mesh's rim is whole too, so a legal point stays legal.
#[inline]
pub(super) fn whole(point: Vec2) -> IVec2 {
    IVec2::new(floor(point.x + 0.5), floor(point.y + 0.5))
}
