//! The AI lab: the debug panel, timeline, inspector and lessons.
//!
//! It reads the run freely, and changes it only through [`Session::edit`] and `Pace`.

mod brush;
mod camera;
mod capture;
mod editing;
mod faults;
mod file_status;
mod focus;
mod inspector;
mod kit;
mod layers;
mod lessons;
mod level_file;
mod panel;
mod reload;
mod spawner;
mod timeline;
mod tuning;
mod viewport;

use bevy::{prelude::*, window::PrimaryWindow};
use bevy_egui::{EguiContext, EguiPlugin, egui};

pub(crate) use faults::KnownFaults;
pub(crate) use timeline::LEAD_IN;

use crate::{
    ai::overlay::OverlayPlugin,
    game::{
        replay::Session,
        view::{Screen, TickSet},
    },
};

pub(crate) struct LabPlugin;

impl Plugin for LabPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((EguiPlugin, OverlayPlugin));
        app.add_plugins((kit::plugin, capture::plugin, panel::plugin, inspector::plugin, tuning::plugin));
        app.add_plugins((focus::plugin, faults::plugin, lessons::plugin, reload::plugin, viewport::plugin));
        app.add_plugins((timeline::plugin, timeline::foresight_plugin));
        app.add_systems(Update, (show, layers::apply_layers, layers::log_places).chain().after(TickSet));
    }
}

fn show(world: &mut World) {
    let mut contexts = world.query_filtered::<&mut EguiContext, With<PrimaryWindow>>();
    let Ok(context) = contexts.get_single_mut(world).map(|mut context| context.get_mut().clone()) else {
        return;
    };
    let mut room = None;
    match *world.resource::<State<Screen>>().get() {
        Screen::Run if world.contains_resource::<Session>() => {
            show_run(&context, world);
            room = Some(context.available_rect().size()).filter(|room| *room != context.screen_rect().size());
        }
        Screen::Lesson(lesson) => lessons::show(&context, world, lesson),
        _ => {}
    }
    viewport::fit_game(world, room.map(|room| room * context.pixels_per_point()));
    capture::report(&context, world);
}

/// Each part takes its room from what the earlier ones left.
fn show_run(context: &egui::Context, world: &mut World) {
    panel::toggle(world);
    camera::keep_viewpoint(world);
    timeline::show(context, world);
    panel::show(context, world);
    inspector::show_over_level(context, world);
    tuning::commit(context, world);
}
