//! Saves the painted level, or leaves every file alone and says why not.

use std::path::Path;

use bevy::prelude::*;

use super::{Target, text_map};
use crate::{
    ai::{
        files::{InputError, MIB, TextFile, read_limited},
        level::Level,
        world::{CellKind, Grid, TextMap},
    },
    game::{
        lab::{editing::unsaved_paint, file_status::in_full, reload::read_level},
        replay::Session,
    },
    platform::disk,
};

const SIZE_LIMIT: u64 = 64 * MIB;

/// The level's own file as it is now, if it is a text map. Paint cannot be written into an editor's formats.
fn source_of(level: &Level) -> Option<(&Path, Vec<u8>)> {
    let path = level.files.first().filter(|path| disk::is_file(path))?;
    let bytes = read_limited(path, SIZE_LIMIT).ok()?;
    (!TextFile::decode(path, &bytes).text.trim_start().starts_with(['<', '{'])).then_some((path, bytes))
}

pub(super) fn is_file_of(level: &Level, path: &Path) -> bool {
    level.files.first().is_some_and(|own| disk::is_same_file(own, path))
}

pub(super) fn suggested_path(level: &Level) -> String {
    if let Some((path, _)) = source_of(level) {
        return path.display().to_string();
    }
    let original = level.files.first().map_or(Path::new(&level.name), |path| path);
    let stem = original.file_stem().unwrap_or_default().to_string_lossy();
    original.with_file_name(format!("{stem}-painted.map")).display().to_string()
}

/// Returns what to tell the player.
pub(super) fn save(world: &mut World, path: &Path) -> Result<String, InputError> {
    let refuse = |cause: String| InputError::new(path.display(), format!("was not saved: {cause}"));
    let (level, paint) = (world.resource::<Session>().level_shown().clone(), unsaved_paint(world));
    let is_own_file = is_file_of(&level, path);
    let source = source_of(&level);
    check_target(world.resource(), path, is_own_file, source.is_some()).map_err(refuse)?;

    let (bytes, wanted) = match &source {
        Some((_, bytes)) => {
            // The file may have changed since the last poll.
            let now = read_level(world, &level.name).map_err(|error| refuse(error.to_string()))?;
            if now.grid.extent() != level.grid.extent() {
                return Err(refuse(format!("{} has changed size since the run began", level.name)));
            }
            (text_map::repainted(bytes.clone(), &now.grid, &paint).map_err(refuse)?, painted(&now.grid, &paint))
        }
        None => {
            let grid = painted(&level.grid, &paint);
            (text_map::written(&grid, level.start).into_bytes(), grid)
        }
    };
    check_reading(path, &bytes, &wanted).map_err(refuse)?;
    disk::write_atomically(path, &bytes).map_err(|error| refuse(error.to_string()))?;

    let name = in_full(&path.to_string_lossy());
    if is_own_file {
        return Ok(format!("Saved {name}"));
    }
    world.resource_mut::<Target>().last_copy = Some((path.to_owned(), bytes));
    let is_bare = source.is_none() && (level.art.is_some() || !level.markers.is_empty());
    let loss = if is_bare { " It is a text map, so it has no pictures or objects." } else { "" };
    Ok(format!("Saved a copy as {name}. To play it, drop it on the title screen.{loss}"))
}

fn painted(grid: &Grid, paint: &[(IVec2, CellKind)]) -> Grid {
    let mut grid = grid.clone();
    paint.iter().for_each(|&(cell, kind)| _ = grid.set(cell, kind));
    grid
}

fn check_target(target: &Target, path: &Path, is_own_file: bool, takes_paint: bool) -> Result<(), String> {
    if disk::is_free(path) {
        return Ok(());
    }
    let is_last_copy =
        |(copy, bytes): &(_, Vec<u8>)| copy == path && read_limited(path, SIZE_LIMIT).is_ok_and(|now| now == *bytes);
    let cause = match () {
        () if !disk::is_file(path) => "it is not a file",
        () if disk::about(path).is_some_and(|file| file.is_read_only) => "it is read-only",
        () if is_own_file && !takes_paint => "paint cannot be written into this format; name a new .map file",
        () if is_own_file || target.last_copy.as_ref().is_some_and(is_last_copy) => return Ok(()),
        () => "there is already a file of that name, and it is not this level's; choose another",
    };
    Err(cause.into())
}

