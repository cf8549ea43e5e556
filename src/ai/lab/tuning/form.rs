//! An editor for any part of the settings, laid out from the fields that each layer declares.

use bevy_egui::egui::{self, CollapsingHeader, RichText, Ui, vec2};
use serde_json::{Value, json};

use super::inputs;
use crate::ai::{
    lab::kit::note,
    overlay::palette,
    schema::{Field, Rule},
    settings::Names,
};

/// A scene may place thousands of enemies, so a list shows this many at a time.
const PAGE: usize = 20;
/// In points.
const NAME_WIDTH: f32 = 104.0;

pub(crate) struct Form<'a> {
    in_force: &'a Value,
    names: &'a Names,
    /// The keys that take effect only at a restart.
    pub(crate) at_restart: &'a [&'a str],
    /// If not, tables still open but their values are greyed.
    is_editable: bool,
    pub(crate) changed: bool,
}

impl<'a> Form<'a> {
    pub(crate) fn new(in_force: &'a Value, names: &'a Names, is_editable: bool) -> Self {
        Self { in_force, names, at_restart: &[], is_editable, changed: false }
    }

    /// The entries of a top-level table such as `kinds`.
    pub(super) fn names_in(&self, table: &str) -> Vec<&'a str> {
        self.in_force[table].as_object().into_iter().flat_map(|table| table.keys()).map(String::as_str).collect()
    }

    /// `path` is the dotted name of `table`, and empty at the top.
    pub(super) fn section(&mut self, ui: &mut Ui, path: &str, fields: &[Field], table: &mut Value) {
        for field in fields.iter().filter(|field| field.key != "version") {
            let path = if path.is_empty() { field.key.into() } else { format!("{path}.{}", field.key) };
            let title =
                if self.at_restart.contains(&path.as_str()) { format!("{} ⟲", field.key) } else { field.key.into() };
            if !matches!(field.rule, Rule::Section(_) | Rule::Named(_) | Rule::List(_)) {
                ui.push_id(&path, |ui| self.row(ui, &title, field, table));
                continue;
            }
            let group = CollapsingHeader::new(title).show(ui, |ui| match field.rule {
                Rule::Named(fields) => self.named(ui, &path, fields, &mut table[field.key]),
                Rule::List(fields) => self.list(ui, &path, fields, &mut table[field.key]),
                Rule::Section(fields) => self.section(ui, &path, fields, &mut table[field.key]),
                _ => {}
            });
            group.header_response.on_hover_text(field.help);
        }
    }

    fn row(&mut self, ui: &mut Ui, title: &str, field: &Field, table: &mut Value) {
        ui.horizontal_top(|ui| {
            let size = vec2(NAME_WIDTH, ui.spacing().interact_size.y);
            ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.set_min_size(size);
                let name = ui.add(egui::Label::new(RichText::new(title).size(12.5)).truncate());
                if name.hovered() {
                    name.show_tooltip_ui(|ui| explain(ui, field));
                }
            });
            if !self.is_editable {
                ui.disable();
            }
            let choices = match field.rule {
                Rule::Style => self.names.styles.iter().map(String::as_str).collect(),
                Rule::IdleWeights => self.names.idle_actions.iter().map(String::as_str).collect(),
                Rule::Choice(words) => words.to_vec(),
                Rule::EntryOf(table) | Rule::EntriesOf(table) | Rule::PerEntry(table, _) => self.names_in(table),
                _ => Vec::new(),
            };
            if let Some(new) = inputs::input(ui, field.rule, &choices, &table[field.key]) {
                self.changed = true;
                match table.as_object_mut() {
                    Some(table) if new.is_null() => table.retain(|key, _| key != field.key),
                    _ => table[field.key] = new,
                }
            }
        });
    }

    fn named(&mut self, ui: &mut Ui, path: &str, fields: &[Field], table: &mut Value) {
        for (name, entry) in table.as_object_mut().into_iter().flatten() {
            CollapsingHeader::new(name).show(ui, |ui| self.section(ui, &format!("{path}.{name}"), fields, entry));
        }
        let name = ui.add_enabled_ui(self.is_editable, |ui| inputs::text(ui, "", "name of a new entry")).inner;
        if let Some(name) = name.filter(|name| table.get(name).is_none()) {
            (table[name], self.changed) = (json!({}), true);
        }
    }

    fn list(&mut self, ui: &mut Ui, path: &str, fields: &[Field], list: &mut Value) {
        let Some(entries) = list.as_array_mut() else {
            return;
        };
        let first = first_shown(ui, entries.len());
        let mut removed = None;
        for (index, entry) in entries.iter_mut().enumerate().skip(first).take(PAGE) {
            let title = format!("{} {}", index + 1, entry[fields[0].key].as_str().unwrap_or_default());
            CollapsingHeader::new(title).id_salt(index).show(ui, |ui| {
                self.section(ui, &format!("{path}.{index}"), fields, entry);
                if ui.add_enabled(self.is_editable, egui::Button::new("Remove")).clicked() {
                    removed = Some(index);
                }
            });
        }
        if let Some(index) = removed {
            entries.remove(index);
            self.changed = true;
        }
        if ui.add_enabled(self.is_editable, egui::Button::new("Add")).clicked() {
            // A reference to another table has no default, so it starts at that table's first entry.
            let references = fields.iter().filter_map(|field| match field.rule {
                Rule::EntryOf(table) => Some((field.key, *self.names_in(table).first()?)),
                _ => None,
            });
            entries.push(references.collect());
            self.changed = true;
        }
    }
}

fn explain(ui: &mut Ui, field: &Field) {
    ui.label(field.help);
    if let Some(range) = inputs::range_of(field.rule) {
        ui.label(RichText::new(range).color(palette::MOON));
    }
}

/// Offers to page through a long list, and returns the index at which the page starts.
fn first_shown(ui: &mut Ui, length: usize) -> usize {
    if length <= PAGE {
        return 0;
    }
    let id = ui.id().with("first shown");
    let mut first = ui.data(|data| data.get_temp(id)).unwrap_or(1);
    ui.horizontal(|ui| {
        note(ui, format!("{PAGE} of {length}, from"));
        ui.add(egui::DragValue::new(&mut first).range(1..=length));
    });
    ui.data_mut(|data| data.insert_temp::<usize>(id, first));
    first - 1
}
