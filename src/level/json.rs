//! Parsing an editor's JSON, with the place of any fault.

use std::path::Path;

use serde::de::DeserializeOwned;

use super::files::CUT_SHORT;
use crate::files::InputError;

/// `{}` takes two bytes to write and hundreds to hold.
const MAX_TABLES: usize = 2_000_000;

pub(super) fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, InputError> {
    if text.matches('{').nth(MAX_TABLES).is_some() {
        return Err(InputError::new(path.display(), format!("passes the limit of {MAX_TABLES} JSON objects")));
    }
    // DOS editors end a file with Ctrl-Z.
    serde_json::from_str(text.trim_end_matches('\u{1A}')).map_err(|error| {
        let (line, column, message) = (error.line(), error.column(), error.to_string());
        let cause: String =
            message.trim_end_matches(&format!(" at line {line} column {column}")).chars().take(200).collect();
        let cause = match () {
            () if error.is_eof() => CUT_SHORT.to_owned(),
            () if error.is_syntax() => format!("broken JSON: {cause}"),
            () => cause,
        };
        InputError::new(path.display(), cause).at(format!("line {line}, column {column}"))
    })
}
