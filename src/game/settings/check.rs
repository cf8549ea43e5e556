//! Checks a tree of settings against the rules that each layer declares.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use bevy::{math::Vec2, utils::default};
use serde_json::{Map, Value};

use super::{Look, Settings, VERSION, like, read_picture, rename_kind_keys, tree, unread_keys};
use crate::{
    ai::{
        decisions::{Behaviours, IdleSettings},
        files::nearest_name,
        math::check_weights,
        schema::{Field, Rule},
        sim::Hazards,
        world::Kind,
    },
    game::rules::{FoeKind, MAX_ENEMIES, Moment, Place},
};

/// The most entries in a table such as `[kinds]`.
const MAX_ENTRIES: usize = 1000;
const MAX_ABILITIES: usize = 16;
const MAX_NAME: usize = 64;
/// Built-ins that came after the first release have a hyphen, which no user's name has. So none takes a user's name.
const RESERVED: [&str; 12] = [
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
/// The most names that a message lists.
const MOST_LISTED: usize = 40;

/// Something wrong with one key.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fault {
    /// Keys from the top, with list positions as numbers from 0.
    pub(super) path: Vec<String>,
    pub(super) cause: String,
}

impl Fault {
    pub(crate) fn new(path: &[&str], cause: impl ToString) -> Self {
        Self { path: path.iter().map(|&key| key.to_owned()).collect(), cause: cause.to_string() }
    }

    pub(super) fn under(mut self, key: impl ToString) -> Self {
        self.path.insert(0, key.to_string());
        self
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        // The line says which entry of a list is meant.
        let is_position =
            |index: usize| index > 0 && self.path[index - 1] != "kinds" && self.path[index].parse::<usize>().is_ok();
        let keys: Vec<&str> =
            (0..self.path.len()).filter(|&index| !is_position(index)).map(|index| self.path[index].as_str()).collect();
        write!(formatter, "`{}` {}", shorten(&keys.join(".")), self.cause)
    }
}

/// The pursuit styles and idle actions that settings may name.
pub(crate) struct Names {
    styles: Vec<String>,
    idle_actions: Vec<String>,
}

impl Names {
    pub(crate) fn of(behaviours: &Behaviours) -> Self {
        let (styles, added) = behaviours.names();
        Self { styles, idle_actions: IdleSettings::ACTIONS.map(String::from).into_iter().chain(added).collect() }
    }
}

impl Default for Names {
    fn default() -> Self {
        Self::of(&Behaviours::default())
    }
}

