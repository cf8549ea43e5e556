//! What TOML's tokens alone tell, in one pass and with no recursion.

use toml_parser::{Source, lexer::TokenKind::*};

/// Deeper than any setting, and shallow enough for the stack.
const MAX_DEPTH: usize = 32;

/// The parser bounds brackets and dotted keys each on their own, but together they can still exhaust the stack.
/// A fault comes with its byte offset.
pub(crate) fn check_depth(text: &str) -> Result<(), (usize, String)> {
    // The depth just inside each open bracket.
    let (mut open, mut depth) = (Vec::new(), 0);
    for token in Source::new(text).lex() {
        match token.kind() {
            Dot => depth += 1,
            LeftSquareBracket | LeftCurlyBracket => {
                depth += 1;
                open.push(depth);
            }
            RightSquareBracket | RightCurlyBracket => _ = open.pop(),
            Comma | Newline => depth = open.last().copied().unwrap_or(0),
            _ => {}
        }
        if depth > MAX_DEPTH {
            return Err((token.span().start(), format!("keys and brackets nest past the limit of {MAX_DEPTH} deep")));
        }
    }
    Ok(())
}

/// The length of the list, table or quoted text that `text` starts with. One that is never closed takes all of it.
pub(crate) fn enclosed_length(text: &str) -> usize {
    let mut depth = 0;
    let last = Source::new(text).lex().find(|token| {
        match token.kind() {
            LeftSquareBracket | LeftCurlyBracket => depth += 1,
            RightSquareBracket | RightCurlyBracket => depth -= 1,
            _ => {}
        }
        depth == 0
    });
    last.map_or(text.len(), |token| token.span().end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dots_and_brackets_count_together_but_not_side_by_side_or_in_text() {
        let nested = |times: usize| format!("{}1{}", "a.a.a={".repeat(times), "}".repeat(times));
        assert!(check_depth(&nested(10)).is_ok() && check_depth(&nested(11)).is_err());
        for wide in ["[1.5, 2.5], ", "{a.b = 1.5}, ", "'...[[', ", "# ...{{\n"] {
            assert_eq!(check_depth(&format!("a.b = [{}]\n", wide.repeat(99)).repeat(99)), Ok(()));
        }
    }
}
