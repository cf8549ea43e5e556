//! Who did how much harm in this run. No rule reads it.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// Hit points that were really lost, so a blow that kills counts only for what was left.
#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Ledger {
    /// By the name of the enemy's kind.
    pub(crate) taken: BTreeMap<String, f32>,
    /// By the name of the player's weapon.
    pub(crate) dealt: BTreeMap<String, f32>,
}

pub(super) fn add(column: &mut BTreeMap<String, f32>, name: &str, amount: f32) {
    match column.get_mut(name) {
        Some(total) => *total += amount,
        None => drop(column.insert(name.to_owned(), amount)),
    }
}
