//! Sets of weights that are rolled together.

use std::collections::BTreeMap;

use super::Fault;
use crate::ai::{decisions::IdleSettings, math::check_weights, world::Kind};

/// By dotted key.
pub(crate) type WeightTable = Vec<(String, f32)>;

pub(crate) fn of_idling(idle: &IdleSettings, kinds: &BTreeMap<String, Kind>) -> Vec<WeightTable> {
    let usual = IdleSettings::ACTIONS.map(|action| format!("idle.{action}")).into_iter().zip(idle.weights());
    let of_kinds = kinds.iter().map(|(name, kind)| {
        kind.idle.iter().map(|(action, weight)| (format!("kinds.{name}.idle.{action}"), *weight)).collect()
    });
    std::iter::once(usual.collect()).chain(of_kinds).collect()
}

pub(crate) fn check_sums(tables: &[WeightTable]) -> Result<(), Fault> {
    tables.iter().try_for_each(|table| {
        check_weights(table.iter().map(|(path, weight)| (path.as_str(), *weight)))
            .map_err(|path| at_path(path, "is too large: the weights must add up to a finite number"))
    })
}

pub(crate) fn warnings(tables: Vec<WeightTable>) -> impl Iterator<Item = Fault> {
    let negative = tables.into_iter().flatten().filter(|(_, weight)| *weight < 0.0);
    negative.map(|(path, _)| at_path(&path, "is negative, so it is never chosen"))
}

fn at_path(dotted: &str, cause: &str) -> Fault {
    Fault::new(&dotted.split('.').collect::<Vec<_>>(), cause)
}
