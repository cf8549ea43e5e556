//! Words for the user to paste into a command.

/// `word` as one argument: for the Command Prompt on Windows, and for a POSIX shell elsewhere.
pub(crate) fn quoted(word: &str) -> String {
    match word.chars().all(|letter| letter.is_alphanumeric() || "_-=./".contains(letter)) {
        true if !word.is_empty() => word.into(),
        _ if cfg!(windows) => for_windows(word),
        _ => format!("'{}'", word.replace('\'', r"'\''")),
    }
}

/// A quotation mark is doubled, and so is each backslash that comes just before one.
fn for_windows(word: &str) -> String {
    let piece = |piece: &str| format!("\"{piece}{}\"", &piece[piece.trim_end_matches('\\').len()..]);
    word.split('"').map(piece).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_word_that_needs_them_gets_quotes() {
        let expected =
            if cfg!(windows) { ["a.b=1", r#""it's $1""#, r#""""#] } else { ["a.b=1", r"'it'\''s $1'", "''"] };
        assert_eq!(["a.b=1", "it's $1", ""].map(quoted), expected);
    }

    #[test]
    fn windows_gets_double_quotes() {
        let words = ["Tree Collision", "it's", r#"a="b c""#, r"C:\my maps\"];
        assert_eq!(words.map(for_windows), [r#""Tree Collision""#, r#""it's""#, r#""a=""b c""""#, r#""C:\my maps\\""#]);
    }
}