fn check_reading(path: &Path, bytes: &[u8], wanted: &Grid) -> Result<(), String> {
    match TextMap::parse("it would not open", &TextFile::decode(path, bytes).text) {
        Ok(map) if map.grid.rows() == wanted.rows() => Ok(()),
        Ok(_) => Err("it would not read back as it was painted; name a new .map file".into()),
        Err(error) => Err(error.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use std::{fs, path::PathBuf};

    use super::*;
    use crate::game::{
        lab::editing::edit_cells,
        replay::{Edit, Scenario},
        settings::SettingsFile,
    };

    struct Studio {
        app: App,
        folder: tempfile::TempDir,
    }

    impl Studio {
        fn on(level: &str, files: &[(&str, &[u8])]) -> Self {
            let folder = tempfile::tempdir().unwrap();
            files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
            let settings = SettingsFile::parse(&format!("level = '{level}'"), Some(&folder.path().join("scene.toml")));
            let mut app = Scenario::open(&settings.unwrap()).unwrap().into_app();
            app.init_resource::<Target>();
            Self { app, folder }
        }

        fn paint(&mut self, x: i32, y: i32, kind: CellKind) {
            edit_cells(self.app.world_mut(), [Edit::Cell { cell: IVec2::new(x, y), kind }]);
        }

        fn path(&self, name: &str) -> PathBuf {
            self.folder.path().join(name)
        }

        fn save(&mut self, name: &str) -> Result<String, String> {
            save(self.app.world_mut(), &self.folder.path().join(name)).map_err(|error| error.to_string())
        }

        fn text_of(&self, name: &str) -> String {
            fs::read_to_string(self.path(name)).unwrap()
        }
    }

    #[test]
    fn a_text_map_changes_in_its_painted_cells_and_nowhere_else() {
        let [before, after] = ["TT..\r\n\r\n  G#.+\r\n  P..S", "TT.~\r\n\r\n  G..+\r\n  P#.S"]
            .map(|rows| format!("\u{FEFF}TYPE OCTILE\r\nWIDTH 4\r\nHEIGHT 3\r\nMAP\r\n  {rows}\r\n"));
        let encodings: [fn(&str) -> Vec<u8>; 2] =
            [|text| text.into(), |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect()];
        for encode in encodings {
            let mut studio = Studio::on("room.map", &[("room.map", &encode(&before))]);
            for (x, y, kind) in [(3, 2, CellKind::Mud), (1, 1, CellKind::Floor), (1, 0, CellKind::Wall)] {
                studio.paint(x, y, kind);
            }
            // As the player would, and that is not paint.
            studio.app.world_mut().resource_mut::<Grid>().set(IVec2::new(3, 1), CellKind::OpenDoor);
            studio.save("room.map").unwrap();
            assert_eq!(fs::read(studio.path("room.map")).unwrap(), encode(&after));
            assert_eq!(fs::read_dir(&studio.folder).unwrap().count(), 1);
        }
    }

    #[test]
    fn what_an_editor_has_just_saved_is_kept_whether_or_not_it_is_whole() {
        let mut studio = Studio::on("room.map", &[("room.map", b"P..\n...")]);
        studio.paint(0, 0, CellKind::Door);
        for (text, cause) in [("P..\n.", "line 2"), ("P...\n....", "changed size")] {
            fs::write(studio.path("room.map"), text).unwrap();
            assert!(studio.save("room.map").unwrap_err().contains(cause));
            assert_eq!(studio.text_of("room.map"), text);
        }
        fs::write(studio.path("room.map"), "P.=\n...").unwrap();
        studio.save("room.map").unwrap();
        assert_eq!(studio.text_of("room.map"), "P.=\n+..");
    }

    #[test]
    fn the_start_is_never_lost_and_no_other_file_is_written_over() {
        let mut studio = Studio::on("room.map", &[("room.map", b"P.."), ("other.map", b"...")]);
        studio.paint(0, 0, CellKind::Mud);
        assert!(studio.save("room.map").unwrap_err().contains("the start"));
        studio.paint(0, 0, CellKind::Floor);
        assert!(studio.save("other.map").unwrap_err().contains("already a file"));
        assert_eq!([studio.text_of("room.map"), studio.text_of("other.map")], ["P..", "..."]);
    }

    #[test]
    fn a_built_in_level_is_saved_as_a_copy_again_and_again_until_someone_else_edits_that() {
        let mut studio = Studio::on("keep", &[]);
        for x in [4, 5] {
            studio.paint(x, 4, CellKind::Water);
            studio.save("mine.map").unwrap();
        }
        let world = studio.app.world();
        let copy = read_level(world, &studio.path("mine.map").to_string_lossy()).unwrap();
        assert!(copy.grid == *world.resource::<Grid>() && copy.grid.count(CellKind::Water) >= 2);
        assert_eq!(copy.start, world.resource::<Session>().scenario.level.start);
        fs::write(studio.path("mine.map"), "...").unwrap();
        assert!(studio.save("mine.map").is_err());
    }
}
