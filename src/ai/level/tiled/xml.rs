//! Parsing XML without letting its shape exhaust the stack or memory.

use std::borrow::Cow;

use roxmltree::{Document, Error, ParsingOptions};

use crate::ai::{
    files::{InputError, line_of},
    level::files::CUT_SHORT,
};

const MAX_DEPTH: usize = 64;
const MAX_ATTRIBUTES: usize = 64;
/// Enough for the largest layer in Tiled's oldest format, which spends a line on each tile.
const MAX_NODES: u32 = 4_500_000;

pub(super) fn parse<'a>(file: &str, text: &'a str) -> Result<Document<'a>, InputError> {
    check_shape(text).map_err(|(offset, cause)| InputError::new(file, cause).at_line(line_of(text, offset)))?;
    // Old versions of Tiled wrote a DOCTYPE.
    let options = ParsingOptions { allow_dtd: true, nodes_limit: MAX_NODES };
    Document::parse_with_options(text, options).map_err(|error| match error {
        Error::UnexpectedEndOfStream | Error::UnclosedRootNode | Error::NoRootNode => {
            InputError::new(file, CUT_SHORT).at_line(line_of(text, text.trim_end().len()))
        }
        Error::NodesLimitReached => InputError::new(file, "has too many XML elements; save its layers as CSV"),
        _ => InputError::new(file, format!("broken XML: {error}")).at_line(error.pos().row as usize),
    })
}

/// XML forbids space before `<?xml`, but pasted text often has some. Renaming the declaration
/// makes it harmless and keeps every offset.
pub(super) fn excuse_late_declaration(text: &str) -> Cow<'_, str> {
    let late = text.starts_with(char::is_whitespace) && text.trim_start().starts_with("<?xml");
    if late { text.replacen("<?xml", "<?old", 1).into() } else { text.into() }
}

/// The parser recurses into elements, expands entities and compares every pair of attributes, so
/// those are bounded first. A fault comes with its byte offset.
fn check_shape(text: &str) -> Result<(), (usize, String)> {
    let (mut offset, mut depth) = (0, 0usize);
    while let Some(skipped) = text[offset..].find('<') {
        offset += skipped;
        let rest = &text[offset..];
        let cut_short = || (offset, CUT_SHORT.to_owned());
        let opaque = [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>")];
        if let Some((open, close)) = opaque.into_iter().find(|(open, _)| rest.starts_with(open)) {
            offset += open.len() + rest[open.len()..].find(close).ok_or_else(cut_short)?;
            continue;
        }
        let (tag, attributes) = leading_tag(rest).ok_or_else(cut_short)?;
        match tag.as_bytes() {
            [_, b'!', ..] if tag.contains('[') => return Err((offset, "XML entities are not supported".into())),
            [_, b'/', ..] => depth = depth.saturating_sub(1),
            [_, b'!', ..] | [.., b'/'] => {}
            _ => depth += 1,
        }
        if depth > MAX_DEPTH {
            return Err((offset, format!("elements are nested past the limit of {MAX_DEPTH} deep")));
        }
        if attributes > MAX_ATTRIBUTES {
            return Err((offset, format!("this element passes the limit of {MAX_ATTRIBUTES} attributes")));
        }
        offset += tag.len();
    }
    Ok(())
}

/// The tag that `text` starts with, up to its `>`, and how many quoted values it holds.
fn leading_tag(text: &str) -> Option<(&str, usize)> {
    let (mut quote, mut values) = (None, 0);
    for (index, byte) in text.bytes().enumerate().skip(1) {
        match (quote, byte) {
            // A stray `<` is a syntax error, which the parser describes better.
            (None, b'>') | (_, b'<') if !text.starts_with("<!") || quote.is_none() => {
                return Some((&text[..index], values));
            }
            (None, b'"' | b'\'') => (quote, values) = (Some(byte), values + 1),
            _ if quote == Some(byte) => quote = None,
            _ => {}
        }
    }
    None
}
