//! Checks the game's settings: each key by its rule, and then what keys need of each other.

use std::collections::{BTreeMap, BTreeSet};

use bevy::{math::Vec2, utils::default};
use serde_json::Value;

use super::{Look, Settings, VERSION, read_picture, unread_keys};
use crate::{
    ai::{
        schema::Rule,
        settings::{Fault, Names, Scope, WeightTable, check, kinds, like, tree, weights},
        sim::Hazards,
    },
    game::rules::{FoeKind, MAX_ENEMIES, MOST_OBJECTIVES, Moment, Place},
};

/// Built-ins that came after the first release have a hyphen, which no user's name has. So none takes a user's name.
const RESERVED: [&str; 29] = [
    "wall-archer",
    "chain-ambush",
    "powder-bell",
    "smoke-step",
    "door-trap",
    "sleep-dart",
    "deep-breath",
    "cut-purse",
    "night-cloak",
    "battle-fury",
    "ram-dash",
    "blood-lust",
    "spite-mail",
    "giant-slayer",
    "light-foot",
    "point-blank",
    "storm-bell",
    "wounded-rush",
    "last-call",
    "war-bull",
    "bone-caller",
    "night-guard",
    "cave-ogre",
    "blood-hound",
    "hex-dart",
    "night-knife",
    "long-rifle",
    "frost-bell",
    "thorn-ring",
];
/// The settings that `tree` is with `patch` laid over it, if they are valid.
pub(super) fn accept(mut tree: Value, patch: &Value, names: &Names) -> Result<Settings, Fault> {
    tree::merge(&mut tree, patch);
    // A newer file's unknown keys are beside the point.
    if let Some(version) = tree["version"].as_u64().filter(|&version| version > VERSION.into()) {
        return Err(Fault::new(
            &["version"],
            format!("is {version}, but this game reads up to {VERSION}; update the game"),
        ));
    }
    check(&tree, Rule::Section(Settings::FIELDS), Scope { root: &tree, names, reserved: &RESERVED })?;
    like::expand(&mut tree["kinds"], &patch["kinds"])?;
    kinds::add_prefixes(&mut tree["kinds"]);
    let mut settings: Settings = serde_json::from_value(tree).map_err(|error| Fault::new(&["settings"], error))?;
    // With the game's keys spelt out, kinds that mean the same are equal, and the panel shows every value.
    for (name, kind) in &mut settings.kinds {
        let (look, mut other) = (Look::of(kind), tree::of(&FoeKind::of(kind)));
        look.check().map_err(|fault| fault.under(name).under("kinds"))?;
        tree::merge(&mut other, &tree::of(&look));
        kind.other = other.as_object().cloned().unwrap_or_default();
    }
    kinds::check_abilities(&settings.kinds)?;

    check_places(&settings.place)?;
    settings.fixtures()?;
    if let Some(index) = settings.key.iter().position(|key| key.at.is_none() || key.name.is_empty()) {
        return Err(Fault::new(&["key", &index.to_string()], "needs an `at` and a `name`"));
    }
    if let Some(index) = settings.change.iter().position(|change| change.at.is_none()) {
        return Err(Fault::new(&["change", &index.to_string()], "needs an `at`"));
    }
    if let Some(index) = settings.hazard.iter().position(|hazard| hazard.at.is_none()) {
        return Err(Fault::new(&["hazard", &index.to_string()], "needs an `at`"));
    } else if settings.hazard.len() > Hazards::MOST {
        return Err(Fault::new(
            &["hazard", &Hazards::MOST.to_string()],
            format!("is past the limit of {}", Hazards::MOST),
        ));
    }
    if settings.objective.len() > MOST_OBJECTIVES {
        return Err(Fault::new(
            &["objective", &MOST_OBJECTIVES.to_string()],
            format!("is past the limit of {MOST_OBJECTIVES}"),
        ));
    }
    for (index, objective) in settings.objective.iter().enumerate() {
        objective.check().map_err(|(key, cause)| Fault::new(key.as_slice(), cause).under(index).under("objective"))?;
    }
    settings.check_icons()?;
    for (index, expect) in settings.expect.iter().enumerate() {
        if expect.kind.is_empty() {
            return Err(Fault::new(&["expect", &index.to_string()], "needs a `kind`"));
        } else if expect.never && expect.within.is_some() {
            return Err(Fault::new(&["expect", &index.to_string(), "never"], "cannot go with `within`; keep one"));
        }
    }
    if settings.kinds.contains_key("player") {
        return Err(Fault::new(&["kinds", "player"], "is the name that traces give the player; choose another"));
    }
    weights::check_sums(&weight_tables(&settings))?;
    Ok(settings)
}

