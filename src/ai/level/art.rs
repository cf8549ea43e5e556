//! A level's own pictures, as plain data for the view to draw.

use bevy::prelude::*;

#[derive(Debug)]
pub(crate) struct LevelArt {
    pub images: Vec<image::RgbaImage>,
    /// The bottom layer comes first.
    pub layers: Vec<ArtLayer>,
    /// For each cell of the grid, whether the tile that makes it mud or water is drawn too.
    pub shows_terrain: Vec<bool>,
}

#[derive(Debug)]
pub(crate) struct ArtLayer {
    /// In drawing order.
    pub tiles: Vec<ArtTile>,
}

/// Part of an image, stretched over part of the level.
#[derive(Debug)]
pub(crate) struct ArtTile {
    /// An index into [`LevelArt::images`].
    pub image: u32,
    /// In centimetres, with y up.
    pub area: Rect,
    /// In pixels from the image's top left, and always inside the image.
    pub source: URect,
    /// From 0 to 1.
    pub opacity: f32,
    pub flip_h: bool,
    pub flip_v: bool,
    /// Swaps the picture's x and y, about the diagonal from its top left, before the other flips.
    pub flip_d: bool,
}
