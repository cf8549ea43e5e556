//! Turning a map's visible layers into [`LevelArt`].

use bevy::math::{DAffine2, DVec2, Rect, URect, UVec2};

use super::{
    Image, Layer, Map, Object,
    frame::Frame,
    images::Images,
    placement::{PlacedTile, stretch},
    raster::is_set_into_walls,
    roles::{Mark, Role, Roles},
};
use crate::ai::level::{ArtLayer, ArtTile, LevelArt, files::Files};

/// Four full layers of the largest map.
const MAX_TILES: usize = 4 << 20;

/// The art, if there is any and all its images can be read, and warnings about it.
pub(super) fn draw(
    map: &Map,
    frame: Frame,
    files: Files,
    roles: &Roles,
    shows_terrain: Vec<bool>,
) -> (Option<LevelArt>, Vec<String>) {
    let images = Images::new(files);
    let mut painter = Painter { map, frame, roles, images, has_scenery: false, drawn: 0, pictureless: 0, tilted: 0 };
    let visible = map.layers.iter().filter(|layer| layer.opacity > 0.0);
    let mut layers: Vec<ArtLayer> = match visible.map(|layer| painter.draw_layer(layer)).collect() {
        Ok(layers) => layers,
        Err(cause) => return (None, vec![format!("{cause}; the map is drawn in the game's own look")]),
    };
    layers.retain(|layer| !layer.tiles.is_empty());
    let notes = [
        (painter.pictureless, "tiles with no picture in their tileset are not drawn"),
        (painter.tilted, "turned tile objects are drawn at the nearest quarter turn"),
    ];
    let warnings = notes.iter().filter(|(count, _)| *count > 0).map(|(count, note)| format!("{note} ({count} in all)"));
    let art = LevelArt { images: painter.images.decoded, layers, shows_terrain };
    (painter.has_scenery.then_some(art), warnings.collect())
}

struct Painter<'a> {
    map: &'a Map,
    roles: &'a Roles<'a>,
    frame: Frame,
    images: Images<'a>,
    /// Whether it has drawn more than the editor's plain colours, and the icons of entities on those.
    has_scenery: bool,
    drawn: usize,
    pictureless: usize,
    tilted: usize,
}

impl Painter<'_> {
    fn draw_layer(&mut self, layer: &Layer) -> Result<ArtLayer, String> {
        let (map, mut tiles) = (self.map, Vec::new());
        if let Some(backdrop) = &layer.backdrop {
            let image = self.images.index_of(&backdrop.image, layer.tint)?;
            let whole = URect::from_corners(UVec2::ZERO, self.size_of(image));
            let source = backdrop.crop.map_or(whole, |crop| crop.intersect(whole));
            let to_cells = stretch(layer.offset, source.size().as_dvec2() * backdrop.scale);
            tiles.push(self.art_tile(image, source, to_cells, layer.opacity));
            self.has_scenery |= !matches!(backdrop.image, Image::Colour(_));
        }
        let mut painted: Vec<_> = layer.painted().collect();
        if let Some(order) = layer.tiles.as_ref().and_then(|tiles| tiles.order) {
            painted.sort_by(|a, b| {
                let (a, b) = (a.at * order, b.at * order);
                a.y.total_cmp(&b.y).then(a.x.total_cmp(&b.x))
            });
        }
        let mut objects: Vec<&Object> = layer.objects.iter().filter(|object| self.is_scenery(object)).collect();
        if layer.sorts_objects {
            objects.sort_by(|a, b| a.at.y.total_cmp(&b.at.y));
        }
        let painted = painted.iter().map(|tile| (PlacedTile::painted(map, tile), tile.opacity));
        let objects =
            objects.iter().filter_map(|object| Some((PlacedTile::of_object(map, layer, object)?, object.opacity)));
        for (tile, opacity) in painted.chain(objects) {
            match self.picture_of(&tile, layer.tint)? {
                Some((image, source)) => {
                    tiles.push(self.art_tile(image, source, tile.to_cells, layer.opacity * opacity));
                    self.has_scenery |= !tile.set.is_legend;
                }
                None => self.pictureless += 1,
            }
            if self.drawn > MAX_TILES {
                return Err(format!("the visible layers pass the limit of {MAX_TILES} drawn tiles"));
            }
        }
        Ok(ArtLayer { tiles })
    }

    /// The game draws the player, enemies, chests and doors itself.
    fn is_scenery(&self, object: &Object) -> bool {
        let role = self.roles.of_object(&object.labels);
        object.is_visible
            && role.is_none_or(|role| match role {
                Role::Cell(kind) => !is_set_into_walls(kind),
                role => role == Role::Marked(Mark::Obstacle),
            })
    }

    fn size_of(&self, image: u32) -> UVec2 {
        self.images.decoded[image as usize].dimensions().into()
    }

    /// The image that holds a tile's picture, and where.
    fn picture_of(&mut self, tile: &PlacedTile, tint: [u8; 4]) -> Result<Option<(u32, URect)>, String> {
        let (image, source) = if let Some((own, part)) = tile.set.own_picture_of(tile.id) {
            (self.images.index_of(own, tint)?, *part)
        } else if let Some(sheet) = &tile.set.sheet {
            let (image, size) = (self.images.index_of(&sheet.image, tint)?, tile.set.pixels_of(tile.id));
            let pitch = size + sheet.spacing;
            let fitting = (self.size_of(image).x + sheet.spacing).saturating_sub(sheet.margin) / pitch.x;
            let columns = if sheet.columns > 0 { sheet.columns } else { fitting.max(1) };
            let place = UVec2::new(tile.id % columns, tile.id / columns);
            let corner = place.saturating_mul(pitch).saturating_add(UVec2::splat(sheet.margin));
            (image, URect { min: corner, max: corner.saturating_add(size) })
        } else {
            return Ok(None);
        };
        Ok(source.max.cmple(self.size_of(image)).all().then_some((image, source)))
    }

    /// Art is upright, so any mix of flips and turns becomes the nearest three flips.
    fn art_tile(&mut self, image: u32, source: URect, to_cells: DAffine2, opacity: f32) -> ArtTile {
        let (picture_x, picture_y) = (to_cells.matrix2.x_axis, to_cells.matrix2.y_axis);
        let flip_d = picture_x.y.abs() > picture_x.x.abs();
        let (across, down) = if flip_d { (picture_y, picture_x) } else { (picture_x, picture_y) };
        self.tilted += usize::from(across.y.abs() > 0.01 * across.x.abs());
        self.drawn += 1;
        let (centre, half) =
            (to_cells.transform_point2(DVec2::splat(0.5)), DVec2::new(across.length(), down.length()) / 2.0);
        let area = Rect::from_corners(self.frame.to_world(centre - half), self.frame.to_world(centre + half));
        ArtTile { image, area, source, opacity, flip_h: across.x < 0.0, flip_v: down.y < 0.0, flip_d }
    }
}
