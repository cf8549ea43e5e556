//! From layers to the grid: walls, doors and terrain.

use std::collections::{BTreeSet, HashMap};

use bevy::math::DVec2;

use super::{
    Layer, Map, Object,
    frame::Frame,
    outline::Outline,
    placement::{PlacedTile, middle_of, outline_of, stretch},
    raster::{Paint, Raster, is_set_into_walls},
    roles::{Role, Roles},
    tiles::Painted,
    walls::Because,
};
use crate::ai::{
    files::excerpt,
    world::{CellKind, Grid},
};

pub(super) struct Cells {
    pub grid: Grid,
    /// For each cell, whether the map's own art shows what it is.
    pub is_drawn: Vec<bool>,
    pub wall_sources: Vec<(String, Because)>,
    pub warnings: Vec<String>,
}

/// What a tile, an object or a whole layer makes of the cells under it.
#[derive(Clone, Copy)]
pub(super) enum Effect {
    Wall(Because),
    Other(CellKind),
}

impl Effect {
    fn kind(self) -> CellKind {
        match self {
            Self::Wall(_) => CellKind::Wall,
            Self::Other(kind) => kind,
        }
    }

    /// A door is a door even on the wall layer, but water there is meant to block.
    fn of(own: Option<CellKind>, wall: Option<Because>, layer: Option<Self>) -> Option<Self> {
        let set_in = own.or(layer.map(Self::kind)).filter(|&kind| is_set_into_walls(kind));
        let walled_layer = layer.filter(|layer| matches!(layer, Self::Wall(_)));
        set_in.map(Self::Other).or(walled_layer).or(wall.map(Self::Wall)).or(own.map(Self::Other)).or(layer)
    }

    pub(super) fn of_layer(layer: &Layer, roles: &Roles) -> Option<Self> {
        roles.walls.takes_layer(layer).map(Self::Wall).or_else(|| roles.of_layer(layer).map(Self::Other))
    }

    fn of_tile(tile: &Painted, is_generated: bool, layer: Option<Self>, roles: &Roles) -> Option<Self> {
        let (labels, is_value) = (tile.labels(), tile.set.is_legend);
        let own = roles.of_tile(labels, is_value);
        match (roles.walls.chooses(labels), own) {
            (Some(because), _) => Some(Self::Wall(because)),
            // What the editor's rules paint is only a picture, whatever its tags.
            _ if is_generated => layer,
            // One IntGrid often holds every kind of cell, whatever it is called.
            (None, Some(kind)) if is_value => Some(Self::Other(kind)),
            _ if is_value => Self::of(None, roles.walls.takes_value(labels), layer),
            _ => Self::of(own, roles.walls.takes(labels, !tile.set.shapes_of(tile.id).is_empty()), layer),
        }
    }

    pub(super) fn of_object(object: &Object, layer: Option<Self>, roles: &Roles) -> Option<Self> {
        let (labels, walls) = (&object.labels, roles.walls);
        let own = match (walls.chooses(labels), roles.of_object(labels)) {
            (Some(because), _) => return Some(Self::Wall(because)),
            (_, Some(Role::Cell(kind))) => Some(kind),
            // The start or an enemy is no wall, even if it was dropped on the wall layer.
            (_, Some(_)) => return None,
            (_, None) => roles.terrain_property(labels),
        };
        let layer = layer.filter(|layer| !(matches!(layer, Self::Wall(_)) && walls.excuses(labels)));
        let has_shapes = object.tile.as_ref().is_some_and(|tile| !tile.set.shapes_of(tile.id).is_empty());
        Self::of(own, walls.takes(labels, has_shapes), layer)
    }
}

