//! Size-limited reading, and text in whichever encoding an editor chose.

use std::{io::Read, path::Path};

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, mem::decode_latin1};

use super::{InputError, line_of};
use crate::platform::disk;

pub(crate) const MIB: u64 = 1 << 20;

/// The whole file, or an error if it is larger than `limit` bytes.
pub(crate) fn read_limited(path: &Path, limit: u64) -> Result<Vec<u8>, InputError> {
    let unreadable = |error| InputError::new(path.display(), format!("cannot be read: {error}"));
    let too_large = || InputError::new(path.display(), format!("is larger than the limit of {} MiB", limit / MIB));
    let file = disk::open(path).map_err(unreadable)?;
    if disk::about(path).is_some_and(|about| about.length > limit) {
        return Err(too_large());
    }
    // A pipe reports no length, so the read is capped as well.
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

#[derive(Default)]
pub(crate) struct TextFile {
    /// Every line ends in `\n`.
    pub(crate) text: String,
    /// Names the first line that is not valid in the file's encoding. The text is then a guess, and must not be
    /// written back.
    pub(crate) warning: Option<InputError>,
}

impl TextFile {
    pub(crate) fn read(path: &Path, limit: u64) -> Result<Self, InputError> {
        read_limited(path, limit).map(|bytes| Self::decode(path, &bytes))
    }

    /// UTF-8 or UTF-16, with or without a BOM.
    pub(crate) fn decode(path: &Path, bytes: &[u8]) -> Self {
        let without_bom = match bytes {
            [1..=0x7F, 0, ..] => UTF_16LE,
            [0, 1..=0x7F, ..] => UTF_16BE,
            _ => UTF_8,
        };
        let (text, encoding, is_malformed) = without_bom.decode(bytes);
        let text = tidied(&text);
        let Some(offset) = text.find(char::REPLACEMENT_CHARACTER).filter(|_| is_malformed) else {
            return Self { text, warning: None };
        };
        let name = encoding.name();
        let cause = format!("is not valid {name}, so some letters may be misread; save the file as UTF-8");
        let warning = Some(InputError::new(path.display(), cause).at_line(line_of(&text, offset)));
        if encoding != UTF_8 {
            return Self { text: text.trim_end_matches(char::REPLACEMENT_CHARACTER).into(), warning };
        }
        // Each stray byte is taken as Latin-1, which Notepad's "ANSI" mostly is, and spoils no other letter.
        let pieces = bytes.utf8_chunks().flat_map(|chunk| [chunk.valid().into(), decode_latin1(chunk.invalid())]);
        Self { text: tidied(&String::from_iter(pieces)), warning }
    }
}

fn tidied(text: &str) -> String {
    let text = text.trim_start_matches('\u{FEFF}');
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(bytes: &[u8]) -> (String, Option<String>) {
        let TextFile { text, warning } = TextFile::decode(Path::new("a.toml"), bytes);
        (text, warning.map(|warning| warning.to_string()))
    }

    #[test]
    fn every_way_of_saving_reads_like_the_clean_text() {
        let clean = "level = \"é\u{FFFD}\"\nseed = 1\n";
        let windows = clean.replace('\n', "\r\n");
        let marked = format!("\u{FEFF}{windows}");
        let saved: [Vec<u8>; 7] = [
            windows.clone().into(),
            clean.replace('\n', "\r").into(),
            marked.clone().into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes), (clean.into(), None));
        }
    }

    #[test]
    fn a_stray_byte_spoils_no_other_letter_and_its_line_is_named() {
        let cases: [(&[u8], &str); 4] = [
            (b"a = '\xC3\xA9'\r# 20\xB0\r", "a = 'é'\n# 20°\n"),
            (b"a = 1\r\nb = '\xC9p\xE9e'", "a = 1\nb = 'Épée'"),
            (b"\xEF\xBB\xBF\nb = '\xE9'", "\nb = 'é'"),
            (b"\xFF\xFE\xE9\0\n\0\n", "é\n"),
        ];
        for (bytes, expected) in cases {
            let (text, warning) = decode(bytes);
            assert_eq!(text, expected);
            assert!(warning.unwrap().starts_with("a.toml: line 2: is not valid UTF-"));
        }
    }
}
