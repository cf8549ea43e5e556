//! Choosing what a click on the level spawns.

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};

use crate::{
    ai::lab::kit::{heading, note},
    game::{lab::editing::is_live, replay::Edit, settings::Tuning},
};

#[derive(Resource)]
pub(super) struct Spawner {
    /// Whether a click spawns, instead of selecting.
    pub(super) armed: bool,
    pub(super) kind: String,
    alert: bool,
}

impl Default for Spawner {
    fn default() -> Self {
        Self { armed: false, kind: "mantis".into(), alert: true }
    }
}

impl Spawner {
    pub(super) fn edit_at(&self, at: Vec2) -> Edit {
        Edit::Spawn { kind: self.kind.clone(), at: at.round(), alert: self.alert }
    }
}

pub(super) fn show(ui: &mut Ui, world: &mut World) {
    let (settings, is_live) = (world.resource::<Tuning>().clone(), is_live(world));
    let spawner = &mut *world.resource_mut::<Spawner>();
    heading(ui, "Spawn");
    ui.add_enabled_ui(is_live, |ui| {
        ui.horizontal(|ui| {
            egui::ComboBox::from_id_salt("spawn").width(128.0).height(340.0).selected_text(&spawner.kind).show_ui(
                ui,
                |ui| {
                    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                    for (name, kind) in &settings.kinds {
                        ui.selectable_value(&mut spawner.kind, name.clone(), format!("{name} · {}", kind.pursuit));
                    }
                },
            );
            spawner.armed ^= ui.add(egui::Button::new("Place by click").selected(spawner.armed)).clicked();
            ui.checkbox(&mut spawner.alert, "alert").on_hover_text("It always knows where the player is");
        });
    });
    note(
        ui,
        if spawner.armed { "Click the floor to spawn. Right-click to stop." } else { "Click an enemy to inspect it." },
    );
}
