//! The text of a settings file: its tree, and the line that a fault is on.

use std::sync::Arc;

use serde_json::Value;
use toml_edit::{ImDocument, Item};

use super::{Fault, lookalikes, toml_shape};
use crate::ai::files::{InputError, MIB, line_of};

pub(crate) const SIZE_LIMIT: u64 = 4 * MIB;

#[derive(Clone)]
pub(crate) struct Source {
    name: String,
    text: Arc<str>,
}

impl Default for Source {
    fn default() -> Self {
        Self::new("settings", "")
    }
}

impl Source {
    pub(crate) fn new(name: impl ToString, text: &str) -> Self {
        Self { name: name.to_string(), text: text.into() }
    }

    pub(crate) fn tree(&self) -> Result<Value, InputError> {
        let text = &*self.text;
        toml_shape::check_depth(text)
            .map_err(|(offset, cause)| InputError::new(&self.name, cause).at_line(line_of(text, offset)))?;
        let table: toml::Table = text.parse().map_err(|error: toml::de::Error| {
            let line = line_of(text, error.span().map_or(0, |span| span.start));
            let message = Some(error.message().trim().replace('\n', ": ")).filter(|cause| !cause.is_empty());
            let cause = lookalikes::explain(text, line).or(message).unwrap_or("something is missing".into());
            InputError::new(&self.name, format!("not valid TOML: {cause}")).at_line(line)
        })?;
        to_json(table.into()).map_err(|fault| self.error(&fault))
    }

    /// The fault as an error at the line of its key, or of the nearest table round it.
    pub(crate) fn error(&self, fault: &Fault) -> InputError {
        let error = InputError::new(&self.name, fault);
        let Ok(document) = ImDocument::parse(&*self.text) else {
            return error;
        };
        let (mut item, mut offset) = (Some(document.as_item()), None);
        for key in &fault.path {
            let table = item.and_then(Item::as_table_like);
            let key_span = table.and_then(|table| table.key(key)?.span());
            item = item
                .and_then(|item| if table.is_some() { item.get(key) } else { item.get(key.parse::<usize>().ok()?) });
            offset = key_span.or_else(|| item?.span()).map(|span| span.start).or(offset);
        }
        match offset {
            Some(offset) => error.at_line(line_of(&self.text, offset)),
            None => error,
        }
    }
}

fn to_json(value: toml::Value) -> Result<Value, Fault> {
    Ok(match value {
        toml::Value::Float(number) if !number.is_finite() => {
            return Err(Fault::new(&[], format!("must be a finite number, not {number}")));
        }
        toml::Value::Float(number) => number.into(),
        toml::Value::Integer(number) => number.into(),
        toml::Value::Boolean(flag) => flag.into(),
        toml::Value::String(text) => text.into(),
        toml::Value::Datetime(date) => date.to_string().into(),
        toml::Value::Array(items) => {
            let convert = |(index, item)| to_json(item).map_err(|fault| fault.under(index));
            items.into_iter().enumerate().map(convert).collect::<Result<_, _>>()?
        }
        toml::Value::Table(table) => {
            let convert =
                |(key, item): (String, _)| Ok((key.clone(), to_json(item).map_err(|fault| fault.under(key))?));
            Value::Object(table.into_iter().map(convert).collect::<Result<_, Fault>>()?)
        }
    })
}
