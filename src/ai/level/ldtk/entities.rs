//! LDtk's entities as objects: tags are classes, fields are properties, and a list of points is a path.

use std::iter::once;

use bevy::math::{DVec2, URect, UVec2};

use super::{
    document::{EntityDefinition, EntityPart, FieldPart},
    layers::Library,
};
use crate::ai::level::{
    layered::{Labels, Object, Shape, Tile, TileEntry, Tileset},
    property::Property,
    values::Decimal,
};

/// A field with one of these names is the path, whatever other points the entity has.
const PATH_NAMES: [&str; 5] = ["to", "beat", "patrol", "path", "route"];

impl Library<'_> {
    /// `grid` is the side of a square of the entity's layer, in pixels.
    pub(super) fn object_of(&self, entity: &EntityPart, grid: f64) -> Object {
        let definition = entity.def_uid.and_then(|uid| self.entities.get(&uid).copied());
        let vector = |[x, y]: [Decimal; 2]| DVec2::new(x.0, y.0);
        let sides = [
            entity.width.or(definition.and_then(|it| it.width)),
            entity.height.or(definition.and_then(|it| it.height)),
        ];
        let size = vector(sides.map(|side| side.unwrap_or(Decimal(grid))));
        let at = vector(entity.px) - vector(entity.pivot) * size;
        let fields = entity.field_instances.iter();
        let properties = fields
            .filter_map(|field| {
                Some((field.name.clone(), field.value.member("entityIid").unwrap_or(&field.value).text()?.clone()))
            })
            .collect();
        let path = path_of(entity, definition).map(|(squares, is_loop)| {
            let points = once(size / 2.0).chain(squares.into_iter().map(|square| (square + 0.5) * grid - at)).collect();
            if is_loop { Shape::Polygon(points) } else { Shape::Polyline(points) }
        });
        let labels = Labels::new(Some(entity.name.clone()), entity.tags.iter().cloned(), properties);
        let is_round = definition.is_some_and(|it| it.render_mode.as_deref() == Some("Ellipse"));
        let shape = if is_round { Shape::Ellipse } else { Shape::Rectangle };
        Object {
            labels,
            at,
            size,
            shape,
            path,
            key: entity.iid.clone(),
            tile: self.icon_of(entity, definition),
            ..Object::default()
        }
    }

    fn icon_of(&self, entity: &EntityPart, definition: Option<&EntityDefinition>) -> Option<Tile> {
        let picture = entity.picture.as_ref()?;
        let image = self.sheets.get(&picture.tileset_uid?)?.sheet.as_ref()?.image.clone();
        let [x, y, width, height] =
            picture.src_rect.unwrap_or([picture.x, picture.y, picture.w, picture.h]).map(|side| side.unsigned());
        let part = URect { min: UVec2::new(x, y), max: UVec2::new(x + width, y + height) };
        let entry = TileEntry { picture: Some((image, part)), ..TileEntry::default() };
        let mode = definition.and_then(|definition| definition.tile_render_mode.as_deref());

        let is_stretched = matches!(mode, Some("Stretch" | "Repeat" | "NineSlice" | "Cover"));
        let set = Tileset {
            entries: [(0, entry)].into(),
            keeps_aspect: !is_stretched,
            is_legend: true,
            ..Tileset::default()
        };
        Some(Tile { set: set.into(), id: 0, flips: [false; 3] })
    }
}

/// The squares of the layer that it goes through, and whether the editor shows them as a loop.
fn path_of(entity: &EntityPart, definition: Option<&EntityDefinition>) -> Option<(Vec<DVec2>, bool)> {
    let is_named = |field: &FieldPart| PATH_NAMES.iter().any(|name| field.name.eq_ignore_ascii_case(name));
    let fields = entity.field_instances.iter().filter(|field| is_named(field) || field.value.list().is_some());
    let paths = fields.map(|field| (field, squares_in(&field.value))).filter(|(_, squares)| !squares.is_empty());
    let (field, squares) = paths.min_by_key(|(field, _)| !is_named(field))?;
    let shown = definition.and_then(|entity| entity.field_defs.iter().find(|known| *known.identifier == *field.name));
    Some((squares, shown.is_some_and(|shown| shown.editor_display_mode.as_deref() == Some("PointPathLoop"))))
}

/// From one point, or a list of them.
fn squares_in(value: &Property) -> Vec<DVec2> {
    let coordinate = |point: &Property, axis: &str| point.member(axis)?.text()?.parse::<i32>().ok().map(f64::from);
    let points = value.list().unwrap_or(std::slice::from_ref(value));
    points.iter().filter_map(|point| Some(DVec2::new(coordinate(point, "cx")?, coordinate(point, "cy")?))).collect()
}
