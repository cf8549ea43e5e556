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

    /// Lines count from 1.
    pub(crate) fn at_line(self, line: usize) -> Self {
        self.at(format!("line {line}"))
    }
}

/// The line, from 1, that holds byte `offset` of `text`.
pub(crate) fn line_of(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// The known name that `typed` most resembles, for "did you mean" hints.
pub(crate) fn nearest_name<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // The comparison is quadratic, and no real name is this long.
    let typed: String = typed.chars().take(64).flat_map(char::to_lowercase).collect();
    let likeness = |name: &str| strsim::jaro_winkler(&typed, name);
    known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

/// The start of some text from a file, short and plain enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    let mut shown: String = text.chars().take(40).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().nth(40).is_some() {
        shown.push('…');
    }
    shown
}
