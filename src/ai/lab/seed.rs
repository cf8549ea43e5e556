//! The seed that a host's enemies draw from.

use bevy::prelude::*;
use bevy_egui::egui::Ui;
use rand::SeedableRng;

use super::kit::{code, heading, note};
use crate::{
    ai::{overlay::palette, sim::DEFAULT_SEED},
    platform::engine::{Entropy, lab::seed_of},
};

pub(super) fn show(ui: &mut Ui, world: &mut World) {
    heading(ui, "Seed");
    let usual = seed_of(&Entropy::seed_from_u64(DEFAULT_SEED.into()));
    let seed = world.get_resource().map_or(usual, seed_of);
    if seed == usual {
        note(ui, format!("{DEFAULT_SEED}, the default. An EntropyPlugin sets another."));
        return;
    }
    ui.horizontal(|ui| {
        ui.label(code(format!("{:02x?}…", &seed[..6]), palette::TEXT));
        if ui.button("Copy").on_hover_text("The plugin that starts with this seed. It is logged too.").clicked() {
            let plugin = format!("EntropyPlugin::<ChaCha8Rng>::with_seed({seed:?})");
            info!("{plugin}");
            ui.ctx().copy_text(plugin);
        }
    });
}