pub(super) fn paint_cells(map: &Map, frame: Frame, roles: &Roles) -> Result<Cells, String> {
    let (mut raster, mut wall_sources, mut warnings) =
        (Raster::new(frame, roles.has_exact_shapes), Vec::new(), Vec::new());
    let is_scenery = |layer: &Layer| {
        layer.opacity > 0.0 && Effect::of_layer(layer, roles).is_none() && layer.painted().next().is_some()
    };
    let top_scenery = map.layers.iter().rposition(is_scenery).unwrap_or(0);
    for (index, layer) in map.layers.iter().enumerate() {
        let whole = Effect::of_layer(layer, roles);
        if index < top_scenery && is_sea(layer, whole, frame) {
            let name = excerpt(&layer.path());
            warnings.push(format!("the layer `{name}` fills the map beneath other tiles, so it is only a backdrop"));
            continue;
        }
        let mut reasons = BTreeSet::new();
        let mut note =
            |effect: Effect| reasons.extend(if let Effect::Wall(because) = effect { Some(because) } else { None });
        let mut known = HashMap::new();
        for tile in layer.painted() {
            if let Some(effect) =
                *known.entry(tile.number).or_insert_with(|| Effect::of_tile(&tile, layer.is_generated, whole, roles))
            {
                let is_drawn = layer.opacity > 0.0 && tile.set.has_picture_of(tile.id);
                paint_tile(map, &tile, Paint { kind: effect.kind(), is_drawn }, &mut raster)?;
                note(effect);
            }
        }
        for object in &layer.objects {
            if let Some(effect) = Effect::of_object(object, whole, roles)
                && paint_object(map, layer, object, effect.kind(), &mut raster)?
            {
                note(effect);
            }
        }
        wall_sources.extend(reasons.into_iter().map(|because| (layer.path(), because)));
    }
    let obstacles = raster.obstacles.take().unwrap_or_default();
    let (mut grid, is_drawn) = raster.finish();
    grid.add_fixtures(obstacles).map_err(|error| error.cause().to_owned())?;
    Ok(Cells { grid, is_drawn, wall_sources, warnings })
}

/// Many maps are islands painted over one whole layer of water.
fn is_sea(layer: &Layer, effect: Option<Effect>, frame: Frame) -> bool {
    let is_seen = layer.opacity > 0.0 && matches!(effect, Some(Effect::Other(CellKind::Water)));
    let areas = layer.painted().filter(|tile| !tile.set.is_legend).map(|tile| tile.pitch * tile.pitch);
    is_seen && areas.sum::<f64>() >= f64::from(frame.size.element_product())
}

fn paint_tile(map: &Map, tile: &Painted, paint: Paint, raster: &mut Raster) -> Result<(), String> {
    if paint.kind == CellKind::Wall && !tile.set.shapes_of(tile.id).is_empty() {
        let placed = PlacedTile::painted(map, tile);
        // So that a tall tree blocks where its trunk is.
        if placed.is_larger_than_a_cell() || raster.obstacles.is_some() {
            return placed.collision_shapes().try_for_each(|outline| raster.paint_shape(&outline, paint));
        }
    }
    if tile.pitch > 1.0 {
        return raster.paint_shape(&Outline::of_box(stretch(tile.at, DVec2::splat(tile.pitch))), paint);
    }
    raster.paint_cell(tile.cell(), paint);
    Ok(())
}

/// Gives whether there was anything to paint.
fn paint_object(
    map: &Map,
    layer: &Layer,
    object: &Object,
    kind: CellKind,
    raster: &mut Raster,
) -> Result<bool, String> {
    let tile = PlacedTile::of_object(map, layer, object);
    let is_drawn =
        layer.opacity > 0.0 && object.is_visible && tile.as_ref().is_some_and(|tile| tile.set.has_picture_of(tile.id));
    let paint = Paint { kind, is_drawn };
    let trunk = tile.filter(|tile| kind == CellKind::Wall && !tile.set.shapes_of(tile.id).is_empty());
    match (trunk, outline_of(map, layer, object)) {
        (Some(tile), _) => tile.collision_shapes().try_for_each(|outline| raster.paint_shape(&outline, paint))?,
        (None, Some(outline)) => raster.paint_shape(&outline, paint)?,
        (None, None) if kind == CellKind::Wall => return Ok(false),
        (None, None) => raster.paint_cell(middle_of(map, layer, object).floor().as_ivec2(), paint),
    }
    Ok(true)
}
