//! The widget for each kind of value. Each returns the new value if there is one; null omits the key.

use std::ops::RangeInclusive;

use bevy_egui::egui::{self, DragValue, Slider, SliderClamping, Ui, vec2};
use serde_json::{Value, json};

use crate::ai::{schema::Rule, world::CELL};

/// In points.
const FIGURE_WIDTH: f32 = 78.0;
/// A weight may be any size, but its slider covers the usual ones.
const WEIGHT_SLIDER: RangeInclusive<f64> = 0.0..=20.0;
/// A range that ends above this gets a logarithmic slider, over at most this many powers of ten.
const WIDE: f64 = 400.0;
const DECADES: i32 = 4;

pub(super) fn range_of(rule: Rule) -> Option<String> {
    match rule {
        Rule::Number(min, max, unit) => Some(format!("{min} to {max} {unit}")),
        Rule::Whole(min, max, unit) => Some(format!("A whole number, {min} to {max} {unit}")),
        Rule::Weight => Some("0 or more; only its share of the sum matters".into()),
        Rule::Point | Rule::Points => Some("x and y in cm, from the bottom left".into()),
        _ => None,
    }
}

/// `choices` are the words or names that the rule allows.
pub(super) fn input(ui: &mut Ui, rule: Rule, choices: &[&str], value: &Value) -> Option<Value> {
    let (figure, word) = (value.as_f64().unwrap_or_default(), value.as_str().unwrap_or_default());
    match rule {
        Rule::Number(min, max, unit) => number(ui, figure, min..=max, min..=max, unit, false).map(Value::from),
        Rule::Whole(min, max, unit) => {
            let range = f64::from(min)..=f64::from(max);
            number(ui, figure, range.clone(), range, unit, true).map(|whole| json!(whole.round() as u32))
        }
        Rule::Weight => number(ui, figure, 0.0..=f32::MAX.into(), WEIGHT_SLIDER, "", false).map(Value::from),
        Rule::Flag => {
            let mut flag = value.as_bool().unwrap_or_default();
            ui.checkbox(&mut flag, "").changed().then_some(flag.into())
        }
        Rule::Text => text(ui, word, "").map(Value::from),
        Rule::IdleWeights => some_weights(ui, choices, value),
        Rule::PerEntry(_, &rule) => figures(ui, rule, choices, value),
        Rule::Choice(_) | Rule::Style => choice(ui, word, choices, false),
        Rule::EntryOf(_) => choice(ui, word, choices, true),
        Rule::Point if value.is_null() => ui.button("Set").clicked().then(first_cell),
        Rule::Point => {
            let omitted = ui.small_button("×").on_hover_text("Omit").clicked().then_some(Value::Null);
            point(ui, value).or(omitted)
        }
        Rule::Texts => list(ui, value, json!(""), |ui, item| input(ui, Rule::Text, choices, item)),
        Rule::Points => list(ui, value, first_cell(), point),
        Rule::EntriesOf(_) => list(ui, value, json!(choices.first()), |ui, item| {
            choice(ui, item.as_str().unwrap_or_default(), choices, false)
        }),
        Rule::Section(_) | Rule::Named(_) | Rule::List(_) => None,
    }
}

fn number(
    ui: &mut Ui,
    old: f64,
    allowed: RangeInclusive<f64>,
    slid: RangeInclusive<f64>,
    unit: &str,
    is_whole: bool,
) -> Option<f64> {
    let (mut new, top) = (old, *slid.end());
    ui.spacing_mut().slider_width = (ui.available_width() - FIGURE_WIDTH - ui.spacing().item_spacing.x).max(24.0);
    ui.spacing_mut().button_padding.x = 2.0;
    // A seed is a name, and has nothing to slide along.
    let mut changed = top > *allowed.start() && top != f64::from(u32::MAX) && {
        let slider = Slider::new(&mut new, slid).show_value(false).clamping(SliderClamping::Never);
        ui.add(slider.logarithmic(top > WIDE).smallest_positive((top / 10_f64.powi(DECADES)).min(1.0))).changed()
    };
    let step = (old.abs() / 100.0).max(if is_whole { 0.1 } else { 0.01 });
    let figure = DragValue::new(&mut new)
        .speed(step)
        .range(allowed.clone())
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .custom_formatter(|number, _| if is_whole { format!("{number:.0}") } else { (number as f32).to_string() })
        .suffix(if unit.is_empty() || unit == "share" { String::new() } else { format!(" {unit}") });
    changed |= ui.add_sized(vec2(FIGURE_WIDTH, ui.spacing().interact_size.y), figure).changed();
    (changed && new != old).then(|| new.clamp(*allowed.start(), *allowed.end()))
}

