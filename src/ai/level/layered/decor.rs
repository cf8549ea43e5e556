//! The objects whose `look` dresses a level that has no pictures of its own.

use bevy::math::{DVec2, Rect};

use super::{
    Map,
    frame::Frame,
    placement::{middle_of, outline_of},
    roles::{Mark, Roles},
};
use crate::ai::level::Decor;

/// A point is one cell across.
pub(super) fn read_decor(map: &Map, frame: Frame, roles: &Roles) -> Vec<Decor> {
    let marked =
        map.objects().filter(|(_, it)| matches!(roles.mark_of(&it.labels), Some(Mark::Decor | Mark::Obstacle)));
    let decor = marked.filter_map(|(layer, object)| {
        let (properties, middle) = (&object.labels.properties, middle_of(map, layer, object));
        let look = properties.get("look")?.to_lowercase();
        let half = DVec2::splat(0.5);
        let (least, most) = outline_of(map, layer, object).map_or((middle - half, middle + half), |it| it.bounds());
        let area = Rect::from_corners(frame.to_world(least), frame.to_world(most));
        Some(Decor { look, title: properties.get("title").unwrap_or_default().to_owned(), area })
    });
    decor.collect()
}
