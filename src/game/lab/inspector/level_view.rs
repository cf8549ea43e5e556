//! The level as the lab sees it: clicks that select, spawn or paint, state labels, and the selected enemy.

use bevy::prelude::*;
use bevy_egui::egui::{self, CursorIcon, LayerId, pos2, vec2};

use super::drawing;
use crate::{
    ai::{
        locomotion::Body,
        overlay::{Framing, SPOTLIGHT, Subject, area_seen_by, nearest_in, palette},
        world::Grid,
    },
    game::{
        lab::{
            brush::{self, Brush},
            camera::{follow_pointer, is_studying},
            editing::{edit_run, is_live},
            focus::{Panel, Selection, Tab, select, selected},
            kit::{Lens, tag},
            layers::Layers,
            spawner::Spawner,
        },
        view::{Overlay, WorldCamera},
    },
};

const MAX_LABELS: usize = 200;
/// How far outside a body a click still picks it, in centimetres. A sprite is larger than its
/// body, and stands about one radius above it.
const PICK_SLACK: f32 = 50.0;
/// The least that this comes to on screen, however far out the camera is.
const PICK_POINTS: f32 = 8.0;

pub(in crate::game::lab) fn show_over_level(context: &egui::Context, world: &mut World) {
    let panel = world.resource::<Panel>();
    let (is_open, layers) = (panel.open, world.resource::<Layers>());
    let (is_showing, has_labels) = (layers.are_showing(panel), layers.labels);
    let editing_tab = Some(panel.tab).filter(|_| is_open && is_live(world));
    world.resource_mut::<Spawner>().armed &= editing_tab == Some(Tab::Run);
    world.resource_mut::<Brush>().kind.take_if(|_| editing_tab != Some(Tab::Level));
    // egui paints above the game's menus, and a click on one of those is not meant for the level.
    let is_uncovered = *world.resource::<Overlay>() == Overlay::None;
    let Some(lens) = camera_lens(context, world).filter(|_| is_uncovered) else {
        return;
    };
    let selected = selected(world).filter(|_| is_showing);
    if is_showing && has_labels {
        label_states(&lens, world, selected);
    }
    if let Some(entity) = selected {
        drawing::draw(&lens, world, entity);
    }
    if !is_studying(world) {
        return;
    }
    let has_tool = world.resource::<Spawner>().armed || world.resource::<Brush>().kind.is_some();
    follow_pointer(context, &lens, world, has_tool);
    let takes_clicks = !context.is_pointer_over_area();
    let pointer = context.pointer_hover_pos().map(|pointer| lens.to_world(pointer));
    match (pointer.filter(|at| takes_clicks && lens.area.contains(*at)), world.resource::<Brush>().kind) {
        (Some(at), _) if world.resource::<Spawner>().armed => offer_spawn(context, &lens, world, at),
        (Some(at), Some(kind)) => brush::offer(context, &lens, world, kind, at),
        (Some(at), None) => offer_selection(context, &lens, world, at),
        (None, _) => {}
    }
}

fn camera_lens(context: &egui::Context, world: &mut World) -> Option<Lens> {
    let mut cameras = world.query_filtered::<(&Camera, &Transform), With<WorldCamera>>();
    // The global transform is still last frame's.
    let (camera, &place) = cameras.get_single(world).ok()?;
    let Rect { min, max } = camera.physical_viewport_rect()?.as_rect();
    let frame = egui::Rect::from_min_max(pos2(min.x, min.y), pos2(max.x, max.y)) / context.pixels_per_point();
    let painter =
        context.layer_painter(LayerId::background()).with_clip_rect(frame.intersect(context.available_rect()));
    Some(Lens::fit(painter, area_seen_by(camera, &place.into())?, frame))
}

fn label_states(lens: &Lens, world: &mut World, selected: Option<Entity>) {
    let lag = world.resource::<Framing>().lag;
    // The selected enemy is kept clear, and its state is on its own tag.
    let room_of = |body: &Body| Rect::from_center_half_size(body.position, Vec2::splat(body.radius + SPOTLIGHT));
    let mut labelled =
        Vec::from_iter(selected.and_then(|entity| world.get(entity)).map(|body| lens.rect(room_of(body))));
    for enemy in nearest_in(lens.area, MAX_LABELS, world.query::<Subject>().iter(world)) {
        let centre = lens.to_screen(enemy.drawn_at(lag)) + vec2(0.0, lens.length(enemy.body.radius) + 16.0);
        let room = egui::Rect::from_center_size(centre, vec2(56.0, 15.0));
        // In a crowd, a few labels that can be read beat many that cannot.
        if !labelled.iter().any(|other| other.intersects(room)) {
            labelled.push(room);
            tag(&lens.painter, centre, enemy.brain.state(), palette::of_state(enemy.brain.state()));
        }
    }
}

fn offer_spawn(context: &egui::Context, lens: &Lens, world: &mut World, at: Vec2) {
    let tint = if world.resource::<Grid>().is_wall(Grid::cell_at(at)) { palette::BAD } else { palette::GOOD };
    let mut spawner = world.resource_mut::<Spawner>();
    context.set_cursor_icon(CursorIcon::Crosshair);
    lens.ring(at, 30.0, 1.5, tint);
    tag(&lens.painter, lens.to_screen(at) - vec2(0.0, 26.0), &spawner.kind, tint);
    spawner.armed = !context.input(|input| input.pointer.secondary_clicked());
    if context.input(|input| input.pointer.primary_pressed()) {
        let edit = spawner.edit_at(at);
        edit_run(world, edit);
    }
}

fn offer_selection(context: &egui::Context, lens: &Lens, world: &mut World, at: Vec2) {
    let (mut enemies, slack) = (world.query::<Subject>(), PICK_SLACK.max(PICK_POINTS / lens.length(1.0)));
    let gap = |body: &Body| (body.position + Vec2::Y * body.radius).distance(at) - body.radius;
    let gaps = enemies.iter(world).map(|enemy| (gap(enemy.body), enemy));
    let nearest = gaps.filter(|(gap, _)| *gap < slack).min_by(|a, b| a.0.total_cmp(&b.0));
    if let Some((_, enemy)) = nearest {
        context.set_cursor_icon(CursorIcon::PointingHand);
        let centre = enemy.drawn_at(world.resource::<Framing>().lag);
        lens.ring(centre, enemy.body.radius + drawing::RING_GAP, 1.0, palette::TEXT);
        if context.input(|input| input.pointer.primary_pressed()) {
            let id = *enemy.id;
            select(world, id);
        }
    }
    if context.input(|input| input.pointer.secondary_clicked()) {
        world.resource_mut::<Selection>().0 = None;
    }
}
