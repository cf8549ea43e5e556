//! The seed, and restarting with it.

use bevy::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};

use crate::{
    ai::{lab::kit::heading, overlay::palette},
    game::{
        lab::capture::pressed_enter,
        replay::Session,
        view::{PageRequest, Platform, Restart},
    },
};

const FIELD: &str = "seed";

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
        let typed = ui.add(egui::TextEdit::singleline(&mut field.text).id(FIELD.into()).desired_width(120.0));
        let seed = field.text.trim().parse::<u32>().ok();
        let button = ui.add_enabled(seed.is_some(), egui::Button::new("Restart"));
        let is_entered = seed.is_some() && typed.lost_focus() && pressed_enter(ui.ctx());
        if button.on_hover_text("Start again with this seed, keeping the settings and the paint").clicked()
            || is_entered
        {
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
    let help = "A link that starts this level with this seed and the present tuning";
    if world.resource::<Platform>().is_browser && ui.button("Copy a link to this run").on_hover_text(help).clicked() {
        world.send_event(PageRequest::CopyLink);
    }
}

/// A seed is replaced far more often than it is amended.
fn select_all(ui: &Ui, field: egui::Id, text: &str) {
    let mut state = egui::TextEdit::load_state(ui.ctx(), field).unwrap_or_default();
    let [start, end] = [0, text.chars().count()].map(egui::text::CCursor::new);
    state.cursor.set_char_range(Some(egui::text::CCursorRange::two(start, end)));
    state.store(ui.ctx(), field);
}

#[cfg(test)]
mod tests {
    use egui::{Event, Key};

    use super::*;
    use crate::{
        ai::world::Grid,
        game::{lab::capture::keep_typing_only, replay::Scenario},
    };

    /// The seeds that are asked for when `text` replaces the field's and `key` ends it.
    fn restarts(text: &str, key: Key) -> Vec<Option<u32>> {
        let mut app = Scenario::on_grid(Grid::from_fn(2, 2, |_, _| false), "").unwrap().into_app();
        let world = app.init_resource::<SeedField>().init_resource::<Platform>().add_event::<Restart>().world_mut();
        let context = egui::Context::default();
        let press = Event::Key { key, physical_key: Some(key), pressed: true, repeat: false, modifiers: default() };
        for (frame, mut events) in [vec![], vec![], vec![Event::Text(text.into())], vec![press]].into_iter().enumerate()
        {
            keep_typing_only(&mut events, true);
            let _ = context.run(egui::RawInput { events, ..default() }, |context| {
                context.memory_mut(|memory| (frame == 1).then(|| memory.request_focus(FIELD.into())));
                egui::CentralPanel::default().show(context, |ui| show(ui, world));
            });
        }
        world.resource_mut::<Events<Restart>>().drain().map(|restart| restart.seed).collect()
    }

    #[test]
    fn enter_restarts_with_a_good_seed_and_other_ways_out_do_not() {
        assert_eq!(restarts("77", Key::Enter), [Some(77)]);
        assert_eq!(restarts("7\r\n8\n", Key::Enter), [Some(78)]);
        for (text, key) in [("77", Key::Tab), ("77", Key::Escape), ("many", Key::Enter)] {
            assert_eq!(restarts(text, key), []);
        }
    }
}