fn check_places(places: &[Place]) -> Result<(), Fault> {
    let (mut total, mut next_id) = (0, 1);
    for (index, place) in places.iter().enumerate() {
        total += place.count;
        if place.kind.is_empty() {
            return Err(Fault::new(&["place", &index.to_string()], "needs a `kind`"));
        } else if place.go_to.is_some() && !place.beat.is_empty() {
            return Err(Fault::new(&["place", &index.to_string(), "beat"], "cannot go with `go_to`; keep one order"));
        } else if place.id.is_some_and(|id| id < next_id) {
            return Err(Fault::new(
                &["place", &index.to_string(), "id"],
                format!("must be at least {next_id}, as ids rise in file order"),
            ));
        } else if let Some((health, most)) = place.health.zip(place.max_health).filter(|(health, most)| health > most) {
            let cause = format!("is {health}, but `max_health` is {most}");
            return Err(Fault::new(&["place", &index.to_string(), "health"], cause));
        } else if let Some(key) = key_that_needs_a_state(place) {
            return Err(Fault::new(&["place", &index.to_string(), key], "needs a `state`"));
        } else if total > MAX_ENEMIES {
            let cause = format!("brings the enemies to {total}, and the limit is {MAX_ENEMIES}");
            return Err(Fault::new(&["place", &index.to_string(), "count"], cause));
        }
        next_id = place.id.unwrap_or(next_id) + place.count;
    }
    Ok(())
}

fn key_that_needs_a_state(place: &Place) -> Option<&'static str> {
    let keys = [
        ("target", place.target.is_some()),
        ("goal", place.goal.is_some()),
        ("busy_for", place.busy_for > 0.0),
        ("asleep", place.asleep),
        ("halted_for", place.halted_for > 0.0),
        ("using", place.using.is_some()),
        ("cooldowns", !place.cooldowns.is_empty()),
    ];
    keys.into_iter().find(|&(_, is_set)| is_set && place.state.is_none()).map(|(key, _)| key)
}

/// Holds a replay's moment to the ranges of a scene's. Its names may be any, as edits come and go.
pub(crate) fn check_moment(player: Vec2, moment: &Moment, places: &[Place]) -> Result<(), Fault> {
    let scope = Scope { root: &Value::Null, names: &Names::default(), reserved: &RESERVED };
    let check_tree = |key: &str, mut tree: Value, rule| {
        tree::drop_nulls(&mut tree);
        check(&tree, rule, scope).map_err(|fault| fault.under(key))
    };
    check_tree("at", tree::of(&player), Rule::Point)?;
    check_tree("moment", tree::of(moment), Rule::Section(Moment::FIELDS))?;
    let mut beats_checked = BTreeSet::new();
    for place in places {
        let beat = if beats_checked.insert(place.beat_key()) { place.beat.clone() } else { default() };
        check_tree("place", tree::of(&Place { beat, ..place.clone() }), Rule::Section(Place::FIELDS))?;
    }
    check_places(places)
}

/// Negative weights, which are dropped; pictures that cannot be used; what can never happen; and keys that do nothing.
pub(super) fn warnings(settings: &Settings) -> Vec<Fault> {
    let negative = weights::warnings(weight_tables(settings));
    let pictures: BTreeMap<_, _> = settings.pictures().map(|(key, path)| (path, key)).collect();
    let unusable = pictures.into_iter().filter_map(|(path, key)| {
        Some(Fault::new(&key, format!("is drawn as a blob: {}", read_picture(&path).err()?)))
    });
    let groups = settings.waves.groups.iter().filter(|(_, group)| group.until.is_some_and(|until| until <= group.from));
    let never = "is not after `from`, so the group never comes";
    let hazards = settings.hazard.iter().enumerate().filter(|(_, it)| it.until.is_some_and(|until| until <= it.from));
    let unordered = settings.place.iter().enumerate().filter(|(_, it)| it.go_to.is_none() && it.beat.is_empty());
    let unordered = unordered.filter(|(_, place)| place.formation.is_some());
    let in_list =
        |list: &str, index: usize, key: &str, cause: &str| Fault::new(&[list, &index.to_string(), key], cause);
    negative
        .chain(unusable)
        .chain(
            hazards
                .map(|(index, _)| in_list("hazard", index, "until", "is not after `from`, so the hazard never comes")),
        )
        .chain(
            unordered
                .map(|(index, _)| in_list("place", index, "formation", "has no effect without a `go_to` or a `beat`")),
        )
        .chain(unread_keys::warnings(settings, &super::DEFAULTS))
        .chain(groups.map(|(name, _)| Fault::new(&["waves", "groups", name, "until"], never)))
        .collect()
}

fn weight_tables(settings: &Settings) -> Vec<WeightTable> {
    let groups =
        settings.waves.groups.iter().map(|(name, group)| (format!("waves.groups.{name}.weight"), group.weight));
    let weapons = settings.weapons.iter().map(|(name, weapon)| (format!("weapons.{name}.weight"), weapon.weight));
    let upgrades = settings.upgrades.iter().map(|(name, upgrade)| (format!("upgrades.{name}.weight"), upgrade.weight));
    [weights::of_idling(&settings.idle, &settings.kinds), vec![groups.collect(), weapons.chain(upgrades).collect()]]
        .concat()
}
