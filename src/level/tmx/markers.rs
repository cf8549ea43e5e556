//! The objects that place the player and enemies.

use bevy::math::{DVec2, Vec2};
use tiled::{Object, ObjectShape};

use super::{
    frame::Frame,
    layers::FlatLayer,
    outline::Outline,
    placement::{PlacedTile, layer_to_cells, object_to_layer},
};
use crate::{
    files::{InputError, line_of},
    grid::Grid,
    level::{Level, Marker},
};

const PLAYER: &str = "player";
/// In centimetres: just enough to step off a grid line on the largest map.
const HAIR: f32 = 0.1;

/// `player` or the kind that an object stands for: by its name, its class or its tile's class.
pub(super) fn role_of<'a>(object: &Object, kinds: &[&'a str]) -> Option<&'a str> {
    let tile = object.get_tile().and_then(|tile| tile.get_tile());
    let labels = [Some(&object.name), Some(&object.user_type), tile.as_ref().and_then(|tile| tile.user_type.as_ref())];
    let roles = || std::iter::once(PLAYER).chain(kinds.iter().copied());
    labels.into_iter().flatten().find_map(|label| {
        roles().find(|role| role == label).or_else(|| roles().find(|role| role.eq_ignore_ascii_case(label)))
    })
}

/// Sets the level's start and markers. `text` is the map's file, for line numbers.
pub(super) fn place_markers(
    level: &mut Level,
    layers: &[FlatLayer],
    frame: Frame,
    kinds: &[&str],
    text: &str,
) -> Result<(), InputError> {
    let mut starts = 0;
    for (layer, object) in
        layers.iter().flat_map(|layer| layer.objects().into_iter().map(move |object| (layer, object)))
    {
        let Some(role) = role_of(&object, kinds) else { continue };
        starts += usize::from(role == PLAYER);
        if role == PLAYER && starts > 1 {
            continue;
        }
        let middle = middle_of(layer, &object);
        let exact = frame.to_world(middle);
        // A point on a grid line belongs to the cell below it in Tiled, but above it in the game.
        let on_floor = |&at: &Vec2| !level.grid.is_wall(Grid::cell_at(at));
        let Some(at) = [exact, exact - Vec2::Y * HAIR].into_iter().find(on_floor) else {
            let fault =
                if level.grid.index(Grid::cell_at(exact)).is_some() { "inside a wall" } else { "outside the map" };
            let tile = middle.floor();
            let cause = format!("the `{role}` object at tile {}, {} is {fault}; move it onto floor", tile.x, tile.y);
            return Err(InputError::new(&level.name, cause).at_line(line_of(text, object.id() as usize)));
        };
        match role {
            PLAYER => level.start = Some(at),
            kind => level.markers.push(Marker { kind: kind.to_owned(), at }),
        }
    }
    if starts > 1 {
        level.warnings.push(format!("{}: {starts} objects are called `player`; the first is the start", level.name));
    }
    Ok(())
}

/// In cells, with y down.
fn middle_of(layer: &FlatLayer, object: &Object) -> DVec2 {
    if let Some(tile) = PlacedTile::of_object(layer, object) {
        return tile.centre();
    }
    let to_cells = layer_to_cells(layer, object.map()) * object_to_layer(object);
    match object.shape {
        ObjectShape::Rect { width, height }
        | ObjectShape::Ellipse { width, height }
        | ObjectShape::Text { width, height, .. } => {
            to_cells.transform_point2(DVec2::new(width.into(), height.into()) / 2.0)
        }
        _ => Outline::of(&object.shape, to_cells)
            .map(|outline| outline.bounds())
            .map_or(to_cells.translation, |(least, most)| least.midpoint(most)),
    }
}
