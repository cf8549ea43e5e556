//! What is wrong with a key, and what may have been meant.

use std::fmt;

use crate::ai::files::nearest_name;

/// The most names that a message lists.
const MOST_LISTED: usize = 40;

/// Something wrong with one key.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fault {
    /// Keys from the top, with list positions as numbers from 0.
    pub(crate) path: Vec<String>,
    pub(crate) cause: String,
}

impl Fault {
    pub(crate) fn new(path: &[&str], cause: impl ToString) -> Self {
        Self { path: path.iter().map(|&key| key.to_owned()).collect(), cause: cause.to_string() }
    }

    pub(crate) fn under(mut self, key: impl ToString) -> Self {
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

/// The near miss if there is one, or else what there is to choose from.
pub(crate) fn suggestion<'a>(typed: &str, known: impl Iterator<Item = &'a str> + Clone) -> String {
    if let Some(name) = nearest_name(typed, known.clone()) {
        return format!("; did you mean `{name}`?");
    }
    let more = if known.clone().nth(MOST_LISTED).is_some() { ", …" } else { "" };
    format!("; choose from {}{more}", known.take(MOST_LISTED).collect::<Vec<_>>().join(", "))
}

/// Keeps a huge value, or one with control characters, from flooding the terminal.
pub(super) fn shorten(text: &str) -> String {
    let shown: String = text.chars().take(80).map(|letter| if letter.is_control() { '?' } else { letter }).collect();
    if text.chars().nth(80).is_some() { shown + "…" } else { shown }
}
