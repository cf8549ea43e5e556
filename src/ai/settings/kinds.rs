//! Kinds as settings spell them.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Fault;
use crate::ai::world::Kind;

const MAX_ABILITIES: usize = 16;

/// From a table of kinds in settings to one that serde reads.
pub(crate) fn add_prefixes(kinds: &mut Value) {
    rename_keys(kinds, |key| Kind::PREFIXED.contains(&key).then(|| format!("{}{key}", Kind::PREFIX)));
}

pub(crate) fn drop_prefixes(kinds: &mut Value) {
    rename_keys(kinds, |key| key.strip_prefix(Kind::PREFIX).map(String::from));
}

fn rename_keys(kinds: &mut Value, rename: impl Fn(&str) -> Option<String>) {
    for kind in kinds.as_object_mut().into_iter().flat_map(|kinds| kinds.values_mut()).filter_map(Value::as_object_mut)
    {
        *kind = std::mem::take(kind).into_iter().map(|(key, value)| (rename(&key).unwrap_or(key), value)).collect();
    }
}

pub(crate) fn check_abilities(kinds: &BTreeMap<String, Kind>) -> Result<(), Fault> {
    match kinds.iter().find(|(_, kind)| kind.abilities.len() > MAX_ABILITIES) {
        Some((name, _)) => {
            Err(Fault::new(&["kinds", name, "abilities"], format!("is past the limit of {MAX_ABILITIES}")))
        }
        None => Ok(()),
    }
}
