//! The head of the Tune tab: saving the settings or the scene, and how the file last fared.

use std::path::Path;

use bevy::prelude::*;
use bevy_egui::egui::Ui;

use super::scene::save_scene;
use crate::{
    ai::lab::kit::path_row,
    game::{
        lab::file_status::{self, in_full, report},
        settings::Tuning,
        view::Launch,
    },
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
    file_status::show(ui, world);
    let mut files = world.resource_mut::<Files>();
    let settings = path_row(ui, &mut files.settings_path, "Save", "Write these settings, keeping the file's comments");
    let scene = path_row(ui, &mut files.scene_path, "Save as scene", "Write this moment, to start the same fight from");
    if let Some(path) = settings {
        let saved = world.resource::<Tuning>().save(Path::new(&path));
        report(world, saved.map(|()| format!("Saved {}", in_full(&path))).map_err(|error| error.to_string()));
    }
    if let Some(path) = scene {
        let saved = save_scene(world, Path::new(&path)).map_err(|error| error.to_string());
        report(world, saved.map(|enemies| format!("Saved {enemies} enemies to {}", in_full(&path))));
    }
}
