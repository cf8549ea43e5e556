//! Tuning a host's own resources, and saving them to its file of kinds.

use std::path::Path;

use bevy::prelude::*;
use bevy_egui::egui::{RichText, Ui};

use super::{Form, edit};
use crate::ai::{
    assets::AiAssets,
    lab::kit::path_row,
    overlay::palette,
    settings::{AiSettings, Names, tree::difference},
};

#[derive(Resource, Default)]
pub(super) struct Saving {
    path: Option<String>,
    /// How the last edit or save fared.
    outcome: Option<Result<String, String>>,
}

pub(crate) fn show(ui: &mut Ui, world: &mut World) {
    let (settings, names) = (AiSettings::of(world), Names::of(world.resource()));
    world.resource_scope(|world, mut saving: Mut<Saving>| {
        let file = world.get_resource::<AiAssets>().and_then(AiAssets::kinds_file);
        let path = saving
            .path
            .get_or_insert_with(|| file.as_ref().map_or("kinds.toml".into(), |(path, _)| path.display().to_string()));
        if let Some(path) = path_row(ui, path, "Save", "Write what differs to this file, keeping its comments") {
            let base = file.map_or_else(|| AiSettings::of(&World::new()), |(_, base)| base.clone());
            let saved = settings.save(Path::new(&path), &base, &names);
            saving.outcome = Some(saved.map(|()| "Saved.".into()).map_err(|error| error.to_string()));
        }
        let of_file = world.get_resource::<AiAssets>().and_then(AiAssets::error).map(|error| Err(error.to_string()));
        if let Some(outcome) = of_file.as_ref().or(saving.outcome.as_ref()) {
            let (Ok(message) | Err(message)) = outcome;
            ui.label(RichText::new(message).small().color(if outcome.is_ok() { palette::GOOD } else { palette::BAD }));
        }
    });
    let in_force = settings.to_tree();
    let (mut form, mut edited) = (Form::new(&in_force, &names, true), in_force.clone());
    edit(ui, world, &mut form, AiSettings::FIELDS, &mut edited);
    if let Some(patch) = difference(&in_force, &edited).filter(|_| form.changed) {
        let applied = settings.patched(&patch, &names).map(|new| new.apply_changes(&settings, world));
        world.resource_mut::<Saving>().outcome = applied.err().map(|fault| Err(format!("Not changed: {fault}")));
    }
}
