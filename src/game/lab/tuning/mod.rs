//! The Tune tab: every setting, edited live and saved.

mod draft;
mod files;
mod form;
mod inputs;
mod scene;
mod tally;

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};

pub(super) use draft::commit;
pub(super) use files::show as show_files;

use super::{
    focus::FeaturedKind,
    kit::{heading, note},
};
use crate::{
    ai::{decisions::IdleSettings, schema::Field, world::Kind},
    game::{lab::editing::is_live, settings::Settings},
};
use draft::Draft;
use form::Form;

/// The keys that are tuned most, which get a place at the top as well.
const IDLE_WEIGHTS: [&str; 3] = ["wait", "look_around", "short_patrol"];
const SPEED_AND_SENSES: [&str; 4] = ["speed", "sight", "view_angle", "hearing"];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Draft>().init_resource::<tally::Tally>();
    app.init_resource::<files::Files>();
}

pub(super) fn show(ui: &mut Ui, world: &mut World) {
    world.resource_scope(|world, mut draft: Mut<Draft>| {
        let is_live = is_live(world);
        draft.edit(world, |world, tree, in_force| {
            let mut form = Form::new(in_force, is_live);
            heading(ui, "Idle weights");
            form.section(ui, "idle", &only(IdleSettings::FIELDS, &IDLE_WEIGHTS), &mut tree["idle"]);
            tally::show(ui, world);

            heading(ui, "Speed and senses");
            let kind = &mut world.resource_mut::<FeaturedKind>().0;
            let names: Vec<&str> = form.names_in("kinds");
            if !names.contains(&kind.as_str()) {
                *kind = names.first().copied().unwrap_or_default().into();
            }
            egui::ComboBox::from_id_salt("kind").height(340.0).selected_text(kind.as_str()).show_ui(ui, |ui| {
                for name in names {
                    ui.selectable_value(kind, name.into(), name);
                }
            });
            if let Some(table) = tree["kinds"].get_mut(kind.as_str()) {
                form.section(ui, "kinds", &only(Kind::FIELDS, &SPEED_AND_SENSES), table);
            }

            heading(ui, "Every setting");
            note(ui, "Point at a name for help. ⟲ waits for a restart.");
            form.section(ui, "", Settings::FIELDS, tree);
            form.changed
        });
    });
}

fn only(fields: &[Field], keys: &[&str]) -> Vec<Field> {
    fields.iter().filter(|field| keys.contains(&field.key)).copied().collect()
}
