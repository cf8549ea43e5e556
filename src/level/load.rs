//! From a built-in name or a path to a level that is ready to play.

use std::{cell::RefCell, path::Path};

use super::{BUILT_IN_LEVELS, Level, LevelRequest, built_in, contents::MAX_LEVEL_BYTES, tmx};
use crate::files::{InputError, decode_text, read_limited};

impl Level {
    pub(crate) fn load(request: &LevelRequest) -> Result<Level, InputError> {
        built_in::load(request).unwrap_or_else(|| load_file(request))
    }
}

/// The contents choose the format, so a file opens whatever its extension.
fn load_file(request: &LevelRequest) -> Result<Level, InputError> {
    let path = Path::new(request.level);
    if !path.exists() && path.extension().is_none() && path.components().count() <= 1 {
        let names = BUILT_IN_LEVELS.map(|(name, _)| name).join(", ");
        let cause = format!("is neither a file nor a built-in level; the built-in levels are {names}");
        return Err(InputError::new(format!("level `{}`", request.level), cause));
    }
    let text = decode_text(&read_limited(path, MAX_LEVEL_BYTES)?);
    let files = RefCell::new(vec![path.to_owned()]);
    let level = match text.trim_start().chars().next() {
        Some('<') => tmx::load(request, &text, tmx::Files::Disk(&files)),
        Some('{') => Err(InputError::new(
            request.level,
            "is JSON, which is not supported; in Tiled, choose File > Save As and save it as a .tmx map",
        )),
        _ if text.contains('\0') => Err(InputError::new(request.level, "is not text; expected a .tmx or .map file")),
        _ => Level::from_text_map(request, &text),
    }?;
    Ok(Level { files: files.into_inner(), ..level })
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn load_saved(bytes: &[u8]) -> Result<Level, InputError> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("room.map");
        fs::write(&path, bytes).unwrap();
        Level::load(&LevelRequest::named(path.to_str().unwrap()))
    }

    #[test]
    fn a_map_saved_by_notepad_reads_like_a_clean_one() {
        let text = "\u{FEFF}type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n@..\r\n...\r\n";
        for bytes in [text.into(), text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>()] {
            assert_eq!(load_saved(&bytes).unwrap().grid.rows(), ["@..", "..."]);
        }
    }

    #[test]
    fn an_unknown_name_lists_the_built_in_levels() {
        let message = Level::load(&LevelRequest::named("kep")).unwrap_err().to_string();
        assert!(message.contains("`kep`") && message.contains("keep, "), "{message}");
    }

    #[test]
    fn a_json_map_is_told_to_become_a_tmx() {
        let message = load_saved(br#" { "type": "map" }"#).unwrap_err().to_string();
        assert!(message.contains("room.map: is JSON") && message.contains(".tmx"), "{message}");
    }

    #[test]
    fn an_image_is_not_mistaken_for_a_grid() {
        let message = load_saved(include_bytes!("../../assets/levels/crypt.png")).unwrap_err().to_string();
        assert!(message.contains("room.map: is not text"), "{message}");
    }

    #[test]
    fn a_wall_layer_on_a_text_map_earns_a_warning() {
        let request = LevelRequest { wall_layers: &["rock".into()], ..LevelRequest::named("keep") };
        assert!(Level::load(&request).unwrap().warnings[0].contains("--wall-layer is ignored"));
    }
}
