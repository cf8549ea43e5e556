//! Objects, with what they take from their templates and tiles.

use std::rc::Rc;

use bevy::math::DVec2;

use super::{
    classes::class_of,
    document::{ObjectPart, PointPart, TemplateFile},
    reader::{Place, Reader, Source},
};
use crate::ai::{
    files::InputError,
    level::{
        files::beside,
        layered::{Labels, Object, Shape, Tilesets},
        values::{Decimal, Id, opacity_of},
    },
};

/// In one shape, and in all.
const MAX_POINTS: usize = 10_000;
const MAX_POINTS_IN_ALL: usize = 16_000_000;

impl Reader<'_> {
    pub(super) fn read_object(
        &mut self,
        part: ObjectPart,
        sets: &Tilesets,
        source: Source,
    ) -> Result<Object, InputError> {
        let mut object = self.over_template(part, sets, source)?;
        if let Some(tile) = &object.tile {
            object.labels = object.labels.over(tile.set.labels_of(tile.id));
        }
        object.labels = self.classes.completed(object.labels);
        Ok(object)
    }

    fn over_template(&mut self, part: ObjectPart, sets: &Tilesets, source: Source) -> Result<Object, InputError> {
        let id = part.id.map(Id::unsigned);
        let name = id.map(|id| id.to_string());
        let place = source.place(part.offset, "object", name.as_deref());
        self.count_part(place)?;
        let base = self.template_of(&part, place)?;
        let shape = shape_of(&part, place)?.unwrap_or_else(|| base.shape.clone());
        self.points += shape.points().len();
        if self.points > MAX_POINTS_IN_ALL {
            return Err(place.fault(format!("the map's shapes pass the limit of {MAX_POINTS_IN_ALL} points")));
        }
        let number = |value: Option<Decimal>| value.map_or(0.0, |value| value.0);
        let side = |own, inherited| Some(number(own)).filter(|&side| side != 0.0).unwrap_or(inherited);
        let labels =
            Labels::new(part.name, class_of([part.r#type, part.class]), part.properties.0.into_iter().collect());
        Ok(Object {
            id,
            key: None,
            labels: labels.over(&base.labels),
            at: DVec2::new(number(part.x), number(part.y)),
            size: DVec2::new(side(part.width, base.size.x), side(part.height, base.size.y)),
            rotation: part.rotation.map(|turn| turn.0).or(base.rotation).or(Some(0.0)),
            shape,
            tile: part.gid.and_then(|gid| sets.tile(gid.unsigned())).or_else(|| base.tile.clone()),
            is_visible: part.visible.map_or(base.is_visible, |visible| visible.0),
            opacity: if part.opacity.is_some() { opacity_of(part.opacity) } else { base.opacity },
            path: None,
        })
    }

    fn template_of(&mut self, part: &ObjectPart, place: Place) -> Result<Rc<Object>, InputError> {
        let Some(path) = beside(place.source.path, part.template.as_ref()) else { return Ok(Rc::default()) };
        if let Some(known) = self.templates.get(&path) {
            return Ok(known.clone());
        }
        let object = self.follow(&path, "template", place, |reader, file: TemplateFile, source| {
            let sets = reader.read_tilesets(Vec::from_iter(file.tileset), source)?;
            reader.over_template(file.object, &sets, source)
        })?;
        Ok(self.templates.entry(path).or_insert(object.into()).clone())
    }
}

/// `None` for a rectangle, which is also what an object that leaves its shape to a template looks like.
fn shape_of(part: &ObjectPart, place: Place) -> Result<Option<Shape>, InputError> {
    let points = |points: &[PointPart]| match points.len() {
        ..=MAX_POINTS => Ok(points.iter().map(|point| DVec2::new(point.x.0, point.y.0)).collect()),
        _ => Err(place.fault(format!("the shape passes the limit of {MAX_POINTS} points"))),
    };
    Ok(match part {
        ObjectPart { polygon: Some(corners), .. } => Some(Shape::Polygon(points(corners)?)),
        ObjectPart { polyline: Some(corners), .. } => Some(Shape::Polyline(points(corners)?)),
        ObjectPart { text: Some(_), .. } => Some(Shape::Text),
        ObjectPart { point: true, .. } => Some(Shape::Point),
        ObjectPart { ellipse: true, .. } => Some(Shape::Ellipse),
        ObjectPart { capsule: true, .. } => Some(Shape::Capsule),
        _ => None,
    })
}
