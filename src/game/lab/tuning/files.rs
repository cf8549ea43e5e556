//! The foot of the Tune tab: saving the settings or the scene, and how the file last fared.

use std::path::Path;

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};

use super::scene::save_scene;
use crate::game::{
    lab::{
        file_status::{self, in_full, report},
        kit::path_row,
    },
    settings::Tuning,
    view::Launch,
};

#[derive(Resource)]
pub(super) struct Files {
    settings_path: String,
    scene_path: String,
}

impl FromWorld for Files {
    fn from_world(world: &mut World) -> Self {
        let loaded = world.get_resource::<Launch>().and_then(|launch| launch.settings.path.as_deref());
        let settings_path = loaded.unwrap_or(Path::new("settings.toml")).display().to_string();
        Self { settings_path, scene_path: "scene.toml".into() }
    }
}

pub(in crate::game::lab) fn show(ui: &mut Ui, world: &mut World) {
    let frame = egui::Frame::new().inner_margin(egui::Margin { top: 8, ..default() });
    egui::TopBottomPanel::bottom("files").frame(frame).show_inside(ui, |ui| {
        file_status::show(ui, world);
        let mut files = world.resource_mut::<Files>();
        let settings =
            path_row(ui, &mut files.settings_path, "Save", "Write these settings, keeping the file's comments");
        let scene =
            path_row(ui, &mut files.scene_path, "Save as scene", "Write this moment, to start the same fight from");
        if let Some(path) = settings {
            let saved = world.resource::<Tuning>().save(Path::new(&path));
            report(world, saved.map(|()| format!("Saved {}", in_full(&path))).map_err(|error| error.to_string()));
        }
        if let Some(path) = scene {
            let saved = save_scene(world, Path::new(&path)).map_err(|error| error.to_string());
            report(world, saved.map(|enemies| format!("Saved {enemies} enemies to {}", in_full(&path))));
        }
    });
}
