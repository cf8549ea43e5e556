//! The overlays that belong to each enemy.

use std::iter::once;

use bevy::prelude::*;

use super::{
    Framing, Subject, SubjectItem, nearest_in,
    pen::{Bold, Fine, Pen},
    view_rim,
};
use crate::ai::{
    decisions::{Behaviours, Studies},
    locomotion::Body,
    nav::{NavMesh, RouteFields},
    overlay::palette,
    perception::SenseSettings,
    world::Kinds,
};

/// How many enemies get each overlay. More would be a blur, and would slow the frame.
const MAX_ARROWS: usize = 600;
const MAX_MARKERS: usize = 100;
const MAX_ROUTES: usize = 150;
const MAX_CONES: usize = 40;
const CONE_RAYS: u32 = 60;
/// An arrow is as long as this much travel, in seconds, and never shorter than the stub.
const ARROW_SECONDS: f32 = 0.3;
/// In centimetres.
const ARROW_STUB: f32 = 40.0;
const ARROW_GAP: f32 = 16.0;
const ARROW_TIP: f32 = 22.0;
const MARKER_RADIUS: f32 = 22.0;
/// How far round the body in the spotlight the others are left unmarked.
pub(crate) const SPOTLIGHT: f32 = 110.0;

pub(super) fn draw(
    (mut bold, mut fine): (Pen<Bold>, Pen<Fine>),
    enemies: Query<Subject>,
    framing: Res<Framing>,
    (kinds, behaviours, senses, studies): (Res<Kinds>, Res<Behaviours>, Res<SenseSettings>, Option<Res<Studies>>),
    (mesh, fields): (Res<NavMesh>, Res<RouteFields>),
) {
    let overlays = framing.overlays;
    let is_wanted = overlays.arrows || overlays.intercepts || overlays.routes || overlays.view_cones;
    let Some(area) = framing.area.filter(|_| is_wanted) else {
        return;
    };
    let mut shown = nearest_in(area, MAX_ARROWS, enemies.iter());
    if let Some(lit) = framing.spotlight.and_then(|id| enemies.iter().find(|enemy| *enemy.id == id)) {
        // An arrow that starts outside may still end on it.
        let is_clear = |point: Vec2| point.distance(lit.body.position) > lit.body.radius + SPOTLIGHT;
        let keeps_clear =
            |body: &Body| is_clear(body.position) && is_clear(body.position + body.velocity * ARROW_SECONDS);
        shown.retain(|enemy| enemy.id == lit.id || keeps_clear(enemy.body));
    }
    if overlays.view_cones {
        for enemy in shown.iter().take(MAX_CONES) {
            let (at, ranges) = (enemy.drawn_at(framing.lag), enemy.ranges(&kinds, &senses));
            let rim = view_rim(mesh.grid(), at, enemy.body.facing, ranges.sight, ranges.view_angle, CONE_RAYS);
            let apex = (ranges.view_angle < 360.0).then_some(at);
            fine.path(apex.into_iter().chain(rim).chain(apex), palette::SIGHT.faded(0.25));
        }
    }
    if overlays.routes {
        for enemy in shown.iter().take(MAX_ROUTES) {
            let points = once(enemy.drawn_at(framing.lag)).chain(enemy.route(&fields));
            fine.path(points, palette::ROUTE.faded(0.6));
        }
    }
    if overlays.intercepts {
        let aims = shown.iter().filter_map(|enemy| Some((enemy, enemy.intercept_point(&kinds, &behaviours)?)));
        for (enemy, point) in aims.take(MAX_MARKERS) {
            fine.path([enemy.drawn_at(framing.lag), point], palette::INTERCEPT.faded(0.35));
            draw_marker(&mut bold, point);
        }
        for &point in studies.iter().flat_map(|studies| studies.habits.values()).flat_map(|habits| &habits.forecast) {
            bold.ring(point, 3.0, 6, palette::FORECAST.faded(0.7));
        }
    }
    if overlays.arrows {
        shown.iter().for_each(|enemy| draw_arrow(&mut bold, enemy, framing.lag));
    }
}

fn draw_arrow(pen: &mut Pen<Bold>, enemy: &SubjectItem, lag: f32) {
    let travel = enemy.body.velocity * ARROW_SECONDS;
    let direction = if travel.length() > ARROW_GAP { travel.normalize() } else { enemy.body.facing };
    let tail = enemy.drawn_at(lag) + direction * (enemy.body.radius + ARROW_GAP);
    let tip = tail + direction * travel.length().max(ARROW_STUB);
    pen.arrow(tail, tip, ARROW_TIP, palette::of_state(enemy.brain.state()));
}

fn draw_marker(pen: &mut Pen<Bold>, point: Vec2) {
    pen.ring(point, MARKER_RADIUS, 16, palette::INTERCEPT);
    for spoke in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|direction| direction * MARKER_RADIUS) {
        pen.path([point + spoke * 0.5, point + spoke * 1.6], palette::INTERCEPT);
    }
}
