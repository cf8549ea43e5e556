//! Keys of kinds that are set where they do nothing.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use super::{Fault, tree};
use crate::ai::world::{Ability, AbilityAction, Kind};

/// Each key that only some actions read, and those actions.
pub(crate) type Readers<A> = &'static [(&'static [&'static str], &'static [A])];

const OF_ABILITIES: Readers<AbilityAction> = {
    use AbilityAction::*;
    &[
        (&["speed"], &[Charge, Shoot]),
        (&["distance"], &[Charge, Reposition]),
        (&["radius"], &[Slam, Explode, Heal]),
        (&["count"], &[Shoot, Summon]),
        (&["spread"], &[Shoot]),
        (&["kind"], &[Summon]),
        (&["amount"], &[Heal]),
        (&["damage", "power", "stun", "sleep", "slow", "slow_for"], &[Charge, Shoot, Slam, Explode]),
    ]
};

/// A key counts as set if it has neither its default nor the value that a built-in entry has.
pub(crate) fn of_kinds(kinds: &BTreeMap<String, Kind>, built_in: &BTreeMap<String, Kind>) -> Vec<Fault> {
    let mut faults = Vec::new();
    for (name, kind) in kinds {
        faults.extend(of_kind(kind).map(|(path, cause)| Fault::new(path, cause).under(name).under("kinds")));
        for (key, ability) in kind.abilities.iter().filter(|(_, ability)| ability.enabled) {
            let usual = built_in.values().filter_map(|kind| kind.abilities.get(key));
            let unread =
                unread(ability, &ability.action, OF_ABILITIES, usual).into_iter().chain(of_ability(ability, kind));
            faults.extend(unread.map(|fault| fault.under(key).under("abilities").under(name).under("kinds")));
        }
    }
    faults
}

pub(crate) fn unread<'a, T: Serialize + Default + PartialEq + 'a, A: Serialize + PartialEq>(
    entry: &T,
    action: &A,
    readers: Readers<A>,
    built_in: impl Iterator<Item = &'a T>,
) -> Vec<Fault> {
    let (own, usual): (Value, Vec<Value>) =
        (tree::of(entry), built_in.map(tree::of).chain([tree::of(&T::default())]).collect());
    let keys = readers.iter().filter(|(_, actions)| !actions.contains(action)).flat_map(|(keys, _)| keys.iter());
    let set = keys.filter(|&&key| usual.iter().all(|usual| usual[key] != own[key]));
    set.map(|key| Fault::new(&[key], format!("has no effect with the action {}", tree::of(action)))).collect()
}

pub(crate) fn unslowed(slow: f32, has_time: bool) -> Option<Fault> {
    (slow >= 1.0 && has_time).then(|| Fault::new(&["slow_for"], "has no effect without a `slow` below 1"))
}

fn of_ability(ability: &Ability, kind: &Kind) -> impl Iterator<Item = Fault> {
    let never = [
        (ability.health_above >= ability.health_below, "health_above", "is not under `health_below`"),
        (ability.within.is_some_and(|within| ability.beyond > within), "beyond", "is past `within`"),
        (ability.action == AbilityAction::Reposition && kind.speed <= 0.0, "action", "needs a `speed`"),
    ];
    let never = never.into_iter().filter(|(holds, ..)| *holds);
    let never = never.map(|(_, key, cause)| Fault::new(&[key], format!("{cause}, so the ability is never used")));
    never.chain(unslowed(ability.slow, ability.slow_for != Ability::default().slow_for))
}

fn of_kind(kind: &Kind) -> impl Iterator<Item = (&'static [&'static str], &'static str)> {
    let keys: [(bool, &[&str], &str); 3] = [
        (kind.cover && kind.range <= 0.0, &["cover"], "has no effect without a `range`"),
        (kind.cover && kind.range > 0.0 && kind.speed <= 0.0, &["cover"], "has no effect without a `speed`"),
        (kind.becomes.as_ref().is_some_and(|next| next.kind.is_none()), &["becomes"], "has no effect without a `kind`"),
    ];
    keys.into_iter().filter(|(holds, ..)| *holds).map(|(_, path, cause)| (path, cause))
}
