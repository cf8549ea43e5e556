//! The log of each enemy's idle choices.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align, Layout, RichText, Ui, vec2};

use super::departed::Departed;
use crate::{
    ai::{
        decisions::{EnemyState, History},
        overlay::palette,
        sim::{SimClock, SimId},
        world::{Enemy, KindId, Kinds},
    },
    game::lab::{
        focus::select,
        kit::{chip, heading, note},
        timeline::{LEAD_IN, seek},
    },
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
pub(super) struct Entry {
    pub(super) id: SimId,
    pub(super) kind: KindId,
    pub(super) first: [Option<EnemyState>; CHOICES],
    pub(super) latest: [Option<EnemyState>; CHOICES],
    /// The tick on which it died or was withdrawn.
    pub(super) left_at: Option<u32>,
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
    if entries.first().is_none_or(|entry| entry.id.get() != first_id) {
        note(ui, format!("Enemy {first_id} has not appeared by this tick."));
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
        select(world, entry.id);
        entry.left_at.into_iter().for_each(|tick| seek(&mut world.resource_mut(), tick.saturating_sub(LEAD_IN)));
    }
}

/// The living and the dead with the lowest ids from `first_id` on.
fn entries(world: &mut World, first_id: u32) -> Vec<Entry> {
    let mut enemies = world.query::<(&SimId, &Enemy, &History)>();
    let departed = world.resource::<Departed>().until(world.resource::<SimClock>().tick).copied();
    let all = enemies.iter(world).map(Entry::of).chain(departed);
    let mut entries: Vec<_> = all.filter(|entry| entry.id.get() >= first_id).collect();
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        ai::world::Grid,
        game::{
            lab::panel::departed,
            replay::{Edit, Rewind, Scenario, Session, headless_app},
        },
    };

    #[test]
    fn the_first_five_outlive_their_enemy_and_go_with_its_branch() {
        let scene = "waves.enabled = false\nplayer = { at = [50, 50], armed = false }\nidle.short_patrol = 0\n\
                     kinds.mole = { sight = 0, hearing = 0, health = 1 }\nplace = [{ kind = 'mole', at = [350, 50] }]";
        let mut app = headless_app();
        let world = app.add_plugins(departed::plugin).world_mut();
        Session::start(
            world,
            Scenario::on_grid(Grid::from_fn(5, 1, |_, _| false), scene).unwrap(),
            Rewind::FromSnapshots,
        );
        let log_after = |world: &mut World, ticks| {
            (0..ticks).for_each(|_| _ = Session::step(world, default()));
            Vec::from_iter(entries(world, 1).into_iter().map(|entry| (entry.first, entry.left_at.is_some())))
        };
        let [(choices, false)] = log_after(world, 1800)[..] else { panic!("it is alive") };
        assert!(choices.iter().all(Option::is_some));

        Session::edit(world, Edit::Settings(serde_json::json!({ "player": { "armed": true } }))).unwrap();
        assert_eq!(log_after(world, 300), [(choices, true)]);
        Session::seek(world, 1790, u32::MAX);
        assert_eq!(log_after(world, 0), [(choices, false)]);
        Session::take_over(world);
        assert_eq!(log_after(world, 400), [(choices, false)]);
    }
}
