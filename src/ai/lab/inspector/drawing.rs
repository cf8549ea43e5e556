//! Draws the selected enemy's senses, past and plans over the level.

use std::iter::once;

use bevy::prelude::*;
use bevy_egui::egui::{Ui, vec2};

use super::{
    awareness::tint_of,
    closing::{VELOCITY_SECONDS, chase_of},
    draw_belief, draw_closing, places,
};
use crate::ai::{
    decisions::{EnemyState, IdleSettings, PursuitMemory},
    lab::{
        AiLab,
        focus::{selected, selected_record},
        kit::{Lens, arrow, key_line, tag},
        record::Record,
        recorder::Recorder,
    },
    locomotion::{Body, Intent},
    math::step_toward,
    overlay::{Framing, Subject, SubjectItem, palette, view_rim},
    perception::Ranges,
    sim::{Faction, SimClock},
    world::{CELL, Grid, Kinds},
};

/// From a body to the ring that marks it, in centimetres.
pub(crate) const RING_GAP: f32 = 30.0;
/// How much farther up its name stands, clear of the sprite.
const HEADROOM: f32 = 45.0;
const CONE_RAYS: u32 = 720;
const TRAIL_SAMPLES: usize = 60;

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

pub(crate) fn draw(lens: &Lens, world: &mut World) -> Option<()> {
    let (record, past) = (selected_record(world)?, world.resource::<AiLab>().past);
    let (live, mut enemies) =
        (selected(world).filter(|_| past.is_none()), world.query::<(Subject, &PursuitMemory, &Faction)>());
    let live = live.and_then(|entity| enemies.get(world, entity).ok());
    let (at, facing, radius) = match &live {
        Some((enemy, ..)) => (enemy.drawn_at(world.resource::<Framing>().lag), enemy.body.facing, enemy.body.radius),
        None => (record.at(), record.facing(), world.resource::<Kinds>()[record.kind].radius),
    };
    draw_senses(lens, world, &record, at, facing);
    draw_trail(lens, world.resource(), &record, at, past.unwrap_or(world.resource::<SimClock>().tick));
    match &live {
        Some((enemy, memory, side)) => draw_plans(lens, world, enemy, memory, **side, at),
        None => lens.path(once(at).chain(record.way()), 2.0, palette::ROUTE),
    }
    if (record.state.is_aware() || record.state.is_inquiring()) && !record.senses_target {
        lens.ring(record.last_known(), RING_GAP, 1.5, palette::of_state(EnemyState::Search));
        let above = lens.to_screen(record.last_known()) - vec2(0.0, 24.0);
        tag(&lens.painter, above, "last known", palette::of_state(EnemyState::Search));
    }
    draw_name(lens, world.resource(), &record, at, radius + RING_GAP);
    live.and_then(|_| places::draw(lens, world, record.id))
}

/// What is not recorded.
fn draw_plans(lens: &Lens, world: &World, enemy: &SubjectItem, memory: &PursuitMemory, side: Faction, at: Vec2) {
    let state = enemy.brain.state();
    if state == EnemyState::Search {
        draw_belief(lens, world, side);
    }
    if let Some(idle) = world.get_resource::<IdleSettings>().filter(|_| state.is_idle()) {
        // A patrol's point was drawn round where it set out from, which is no longer where it is.
        let opacity = if state == EnemyState::ShortPatrol { 0.3 } else { 0.8 };
        lens.dashed_ring(at, idle.patrol_radius, palette::of_state(EnemyState::ShortPatrol).faded(opacity));
    }
    for cell in memory
        .line
        .into_iter()
        .flat_map(|line| line.cells())
        .map(Grid::centre)
        .filter(|&cell| lens.area.inflate(CELL).contains(cell))
    {
        lens.patch(
            Rect::from_center_size(cell, Vec2::splat(0.9 * CELL)),
            palette::CELLS.faded(0.14),
            palette::CELLS.faded(0.7),
        );
    }
    let clearance = Rect::from_center_half_size(at, Vec2::splat(enemy.body.size_class().cm()));
    lens.patch(clearance, palette::NAVMESH.faded(0.0), palette::NAVMESH);
    lens.path(once(at).chain(enemy.route(world.resource())), 2.0, palette::ROUTE);
    if let Some(chase) = chase_of(world, enemy) {
        draw_closing(lens, &chase, enemy.plan.goal);
    }
    let wanted = wanted_velocity(enemy.body, enemy.intent, world.resource());
    for (velocity, width, tint) in [(wanted, 4.5, palette::WANTED), (enemy.body.velocity, 1.8, palette::ACTUAL)] {
        // From the ring outward, so that the sprite stays in sight.
        let tail = at + velocity.normalize_or_zero() * (enemy.body.radius + RING_GAP);
        lens.arrow(tail, tail + velocity * VELOCITY_SECONDS, width, tint);
    }
}

