//! Zooming, panning and following the selected enemy.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align, CursorIcon, Layout, Ui, vec2};

use super::editing::is_live;
use crate::{
    ai::{
        lab::{
            AiLab, Layers,
            kit::{Lens, code},
        },
        overlay::palette,
        world::Grid,
    },
    game::view::{Gaze, InputCapture, KeyLayout, Viewpoint},
};

/// Farther out, building the terrain would stall a pan.
const LEAST_ZOOM: f32 = 0.25;
const MOST_ZOOM: f32 = 8.0;
/// A key, a button or a notch of the wheel zooms by this much: four of them double the size.
const ZOOM_STEP: f32 = 1.189_207_1;
/// In points.
const WHEEL_NOTCH: f32 = 40.0;
/// A press must move this far to be a drag, so that a shaky click does not stop the camera following.
const DRAG_SLACK: f32 = 6.0;

/// Present while the level is being dragged.
#[derive(Resource)]
struct Panning;

/// Whether the level is being studied, and not only played.
pub(super) fn is_studying(world: &World) -> bool {
    world.resource::<AiLab>().is_open || !is_live(world)
}

/// Obeys the keys, and gives plain play its own view back.
pub(super) fn keep_viewpoint(world: &mut World) {
    let is_shown = world.resource::<Layers>().are_showing(world.resource());
    let selection = world.resource::<AiLab>().selected;
    let mut viewpoint = if is_studying(world) { *world.resource::<Viewpoint>() } else { default() };
    if is_studying(world) && !world.resource::<InputCapture>().keyboard {
        for key in world.resource::<ButtonInput<KeyCode>>().get_just_pressed() {
            match key {
                KeyCode::Equal | KeyCode::NumpadAdd => zoom_by(&mut viewpoint, ZOOM_STEP),
                KeyCode::Minus | KeyCode::NumpadSubtract => zoom_by(&mut viewpoint, ZOOM_STEP.recip()),
                _ if selection.is_some() && world.resource::<KeyLayout>().letter_at(*key) == Some('f') => {
                    toggle_following(&mut viewpoint)
                }
                KeyCode::Home | KeyCode::Digit0 | KeyCode::Numpad0 => viewpoint = default(),
                _ => {}
            }
        }
    }
    viewpoint.spotlight = selection.filter(|_| is_shown || is_studying(world));
    if viewpoint.gaze == Gaze::Spotlight && selection.is_none() {
        viewpoint.gaze = Gaze::Player;
    }
    world.insert_resource(viewpoint);
}

/// The wheel zooms and a drag pans. A tool in hand has the left button to itself.
pub(super) fn follow_pointer(context: &egui::Context, lens: &Lens, world: &mut World, has_tool: bool) {
    let (pointer, scroll) = context.input(|input| (input.pointer.clone(), input.raw_scroll_delta.y));
    let is_on_level = |at: &egui::Pos2| context.available_rect().contains(*at) && !context.is_using_pointer();
    let is_held = pointer.middle_down() || pointer.secondary_down() || (pointer.primary_down() && !has_tool);
    let drag = pointer.press_origin().filter(is_on_level).zip(pointer.latest_pos()).filter(|_| is_held);
    let was_panning = world.remove_resource::<Panning>().is_some();
    let mut viewpoint = *world.resource::<Viewpoint>();

    if let Some((from, to)) = drag.filter(|(from, to)| was_panning || from.distance(*to) > DRAG_SLACK) {
        let last = if was_panning { to - pointer.delta() } else { from };
        viewpoint.gaze = Gaze::Point(lens.area.center() + lens.to_world(last) - lens.to_world(to));
        context.set_cursor_icon(CursorIcon::Grabbing);
        world.insert_resource(Panning);
    }
    if let Some(at) = pointer.hover_pos().filter(|at| scroll != 0.0 && is_on_level(at)) {
        zoom_about(&mut viewpoint, ZOOM_STEP.powf(scroll / WHEEL_NOTCH), lens.to_world(at));
    }
    // The level can never be lost off screen.
    if let Gaze::Point(point) = &mut viewpoint.gaze {
        *point = point.clamp(Vec2::ZERO, world.resource::<Grid>().extent());
    }
    world.insert_resource(viewpoint);
}