/// What a value may refer to.
#[derive(Clone, Copy)]
struct Scope<'a> {
    root: &'a Value,
    names: &'a Names,
}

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
    check(&tree, Rule::Section(Settings::FIELDS), Scope { root: &tree, names })?;
    like::expand(&mut tree["kinds"], &patch["kinds"])?;
    rename_kind_keys(&mut tree, |key| Kind::PREFIXED.contains(&key).then(|| format!("{}{key}", Kind::PREFIX)));
    let mut settings: Settings = serde_json::from_value(tree).map_err(|error| Fault::new(&["settings"], error))?;
    // With the game's keys spelt out, kinds that mean the same are equal, and the panel shows every value.
    for (name, kind) in &mut settings.kinds {
        let (look, mut other) = (Look::of(kind), tree::of(&FoeKind::of(kind)));
        look.check().map_err(|fault| fault.under(name).under("kinds"))?;
        tree::merge(&mut other, &tree::of(&look));
        kind.other = other.as_object().cloned().unwrap_or_default();
        if kind.abilities.len() > MAX_ABILITIES {
            return Err(Fault::new(&["kinds", name, "abilities"], format!("is past the limit of {MAX_ABILITIES}")));
        }
    }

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
    for table in weight_tables(&settings) {
        let named = table.iter().map(|(path, weight)| (path.as_str(), *weight));
        check_weights(named)
            .map_err(|path| at_path(path, "is too large: the weights must add up to a finite number"))?;
    }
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
    let scope = Scope { root: &Value::Null, names: &Names::default() };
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
    let negative = weight_tables(settings).into_iter().flatten().filter(|(_, weight)| *weight < 0.0);
    let negative = negative.map(|(path, _)| at_path(&path, "is negative, so it is never chosen"));
    let pictures: BTreeMap<_, _> = settings.pictures().map(|(name, path)| (path, name)).collect();
    let unusable = pictures.into_iter().filter_map(|(path, name)| {
        Some(Fault::new(&["kinds", name, "sprite"], format!("is drawn as a blob: {}", read_picture(&path).err()?)))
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

fn at_path(dotted: &str, cause: &str) -> Fault {
    Fault::new(&dotted.split('.').collect::<Vec<_>>(), cause)
}

/// Each set of weights that is rolled together, by dotted key.
fn weight_tables(settings: &Settings) -> Vec<Vec<(String, f32)>> {
    let idle = IdleSettings::ACTIONS.map(|action| format!("idle.{action}"));
    let groups =
        settings.waves.groups.iter().map(|(name, group)| (format!("waves.groups.{name}.weight"), group.weight));
    let weapons = settings.weapons.iter().map(|(name, weapon)| (format!("weapons.{name}.weight"), weapon.weight));
    let upgrades = settings.upgrades.iter().map(|(name, upgrade)| (format!("upgrades.{name}.weight"), upgrade.weight));
    let of_kinds = settings.kinds.iter().map(|(name, kind)| {
        kind.idle.iter().map(|(action, weight)| (format!("kinds.{name}.idle.{action}"), *weight)).collect()
    });
    let shared =
        [idle.into_iter().zip(settings.idle.weights()).collect(), groups.collect(), weapons.chain(upgrades).collect()];
    shared.into_iter().chain(of_kinds).collect()
}

fn check(value: &Value, rule: Rule, scope: Scope) -> Result<(), Fault> {
    let must_be = |what: &str| Fault::new(&[], format!("must be {what}, not {}", shorten(&value.to_string())));
    let require = |holds: bool, what: &str| if holds { Ok(()) } else { Err(must_be(what)) };
    let each = |rule, what| {
        let mut items = value.as_array().ok_or_else(|| must_be(what))?.iter().enumerate();
        items.try_for_each(|(index, item)| check(item, rule, scope).map_err(|fault| fault.under(index)))
    };
    let table = || value.as_object().ok_or_else(|| must_be("a table"));
    let text = || value.as_str().ok_or_else(|| must_be("text in quotes"));
    match rule {
        Rule::Number(min, max, unit) => match value.as_f64() {
            Some(number) if (min as f32..=max as f32).contains(&(number as f32)) => Ok(()),
            _ => Err(must_be(format!("a number from {min} to {max} {unit}").trim_end())),
        },
        Rule::Whole(min, max, _) => match value.as_u64() {
            Some(number) if (min.into()..=max.into()).contains(&number) => Ok(()),
            _ => Err(must_be(&format!("a whole number from {min} to {max}"))),
        },
        Rule::Weight => require(value.is_number(), "a number"),
        Rule::IdleWeights => table()?.iter().try_for_each(|(action, weight)| {
            if scope.names.idle_actions.contains(action) {
                return check(weight, Rule::Weight, scope).map_err(|fault| fault.under(action));
            }
            Err(Fault::new(
                &[action],
                format!("is not an idle action; they are {}", scope.names.idle_actions.join(", ")),
            ))
        }),
        Rule::Style if scope.names.styles.iter().any(|style| value == style) => Ok(()),
        Rule::Style => text().and(Err(must_be(&format!("one of {}", scope.names.styles.join(", "))))),
        Rule::Flag => require(value.is_boolean(), "true or false"),
        Rule::Text => text().map(drop),
        Rule::Texts => each(Rule::Text, "a list of texts"),
        Rule::Choice(words) if words.contains(&text()?) => Ok(()),
        Rule::Choice(words) => Err(must_be(&format!("one of {}", words.join(", ")))),
        Rule::EntryOf(name) => match (text()?, scope.root[name].as_object()) {
            (entry, Some(entries)) if !entries.contains_key(entry) => {
                let hint = suggestion(entry, entries.keys().map(String::as_str));
                Err(Fault::new(&[], format!("names `{}`, which is not in [{name}]{hint}", shorten(entry))))
            }
            _ => Ok(()),
        },
        Rule::EntriesOf(name) => each(Rule::EntryOf(name), "a list of names"),
        Rule::PerEntry(name, &rule) => table()?.iter().try_for_each(|(entry, figure)| {
            check(&entry.as_str().into(), Rule::EntryOf(name), scope)
                .and_then(|()| check(figure, rule, scope))
                .map_err(|fault| fault.under(entry))
        }),
        Rule::Point => {
            let is_coordinate = |item: &Value| item.as_f64().is_some_and(|number| number.abs() < 1e9);
            require(
                value.as_array().is_some_and(|pair| pair.len() == 2 && pair.iter().all(is_coordinate)),
                "a point, [x, y] in centimetres",
            )
        }
        Rule::Points => each(Rule::Point, "a list of points"),
        Rule::Section(fields) => check_section(table()?, fields, scope),
        Rule::List(fields) => each(Rule::Section(fields), "a list of tables, each headed in double brackets"),
        Rule::Named(fields) => table()?.iter().enumerate().try_for_each(|(index, (name, entry))| {
            let is_name = (1..=MAX_NAME).contains(&name.len())
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
                || RESERVED.contains(&name.as_str());
            if !is_name {
                Err(Fault::new(&[name], format!("is not a name: use up to {MAX_NAME} letters, digits and underscores")))
            } else if index >= MAX_ENTRIES {
                Err(Fault::new(&[name], format!("is past the limit of {MAX_ENTRIES} entries")))
            } else {
                check(entry, Rule::Section(fields), scope).map_err(|fault| fault.under(name))
            }
        }),
    }
}

fn check_section(table: &Map<String, Value>, fields: &[Field], scope: Scope) -> Result<(), Fault> {
    table.iter().try_for_each(|(key, value)| match fields.iter().find(|field| field.key == key) {
        Some(field) => check(value, field.rule, scope).map_err(|fault| fault.under(key)),
        None => Err(Fault::new(
            &[key],
            format!("is an unknown key{}", suggestion(key, fields.iter().map(|field| field.key))),
        )),
    })
}

/// The near miss if there is one, or else what there is to choose from.
pub(super) fn suggestion<'a>(typed: &str, known: impl Iterator<Item = &'a str> + Clone) -> String {
    if let Some(name) = nearest_name(typed, known.clone()) {
        return format!("; did you mean `{name}`?");
    }
    let more = if known.clone().nth(MOST_LISTED).is_some() { ", …" } else { "" };
    format!("; choose from {}{more}", known.take(MOST_LISTED).collect::<Vec<_>>().join(", "))
}

/// Keeps a huge value, or one with control characters, from flooding the terminal.
fn shorten(text: &str) -> String {
    let shown: String = text.chars().take(80).map(|letter| if letter.is_control() { '?' } else { letter }).collect();
    if text.chars().nth(80).is_some() { shown + "…" } else { shown }
}
