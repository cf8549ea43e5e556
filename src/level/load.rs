//! From a built-in name or a path to a level that is ready to play.

use std::{
    cell::RefCell,
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::prelude::*;

use super::{BUILT_IN_LEVELS, Grid, LevelArt, MAX_SIDE, built_in, text_map, tmx};
use crate::files::{InputError, MIB, decode_text, read_limited};

/// The most that a level may hold once unpacked.
pub(super) const MAX_LEVEL_BYTES: u64 = 64 * MIB;

/// A grid with at least one floor cell, and whatever else its file describes.
#[derive(Clone, Debug)]
pub(crate) struct Level {
    /// The built-in name, or the path as given.
    pub name: String,
    pub grid: Grid,
    /// On floor, in centimetres. `None` if the level names no start.
    pub start: Option<Vec2>,
    /// The enemies that the level places, in file order.
    pub markers: Vec<Marker>,
    /// `None` if the game is to draw its own look.
    pub art: Option<Arc<LevelArt>>,
    pub warnings: Vec<String>,
    /// Every file that it was read from.
    pub files: Vec<PathBuf>,
}

/// An enemy that a level places.
#[derive(Clone, Debug)]
pub(crate) struct Marker {
    /// One of [`LevelRequest::kinds`].
    pub kind: String,
    /// On floor, in centimetres.
    pub at: Vec2,
}

pub(crate) struct LevelRequest<'a> {
    /// A built-in name or a path.
    pub level: &'a str,
    /// The Tiled layers that are walls. If empty, the map's own names and properties decide.
    pub wall_layers: &'a [String],
    /// Decides the `generated` level.
    pub seed: u32,
    /// The names of the enemy kinds that a map may place.
    pub kinds: &'a [&'a str],
}

impl Level {
    pub(crate) fn load(request: &LevelRequest) -> Result<Level, InputError> {
        built_in::load(request).unwrap_or_else(|| load_file(request))
    }

    /// A level of floor and walls alone.
    pub(crate) fn bare(name: &str, grid: Grid) -> Self {
        Self {
            name: name.to_owned(),
            grid,
            start: None,
            markers: Vec::new(),
            art: None,
            warnings: Vec::new(),
            files: Vec::new(),
        }
    }

    /// A level from a format that has no layers.
    pub(super) fn plain(request: &LevelRequest, grid: Grid, start: Option<IVec2>) -> Self {
        let unused = format!("{}: --wall-layer is ignored, because only Tiled maps have layers", request.level);
        Self {
            start: start.map(Grid::centre),
            warnings: if request.wall_layers.is_empty() { Vec::new() } else { vec![unused] },
            ..Self::bare(request.level, grid)
        }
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
        _ => text_map::load(request, &text),
    }?;
    Ok(Level { files: files.into_inner(), ..level })
}

/// Why a level cannot have this many cells, if it cannot.
pub(super) fn check_size(width: u64, height: u64) -> Result<(), String> {
    let allowed = 1..=u64::from(MAX_SIDE);
    if allowed.contains(&width) && allowed.contains(&height) {
        return Ok(());
    }
    Err(format!("{width}×{height} cells is outside the limit of 1 to {MAX_SIDE} cells on a side"))
}

/// The start of some text from a file, short and plain enough to quote in a message.
pub(super) fn excerpt(text: &str) -> String {
    let mut shown: String = text.chars().take(40).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().nth(40).is_some() {
        shown.push('…');
    }
    shown
}

#[cfg(test)]
impl<'a> LevelRequest<'a> {
    pub(super) fn named(level: &'a str) -> Self {
        Self { level, wall_layers: &[], seed: 1, kinds: &["shambler", "crab", "sentry", "hound", "bat"] }
    }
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
