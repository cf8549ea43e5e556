//! Checks a tree of settings against the rules that each layer declares.

use serde_json::{Map, Value};

use super::{Fault, fault::shorten, suggestion};
use crate::ai::{
    decisions::{Behaviours, IdleSettings},
    schema::{Field, Rule},
};

/// The most entries in a table such as `[kinds]`.
const MAX_ENTRIES: usize = 1000;
const MAX_NAME: usize = 64;

/// The pursuit styles and idle actions that settings may name.
pub(crate) struct Names {
    pub(crate) styles: Vec<String>,
    pub(crate) idle_actions: Vec<String>,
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
pub(crate) struct Scope<'a> {
    pub(crate) root: &'a Value,
    pub(crate) names: &'a Names,
    /// Names that are allowed, whatever letters they have.
    pub(crate) reserved: &'a [&'a str],
}

pub(crate) fn check(value: &Value, rule: Rule, scope: Scope) -> Result<(), Fault> {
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
            Some(number) if (u64::from(min)..=u64::from(max)).contains(&number) => Ok(()),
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
                || scope.reserved.contains(&name.as_str());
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
