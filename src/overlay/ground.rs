//! The overlays that cover the floor.

use bevy::prelude::*;

use super::{
    Framing, Overlays,
    pen::{Fine, Pen},
};
use crate::{
    grid::{CELL, cells_in},
    nav::NavMesh,
    overlay::palette,
    sim::Targets,
};

/// However far a camera zooms out, only this many cells each way round its middle are covered.
const MAX_CELLS_ACROSS: f32 = 96.0;
/// The length of route at which the field's colour has fully cooled, in centimetres.
const FAR_ROUTE: f32 = 2500.0;

pub(super) fn draw_navmesh(mut pen: Pen<Fine>, overlays: Res<Overlays>, framing: Res<Framing>, mesh: Res<NavMesh>) {
    let Some(area) = framing.area.filter(|_| overlays.navmesh) else {
        return;
    };
    for [a, b, c] in mesh.triangles_near(overlays.mobility.clearance(), covered(area)) {
        pen.path([a, b, c, a], palette::NAVMESH.faded(0.35));
    }
}

pub(super) fn draw_route_field(
    mut pen: Pen<Fine>,
    (overlays, framing): (Res<Overlays>, Res<Framing>),
    (mesh, targets): (Res<NavMesh>, Res<Targets>),
) {
    let Some((area, target)) = framing.area.filter(|_| overlays.route_field).zip(targets.first()) else {
        return;
    };
    let routes = mesh.routes_to(overlays.mobility, target.position, 2.0 * covered(area).size().length());
    let floor = mesh.grid().floor_for(overlays.mobility.clearance());
    for centre in cells_in(covered(area).min, covered(area).max).map(|block| floor.centre(block)) {
        if let Some((next, distance)) = routes.next_point(centre).zip(routes.distance(centre)) {
            let farness = (distance / FAR_ROUTE).min(1.0);
            let colour = Color::from(palette::FIELD_NEAR).mix(&palette::FIELD_FAR.into(), farness);
            let half = (next - centre).normalize_or_zero() * CELL * 0.24;
            pen.arrow(centre - half, centre + half, CELL * 0.16, colour.with_alpha(0.6));
        }
    }
}

fn covered(area: Rect) -> Rect {
    Rect::from_center_size(area.center(), area.size().min(Vec2::splat(MAX_CELLS_ACROSS * CELL)))
}
