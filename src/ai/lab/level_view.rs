//! The level as the lab sees it: state labels, the recording, the selected enemy, and clicks that select one.

use bevy::prelude::*;
use bevy_egui::egui::{self, CursorIcon, LayerId, Order, pos2, vec2};

use super::{
    AiLab, LabPicking, Layers, Recorder,
    camera::drawn_camera,
    inspector::{self, RING_GAP},
    kit::{Lens, tag},
    recorder::Frame,
};
use crate::ai::{
    decisions::EnemyState,
    math::distance_to_segment,
    overlay::{Framing, Projection, SPOTLIGHT, Subject, nearest_in, palette},
    sim::SimId,
    world::Kinds,
};

const MAX_LABELS: usize = 200;
/// How far outside a body a click still picks it, in centimetres. A sprite is larger than its
/// body, and may stand about one radius above it.
const PICK_SLACK: f32 = 50.0;
/// The least that this comes to on screen, however far out the camera is.
const PICK_POINTS: f32 = 8.0;
/// The length of a recorded enemy's arrow, in centimetres.
const NOSE: f32 = 45.0;

/// An enemy in view, now or in the recording.
struct Shown {
    id: SimId,
    at: Vec2,
    radius: f32,
    state: EnemyState,
}

pub(super) fn show(context: &egui::Context, world: &mut World, room: egui::Rect) {
    let (lab, layers) = (*world.resource::<AiLab>(), world.resource::<Layers>());
    let (is_showing, has_labels) = (layers.are_showing(&lab), layers.labels || lab.past.is_some());
    let picks = lab.picking == LabPicking::Always || (lab.picking == LabPicking::WhenOpen && lab.is_open);
    let Some(lens) = (lab.marks_level && (is_showing || picks)).then(|| camera_lens(context, world, room)).flatten()
    else {
        return;
    };
    let shown = in_view(&lens, world);
    if let Some((_, frame)) = lab.past.and_then(|tick| world.resource::<Recorder>().frame_at(tick)) {
        draw_frame(&lens, frame, world.resource());
    }
    if is_showing {
        label_states(&lens, shown.iter().filter(|_| has_labels), lab.selected);
        inspector::draw(&lens, world);
    }
    let is_on_level = |at: &egui::Pos2| {
        lens.painter.clip_rect().contains(*at)
            && context.layer_id_at(*at).is_none_or(|layer| layer.order == Order::Background)
    };
    if let Some(pointer) = context.pointer_hover_pos().filter(|at| picks && is_on_level(at)) {
        offer_selection(context, &lens, &shown, lens.to_world(pointer), &mut world.resource_mut());
    }
}

/// What the main camera shows, in so much `room`.
pub(crate) fn camera_lens(context: &egui::Context, world: &mut World, room: egui::Rect) -> Option<Lens> {
    let (_, camera, transform) = drawn_camera(world)?;
    let Rect { min, max } = camera.physical_viewport_rect()?.as_rect();
    let frame = egui::Rect::from_min_max(pos2(min.x, min.y), pos2(max.x, max.y)) / context.pixels_per_point();
    let painter = context.layer_painter(LayerId::background()).with_clip_rect(frame.intersect(room));
    Some(Lens::through(painter, Projection::of(camera.clip_from_view(), transform, world.resource())?, frame))
}

fn in_view(lens: &Lens, world: &mut World) -> Vec<Shown> {
    if let Some((_, frame)) =
        world.resource::<AiLab>().past.and_then(|tick| world.resource::<Recorder>().frame_at(tick))
    {
        let (kinds, records) =
            (world.resource::<Kinds>(), frame.enemies.iter().filter(|it| lens.area.contains(it.at())));
        return records
            .map(|it| Shown { id: it.id, at: it.at(), radius: kinds[it.kind].radius, state: it.state })
            .collect();
    }
    let lag = world.resource::<Framing>().lag;
    let mut enemies = world.query::<Subject>();
    let shown = nearest_in(lens.area, usize::MAX, enemies.iter(world)).into_iter();
    shown
        .map(|it| Shown { id: *it.id, at: it.drawn_at(lag), radius: it.body.radius, state: it.brain.state() })
        .collect()
}

/// The present is veiled, and each enemy is drawn with a line to what it had most in mind.
fn draw_frame(lens: &Lens, frame: &Frame, kinds: &Kinds) {
    lens.painter.rect_filled(lens.painter.clip_rect(), 0.0, palette::NIGHT.faded(0.6));
    for record in frame.enemies.iter().filter(|it| lens.area.contains(it.at())) {
        let (at, radius, tint) = (record.at(), kinds[record.kind].radius, palette::of_state(record.state));
        for trace in record.traces().take(1) {
            lens.path([at, trace.stimulus.at], 1.0, tint.faded(0.15 + 0.35 * trace.level));
        }
        lens.arrow(at, at + record.facing() * (radius + NOSE), 1.6, tint);
        lens.painter.circle_filled(lens.to_screen(at), lens.length(radius).max(2.0), tint);
    }
    frame.targets.iter().for_each(|&at| lens.token(at, 6.0, palette::TEXT));
}

fn label_states<'a>(lens: &Lens, shown: impl Iterator<Item = &'a Shown> + Clone, selected: Option<SimId>) {
    // The selected enemy is kept clear, and its state is on its own tag.
    let room_of = |it: &Shown| {
        egui::Rect::from_center_size(lens.to_screen(it.at), egui::Vec2::splat(2.0 * lens.length(it.radius + SPOTLIGHT)))
    };
    let mut labelled: Vec<_> = shown.clone().filter(|it| Some(it.id) == selected).map(room_of).collect();
    for enemy in shown.take(MAX_LABELS) {
        let centre = lens.to_screen(enemy.at) + vec2(0.0, lens.length(enemy.radius) + 16.0);
        let room = egui::Rect::from_center_size(centre, vec2(56.0, 15.0));
        // In a crowd, a few labels that can be read beat many that cannot.
        if !labelled.iter().any(|other| other.intersects(room)) {
            labelled.push(room);
            tag(&lens.painter, centre, enemy.state, palette::of_state(enemy.state));
        }
    }
}

fn offer_selection(context: &egui::Context, lens: &Lens, shown: &[Shown], at: Vec2, lab: &mut AiLab) {
    let slack = PICK_SLACK.max(PICK_POINTS / lens.length(1.0));
    let gap = |it: &Shown| distance_to_segment(at, it.at, it.at + Vec2::Y * it.radius) - it.radius;
    if let Some(enemy) = shown.iter().filter(|it| gap(it) < slack).min_by(|a, b| gap(a).total_cmp(&gap(b))) {
        context.set_cursor_icon(CursorIcon::PointingHand);
        lens.ring(enemy.at, enemy.radius + RING_GAP, 1.0, palette::TEXT);
        if context.input(|input| input.pointer.primary_pressed()) {
            lab.select(enemy.id);
        }
    }
    if context.input(|input| input.pointer.secondary_clicked()) {
        (lab.selected, lab.follows) = (None, false);
    }
}
