//! Draws the selected enemy's senses, past and plans over the level.

use std::iter::once;

use bevy::prelude::*;
use bevy_egui::egui::{Stroke, StrokeKind, Ui, vec2};

use super::{
    closing::{VELOCITY_SECONDS, chase_of},
    draw_belief, draw_closing, places,
    trails::Trails,
};
use crate::{
    ai::{
        decisions::{EnemyState, IdleSettings, PursuitMemory},
        math::step_toward,
        overlay::{Framing, Subject, SubjectItem, palette, view_rim},
        perception::Ranges,
        sim::{Faction, SimClock},
    },
    game::lab::kit::{Lens, arrow, key_line, tag},
};

/// From a body to the ring that marks it, in centimetres.
pub(super) const RING_GAP: f32 = 30.0;
/// How much farther up its name stands, clear of the sprite.
const HEADROOM: f32 = 45.0;
const CONE_RAYS: u32 = 720;

pub(super) fn legend(ui: &mut Ui) {
    ui.horizontal_wrapped(|ui| {
        for (tint, meaning) in [
            (palette::SIGHT, "sight"),
            (palette::HEARING, "hearing"),
            (palette::BELIEF, "belief"),
            (palette::TRAIL, "trail"),
            (palette::ROUTE, "route"),
            (palette::NAVMESH, "clearance"),
            (palette::of_state(EnemyState::ShortPatrol), "patrol radius"),
            (palette::CELLS, "Bresenham cells"),
            (palette::WANTED, "wanted velocity"),
            (palette::ACTUAL, "actual velocity"),
        ] {
            key_line(ui, tint, meaning);
        }
    });
}

pub(super) fn draw(lens: &Lens, world: &mut World, entity: Entity) {
    let Ok((enemy, memory, &side)) = world.query::<(Subject, &PursuitMemory, &Faction)>().get(world, entity) else {
        return;
    };
    let (at, state) = (enemy.drawn_at(world.resource::<Framing>().lag), enemy.brain.state());
    if state == EnemyState::Search {
        draw_belief(lens, world, side);
    }
    draw_senses(lens, world, &enemy, at);
    if state.is_idle() {
        let radius = world.resource::<IdleSettings>().patrol_radius;
        // A patrol's point was drawn round where it set out from, which is no longer where it is.
        let opacity = if state == EnemyState::ShortPatrol { 0.3 } else { 0.8 };
        lens.dashed_ring(at, radius, palette::of_state(EnemyState::ShortPatrol).faded(opacity));
    }
    let cells = memory.line.into_iter().flat_map(|line| line.cells()).map(|cell| lens.cell(cell).shrink(1.5));
    for cell in cells.filter(|cell| lens.painter.clip_rect().intersects(*cell)) {
        let outline = Stroke::new(1.0, palette::CELLS.faded(0.7));
        lens.painter.rect(cell, 2.0, palette::CELLS.faded(0.14), outline, StrokeKind::Inside);
    }
    let clearance = lens.rect(Rect::from_center_half_size(at, Vec2::splat(enemy.body.size_class().cm())));
    lens.painter.rect_stroke(clearance, 0.0, Stroke::new(1.0, palette::NAVMESH), StrokeKind::Inside);
    draw_trail(lens, world, &enemy, at);
    lens.path(once(at).chain(enemy.route(world.resource())), 2.0, palette::ROUTE);
    if (state.is_aware() || state.is_inquiring()) && !enemy.brain.senses_target() {
        lens.ring(enemy.brain.last_known, RING_GAP, 1.5, palette::of_state(EnemyState::Search));
        let above = lens.to_screen(enemy.brain.last_known) - vec2(0.0, 24.0);
        tag(&lens.painter, above, "last known", palette::of_state(EnemyState::Search));
    }
    if let Some(chase) = chase_of(world, &enemy) {
        draw_closing(lens, &chase, enemy.plan.goal);
    }
    let wanted = wanted_velocity(&enemy, world.resource());
    for (velocity, width, tint) in [(wanted, 4.5, palette::WANTED), (enemy.body.velocity, 1.8, palette::ACTUAL)] {
        // From the ring outward, so that the sprite stays in sight.
        let tail = at + velocity.normalize_or_zero() * (enemy.body.radius + RING_GAP);
        lens.arrow(tail, tail + velocity * VELOCITY_SECONDS, width, tint);
    }
    draw_name(lens, world, &enemy, at);
    places::draw(lens, world, *enemy.id);
}

pub(super) fn wanted_velocity(enemy: &SubjectItem, clock: &SimClock) -> Vec2 {
    let from = enemy.body.position;
    (step_toward(from, enemy.intent.target, enemy.intent.speed, clock.dt) - from) / clock.dt
}

fn draw_senses(lens: &Lens, world: &World, enemy: &SubjectItem, at: Vec2) {
    let Ranges { sight, hearing, view_angle: angle, .. } = enemy.ranges(world.resource(), world.resource());
    // A view all round stays still, so that its shadows do not crawl as the enemy turns.
    let (facing, apex) = if angle < 360.0 { (enemy.body.facing, Some(at)) } else { (Vec2::X, None) };
    let rim = view_rim(world.resource(), at, facing, sight, angle, CONE_RAYS);
    lens.fan(at, &rim, palette::SIGHT.faded(0.16));
    lens.path(apex.into_iter().chain(rim).chain(apex), 1.0, palette::SIGHT.faded(0.45));
    lens.ring(at, hearing, 1.2, palette::HEARING.faded(0.8));
}

fn draw_trail(lens: &Lens, world: &World, enemy: &SubjectItem, at: Vec2) {
    let past: Vec<Vec2> =
        once(at).chain(world.resource::<Trails>().of(*enemy.id, world.resource::<SimClock>().tick)).collect();
    for (age, ends) in past.windows(2).enumerate() {
        let tint = palette::TRAIL.faded(0.9 - 0.65 * age as f32 / past.len() as f32);
        lens.path(ends.iter().copied(), 1.0, tint);
        lens.painter.circle_filled(lens.to_screen(ends[1]), 1.6, tint);
    }
}

/// Off screen, the name waits at the edge and points the way.
fn draw_name(lens: &Lens, world: &World, enemy: &SubjectItem, at: Vec2) {
    let (radius, tint) = (enemy.body.radius + RING_GAP, palette::of_state(enemy.brain.state()));
    lens.ring(at, radius, 4.5, palette::NIGHT.faded(0.7));
    lens.ring(at, radius, 2.0, tint);
    let (frame, centre) = (lens.painter.clip_rect(), lens.to_screen(at));
    let place = frame.shrink2(vec2(100.0, 40.0)).clamp(centre - vec2(0.0, lens.length(radius + HEADROOM) + 10.0));
    if !frame.contains(centre) {
        let way = (centre - place).normalized();
        let tail = place + way * vec2(72.0, 12.0);
        arrow(&lens.painter, tail, tail + way * 20.0, 2.0, tint);
    }
    let name = format!("{} {} · {}", enemy.id.get(), enemy.enemy.kind(world.resource()), enemy.brain.state());
    tag(&lens.painter, place, name, tint);
}