pub(super) fn show(ui: &mut Ui, world: &mut World) {
    let has_selection = world.resource::<AiLab>().selected.is_some();
    let viewpoint = &mut *world.resource_mut::<Viewpoint>();
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let step = |sign: &str| egui::Button::new(sign).min_size(vec2(24.0, 20.0));
        if ui.add(step("−")).on_hover_text("Zoom out: the wheel, or −").clicked() {
            zoom_by(viewpoint, ZOOM_STEP.recip());
        }
        let figure = egui::Label::new(code(format!("{:.0}%", viewpoint.zoom * 100.0), palette::TEXT));
        ui.add_sized(vec2(36.0, 20.0), figure).on_hover_text("Drag the level to pan");
        if ui.add(step("+")).on_hover_text("Zoom in: the wheel, or +").clicked() {
            zoom_by(viewpoint, ZOOM_STEP);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.button("Reset view").on_hover_text("Back to the player, at 100% (Home)").clicked() {
                *viewpoint = default();
            }
            let follow = egui::Button::new("Follow enemy").selected(viewpoint.gaze == Gaze::Spotlight);
            let follow = ui.add_enabled(has_selection, follow).on_disabled_hover_text("Click an enemy first");
            if follow.on_hover_text("Keep the selected enemy in the middle (F)").clicked() {
                toggle_following(viewpoint);
            }
        });
    });
}

fn toggle_following(viewpoint: &mut Viewpoint) {
    viewpoint.gaze = if viewpoint.gaze == Gaze::Spotlight { Gaze::Player } else { Gaze::Spotlight };
}

fn zoom_by(viewpoint: &mut Viewpoint, factor: f32) {
    viewpoint.zoom = (viewpoint.zoom * factor).clamp(LEAST_ZOOM, MOST_ZOOM);
}

/// What is at `pivot` stays where it is on screen, unless the camera is following someone.
fn zoom_about(viewpoint: &mut Viewpoint, factor: f32, pivot: Vec2) {
    let before = viewpoint.zoom;
    zoom_by(viewpoint, factor);
    if let Gaze::Point(centre) = &mut viewpoint.gaze {
        *centre = pivot + (*centre - pivot) * before / viewpoint.zoom;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ai::sim::SimId, game::replay::Scenario};

    #[test]
    fn the_point_under_the_wheel_stays_put_even_at_the_limit() {
        let mut viewpoint = Viewpoint { gaze: Gaze::Point(Vec2::ZERO), ..default() };
        zoom_about(&mut viewpoint, 2.0, Vec2::new(800.0, 0.0));
        assert_eq!((viewpoint.gaze, viewpoint.zoom), (Gaze::Point(Vec2::new(400.0, 0.0)), 2.0));
        zoom_about(&mut viewpoint, 100.0, Vec2::new(800.0, 0.0));
        assert_eq!((viewpoint.gaze, viewpoint.zoom), (Gaze::Point(Vec2::new(700.0, 0.0)), MOST_ZOOM));
    }

    #[test]
    fn f_follows_the_selected_enemy_and_closing_the_panel_gives_play_its_view_back() {
        let mut app = Scenario::on_grid(Grid::from_fn(3, 3, |_, _| false), "").unwrap().into_app();
        app.init_resource::<AiLab>().init_resource::<Layers>().init_resource::<Viewpoint>();
        let world = app
            .init_resource::<InputCapture>()
            .init_resource::<KeyLayout>()
            .init_resource::<ButtonInput<KeyCode>>()
            .world_mut();
        world.resource_mut::<AiLab>().select(SimId::PLAYER);
        world.resource_mut::<ButtonInput<KeyCode>>().press(KeyCode::KeyF);
        world.resource_mut::<ButtonInput<KeyCode>>().press(KeyCode::Equal);
        keep_viewpoint(world);
        let following = Viewpoint { gaze: Gaze::Spotlight, zoom: ZOOM_STEP, spotlight: Some(SimId::PLAYER) };
        assert_eq!(*world.resource::<Viewpoint>(), following);
        world.resource_mut::<AiLab>().is_open = false;
        keep_viewpoint(world);
        assert_eq!(*world.resource::<Viewpoint>(), Viewpoint::default());
    }
}
