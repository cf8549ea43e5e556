//! How the last save or reload fared.

use bevy::prelude::*;
use bevy_egui::egui::{RichText, Ui};

use crate::{ai::overlay::palette, game::view::Toast};

/// What to tell the player, as good news or bad.
pub(super) type Outcome = Result<String, String>;

#[derive(Resource, Default)]
pub(super) struct FileStatus(Option<Outcome>);

/// Shows an outcome in the panel until the next one, and as a toast in case the panel is closed.
pub(super) fn report(world: &mut World, outcome: Outcome) {
    let (Ok(message) | Err(message)) = &outcome;
    world.send_event(Toast(message.clone()));
    world.insert_resource(FileStatus(Some(outcome)));
}

pub(super) fn show(ui: &mut Ui, world: &World) {
    if let Some(outcome) = &world.resource::<FileStatus>().0 {
        let (Ok(message) | Err(message)) = outcome;
        ui.label(RichText::new(message).small().color(if outcome.is_ok() { palette::GOOD } else { palette::BAD }));
    }
}

pub(super) fn in_full(path: &str) -> String {
    std::path::absolute(path).map_or_else(|_| path.into(), |path| path.display().to_string())
}
