//! What the game adds to the panel, and what it does in its own way there.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align, Layout, RichText, Ui};

use super::{
    brush, camera, editing::is_live, faults, file_status::FileStatus, learning, level_file, seed, spawner, timeline,
    tuning,
};
use crate::{
    ai::{
        lab::{AddLabSection, AiLab},
        overlay::palette,
    },
    game::view::{Pace, Platform},
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Platform>().init_resource::<spawner::Spawner>().init_resource::<brush::Brush>();
    app.init_resource::<FileStatus>().init_resource::<level_file::Target>().init_resource::<seed::SeedField>();
    app.add_plugins((tuning::plugin, timeline::plugin))
        .add_lab_section(AiLab::HEADER, "Time", header)
        .add_lab_section("Run", "Seed", |ui, world| {
            seed::show(ui, world);
            spawner::show(ui, world);
        })
        .add_lab_section("Run", "Faults", faults::show)
        .add_lab_section("Tune", "Settings", tuning::show)
        .add_lab_section("Level", "Brush", brush::show)
        .add_lab_section("Level", "File", level_file::show)
        .add_lab_section("Learning", "Habits", learning::show);
}

/// Time has the timeline, so the camera and the files take its place.
fn header(ui: &mut Ui, world: &mut World) {
    camera::show(ui, world);
    let tab = world.resource::<AiLab>().tab;
    if !is_live(world) && matches!(tab, "Run" | "Tune" | "Level") {
        playback_notice(ui, world);
    }
    if tab == "Tune" {
        tuning::show_files(ui, world);
    }
}

fn playback_notice(ui: &mut Ui, world: &mut World) {
    egui::Frame::new().fill(palette::CAUTION.faded(0.12).into()).corner_radius(4).inner_margin(5).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.label(RichText::new("Playback cannot be edited.").color(palette::CAUTION));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                timeline::take_over_button(ui, &mut world.resource_mut::<Pace>());
            });
        });
    });
}
