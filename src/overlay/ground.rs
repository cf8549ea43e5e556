//! The overlays that cover the floor.

use bevy::prelude::*;

use super::{
    Framing, Overlays,
    pen::{Fine, Pen},
};
use crate::{
    grid::{CELL, Grid},
    nav::{NavMesh, RouteFields},
    overlay::palette,
};

/// However far a camera zooms out, only this many cells each way round its middle are covered.
const MAX_CELLS_ACROSS: f32 = 96.0;
/// The length of route at which the field's colour has fully cooled, in centimetres.
const FAR_ROUTE: f32 = 2500.0;

pub(super) fn draw_navmesh(mut pen: Pen<Fine>, overlays: Res<Overlays>, framing: Res<Framing>, mesh: Res<NavMesh>) {
    let Some(area) = framing.area.filter(|_| overlays.navmesh) else {
        return;
    };
    let mut triangles: Vec<u32> = cells_in(area).flat_map(|cell| mesh.triangles_in(cell)).copied().collect();
    triangles.sort_unstable();
    triangles.dedup();
    for [a, b, c] in triangles.into_iter().map(|index| mesh.triangle(index)) {
        pen.path([a, b, c, a], palette::NAVMESH.faded(0.35));
    }
}

pub(super) fn draw_route_field(
    mut pen: Pen<Fine>,
    (overlays, framing): (Res<Overlays>, Res<Framing>),
    (mesh, fields): (Res<NavMesh>, Res<RouteFields>),
) {
    let Some((area, field)) = framing.area.filter(|_| overlays.route_field).zip(fields.first()) else {
        return;
    };
    for centre in cells_in(area).map(Grid::centre) {
        if let Some(waypoint) = field.next_waypoint(&mesh, centre, 1.0) {
            let farness = ((centre.distance(waypoint.to) + waypoint.beyond) / FAR_ROUTE).min(1.0);
            let colour = Color::from(palette::FIELD_NEAR).mix(&palette::FIELD_FAR.into(), farness);
            let half = (waypoint.to - centre).normalize_or_zero() * CELL * 0.24;
            pen.arrow(centre - half, centre + half, CELL * 0.16, colour.with_alpha(0.6));
        }
    }
}

fn cells_in(area: Rect) -> impl Iterator<Item = IVec2> {
    let reach = area.half_size().min(Vec2::splat(MAX_CELLS_ACROSS * CELL / 2.0));
    let (low, high) = (Grid::cell_at(area.center() - reach), Grid::cell_at(area.center() + reach));
    (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
}
