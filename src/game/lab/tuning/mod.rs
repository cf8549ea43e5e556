//! The game's Tune tab: every setting, edited through the replay, and saved.

mod draft;
mod files;
mod scene;

use bevy::prelude::*;
use bevy_egui::egui::Ui;

pub(super) use draft::commit;
pub(super) use files::show as show_files;

use crate::{
    ai::{
        lab::tuning::{Form, edit},
        settings::Names,
    },
    game::{lab::editing::is_live, settings::Settings},
};
use draft::Draft;

/// The keys that only shape the start of a run.
const AT_RESTART: [&str; 15] = [
    "exact_shapes",
    "key",
    "seed",
    "level",
    "wall_layers",
    "wall_classes",
    "wall_properties",
    "markers",
    "moment",
    "place",
    "player.at",
    "player.loadout",
    "waves.camps",
    "waves.camp_size",
    "waves.camp_kinds",
];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Draft>().init_resource::<files::Files>();
}

pub(super) fn show(ui: &mut Ui, world: &mut World) {
    world.resource_scope(|world, mut draft: Mut<Draft>| {
        let (is_live, names) = (is_live(world), Names::default());
        draft.edit(world, |world, tree, in_force| {
            let mut form = Form::new(in_force, &names, is_live);
            form.at_restart = &AT_RESTART;
            edit(ui, world, &mut form, Settings::FIELDS, tree);
            form.changed
        });
    });
}
