//! Parsing an editor's JSON, with the place of any fault.

use std::path::Path;

use serde::de::DeserializeOwned;

use super::files::CUT_SHORT;
use crate::ai::files::InputError;

const MAX_PARTS: usize = 2_000_000;

pub(super) fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, InputError> {
    if count_parts(text) > MAX_PARTS {
        return Err(InputError::new(path.display(), format!("passes the limit of {MAX_PARTS} JSON objects")));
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

/// About how many tables there are, and lists and texts within lists. Each takes two bytes to write and up to
/// hundreds to hold. Numbers are not counted, as a layer may have millions.
fn count_parts(text: &str) -> usize {
    let (mut parts, mut open) = (0, Vec::new());
    for byte in text.bytes() {
        parts += usize::from(byte == b'{' || matches!(byte, b'[' | b'"') && open.last() == Some(&b'['));
        match byte {
            b'[' | b'{' => open.push(byte),
            b']' | b'}' => _ = open.pop(),
            _ => {}
        }
    }
    parts
}
