//! The level's file in the Level tab: saving what has been painted, and what is being watched.

mod saving;
pub(super) mod text_map;

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};

use super::{
    editing::{edit_cells, is_live, unsaved_paint},
    file_status::{self, report},
    reload::{take_saved_level, watched_files},
};
use crate::ai::lab::kit::{code, heading, note, path_row};
use crate::{
    ai::overlay::palette,
    game::replay::{Edit, Session},
};

const MOST_LISTED: usize = 12;

/// Where the level is saved.
#[derive(Resource, Default)]
pub(super) struct Target {
    path: String,
    /// The level for which the path was suggested.
    suggested_for: String,
    /// The last copy that was written, which may be written over for as long as nobody else changes it.
    last_copy: Option<(PathBuf, Vec<u8>)>,
}

pub(super) fn show(ui: &mut Ui, world: &mut World) {
    heading(ui, "Save");
    show_unsaved(ui, world);
    let level = world.resource::<Session>().level_shown().clone();
    let mut target = world.resource_mut::<Target>();
    if target.suggested_for != level.name {
        (target.path, target.suggested_for) = (saving::suggested_path(&level), level.name.clone());
    }
    let help = "Write the painted cells into the level's own file, or a copy of the level under a new name";
    if let Some(path) = path_row(ui, &mut target.path, "Save level", help) {
        let outcome = saving::save(world, Path::new(&path)).map_err(|error| error.to_string());
        if outcome.is_ok() && saving::is_file_of(&level, Path::new(&path)) {
            take_saved_level(world);
        }
        report(world, outcome);
    }
    file_status::show(ui, world);
    show_watched(ui, world);
}

fn show_unsaved(ui: &mut Ui, world: &mut World) {
    let paint = unsaved_paint(world);
    ui.horizontal(|ui| {
        let discard = ui.add_enabled(!paint.is_empty() && is_live(world), egui::Button::new("Discard"));
        if discard.on_hover_text("Make the painted cells what the level has").clicked() {
            let grid = world.resource::<Session>().level_shown().grid.clone();
            edit_cells(world, paint.iter().map(|&(cell, _)| Edit::Cell { cell, kind: grid.kind(cell) }));
        }
        match paint.len() {
            0 => note(ui, "No cell differs from the level."),
            1 => note(ui, "1 painted cell differs from the level."),
            cells => note(ui, format!("{cells} painted cells differ from the level.")),
        }
    });
}

fn show_watched(ui: &mut Ui, world: &World) {
    heading(ui, "Reloaded when saved");
    let files = watched_files(world);
    for path in files.iter().take(MOST_LISTED) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        ui.add(egui::Label::new(code(name, palette::TEXT)).truncate()).on_hover_text(path.display().to_string());
    }
    if files.is_empty() {
        note(ui, "Nothing: this run was not read from files. Drop your own on the title screen.");
    } else if files.len() > MOST_LISTED {
        note(ui, format!("and {} more", files.len() - MOST_LISTED));
    }
}
