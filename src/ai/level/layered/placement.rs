//! Where tiles and objects lie. Everything here is in cells from the map's top left, with y down.

use bevy::math::{DAffine2, DMat2, DVec2, Vec2Swizzles};

use super::{Layer, Map, Object, Shape, Tileset, outline::Outline, tiles::Painted};

/// A tile's picture, placed on the map.
pub(super) struct PlacedTile<'map> {
    pub set: &'map Tileset,
    pub id: u32,
    /// From the picture's unit square to cells, flips and rotation included.
    pub to_cells: DAffine2,
}

impl<'map> PlacedTile<'map> {
    /// A tile of any size stands on the bottom left corner of its place.
    pub(super) fn painted(map: &Map, tile: &Painted<'map>) -> Self {
        let (set, id, pixels) = (tile.set, tile.id, tile.set.pixels_of(tile.id).as_dvec2());
        let pixels = if tile.flips[2] { pixels.yx() } else { pixels };
        let room = if set.fills_place { tile.pitch * map.cell_pixels } else { pixels };
        let (corner, size) = fitted(set, pixels, room, DVec2::Y);
        let corner = tile.at + DVec2::Y * tile.pitch + corner / map.cell_pixels;
        Self { set, id, to_cells: stretch(corner, size / map.cell_pixels) * mirror(tile.flips) }
    }

    /// `None` unless it is a tile object.
    pub(super) fn of_object(map: &Map, layer: &Layer, object: &'map Object) -> Option<Self> {
        let tile = object.tile.as_ref()?;
        let (set, pixels) = (&*tile.set, tile.set.pixels_of(tile.id).as_dvec2());
        let room = if object.size.min_element() > 0.0 { object.size } else { pixels };
        let (corner, size) = fitted(set, pixels, room, set.anchor);
        let to_cells = object_to_cells(map, layer, object) * stretch(corner, size) * mirror(tile.flips);
        Some(Self { set, id: tile.id, to_cells })
    }

    pub(super) fn is_larger_than_a_cell(&self) -> bool {
        self.to_cells.matrix2.to_cols_array().iter().any(|side| side.abs() > 1.0)
    }

    pub(super) fn collision_shapes(&self) -> impl Iterator<Item = Outline> {
        let pixels_to_cells = self.to_cells * DAffine2::from_scale(self.set.pixels_of(self.id).as_dvec2().recip());
        let shapes = self.set.shapes_of(self.id).iter();
        shapes.filter_map(move |shape| Outline::of(&shape.shape, shape.size, pixels_to_cells * object_to_layer(shape)))
    }
}

/// The top left and the size of a picture that is drawn in `room`, from the room's `anchor`. All in pixels.
fn fitted(set: &Tileset, pixels: DVec2, room: DVec2, anchor: DVec2) -> (DVec2, DVec2) {
    let size = if set.keeps_aspect { pixels * (room / pixels).min_element() } else { room };
    (set.offset * size / pixels + (room - size) / 2.0 - anchor * room, size)
}

pub(super) fn object_to_cells(map: &Map, layer: &Layer, object: &Object) -> DAffine2 {
    stretch(layer.offset, map.cell_pixels.recip()) * object_to_layer(object)
}

/// An object turns clockwise about its own position.
fn object_to_layer(object: &Object) -> DAffine2 {
    let (sin, cos) = libm::sincos(object.rotation.unwrap_or(0.0).to_radians());
    DAffine2::from_cols_array(&[cos, sin, -sin, cos, object.at.x, object.at.y])
}

/// The tile that gives an object its shape. An editor's icon does not.
fn picture_of<'map>(map: &Map, layer: &Layer, object: &'map Object) -> Option<PlacedTile<'map>> {
    PlacedTile::of_object(map, layer, object).filter(|tile| !tile.set.is_legend)
}

/// `None` if it covers nothing.
pub(super) fn outline_of(map: &Map, layer: &Layer, object: &Object) -> Option<Outline> {
    match picture_of(map, layer, object) {
        Some(tile) => Some(Outline::of_box(tile.to_cells)),
        None => Outline::of(&object.shape, object.size, object_to_cells(map, layer, object)),
    }
}

pub(super) fn middle_of(map: &Map, layer: &Layer, object: &Object) -> DVec2 {
    let to_cells = object_to_cells(map, layer, object);
    match (picture_of(map, layer, object), &object.shape) {
        (Some(tile), _) => tile.to_cells.transform_point2(DVec2::splat(0.5)),
        (None, Shape::Point | Shape::Polygon(_) | Shape::Polyline(_)) => {
            Outline::of(&object.shape, object.size, to_cells)
                .map(|outline| outline.bounds())
                .map_or(to_cells.translation, |(least, most)| least.midpoint(most))
        }
        (None, _) => to_cells.transform_point2(object.size / 2.0),
    }
}

/// Takes the unit square to the box with this top left corner and size.
pub(super) fn stretch(corner: DVec2, size: DVec2) -> DAffine2 {
    DAffine2::from_mat2_translation(DMat2::from_diagonal(size), corner)
}

/// Mirrors the unit square in Tiled's order: the diagonal first.
fn mirror([across, down, diagonal]: [bool; 3]) -> DAffine2 {
    let mirrored = DVec2::new(across.into(), down.into());
    let swap = if diagonal { DMat2::from_cols(DVec2::Y, DVec2::X) } else { DMat2::IDENTITY };
    stretch(mirrored, 1.0 - 2.0 * mirrored) * DAffine2::from_mat2(swap)
}
