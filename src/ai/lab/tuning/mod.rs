//! The Tune tab: settings, edited live and saved.

mod form;
mod hosts;
mod inputs;
mod tally;

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};
use serde_json::Value;

pub(crate) use form::Form;
pub(super) use hosts::show;
pub(crate) use tally::Tally;

use super::{
    focus::selected,
    kit::{heading, note},
};
use crate::ai::{
    decisions::IdleSettings,
    schema::Field,
    sim::{SimId, SimStage, SimTick},
    world::{Enemy, Kind},
};

/// The keys that are tuned most, which get a place at the top as well.
const IDLE_WEIGHTS: [&str; 3] = ["wait", "look_around", "short_patrol"];
const SPEED_AND_SENSES: [&str; 5] = ["speed", "sight", "view_angle", "hearing", "notice_seconds"];

/// The kind whose speed and senses are at the top, and the selection that last chose it.
#[derive(Resource, Default)]
struct Featured(String, Option<SimId>);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Tally>().init_resource::<Featured>().init_resource::<hosts::Saving>();
    app.add_systems(SimTick, tally::forget_the_future.after(SimStage::Finish));
}

/// An editor for a `tree` of settings that has these `fields`.
pub(crate) fn edit(ui: &mut Ui, world: &mut World, form: &mut Form, fields: &[Field], tree: &mut Value) {
    if world.contains_resource::<IdleSettings>() {
        heading(ui, "Idle weights");
        form.section(ui, "idle", &only(IdleSettings::FIELDS, &IDLE_WEIGHTS), &mut tree["idle"]);
        tally::show(ui, world);
    }
    heading(ui, "Speed and senses");
    let chosen = selected(world)
        .and_then(|it| Some((world.get::<Enemy>(it)?.kind(world.resource()).to_owned(), *world.get(it)?)));
    let (Featured(kind, chosen_by), names) = (&mut *world.resource_mut(), form.names_in("kinds"));
    if let Some((name, id)) = chosen.filter(|(_, id)| *chosen_by != Some(*id)) {
        (*kind, *chosen_by) = (name, Some(id));
    } else if !names.contains(&kind.as_str()) {
        *kind = names.first().copied().unwrap_or_default().into();
    }
    egui::ComboBox::from_id_salt("kind").height(340.0).selected_text(kind.as_str()).show_ui(ui, |ui| {
        names.into_iter().for_each(|name| _ = ui.selectable_value(kind, name.into(), name));
    });
    if let Some(table) = tree["kinds"].get_mut(kind.as_str()) {
        form.section(ui, "kinds", &only(Kind::FIELDS, &SPEED_AND_SENSES), table);
    }
    heading(ui, "Every setting");
    note(
        ui,
        format!("Point at a name for help.{}", if form.at_restart.is_empty() { "" } else { " ⟲ waits for a restart." }),
    );
    form.section(ui, "", fields, tree);
}

fn only(fields: &[Field], keys: &[&str]) -> Vec<Field> {
    fields.iter().filter(|field| keys.contains(&field.key)).copied().collect()
}
