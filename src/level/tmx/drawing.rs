//! Turning a map's visible layers into [`LevelArt`].

use bevy::math::{DAffine2, DVec2, Rect, URect, UVec2};
use tiled::{LayerType, Map};

use super::{
    Files,
    frame::Frame,
    images::Images,
    layers::{FlatLayer, cell_pixels},
    markers::role_of,
    placement::{PlacedTile, passed_on_number, stretch, tile_pixels},
};
use crate::level::{ArtLayer, ArtTile, LevelArt};

/// Four full layers of the largest map.
const MAX_TILES: usize = 4 << 20;

/// The art, if there is any and all its images can be read, and warnings about it.
pub(super) fn draw(
    map: &Map,
    layers: &[FlatLayer],
    frame: Frame,
    files: Files,
    kinds: &[&str],
) -> (Option<LevelArt>, Vec<String>) {
    let mut painter = Painter { frame, kinds, images: Images::new(files), drawn: 0, pictureless: 0, tilted: 0 };
    let visible = layers.iter().filter(|layer| layer.opacity > 0.0);
    let mut layers: Vec<ArtLayer> = match visible.map(|layer| painter.draw_layer(map, layer)).collect() {
        Ok(layers) => layers,
        Err(cause) => return (None, vec![format!("{cause}; the map is drawn in the game's own look")]),
    };
    layers.retain(|layer| !layer.tiles.is_empty());
    let notes = [
        (painter.pictureless, "tiles with no picture in their tileset are not drawn"),
        (painter.tilted, "turned tile objects are drawn at the nearest quarter turn"),
    ];
    let warnings = notes.iter().filter(|(count, _)| *count > 0).map(|(count, note)| format!("{note} ({count} in all)"));
    ((!layers.is_empty()).then_some(LevelArt { images: painter.images.decoded, layers }), warnings.collect())
}

struct Painter<'a> {
    kinds: &'a [&'a str],
    frame: Frame,
    images: Images<'a>,
    drawn: usize,
    pictureless: usize,
    tilted: usize,
}

impl Painter<'_> {
    fn draw_layer(&mut self, map: &Map, layer: &FlatLayer) -> Result<ArtLayer, String> {
        let mut tiles = Vec::new();
        if let LayerType::Image(backdrop) = &layer.content
            && let Some(image) = &backdrop.image
        {
            let image = self.images.index_of(image, layer.tint)?;
            let size = self.size_of(image);
            let to_cells = stretch(layer.offset, size.as_dvec2() / cell_pixels(map));
            tiles.push(self.art_tile(image, URect::from_corners(UVec2::ZERO, size), to_cells));
        }
        let mut objects = layer.objects();
        // The game draws the player and enemies itself.
        objects.retain(|object| object.visible && role_of(object, self.kinds).is_none());
        objects.sort_by(|a, b| a.y.total_cmp(&b.y));
        let painted = layer.tiles().map(|(place, tile)| PlacedTile::in_layer(layer, place, &tile));
        for tile in painted.chain(objects.iter().filter_map(|object| PlacedTile::of_object(layer, object))) {
            match self.picture_of(&tile, layer.tint)? {
                Some((image, source)) => tiles.push(self.art_tile(image, source, tile.to_cells)),
                None => self.pictureless += 1,
            }
            if self.drawn > MAX_TILES {
                return Err(format!("the visible layers pass the limit of {MAX_TILES} drawn tiles"));
            }
        }
        Ok(ArtLayer { opacity: layer.opacity, tiles })
    }

    fn size_of(&self, image: u32) -> UVec2 {
        self.images.decoded[image as usize].dimensions().into()
    }

    /// The image that holds a tile's picture, and where.
    fn picture_of(&mut self, tile: &PlacedTile, tint: [u8; 4]) -> Result<Option<(u32, URect)>, String> {
        let (tileset, size) = (tile.tileset, tile_pixels(tile.tileset, tile.id));
        let (image, corner) = if let Some(sheet) = &tileset.image {
            let image = self.images.index_of(sheet, tint)?;
            let pitch = size + tileset.spacing;
            let fitting = (self.size_of(image).x + tileset.spacing).saturating_sub(tileset.margin) / pitch.x;
            let columns = if tileset.columns > 0 { tileset.columns } else { fitting.max(1) };
            let place = UVec2::new(tile.id % columns, tile.id / columns);
            (image, place.saturating_mul(pitch).saturating_add(UVec2::splat(tileset.margin)))
        } else if let Some(description) = tile.description()
            && let Some(own) = &description.image
        {
            let corner = ["x", "y"].map(|name| passed_on_number(&description.properties, name).unwrap_or(0));
            (self.images.index_of(own, tint)?, corner.into())
        } else {
            return Ok(None);
        };
        let source = URect { min: corner, max: corner.saturating_add(size) };
        Ok(source.max.cmple(self.size_of(image)).all().then_some((image, source)))
    }

    /// Art is upright, so any mix of flips and turns becomes the nearest three flips.
    fn art_tile(&mut self, image: u32, source: URect, to_cells: DAffine2) -> ArtTile {
        let (picture_x, picture_y) = (to_cells.matrix2.x_axis, to_cells.matrix2.y_axis);
        let flip_d = picture_x.y.abs() > picture_x.x.abs();
        let (across, down) = if flip_d { (picture_y, picture_x) } else { (picture_x, picture_y) };
        self.tilted += usize::from(across.y.abs() > 0.01 * across.x.abs());
        self.drawn += 1;
        let (centre, half) =
            (to_cells.transform_point2(DVec2::splat(0.5)), DVec2::new(across.length(), down.length()) / 2.0);
        let area = Rect::from_corners(self.frame.to_world(centre - half), self.frame.to_world(centre + half));
        ArtTile { image, area, source, flip_h: across.x < 0.0, flip_v: down.y < 0.0, flip_d }
    }
}
