//! Settings as trees, and changes to them as JSON merge patches (RFC 7386).

use serde::Serialize;
use serde_json::{Map, Value};

pub(crate) fn of(settings: &impl Serialize) -> Value {
    // Going through text keeps 0.1 from turning into 0.10000000149.
    let text = serde_json::to_string(settings).expect("settings serialise");
    serde_json::from_str(&text).expect("serialised settings parse")
}

/// Lays `patch` over `tree`. Tables merge, `null` removes a key, and anything else replaces.
pub(crate) fn merge(tree: &mut Value, patch: &Value) {
    let Value::Object(changes) = patch else {
        return tree.clone_from(patch);
    };
    if !tree.is_object() {
        *tree = Map::new().into();
    }
    if let Value::Object(table) = tree {
        for (key, change) in changes {
            if change.is_null() {
                table.retain(|other, _| other != key);
            } else {
                merge(table.entry(key).or_insert(Value::Null), change);
            }
        }
    }
}

/// The patch that turns `old` into `new`, or `None` if they are equal.
pub(crate) fn difference(old: &Value, new: &Value) -> Option<Value> {
    let (Value::Object(old), Value::Object(new)) = (old, new) else {
        return (old != new).then(|| new.clone());
    };
    let removed = old.keys().filter(|key| !new.contains_key(*key)).map(|key| (key.clone(), Value::Null));
    let changed = new
        .iter()
        .filter_map(|(key, value)| Some((key.clone(), difference(old.get(key).unwrap_or(&Value::Null), value)?)));
    let patch: Map<String, Value> = removed.chain(changed).collect();
    (!patch.is_empty()).then(|| patch.into())
}

/// Takes from `patch` each value that `other` also changes.
pub(crate) fn leave_out(patch: &mut Value, other: &Value) {
    let (Value::Object(changes), Value::Object(others)) = (patch, other) else {
        return;
    };
    changes.retain(|key, change| match others.get(key) {
        Some(other) => {
            leave_out(change, other);
            change.is_object() && other.is_object()
        }
        None => true,
    });
}

pub(crate) fn drop_nulls(tree: &mut Value) {
    match tree {
        Value::Object(table) => {
            table.retain(|_, value| !value.is_null());
            table.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_difference_holds_only_what_changed_and_merges_back() {
        let old = json!({ "seed": 1, "idle": { "wait": 6, "look_around": 3 }, "place": [1] });
        let new = json!({ "idle": { "wait": 2, "look_around": 3 }, "place": [], "kinds": { "probe": {} } });
        let patch = difference(&old, &new).unwrap();
        assert_eq!(patch, json!({ "seed": null, "idle": { "wait": 2 }, "place": [], "kinds": { "probe": {} } }));
        let mut merged = old.clone();
        merge(&mut merged, &patch);
        assert_eq!(merged, new);
        assert_eq!(difference(&new, &merged), None);
    }
}
