//! The foot of the Tune tab: saving the settings or the scene, and how the file last fared.

use std::path::Path;

use bevy::prelude::*;
use bevy_egui::egui::{self, RichText, Ui, vec2};

use super::scene::save_scene;
use crate::{
    overlay::palette,
    settings::Tuning,
    view::{Launch, Toast},
};

#[derive(Resource)]
pub(super) struct Files {
    settings_path: String,
    scene_path: String,
    /// The last save or reload.
    outcome: Option<Result<String, String>>,
}

impl FromWorld for Files {
    fn from_world(world: &mut World) -> Self {
        let loaded = world.get_resource::<Launch>().and_then(|launch| launch.settings.path.as_deref());
        let settings_path = loaded.unwrap_or(Path::new("settings.toml")).display().to_string();
        Self { settings_path, scene_path: "scene.toml".into(), outcome: None }
    }
}

/// Shows an outcome in the panel until the next one, and as a toast in case the panel is closed.
pub(super) fn report(world: &mut World, outcome: Result<String, String>) {
    let (Ok(message) | Err(message)) = &outcome;
    world.send_event(Toast(message.clone()));
    world.resource_mut::<Files>().outcome = Some(outcome);
}

pub(in crate::lab) fn show(ui: &mut Ui, world: &mut World) {
    let frame = egui::Frame::new().inner_margin(egui::Margin { top: 8, ..default() });
    egui::TopBottomPanel::bottom("files").frame(frame).show_inside(ui, |ui| {
        let mut files = world.resource_mut::<Files>();
        if let Some(outcome) = &files.outcome {
            let (Ok(message) | Err(message)) = outcome;
            ui.label(RichText::new(message).small().color(if outcome.is_ok() { palette::GOOD } else { palette::BAD }));
        }
        let settings = row(ui, &mut files.settings_path, "Save", "Write these settings, keeping the file's comments");
        let scene = row(ui, &mut files.scene_path, "Save as scene", "Write this moment, to start the same fight from");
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

/// Returns the path if its button was clicked.
fn row(ui: &mut Ui, path: &mut String, action: &str, help: &str) -> Option<String> {
    const BUTTON_WIDTH: f32 = 104.0;
    let row = ui.horizontal(|ui| {
        let width = ui.available_width() - BUTTON_WIDTH - ui.spacing().item_spacing.x;
        ui.add_sized(vec2(width, 20.0), egui::TextEdit::singleline(path));
        let button = egui::Button::new(action).min_size(vec2(BUTTON_WIDTH, 20.0));
        ui.add_enabled(!path.trim().is_empty(), button).on_hover_text(help).clicked()
    });
    row.inner.then(|| path.trim().into())
}

fn in_full(path: &str) -> String {
    std::path::absolute(path).map_or_else(|_| path.into(), |path| path.display().to_string())
}
