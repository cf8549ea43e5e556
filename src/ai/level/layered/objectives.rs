//! The objects that `marker = objective` makes a run's objectives.

use std::collections::BTreeMap;

use serde_json::{Map as Keys, Value, json};

use super::{
    Map,
    frame::Frame,
    markers::{describe, settle},
    placement::middle_of,
    roles::{Mark, Roles},
};
use crate::ai::{files::excerpt, level::Level};

const TEXTS: [&str; 4] = ["do", "title", "kind", "key"];
const NUMBERS: [&str; 6] = ["count", "radius", "seconds", "within", "alarm", "waves"];

/// Objectives go by `order`, and then as the file has them. Things to collect that share an `order` are one objective.
pub(super) fn read_objectives(level: &mut Level, map: &Map, frame: Frame, roles: &Roles) {
    let (mut objectives, mut collections) = (BTreeMap::<_, Keys<_, _>>::new(), BTreeMap::new());
    let marked = map.objects().filter(|(_, object)| roles.mark_of(&object.labels) == Some(Mark::Objective));
    for (index, (layer, object)) in marked.enumerate() {
        let middle = middle_of(map, layer, object);
        let text = |name| object.labels.properties.get(name).filter(|text| !text.is_empty());
        let order = text("order").map_or(Ok(0), |text| text.parse::<i64>().map_err(|_| text)).unwrap_or_else(|text| {
            let (object, text) = (describe(object, middle), excerpt(text));
            level
                .warnings
                .push(format!("{object} has the order `{text}`, which is no whole number, so it counts as 0"));
            0
        });
        let task = text("do").unwrap_or_default().to_lowercase();
        let first = if task == "collect" { *collections.entry(order).or_insert(index) } else { index };
        let keys = objectives.entry((order, first)).or_default();
        // What is not a number stays text, for the game to refuse in its own words.
        let number = |text: &str| text.parse::<serde_json::Number>().map_or(text.into(), Value::Number);
        let texts = TEXTS.into_iter().filter_map(|key| {
            Some((key, if key == "do" { text(key)?.to_lowercase() } else { text(key)?.into() }.into()))
        });
        for (key, value) in texts.chain(NUMBERS.into_iter().filter_map(|key| Some((key, number(text(key)?))))) {
            keys.entry(key).or_insert(value);
        }
        let has_place = task == "collect" || task == "reach";
        let Some(at) = has_place.then(|| settle(level, frame, middle, || describe(object, middle))).flatten() else {
            continue;
        };
        if task == "reach" {
            keys.insert("at".into(), json!(at));
        } else if let Value::Array(points) = keys.entry("points").or_insert(json!([])) {
            points.push(json!(at));
        }
    }
    level.objectives = objectives.into_values().map(Value::Object).collect();
}
