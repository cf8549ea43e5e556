//! Where tiles and objects lie. Everything here is in cells from the map's top left, with y down.

use bevy::math::{DAffine2, DMat2, DVec2, IVec2, UVec2};
use tiled::{LayerTile, Map, Object, ObjectData, ObjectShape, Properties, PropertyValue, Tileset};

use super::layers::{FlatLayer, cell_pixels};

/// A tile's picture, placed on the map.
pub(super) struct PlacedTile<'map> {
    pub tileset: &'map Tileset,
    pub id: u32,
    /// From the picture's unit square to cells, flips and rotation included.
    pub to_cells: DAffine2,
}

impl<'map> PlacedTile<'map> {
    /// A tile of any size stands on the bottom left corner of its cell.
    pub(super) fn in_layer(layer: &FlatLayer, place: IVec2, tile: &LayerTile<'map>) -> Self {
        let (tileset, cell) = (tile.get_tileset(), cell_pixels(tile.map()));
        let pixels = tile_pixels(tileset, tile.id()).as_dvec2();
        let size = match passed_on(&tileset.properties, "tilerendersize") {
            Some("grid") => DVec2::ONE,
            _ if tile.flip_d => DVec2::new(pixels.y, pixels.x) / cell,
            _ => pixels / cell,
        };
        let corner = place.as_dvec2() + layer.offset + drawing_offset(tileset) / cell + DVec2::Y * (1.0 - size.y);
        Self { tileset, id: tile.id(), to_cells: stretch(corner, size) * flips(tile.flip_h, tile.flip_v, tile.flip_d) }
    }

    /// `None` unless it is a tile object.
    pub(super) fn of_object(layer: &FlatLayer, object: &Object<'map>) -> Option<Self> {
        let tile = object.get_tile()?;
        let tileset = tile.get_tileset();
        let size = match object.shape {
            ObjectShape::Rect { width, height } if width > 0.0 && height > 0.0 => {
                DVec2::new(width.into(), height.into())
            }
            _ => tile_pixels(tileset, tile.id()).as_dvec2(),
        };
        let anchor = match passed_on(&tileset.properties, "objectalignment") {
            None | Some("unspecified") => DVec2::Y,
            Some(name) => {
                let along =
                    |low, high| if name.contains(low) { 0.0 } else { 0.5 + 0.5 * f64::from(name.contains(high)) };
                DVec2::new(along("left", "right"), along("top", "bottom"))
            }
        };
        let picture =
            stretch(drawing_offset(tileset) - anchor * size, size) * flips(tile.flip_h, tile.flip_v, tile.flip_d);
        Some(Self {
            tileset,
            id: tile.id(),
            to_cells: layer_to_cells(layer, object.map()) * object_to_layer(object) * picture,
        })
    }

    /// What the tileset says about this tile, if it says anything.
    pub(super) fn description(&self) -> Option<tiled::Tile<'map>> {
        self.tileset.get_tile(self.id)
    }

    pub(super) fn centre(&self) -> DVec2 {
        self.to_cells.transform_point2(DVec2::splat(0.5))
    }
}

pub(super) fn layer_to_cells(layer: &FlatLayer, map: &Map) -> DAffine2 {
    stretch(layer.offset, cell_pixels(map).recip())
}

/// An object turns clockwise about its own position.
pub(super) fn object_to_layer(object: &ObjectData) -> DAffine2 {
    let (sin, cos) = libm::sincos(f64::from(object.rotation).to_radians());
    DAffine2::from_cols_array(&[cos, sin, -sin, cos, object.x.into(), object.y.into()])
}

/// Takes the unit square to the box with this top left corner and size.
pub(super) fn stretch(corner: DVec2, size: DVec2) -> DAffine2 {
    DAffine2::from_mat2_translation(DMat2::from_diagonal(size), corner)
}

/// Mirrors the unit square in Tiled's order: the diagonal first.
fn flips(horizontal: bool, vertical: bool, diagonal: bool) -> DAffine2 {
    let mirrored = DVec2::new(horizontal.into(), vertical.into());
    let swap = if diagonal { DMat2::from_cols(DVec2::Y, DVec2::X) } else { DMat2::IDENTITY };
    stretch(mirrored, 1.0 - 2.0 * mirrored) * DAffine2::from_mat2(swap)
}

fn drawing_offset(tileset: &Tileset) -> DVec2 {
    DVec2::new(tileset.offset_x.into(), tileset.offset_y.into())
}

/// The size of a tile's picture. In a collection of images, each tile has its own.
pub(super) fn tile_pixels(tileset: &Tileset, id: u32) -> UVec2 {
    let own = tileset.get_tile(id).and_then(|tile| {
        let image = tile.image.as_ref()?;
        let side = |name, whole: i32| passed_on_number(&tile.properties, name).unwrap_or(whole as u32);
        Some(UVec2::new(side("width", image.width), side("height", image.height)))
    });
    let shared = UVec2::new(tileset.tile_width, tileset.tile_height);
    own.filter(|size| size.min_element() > 0).unwrap_or(shared).max(UVec2::ONE)
}

/// An attribute that the vetted copy carries as a property.
fn passed_on<'a>(properties: &'a Properties, name: &str) -> Option<&'a str> {
    match properties.get(name)? {
        PropertyValue::StringValue(value) => Some(value),
        _ => None,
    }
}

pub(super) fn passed_on_number(properties: &Properties, name: &str) -> Option<u32> {
    passed_on(properties, name)?.parse::<u16>().ok().map(u32::from)
}