pub(super) fn wanted_velocity(body: &Body, intent: &Intent, clock: &SimClock) -> Vec2 {
    (step_toward(body.position, intent.target, intent.speed, clock.dt) - body.position) / clock.dt
}

fn draw_senses(lens: &Lens, world: &World, record: &Record, at: Vec2, facing: Vec2) {
    let Ranges { sight, hearing, view_angle: angle, .. } =
        Ranges::of(&world.resource::<Kinds>()[record.kind], record.state.is_aware(), world.resource());
    // A view all round stays still, so that its shadows do not crawl as the enemy turns.
    let (facing, apex) = if angle < 360.0 { (facing, Some(at)) } else { (Vec2::X, None) };
    let rim = view_rim(world.resource(), at, facing, sight, angle, CONE_RAYS);
    lens.fan(at, &rim, palette::SIGHT.faded(0.16));
    lens.path(apex.into_iter().chain(rim).chain(apex), 1.0, palette::SIGHT.faded(0.45));
    lens.ring(at, hearing, 1.2, palette::HEARING.faded(0.8));
    for trace in record.traces().filter(|_| !record.state.is_aware()) {
        let (from, tint) = (trace.stimulus.at, tint_of(trace.stimulus.sense));
        lens.dashes(at, from, tint);
        tag(
            &lens.painter,
            lens.to_screen(from) + vec2(0.0, 20.0),
            format!("{} {:.0}%", trace.stimulus.sense, 100.0 * trace.level),
            tint,
        );
    }
}

fn draw_trail(lens: &Lens, recorder: &Recorder, record: &Record, at: Vec2, tick: u32) {
    let past: Vec<Vec2> =
        once(at).chain(recorder.past_of(record.id, tick).take(TRAIL_SAMPLES).map(|(_, it)| it.at())).collect();
    for (age, ends) in past.windows(2).enumerate() {
        let tint = palette::TRAIL.faded(0.9 - 0.65 * age as f32 / past.len() as f32);
        lens.path(ends.iter().copied(), 1.0, tint);
        lens.painter.circle_filled(lens.to_screen(ends[1]), 1.6, tint);
    }
}

/// Off screen, the name waits at the edge and points the way.
fn draw_name(lens: &Lens, kinds: &Kinds, record: &Record, at: Vec2, radius: f32) {
    let tint = palette::of_state(record.state);
    lens.ring(at, radius, 4.5, palette::NIGHT.faded(0.7));
    lens.ring(at, radius, 2.0, tint);
    let (frame, centre) = (lens.painter.clip_rect(), lens.to_screen(at));
    let place = frame.shrink2(vec2(100.0, 40.0)).clamp(centre - vec2(0.0, lens.length(radius + HEADROOM) + 10.0));
    if !frame.contains(centre) {
        let way = (centre - place).normalized();
        let tail = place + way * vec2(72.0, 12.0);
        arrow(&lens.painter, tail, tail + way * 20.0, 2.0, tint);
    }
    let name = format!("{} {} · {}", record.id.get(), kinds.name(record.kind), record.state);
    tag(&lens.painter, place, name, tint);
}
