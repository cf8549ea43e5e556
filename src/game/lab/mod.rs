//! The game's lab: `AiLabPlugin`, with a timeline that really rewinds, tabs of its own, and lessons.
//!
//! It reads the run freely, and changes it only through [`Session::edit`] and `Pace`.

mod brush;
mod camera;
mod capture;
mod editing;
mod faults;
mod file_status;
mod learning;
mod lessons;
mod level_file;
mod reload;
mod sections;
mod seed;
mod spawner;
#[cfg(test)]
mod tests;
mod timeline;
mod tools;
mod tuning;
mod viewport;

use bevy::prelude::*;
use bevy_egui::{EguiContext, EguiPlugin, EguiPreUpdateSet, egui};

pub(crate) use faults::KnownFaults;
pub(crate) use timeline::LEAD_IN;

use crate::{
    ai::{
        lab::{
            AiLab, AiLabPlugin, AiLabSystems, WIDTH,
            kit::{add_symbols, restyle},
        },
        overlay::Framing,
        sim::SimClock,
    },
    game::{
        replay::Session,
        view::{Pace, Screen, TickSet},
    },
    platform::engine::lab::context,
};

/// Trails and plots are there after a seek of up to so many seconds.
const RECORDED: f32 = 600.0;

pub(crate) struct LabPlugin;

impl Plugin for LabPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((EguiPlugin, AiLabPlugin::default().recording(RECORDED), sections::plugin, capture::plugin));
        app.add_plugins((
            faults::plugin,
            lessons::plugin,
            reload::plugin,
            viewport::plugin,
            timeline::foresight_plugin,
        ));
        app.add_systems(PreUpdate, dress.after(EguiPreUpdateSet::InitContexts).before(EguiPreUpdateSet::BeginPass));
        app.configure_sets(Update, AiLabSystems.run_if(is_in_run));
        app.add_systems(
            Update,
            (before_panel.run_if(is_in_run).after(TickSet).before(AiLabSystems), after_panel.after(AiLabSystems)),
        );
    }
}

/// The lessons and the timeline look as the panel does.
fn dress(mut contexts: Query<&mut EguiContext, Added<EguiContext>>) {
    for mut context in &mut contexts {
        context.get_mut().set_theme(egui::Theme::Dark);
        context.get_mut().style_mut(restyle);
        add_symbols(context.get_mut());
    }
}

fn is_in_run(world: &World) -> bool {
    *world.resource::<State<Screen>>() == Screen::Run && world.contains_resource::<Session>()
}

fn before_panel(world: &mut World) {
    let Some(context) = context(world) else { return };
    world.resource_mut::<Framing>().lag = world.resource::<SimClock>().dt * (1.0 - world.resource::<Pace>().blend);
    camera::keep_viewpoint(world);
    timeline::show(&context, world);
    tools::share_the_level(world);
}

fn after_panel(world: &mut World) {
    let Some(context) = context(world) else { return };
    let mut room = None;
    if is_in_run(world) {
        if let Some(tick) = world.resource_mut::<AiLab>().past.take() {
            timeline::seek(&mut world.resource_mut(), tick);
        }
        if world.resource::<AiLab>().is_open {
            // The panel floats. This keeps the game from under it.
            egui::SidePanel::right("under the panel").exact_width(WIDTH).resizable(false).show(&context, |_| {});
        }
        tools::use_on_level(&context, world);
        tuning::commit(&context, world);
        room = Some(context.available_rect().size()).filter(|room| *room != context.screen_rect().size());
    } else if let Screen::Lesson(lesson) = *world.resource::<State<Screen>>().get() {
        lessons::show(&context, world, lesson);
    }
    viewport::fit_game(world, room.map(|room| room * context.pixels_per_point()));
    capture::report(&context, world);
}
