//! Size-limited reading, and text in whichever encoding an editor chose.

use std::{fs::File, io::Read, path::Path};

use super::InputError;

pub(crate) const MIB: u64 = 1 << 20;

/// The whole file, or an error if it is larger than `limit` bytes.
pub(crate) fn read_limited(path: &Path, limit: u64) -> Result<Vec<u8>, InputError> {
    let unreadable = |error| InputError::new(path.display(), format!("cannot be read: {error}"));
    let too_large = || InputError::new(path.display(), format!("is larger than the limit of {} MiB", limit / MIB));
    let file = File::open(path).map_err(unreadable)?;
    if file.metadata().map_err(unreadable)?.len() > limit {
        return Err(too_large());
    }
    // A pipe reports no length, so the read is capped as well.
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// Decodes UTF-8 or UTF-16, with or without a BOM, and turns every line ending into `\n`.
/// Bytes that are neither are read as Latin-1, which is what Notepad's "ANSI" mostly is.
pub(crate) fn decode_text(bytes: &[u8]) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]])).collect();
        String::from_utf16_lossy(&units)
    };
    let text = match bytes {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => utf16(u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => utf16(u16::from_be_bytes),
        _ => match str::from_utf8(bytes) {
            Ok(text) => text.to_owned(),
            Err(_) => bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes).iter().copied().map(char::from).collect(),
        },
    };
    if !text.starts_with('\u{FEFF}') && !text.contains('\r') {
        return text;
    }
    text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_reads_like_the_clean_text() {
        let clean = "level = \"é\"\nseed = 1\n";
        let windows = clean.replace('\n', "\r\n");
        let marked = format!("\u{FEFF}{windows}");
        let saved: [Vec<u8>; 7] = [
            windows.clone().into(),
            clean.replace('\n', "\r").into(),
            marked.clone().into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            clean.chars().map(|letter| letter as u8).collect(),
        ];
        for bytes in saved {
            assert_eq!(decode_text(&bytes), clean);
        }
    }
}
