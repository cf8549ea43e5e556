//! What in a Tiled map counts as a wall.

use bevy::math::DAffine2;
use tiled::{Object, ObjectData, ObjectShape};

use super::{
    frame::Frame,
    layers::{FlatLayer, is_solid},
    markers::role_of,
    outline::Outline,
    placement::{PlacedTile, layer_to_cells, object_to_layer, tile_pixels},
    raster::WallRaster,
};
use crate::{files::excerpt, grid::Grid, level::LevelRequest};

const WALL_LAYER_NAMES: [&str; 7] = ["wall", "walls", "collision", "collisions", "solid", "obstacle", "obstacles"];
/// How many layers a message lists.
const MAX_LISTED: usize = 40;

pub(super) fn find_walls(layers: &[FlatLayer], frame: Frame, request: &LevelRequest) -> Result<Grid, String> {
    if let Some(unknown) = request.wall_layers.iter().find(|name| !layers.iter().any(|layer| is_called(layer, name))) {
        return Err(format!("--wall-layer `{unknown}` matches no layer; {}", list_layers(layers)));
    }
    // Naming layers turns every other rule off, so that a guess can be overruled.
    let guessing = request.wall_layers.is_empty();
    let mut raster = WallRaster::new(frame);
    for layer in layers {
        let whole_layer = if guessing {
            layer.solid || WALL_LAYER_NAMES.iter().any(|name| is_called(layer, name))
        } else {
            request.wall_layers.iter().any(|name| is_called(layer, name))
        };
        if !whole_layer && !guessing {
            continue;
        }
        for (place, tile) in layer.tiles() {
            let tile = PlacedTile::in_layer(layer, place, &tile);
            let has_shapes = tile.description().is_some_and(|tile| !collision_shapes(&tile).is_empty());
            let oversized = tile.to_cells.matrix2.to_cols_array().iter().any(|side| side.abs() > 1.0);
            if has_shapes && oversized {
                block_collision_shapes(&tile, &mut raster)?;
            } else if whole_layer || has_shapes || is_solid_tile(&tile) {
                raster.block_cell(layer.cell_of(place));
            }
        }
        // The start or an enemy is no wall, even if it was dropped on the wall layer.
        for object in layer.objects().iter().filter(|object| role_of(object, request.kinds).is_none()) {
            block_object(layer, object, whole_layer || is_solid(&object.properties), &mut raster)?;
        }
    }
    Ok(raster.into_grid())
}

fn block_object(layer: &FlatLayer, object: &Object, solid: bool, raster: &mut WallRaster) -> Result<(), String> {
    let outline = match PlacedTile::of_object(layer, object) {
        Some(tile) if solid || is_solid_tile(&tile) => {
            Outline::of(&ObjectShape::Rect { width: 1.0, height: 1.0 }, tile.to_cells)
        }
        Some(tile) => return block_collision_shapes(&tile, raster),
        None if solid => Outline::of(&object.shape, layer_to_cells(layer, object.map()) * object_to_layer(object)),
        None => None,
    };
    outline.map_or(Ok(()), |outline| raster.block_shape(&outline))
}

/// So that a tall tree blocks where its trunk is.
fn block_collision_shapes(tile: &PlacedTile, raster: &mut WallRaster) -> Result<(), String> {
    let Some(description) = tile.description() else { return Ok(()) };
    let pixels_to_cells = tile.to_cells * DAffine2::from_scale(tile_pixels(tile.tileset, tile.id).as_dvec2().recip());
    collision_shapes(&description)
        .into_iter()
        .filter_map(|shape| Outline::of(&shape.shape, pixels_to_cells * object_to_layer(shape)))
        .try_for_each(|outline| raster.block_shape(&outline))
}

/// Points mark things like a torch's flame, so they do not count. Only the first few shapes are
/// used, because they are visited again wherever the tile is painted.
fn collision_shapes(tile: &tiled::TileData) -> Vec<&ObjectData> {
    let shapes = tile.collision.iter().flat_map(|group| group.object_data()).take(64);
    shapes.filter(|object| !matches!(object.shape, ObjectShape::Point(..))).collect()
}

fn is_solid_tile(tile: &PlacedTile) -> bool {
    is_solid(&tile.tileset.properties) || tile.description().is_some_and(|tile| is_solid(&tile.properties))
}

/// By its own name or a group's, in any letter case.
fn is_called(layer: &FlatLayer, name: &str) -> bool {
    let name = name.trim().to_lowercase();
    layer.names.iter().any(|own| own.to_lowercase() == name) || layer.names.join("/").to_lowercase() == name
}

pub(super) fn list_layers(layers: &[FlatLayer]) -> String {
    let path = |layer: &FlatLayer| Vec::from_iter(layer.names.iter().map(|name| excerpt(name))).join("/");
    let names: Vec<String> = layers.iter().take(MAX_LISTED).map(|layer| format!("`{}`", path(layer))).collect();
    match layers.len() {
        0 => "the map has no layers".into(),
        1..=MAX_LISTED => format!("the layers are {}", names.join(", ")),
        count => format!("the layers are {} and {} more", names.join(", "), count - MAX_LISTED),
    }
}
