//! The one error type for bad input: which file, where in it, and why.

/// A file, flag or setting that cannot be used. It prints as `file: place: cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}: {}{cause}", .place.as_ref().map_or(String::new(), |place| format!("{place}: ")))]
pub struct InputError {
    file: String,
    place: Option<String>,
    cause: String,
}

impl InputError {
    pub(crate) fn new(file: impl ToString, cause: impl ToString) -> Self {
        Self { file: file.to_string(), place: None, cause: cause.to_string() }
    }

    pub(crate) fn at(self, place: impl ToString) -> Self {
        Self { place: Some(place.to_string()), ..self }
    }

    pub(crate) fn cause(&self) -> &str {
        &self.cause
    }

    /// Lines count from 1.
    pub(crate) fn at_line(self, line: usize) -> Self {
        self.at(format!("line {line}"))
    }
}

/// The line, from 1, that holds byte `offset` of `text`.
pub(crate) fn line_of(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// The known name that `typed` is a near miss of, if any: a slip in every four letters, or the name cut short.
pub(crate) fn nearest_name<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // The comparison is quadratic, and no real name is this long.
    let typed: String = typed.chars().take(64).flat_map(char::to_lowercase).collect();
    let length = typed.chars().count();
    let slips = |name: &str| {
        let (name, most) = (name.to_lowercase(), (length + 1) / 4);
        let is_cut_short = length >= 4 && (name.starts_with(&typed) || name.split('_').any(|word| word == typed));
        Some(strsim::osa_distance(&typed, &name)).filter(|&slips| slips <= most).or(is_cut_short.then_some(most + 1))
    };
    known
        .into_iter()
        .filter_map(|name| Some((slips(name)?, name)))
        .min_by_key(|(slips, _)| *slips)
        .map(|(_, name)| name)
}

/// The start of some text from a file, short and plain enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    let mut shown: String = text.chars().take(40).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().nth(40).is_some() {
        shown.push('…');
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_near_miss_is_offered() {
        let offer = |typed| nearest_name(typed, ["loot", "speed", "shot_speed", "reload_seconds", "health", "mass"]);
        for (typed, meant) in [("sped", "speed"), ("Helath", "health"), ("reload", "reload_seconds"), ("mas", "mass")] {
            assert_eq!(offer(typed), Some(meant));
        }
        assert_eq!(["color", "size", "hp", "wealthy_man", ""].map(offer), [None; 5]);
    }
}
