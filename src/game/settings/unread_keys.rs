//! Keys that are set where they do nothing.

use serde::Serialize;
use serde_json::Value;

use super::{Fault, Settings, tree};
use crate::{
    ai::world::{Ability, AbilityAction, Kind},
    game::rules::{Action, Weapon},
};

/// Each key that only some actions read, and those actions.
type Readers<A> = &'static [(&'static [&'static str], &'static [A])];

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

const OF_WEAPONS: Readers<Action> = {
    use Action::*;
    &[
        (&["speed"], &[Shot, Orbit]),
        (&["count", "count_per_rank"], &[Shot, Orbit, Chain, Charm]),
        (&["pierce", "pierce_per_rank", "spread"], &[Shot]),
        (&["knockback", "stun", "sleep", "slow", "slow_for"], &[Shot, Orbit, Pulse, Chain]),
    ]
};

/// A key counts as set if it has neither its default nor the value that the built-in entry has.
pub(super) fn warnings(settings: &Settings, built_in: &Settings) -> Vec<Fault> {
    let mut faults = Vec::new();
    for (name, kind) in &settings.kinds {
        faults.extend(of_kind(kind).map(|(path, cause)| Fault::new(path, cause).under(name).under("kinds")));
        for (key, ability) in kind.abilities.iter().filter(|(_, ability)| ability.enabled) {
            let usual = built_in.kinds.values().filter_map(|kind| kind.abilities.get(key));
            let unread =
                unread(ability, &ability.action, OF_ABILITIES, usual).into_iter().chain(of_ability(ability, kind));
            faults.extend(unread.map(|fault| fault.under(key).under("abilities").under(name).under("kinds")));
        }
    }
    for (name, weapon) in &settings.weapons {
        let unread = unread(weapon, &weapon.action, OF_WEAPONS, built_in.weapons.get(name).into_iter());
        let unslowed = unslowed(weapon.slow, weapon.slow_for != Weapon::default().slow_for);
        faults.extend(unread.into_iter().chain(unslowed).map(|fault| fault.under(name).under("weapons")));
    }
    faults
}

fn unread<'a, T: Serialize + Default + PartialEq + 'a, A: Serialize + PartialEq>(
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

fn unslowed(slow: f32, has_time: bool) -> Option<Fault> {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::settings::SettingsFile;

    fn warned(text: &str) -> Vec<String> {
        let settings = SettingsFile::parse(text, None).unwrap().settings;
        warnings(&settings, &Settings::default()).iter().map(Fault::to_string).collect()
    }

    #[test]
    fn each_key_that_does_nothing_is_named_and_no_other() {
        let text = "kinds.a = { cover = true, becomes.health_below = 0.3, abilities.b = { action = 'heal', stun = 1, radius = 9 } }\n\
                    weapons.w = { action = 'pulse', pierce = 2, stun = 1, slow_for = 3 }";
        let keys: Vec<_> = warned(text).iter().map(|warning| warning.split('`').nth(1).unwrap().to_owned()).collect();
        assert_eq!(
            keys,
            ["kinds.a.cover", "kinds.a.becomes", "kinds.a.abilities.b.stun", "weapons.w.pierce", "weapons.w.slow_for"]
        );
        assert_eq!(warned("kinds.a.like = 'warden'\nkinds.a.abilities.slam.action = 'charge'"), [""; 0]);
    }
}
