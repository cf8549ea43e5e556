//! The log of each enemy's idle choices.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align, Layout, Ui, vec2};

use crate::{
    ai::{Enemy, EnemyState, History, Kinds},
    lab::{
        focus::select,
        kit::{chip, heading, note},
    },
    overlay::palette,
    sim::SimId,
};

const ROWS: usize = 12;
const CHOICES: usize = 5;

#[derive(Resource)]
pub(super) struct IdleLog {
    first_id: u32,
    shows_latest: bool,
}

impl Default for IdleLog {
    fn default() -> Self {
        Self { first_id: 1, shows_latest: false }
    }
}

pub(super) fn show(ui: &mut Ui, world: &mut World) {
    heading(ui, "Idle choices");
    let log = &mut *world.resource_mut::<IdleLog>();
    ui.horizontal(|ui| {
        ui.selectable_value(&mut log.shows_latest, false, "First five");
        ui.selectable_value(&mut log.shows_latest, true, "Latest");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.add(egui::DragValue::new(&mut log.first_id).range(1..=u32::MAX));
            note(ui, "from enemy");
        });
    });
    let (first_id, shows_latest) = (log.first_id, log.shows_latest);

    let mut enemies = world.query::<(&SimId, &Enemy, &History)>();
    let mut rows: Vec<_> = enemies.iter(world).filter(|(id, ..)| id.get() >= first_id).collect();
    if rows.len() > ROWS {
        rows.select_nth_unstable_by_key(ROWS, |(id, ..)| **id);
        rows.truncate(ROWS);
    }
    rows.sort_unstable_by_key(|(id, ..)| **id);
    if rows.first().is_none_or(|(id, ..)| id.get() != first_id) {
        note(ui, format!("Enemy {first_id} is not alive at this tick."));
    }
    let mut clicked = None;
    for (&id, enemy, history) in rows {
        let name = format!("{} {}", id.get(), enemy.kind(world.resource::<Kinds>()));
        if row(ui, &name, &choices(history, shows_latest)) {
            clicked = Some(id);
        }
    }
    if let Some(id) = clicked {
        select(world, id);
    }
}

/// Oldest first.
fn choices(history: &History, latest: bool) -> Vec<EnemyState> {
    if !latest {
        return history.first_choices.into_iter().flatten().collect();
    }
    let states = history.recent.into_iter().flatten().map(|(_, state, _)| state);
    let mut choices: Vec<_> = states.filter(|state| state.is_idle()).take(CHOICES).collect();
    choices.reverse();
    choices
}

/// Returns whether the name was clicked.
fn row(ui: &mut Ui, name: &str, choices: &[EnemyState]) -> bool {
    let size = vec2(ui.available_width(), 17.0);
    let row = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let link = ui.allocate_ui(vec2(92.0, size.y), |ui| {
            ui.set_width(92.0);
            ui.add(egui::Label::new(name).truncate().sense(egui::Sense::click()))
        });
        for &state in choices {
            let word = match state {
                EnemyState::LookAround => "look",
                EnemyState::ShortPatrol => "patrol",
                _ => "wait",
            };
            chip(ui, word, palette::of_state(state), 40.0);
        }
        link.inner.on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
    });
    row.inner
}
