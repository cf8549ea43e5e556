//! Characters that look like TOML's own and are not. They come in with text pasted from a page or a word processor.

use crate::ai::files::line_of;

/// What a character is called, and what was meant by it.
fn lookalike(letter: char) -> Option<(&'static str, &'static str)> {
    Some(match letter {
        '\u{a0}' | '\u{202f}' => ("a no-break space", " "),
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => ("an invisible character", ""),
        '“' | '”' | '„' => ("a curly quote", "\""),
        '‘' | '’' => ("a curly quote", "'"),
        '−' | '–' | '—' => ("a long dash", "-"),
        _ if letter.is_whitespace() && !letter.is_ascii() => ("an unusual space", " "),
        _ => return None,
    })
}

/// The cause of a fault in the TOML on a line, if plain characters would mend that line.
pub(super) fn explain(text: &str, line: usize) -> Option<String> {
    let odd = text.lines().nth(line - 1)?.chars().zip(1..).find_map(|(letter, column)| {
        let (name, meant) = lookalike(letter)?;
        let cure = match meant {
            "" => "delete it".into(),
            " " => "type an ordinary space".into(),
            _ => format!("type {meant}"),
        };
        Some(format!("column {column} has {name} (U+{:04X}); {cure}", u32::from(letter)))
    })?;
    let mut plain = String::new();
    text.chars().for_each(|letter| match lookalike(letter) {
        Some((_, meant)) => plain.push_str(meant),
        None => plain.push(letter),
    });
    let still_at = plain.parse::<toml::Table>().err().and_then(|error| error.span());
    still_at.is_none_or(|span| line_of(&plain, span.start) != line).then_some(odd)
}
