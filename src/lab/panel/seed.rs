//! The seed, and restarting with it.

use bevy::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};

use crate::{lab::kit::heading, overlay::palette, replay::Session, view::Restart};

#[derive(Resource, Default)]
pub(super) struct SeedField {
    text: String,
    /// The seed of the run from which the text was last filled.
    filled_from: Option<u32>,
}

pub(super) fn show(ui: &mut Ui, world: &mut World) {
    let current = world.resource::<Session>().scenario.seed();
    let mut field = world.resource_mut::<SeedField>();
    if field.filled_from.replace(current) != Some(current) {
        field.text = current.to_string();
    }
    heading(ui, "Seed");
    let mut restart = None;
    ui.horizontal(|ui| {
        let typed = ui.add(egui::TextEdit::singleline(&mut field.text).desired_width(120.0));
        let seed = field.text.trim().parse::<u32>().ok();
        let button = ui.add_enabled(seed.is_some(), egui::Button::new("Restart"));
        if button.on_hover_text("Start again with this seed, keeping every edit to the settings").clicked() {
            restart = Some(Restart { seed });
        }
        if ui.button("New seed").clicked() {
            restart = Some(Restart { seed: None });
        }
        if typed.gained_focus() {
            select_all(ui, typed.id, &field.text);
        }
    });
    if field.text.trim().parse::<u32>().is_err() {
        ui.label(
            RichText::new(format!("A seed is a whole number from 0 to {}.", u32::MAX)).small().color(palette::BAD),
        );
    }
    world.send_event_batch(restart);
}

/// A seed is replaced far more often than it is amended.
fn select_all(ui: &Ui, field: egui::Id, text: &str) {
    let mut state = egui::TextEdit::load_state(ui.ctx(), field).unwrap_or_default();
    let [start, end] = [0, text.chars().count()].map(egui::text::CCursor::new);
    state.cursor.set_char_range(Some(egui::text::CCursorRange::two(start, end)));
    state.store(ui.ctx(), field);
}
