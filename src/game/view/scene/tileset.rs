//! Draws a Tiled or LDtk map with its own pictures.

use std::{collections::HashMap, sync::Arc};

use bevy::{image::ImageSampler, prelude::*};

use super::quads::{Quads, corners, uv_corners};
use crate::{
    ai::{
        level::{ArtLayer, ArtTile, LevelArt},
        world::{CELL, CellKind, Grid, cells_in},
    },
    game::view::atlas::texture,
};

/// The side of the squares that tiles are filed under, in centimetres.
const BUCKET: f32 = 8.0 * CELL;
/// Keeps rounding from picking a pixel of the next tile, in pixels.
const INSET: f32 = 0.02;

/// A layer and a tile in it. Their order is drawing order.
type TileId = (u32, u32);

pub(super) struct Tileset {
    art: Arc<LevelArt>,
    materials: Vec<Handle<ColorMaterial>>,
    /// Tiles by where their middle is.
    buckets: HashMap<IVec2, Vec<TileId>>,
    /// Tiles that are larger than a bucket.
    oversize: Vec<TileId>,
    /// For each layer, whether its tiles keep to their own cells and so can be drawn in any order.
    is_flat: Vec<bool>,
}

impl Tileset {
    pub(super) fn new(
        art: Arc<LevelArt>,
        max_side: u32,
        images: &mut Assets<Image>,
        materials: &mut Assets<ColorMaterial>,
    ) -> Result<Self, String> {
        if art.images.iter().any(|picture| picture.width().max(picture.height()) > max_side) {
            return Err(format!("a tileset is larger than this graphics card's {max_side} pixels, so it is not used"));
        }
        let pictures = art.images.iter().map(|picture| images.add(texture(picture.clone(), ImageSampler::nearest())));
        let materials = pictures.map(|picture| materials.add(picture)).collect();
        let (mut buckets, mut oversize) = (HashMap::<IVec2, Vec<TileId>>::new(), Vec::new());
        for (layer, ArtLayer { tiles }) in (0..).zip(&art.layers) {
            for (index, tile) in (0..).zip(tiles) {
                let is_small = tile.area.size().max_element() <= BUCKET;
                let list =
                    if is_small { buckets.entry(bucket_of(tile.area.center())).or_default() } else { &mut oversize };
                list.push((layer, index));
            }
        }
        let fills_a_cell = |tile: &ArtTile| {
            tile.area == Rect::from_center_size(Grid::centre(Grid::cell_at(tile.area.center())), Vec2::splat(CELL))
        };
        let is_flat = art.layers.iter().map(|layer| layer.tiles.iter().all(fills_a_cell)).collect();
        Ok(Self { art, materials, buckets, oversize, is_flat })
    }

    /// `grid` without the mud, water and grass in `area` that these pictures show already. `drawn` is what they were drawn for.
    pub(super) fn without_own_terrain(&self, grid: &Grid, drawn: &Grid, area: Rect) -> Grid {
        let is_shown = |&cell: &IVec2| {
            let is_terrain = matches!(
                grid.kind(cell),
                CellKind::Mud | CellKind::Water | CellKind::TallGrass | CellKind::Window | CellKind::Pit
            ) && grid.kind(cell) == drawn.kind(cell);
            is_terrain && drawn.index(cell).is_some_and(|index| self.art.shows_terrain[index])
        };
        let mut bare = grid.clone();
        cells_in(area.min, area.max).filter(is_shown).for_each(|cell| _ = bare.set(cell, CellKind::Floor));
        bare
    }

    /// The tiles that touch `area`, bottom first, as one batch for each run that shares a picture.
    pub(super) fn build(&self, area: Rect) -> Vec<(Quads, Handle<ColorMaterial>)> {
        let tile = |(layer, index): TileId| &self.art.layers[layer as usize].tiles[index as usize];
        let (low, high) = (bucket_of(area.min - BUCKET / 2.0), bucket_of(area.max + BUCKET / 2.0));
        let near =
            (low.y..=high.y).flat_map(|y| (low.x..=high.x).filter_map(move |x| self.buckets.get(&IVec2::new(x, y))));
        let mut ids: Vec<TileId> = near.flatten().chain(&self.oversize).copied().collect();
        ids.retain(|&id| !tile(id).area.intersect(area).is_empty());
        ids.sort_unstable_by_key(|&id| (id.0, self.is_flat[id.0 as usize].then_some(tile(id).image), id.1));

        let batch = |run: &[TileId]| {
            let image = tile(run[0]).image as usize;
            let size = UVec2::from(self.art.images[image].dimensions()).as_vec2();
            let mut quads = Quads::default();
            for &id in run {
                let tint = LinearRgba::WHITE.with_alpha(tile(id).opacity);
                quads.push(corners(tile(id).area), source_corners(tile(id)).map(|pixel| pixel / size), [tint; 4]);
            }
            (quads, self.materials[image].clone())
        };
        ids.chunk_by(|&a, &b| tile(a).image == tile(b).image).map(batch).collect()
    }
}

fn bucket_of(point: Vec2) -> IVec2 {
    (point / BUCKET).floor().as_ivec2()
}

/// The pixel that each corner of the tile shows, clockwise from the top left.
fn source_corners(tile: &ArtTile) -> [Vec2; 4] {
    let mut corners = uv_corners(tile.source.as_rect().inflate(-INSET));
    for (flipped, order) in [(tile.flip_d, [0, 3, 2, 1]), (tile.flip_h, [1, 0, 3, 2]), (tile.flip_v, [3, 2, 1, 0])] {
        if flipped {
            corners = order.map(|corner| corners[corner]);
        }
    }
    corners
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tile(image: u32, area: Rect) -> ArtTile {
        ArtTile {
            image,
            area,
            source: URect::new(0, 0, 8, 8),
            opacity: 1.0,
            flip_h: false,
            flip_v: false,
            flip_d: false,
        }
    }

    fn tileset(tiles: Vec<ArtTile>, max_side: u32) -> Result<Tileset, String> {
        let art = LevelArt {
            images: vec![image::RgbaImage::new(8, 8); 2],
            layers: vec![ArtLayer { tiles }],
            shows_terrain: Vec::new(),
        };
        Tileset::new(Arc::new(art), max_side, &mut Assets::default(), &mut Assets::default())
    }

    #[test]
    fn the_diagonal_and_horizontal_flips_make_a_quarter_turn_clockwise() {
        let turned = ArtTile { flip_d: true, flip_h: true, ..tile(0, Rect::default()) };
        // The picture's bottom left comes to the top left, and its top left to the top right.
        assert_eq!(
            source_corners(&turned).map(|pixel| pixel.round().to_array()),
            [[0., 8.], [0., 0.], [8., 0.], [8., 8.]]
        );
    }

    #[test]
    fn only_tiles_near_the_camera_are_built_and_a_flat_layer_takes_one_batch_for_each_picture() {
        let cell = |x: u32| tile(x % 2, Rect::new(x as f32 * CELL, 0.0, (x + 1) as f32 * CELL, CELL));
        let tileset = tileset((0..1000).map(cell).collect(), 8).unwrap();
        let batches = tileset.build(Rect::new(5050.0, 0.0, 5950.0, CELL));
        let tiles: Vec<usize> = batches.into_iter().map(|(quads, _)| quads.into_mesh().count_vertices() / 4).collect();
        assert_eq!(tiles, [5, 5]);
    }

    #[test]
    fn a_picture_that_the_graphics_card_cannot_hold_is_refused() {
        assert!(tileset(Vec::new(), 7).is_err());
    }
}
