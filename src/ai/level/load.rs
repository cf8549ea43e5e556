//! From a built-in name or a path to a level that is ready to play.

use std::{
    cell::RefCell,
    path::{Path, PathBuf},
};

use serde::{Deserialize, de::IgnoredAny};

use super::{
    BUILT_IN_LEVELS, Level, LevelRequest, built_in,
    files::{Fetched, Files, Reading},
    json, layered, ldtk, tiled,
};
use crate::{
    ai::files::{InputError, excerpt},
    platform::disk,
};

/// The extensions of files that only an editor writes, and how those begin.
const EDITORS_FILES: [(&str, char); 4] = [("tmx", '<'), ("tmj", '{'), ("json", '{'), ("ldtk", '{')];

impl Level {
    pub(crate) fn load(request: &LevelRequest) -> Result<Level, InputError> {
        built_in::load(request).unwrap_or_else(|| load_file(request))
    }

    /// From files in memory. Also gives every file that it asked for, so the outcome is final only if all were there.
    pub(crate) fn from_fetched(request: &LevelRequest, fetched: &Fetched) -> (Result<Level, InputError>, Vec<PathBuf>) {
        let reading = RefCell::default();
        let level =
            built_in::load(request).unwrap_or_else(|| read_file(request, Files::Fetched(fetched, &reading), &reading));
        let paths = level.as_ref().map_or(reading.into_inner().paths, |level| level.files.clone());
        (level, paths)
    }
}

/// The file, and the level in it that `FILE#Level` names. A file or folder may have a `#` of its own.
pub(crate) fn split_level_name(name: &str) -> (&Path, Option<&str>) {
    let is_project = |file: &str| disk::is_file(Path::new(file)) || file.to_lowercase().ends_with(".ldtk");
    match name.rsplit_once('#') {
        Some((file, level)) if !disk::exists(Path::new(name)) && is_project(file) => (Path::new(file), Some(level)),
        _ => (Path::new(name), None),
    }
}

/// The contents choose the format, so a file opens whatever its extension.
fn load_file(request: &LevelRequest) -> Result<Level, InputError> {
    let (path, _) = split_level_name(request.level);
    if !disk::exists(path) && path.extension().is_none() && path.components().count() <= 1 {
        let names = BUILT_IN_LEVELS.map(|(name, _)| name).join(", ");
        let cause = format!("is neither a file nor a built-in level; the built-in levels are {names}");
        return Err(InputError::new(format!("level `{}`", request.level), cause));
    }
    let reading = RefCell::default();
    read_file(request, Files::Disk(&reading), &reading)
}

fn read_file(request: &LevelRequest, files: Files, reading: &RefCell<Reading>) -> Result<Level, InputError> {
    let (path, part) = split_level_name(request.level);
    let text = files.read_text(path)?;
    let level = match (text.trim_start().chars().next(), part) {
        (Some('{'), _) if is_ldtk(path, &text)? => {
            layered::to_level(&ldtk::read_map(path, &text, part, request.walls, files)?, request, files)
        }
        (_, Some(part)) => {
            let cause = format!("holds one level, so leave out `#{}`; only an LDtk project has several", excerpt(part));
            Err(InputError::new(path.display(), cause))
        }
        (Some('<' | '{'), _) => layered::to_level(&tiled::read_map(path, &text, files)?, request, files),
        _ => Level::from_text_map(request, &text).map_err(|error| misnamed(path, &text).unwrap_or(error)),
    }?;
    let Reading { paths, warnings } = std::mem::take(&mut *reading.borrow_mut());
    Ok(Level { files: paths, warnings: [warnings, level.warnings].concat(), ..level })
}

fn is_ldtk(path: &Path, text: &str) -> Result<bool, InputError> {
    #[derive(Deserialize)]
    struct Keys {
        defs: Option<IgnoredAny>,
        levels: Option<IgnoredAny>,
        #[serde(rename = "layerInstances")]
        layers: Option<IgnoredAny>,
    }
    let keys: Keys = json::parse(path, text)?;
    if keys.layers.is_some() {
        let cause = "is one level of an LDtk project, and lacks its tilesets; open it as PROJECT.ldtk#Level";
        return Err(InputError::new(path.display(), cause));
    }
    Ok(keys.defs.or(keys.levels).is_some())
}

/// Whoever opens a damaged `.tmx` has no use for the rules of text maps.
fn misnamed(path: &Path, text: &str) -> Option<InputError> {
    let extension = path.extension()?;
    let (extension, first) = EDITORS_FILES.into_iter().find(|(known, _)| extension.eq_ignore_ascii_case(known))?;
    let cause = format!("is not a map: a .{extension} file starts with `{first}`, not `{}`", excerpt(text.trim()));
    Some(InputError::new(path.display(), cause))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::ai::level::WallChoice;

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
    fn an_image_is_not_mistaken_for_a_grid() {
        let message = load_saved(include_bytes!("../../../assets/levels/crypt.png")).unwrap_err().to_string();
        assert!(message.contains("room.map: is not text"), "{message}");
    }

    #[test]
    fn a_wall_layer_on_a_text_map_earns_a_warning() {
        let walls = WallChoice { layers: &["rock".into()], ..WallChoice::default() };
        let request = LevelRequest { walls, ..LevelRequest::named("keep") };
        assert!(Level::load(&request).unwrap().warnings[0].contains("--wall-layer is ignored"));
    }
}
