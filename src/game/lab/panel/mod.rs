//! The panel at the right, and its tabs.

mod departed;
mod idle_log;
mod learning;
mod seed;
mod timing;

use bevy::prelude::*;
use bevy_egui::egui::{self, Align, Layout, RichText, Ui, vec2};

use super::{
    brush::{self, Brush},
    camera,
    file_status::FileStatus,
    focus::{Panel, Tab},
    inspector,
    kit::note,
    layers::{self, Layers},
    level_file,
    spawner::{self, Spawner},
    timeline::take_over_button,
    tuning,
};
use crate::{
    ai::overlay::palette,
    game::{
        lab::editing::is_live,
        rules::RunStatus,
        view::{Pace, Platform},
    },
};

/// In points.
const WIDTH: f32 = 340.0;
const TABS: [Tab; 6] = [Tab::Run, Tab::Inspect, Tab::Tune, Tab::Level, Tab::Learning, Tab::Cost];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Platform>().init_resource::<Layers>().init_resource::<Spawner>().init_resource::<Brush>();
    app.init_resource::<FileStatus>().init_resource::<level_file::Target>().add_plugins(departed::plugin);
    app.init_resource::<seed::SeedField>().init_resource::<idle_log::IdleLog>().init_resource::<timing::Timing>();
}

pub(super) fn toggle(world: &mut World) {
    if world.resource::<ButtonInput<KeyCode>>().just_pressed(KeyCode::F1) {
        world.resource_mut::<Panel>().open ^= true;
    }
}

pub(super) fn show(context: &egui::Context, world: &mut World) {
    if !world.resource::<Panel>().open {
        return;
    }
    timing::sample(world);
    let frame = egui::Frame::new().fill(palette::PANEL.into()).inner_margin(egui::Margin::symmetric(12, 8));
    egui::SidePanel::right("panel").exact_width(WIDTH).resizable(false).frame(frame).show(context, |ui| {
        header(ui, world);
        camera::show(ui, world);
        let tab = tabs(ui, &mut world.resource_mut::<Panel>());
        if !is_live(world) && matches!(tab, Tab::Run | Tab::Tune | Tab::Level) {
            playback_notice(ui, world);
        }
        if tab == Tab::Tune {
            tuning::show_files(ui, world);
        }
        egui::ScrollArea::vertical().id_salt(tab).auto_shrink(false).drag_to_scroll(false).show(ui, |ui| match tab {
            Tab::Run => {
                seed::show(ui, world);
                spawner::show(ui, world);
                layers::show(ui, world);
                idle_log::show(ui, world);
            }
            Tab::Inspect => inspector::show(ui, world),
            Tab::Tune => tuning::show(ui, world),
            Tab::Level => {
                brush::show(ui, world);
                level_file::show(ui, world);
            }
            Tab::Learning => learning::show(ui, world),
            Tab::Cost => timing::show(ui, world),
        });
    });
}

fn header(ui: &mut Ui, world: &mut World) {
    ui.horizontal(|ui| {
        ui.label(RichText::new("AI lab").size(18.0).color(palette::MOON));
        let (enemies, share) =
            (world.resource::<RunStatus>().enemies, world.resource::<timing::Timing>().frame_share());
        let noun = if enemies == 1 { "enemy" } else { "enemies" };
        note(ui, format!("{enemies} {noun} · {:.1}% of a frame", share * 100.0));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.small_button("F1").on_hover_text("Close the panel").clicked() {
                world.resource_mut::<Panel>().open = false;
            }
        });
    });
}

fn tabs(ui: &mut Ui, panel: &mut Panel) -> Tab {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 2.0;
        // Each gets a share of the width by its letters, with two more for its margins.
        let names = TABS.map(|tab| format!("{tab:?}"));
        let letter = ui.available_width() / names.iter().map(|name| name.len() + 2).sum::<usize>() as f32;
        for (tab, name) in TABS.into_iter().zip(names) {
            let size = vec2((letter * (name.len() + 2) as f32 - 2.0).floor(), 24.0);
            if ui.add_sized(size, egui::Button::new(name).selected(panel.tab == tab)).clicked() {
                panel.tab = tab;
            }
        }
    });
    panel.tab
}

fn playback_notice(ui: &mut Ui, world: &mut World) {
    egui::Frame::new().fill(palette::CAUTION.faded(0.12).into()).corner_radius(4).inner_margin(5).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.label(RichText::new("Playback cannot be edited.").color(palette::CAUTION));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                take_over_button(ui, &mut world.resource_mut::<Pace>());
            });
        });
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        ai::sim::{SimId, checksum},
        game::{
            lab::{focus, timeline},
            replay::{Rewind, Scenario, Session, headless_app},
            view::Viewpoint,
        },
    };

    #[test]
    fn looking_through_every_tab_changes_nothing() {
        let scenario = Scenario::parse("idle.wait = 33.3\nplace = [{ kind = 'seer', alert = true }]").unwrap();
        let mut unwatched = scenario.clone().into_app();
        let mut watched = headless_app();
        watched.add_plugins((plugin, focus::plugin, inspector::plugin, tuning::plugin, timeline::plugin));
        watched.init_resource::<Pace>().init_resource::<Viewpoint>();
        Session::start(watched.world_mut(), scenario, Rewind::FromStart);
        let seer = watched.world_mut().query::<&SimId>().iter(watched.world()).copied().find(|id| id.get() == 1);
        focus::select(watched.world_mut(), seer.unwrap());

        let context = egui::Context::default();
        context.memory_mut(|memory| memory.set_everything_is_visible(true));
        for tab in TABS.repeat(2) {
            watched.update();
            unwatched.update();
            let world = watched.world_mut();
            world.resource_mut::<Panel>().tab = tab;
            let _ = context.run(default(), |context| {
                show(context, world);
                tuning::commit(context, world);
            });
        }
        assert!(!watched.world().resource::<Session>().tampered);
        assert_eq!(checksum(watched.world_mut()), checksum(unwatched.world_mut()));
    }
}