/// Gives the text once typing is over, so that half a word never becomes an edit.
pub(super) fn text(ui: &mut Ui, old: &str, hint: &str) -> Option<String> {
    let id = ui.id().with("typed");
    let mut typed = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| old.into());
    let field = ui.add(egui::TextEdit::singleline(&mut typed).hint_text(hint).desired_width(f32::INFINITY));
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    }
    let is_cancelled = ui.input(|input| input.key_pressed(egui::Key::Escape));
    (field.lost_focus() && !is_cancelled && typed != old).then_some(typed)
}

fn choice(ui: &mut Ui, old: &str, choices: &[&str], may_omit: bool) -> Option<Value> {
    let mut new = None;
    egui::ComboBox::from_id_salt("choice").width(ui.available_width()).selected_text(old).show_ui(ui, |ui| {
        for &word in choices {
            if ui.selectable_label(word == old, word).clicked() {
                new = Some(word.into());
            }
        }
        if may_omit && ui.selectable_label(old.is_empty(), "(omitted)").clicked() {
            new = Some(Value::Null);
        }
    });
    new
}

/// A table in which each weight may be omitted.
fn some_weights(ui: &mut Ui, names: &[&str], old: &Value) -> Option<Value> {
    let mut table = old.as_object().cloned().unwrap_or_default();
    let mut changed = false;
    ui.vertical(|ui| {
        for &name in names {
            ui.horizontal(|ui| {
                let mut is_own = table.contains_key(name);
                let mut weight = table.get(name).and_then(Value::as_f64).unwrap_or(1.0);
                let mut is_touched =
                    ui.checkbox(&mut is_own, name).on_hover_text("Give it a weight of its own").changed();
                is_touched |= is_own
                    && ui
                        .add(
                            DragValue::new(&mut weight).speed(0.1).range(0.0..=f32::MAX).clamp_existing_to_range(false),
                        )
                        .changed();
                if is_touched {
                    table.insert(name.into(), weight.into());
                    table.retain(|key, _| is_own || key != name);
                    changed = true;
                }
            });
        }
    });
    changed.then(|| table.into())
}

/// A table with a figure for some of `names`.
fn figures(ui: &mut Ui, rule: Rule, names: &[&str], old: &Value) -> Option<Value> {
    let old = old.as_object().cloned().unwrap_or_default();
    let mut table = old.clone();
    ui.vertical(|ui| {
        for (name, figure) in &old {
            ui.push_id(name, |ui| {
                ui.horizontal(|ui| {
                    if ui.small_button("×").on_hover_text("Remove").clicked() {
                        table.retain(|key, _| key != name);
                    }
                    ui.label(name);
                });
                if let Some(new) = ui.horizontal(|ui| input(ui, rule, &[], figure)).inner {
                    table.insert(name.clone(), new);
                }
            });
        }
        if let Some(Value::String(name)) = choice(ui, "Add", names, false) {
            table.entry(name).or_insert(1.into());
        }
    });
    (table != old).then(|| table.into())
}

fn first_cell() -> Value {
    json!([CELL / 2.0, CELL / 2.0])
}

fn point(ui: &mut Ui, old: &Value) -> Option<Value> {
    let mut pair = [0, 1].map(|axis| old[axis].as_f64().unwrap_or_default());
    let mut changed = false;
    for coordinate in &mut pair {
        changed |= ui.add(DragValue::new(coordinate).speed(5.0).suffix(" cm").update_while_editing(false)).changed();
    }
    changed.then(|| json!(pair))
}

fn list(ui: &mut Ui, old: &Value, blank: Value, item: impl Fn(&mut Ui, &Value) -> Option<Value>) -> Option<Value> {
    let items = old.as_array()?;
    let mut new = None;
    ui.vertical(|ui| {
        for (index, old) in items.iter().enumerate() {
            ui.push_id(index, |ui| {
                ui.horizontal(|ui| {
                    let is_removed = ui.small_button("×").on_hover_text("Remove").clicked();
                    let replacement = item(ui, old);
                    if is_removed || replacement.is_some() {
                        new = Some([&items[..index], replacement.as_slice(), &items[index + 1..]].concat());
                    }
                })
            });
        }
        if ui.button("Add").clicked() {
            new = Some([&items[..], &[blank]].concat());
        }
    });
    new.map(Value::Array)
}
