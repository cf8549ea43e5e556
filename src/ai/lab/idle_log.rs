//! The log of each enemy's idle choices.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align, Layout, RichText, Ui, vec2};

use super::{
    AiLab, LEAD_IN,
    departed::Departed,
    kit::{chip, heading, note},
};
use crate::ai::{
    decisions::{EnemyState, History},
    overlay::palette,
    sim::{SimClock, SimId},
    world::{Enemy, KindId, Kinds},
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

/// One enemy's line. Its choices are oldest first.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(super) id: SimId,
    pub(super) kind: KindId,
    pub(crate) first: [Option<EnemyState>; CHOICES],
    pub(super) latest: [Option<EnemyState>; CHOICES],
    /// The tick on which it died or was withdrawn.
    pub(crate) left_at: Option<u32>,
}

impl Entry {
    pub(super) fn of((&id, enemy, history): (&SimId, &Enemy, &History)) -> Self {
        let mut idle = history.recent.iter().flatten().map(|&(_, state, _)| state).filter(|state| state.is_idle());
        let mut latest = [(); CHOICES].map(|()| idle.next());
        latest.reverse();
        Self { id, kind: enemy.kind, first: history.first_choices, latest, left_at: None }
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

    let entries = entries(world, first_id);
    if entries.is_empty() {
        note(ui, format!("No enemy from {first_id} on has appeared by this tick."));
    }
    let mut clicked = None;
    for entry in &entries {
        if row(ui, entry, world.resource::<Kinds>().name(entry.kind), shows_latest) {
            clicked = Some(*entry);
        }
    }
    if entries.iter().any(|entry| entry.left_at.is_some()) {
        note(ui, "† Gone by this tick. Click it to see its last seconds.");
    }
    if let Some(entry) = clicked {
        let lead_in = world.resource::<SimClock>().period(LEAD_IN);
        let mut lab = world.resource_mut::<AiLab>();
        lab.select(entry.id);
        lab.past = entry.left_at.map(|tick| tick.saturating_sub(lead_in)).or(lab.past);
    }
}

/// The living and the dead with the lowest ids from `first_id` on. Once any has chosen, those that never have are left out.
pub(crate) fn entries(world: &mut World, first_id: u32) -> Vec<Entry> {
    let mut enemies = world.query::<(&SimId, &Enemy, &History)>();
    let departed = world.resource::<Departed>().until(world.resource::<SimClock>().tick).copied();
    let all = enemies.iter(world).map(Entry::of).chain(departed);
    let mut entries: Vec<_> = all.filter(|entry| entry.id.get() >= first_id).collect();
    if entries.iter().any(|entry| entry.first[0].is_some()) {
        entries.retain(|entry| entry.first[0].is_some());
    }
    if entries.len() > ROWS {
        entries.select_nth_unstable_by_key(ROWS, |entry| entry.id);
        entries.truncate(ROWS);
    }
    entries.sort_unstable_by_key(|entry| entry.id);
    entries
}

/// Returns whether the name was clicked.
fn row(ui: &mut Ui, entry: &Entry, kind: &str, shows_latest: bool) -> bool {
    let (mark, tint) = if entry.left_at.is_some() { ("† ", palette::DIM) } else { ("", palette::TEXT) };
    let name = RichText::new(format!("{mark}{} {kind}", entry.id.get())).color(tint);
    let choices = if shows_latest { entry.latest } else { entry.first };
    let size = vec2(ui.available_width(), 17.0);
    let row = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let link = ui.allocate_ui(vec2(92.0, size.y), |ui| {
            ui.set_width(92.0);
            ui.add(egui::Label::new(name).truncate().sense(egui::Sense::click()))
        });
        for state in choices.into_iter().flatten() {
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
