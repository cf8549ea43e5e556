//! `KEY=VALUE` from a flag, laid over the settings.

use std::{fmt, str::FromStr};

use serde_json::{Map, Value};

use crate::{
    ai::files::{InputError, excerpt},
    game::{
        replay::Scenario,
        settings::{Settings, SettingsFile, toml_shape},
    },
};

/// Deeper than any setting, and shallow enough for the stack.
const MAX_DEPTH: usize = 16;

/// How a TOML list, table or quoted text begins. Any other value may be a bare word.
pub(super) const OPENERS: [char; 4] = ['[', '{', '"', '\''];

/// A dotted settings key and its new value.
#[derive(Clone)]
pub(super) struct Assignment {
    /// The flag that gave it, for errors.
    flag: &'static str,
    pub(super) key: String,
    /// The value as it was typed.
    text: String,
    value: Value,
}

impl FromStr for Assignment {
    type Err = String;

    fn from_str(argument: &str) -> Result<Self, String> {
        let (key, text) = argument.split_once('=').ok_or("expected KEY=VALUE, such as kinds.hound.speed=450")?;
        Self::new("--set", key, text)
    }
}

impl fmt::Display for Assignment {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}={}", self.key, self.text)
    }
}

impl Assignment {
    pub(super) fn new(flag: &'static str, key: &str, text: &str) -> Result<Self, String> {
        let (key, text) = (key.trim(), text.trim());
        if key.split('.').any(str::is_empty) || key.split('.').count() > MAX_DEPTH {
            return Err("expected a dotted settings key before `=`, such as kinds.hound.speed".into());
        } else if text.is_empty() {
            return Err("a value is missing; empty text is written \"\"".into());
        }
        let is_enclosed = text.starts_with(OPENERS);
        if is_enclosed {
            toml_shape::check_depth(text).map_err(|(_, cause)| cause)?;
        }
        let value = match text.parse::<toml_edit::Value>() {
            Ok(value) => to_json(&value)?,
            Err(error) if is_enclosed => {
                return Err(format!("the value is not valid TOML: {}", error.message().trim().replace('\n', ": ")));
            }
            Err(_) => text.into(),
        };
        Ok(Self { flag, key: key.into(), text: text.into(), value })
    }

    fn name(&self) -> String {
        format!("{} {}={}", self.flag, excerpt(&self.key), excerpt(&self.text))
    }

    /// A number in the key picks an entry of a list, from 0.
    fn write_into(&self, tree: &mut Value) -> Result<(), String> {
        let mut slot = tree;
        for key in self.key.split('.') {
            if !slot.is_array() && !slot.is_object() {
                *slot = Map::new().into();
            }
            slot = match slot {
                Value::Array(entries) => {
                    let count = entries.len();
                    key.parse().ok().and_then(|index: usize| entries.get_mut(index)).ok_or_else(|| {
                        format!("`{}` is not a position in a list of {count}; they count from 0", excerpt(key))
                    })?
                }
                table => &mut table[key],
            };
        }
        crate::game::settings::tree::merge(slot, &self.value);
        Ok(())
    }
}

fn to_json(value: &toml_edit::Value) -> Result<Value, String> {
    use toml_edit::Value as Toml;
    Ok(match value {
        Toml::Float(number) if !number.value().is_finite() => return Err("a number must be finite".into()),
        Toml::Float(number) => (*number.value()).into(),
        Toml::Integer(number) => (*number.value()).into(),
        Toml::Boolean(flag) => (*flag.value()).into(),
        Toml::String(text) => text.value().as_str().into(),
        Toml::Datetime(date) => date.value().to_string().into(),
        Toml::Array(items) => items.iter().map(to_json).collect::<Result<_, _>>()?,
        Toml::InlineTable(table) => Value::Object(
            table.iter().map(|(key, item)| Ok((key.to_owned(), to_json(item)?))).collect::<Result<_, String>>()?,
        ),
    })
}

/// Lays `assignments` over the file. They are judged together, so one may name what a later one defines.
pub(super) fn assign(file: &mut SettingsFile, assignments: &[Assignment]) -> Result<(), InputError> {
    if assignments.is_empty() {
        return Ok(());
    }
    let first = |count: usize| with_assignments(&file.settings, &assignments[..count]);
    // The level is opened here, since a fault found later would be put down to a line of the file.
    let cause_after = |count| first(count).and_then(|settings| fits_level(&settings)).err();
    if let Some(cause) = cause_after(assignments.len()) {
        let last_without = (0..assignments.len()).rev().find(|&count| cause_after(count).as_ref() != Some(&cause));
        if let Some(culprit) = last_without {
            return Err(InputError::new(assignments[culprit].name(), cause));
        }
    }
    file.settings = first(assignments.len()).map_err(|cause| InputError::new("--set", cause))?;
    Ok(())
}

fn with_assignments(settings: &Settings, assignments: &[Assignment]) -> Result<Settings, String> {
    let mut tree = settings.to_tree();
    assignments.iter().try_for_each(|assignment| assignment.write_into(&mut tree))?;
    settings.patched(&tree).map_err(|fault| fault.to_string())
}

fn fits_level(settings: &Settings) -> Result<(), String> {
    let opened = Scenario::open(&settings.clone().into());
    opened.map(drop).map_err(|error| error.to_string().trim_start_matches("settings: ").to_owned())
}
