//! A versioned JSON file that is replaced atomically under a lock. A damaged one is set aside, and a newer one left alone.

use std::{
    io,
    path::{Path, PathBuf},
};

use bevy::prelude::*;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{
    ai::files::{MIB, TextFile},
    platform::disk,
};

const SIZE_LIMIT: u64 = 4 * MIB;

pub(in crate::game::view) trait Stored:
    Resource + Default + Serialize + DeserializeOwned
{
    /// Without `.json`.
    const NAME: &str;
    /// Every earlier version must still deserialise.
    const VERSION: u64;

    /// Brings what was read within its limits.
    fn tidy(&mut self);
}

#[derive(Serialize)]
struct Versioned<'a, T> {
    version: u64,
    #[serde(flatten)]
    contents: &'a T,
}

/// With a notice that says where a damaged file went, or which of its lines is in doubt.
pub(super) fn load<T: Stored>(folder: &Path) -> io::Result<(T, Option<String>)> {
    let path = path_of::<T>(folder);
    if !disk::exists(&path) {
        return Ok(default());
    }
    // A folder that cannot be written cannot be locked, but it can still be read.
    let _lock = disk::wait_for(&lock_of::<T>(folder));
    let TextFile { text, warning } = TextFile::read(&path, SIZE_LIMIT).map_err(io::Error::other)?;
    let (contents, notice) = parse(&path, &text)?;
    Ok((contents, notice.or(warning.map(|warning| warning.to_string()))))
}

/// Changes whatever is on file now, which another copy of the game may have changed.
pub(super) fn update<T: Stored>(folder: &Path, change: impl FnOnce(&mut T)) -> io::Result<(T, Option<String>)> {
    disk::make_folder(folder)?;
    let (path, _lock) = (path_of::<T>(folder), disk::wait_for(&lock_of::<T>(folder))?);
    let (mut contents, mut notice) = default();
    if disk::exists(&path) {
        let TextFile { text, warning } = TextFile::read(&path, SIZE_LIMIT).map_err(io::Error::other)?;
        (contents, notice) = parse::<T>(&path, &text)?;
        // A damaged file is out of the way by now.
        warning.filter(|_| notice.is_none()).map_or(Ok(()), |warning| Err(io::Error::other(warning)))?;
    }
    change(&mut contents);
    let bytes = serde_json::to_vec_pretty(&Versioned { version: T::VERSION, contents: &contents })?;
    disk::write_atomically(&path, &bytes)?;
    Ok((contents, notice))
}

fn path_of<T: Stored>(folder: &Path) -> PathBuf {
    folder.join(T::NAME).with_extension("json")
}

fn parse<T: Stored>(path: &Path, text: &str) -> io::Result<(T, Option<String>)> {
    let cause = match serde_json::from_str::<Value>(text).map(|tree| tree["version"].as_u64()) {
        Ok(Some(version)) if version > T::VERSION => {
            return Err(io::Error::other("it is from a newer version of the game"));
        }
        Ok(Some(1..)) => match serde_json::from_str::<T>(text) {
            Ok(mut contents) => {
                contents.tidy();
                return Ok((contents, None));
            }
            Err(error) => error.to_string(),
        },
        Ok(_) => "it has no version".into(),
        Err(error) => error.to_string(),
    };
    let mut names = (1_u64..).map(|number| path.with_extension(format!("damaged-{number}.json")));
    let aside = names.find(|name| disk::is_free(name)).expect("some number is free");
    disk::rename(path, &aside)?;
    Ok((default(), Some(format!("{}.json was damaged ({cause}), and is set aside as {}", T::NAME, aside.display()))))
}

/// The lock is on a file of its own, because each write replaces the other.
fn lock_of<T: Stored>(folder: &Path) -> PathBuf {
    folder.join(T::NAME).with_extension("lock")
}

#[cfg(test)]
pub(super) fn folder_holding<T: Stored>(text: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(path_of::<T>(folder.path()), text).unwrap();
    folder
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::game::view::stored::Progress;

    fn unlock(folder: &Path, name: impl ToString) -> io::Result<(Progress, Option<String>)> {
        update(folder, |progress: &mut Progress| _ = progress.unlocked.insert(name.to_string()))
    }

    #[test]
    fn copies_that_write_together_all_keep_their_changes() {
        let folder = tempfile::tempdir().unwrap();
        std::thread::scope(|scope| {
            for name in 0..8 {
                let folder = folder.path();
                scope.spawn(move || unlock(folder, name).unwrap());
            }
        });
        assert_eq!(load::<Progress>(folder.path()).unwrap().0.unlocked.len(), 8);
    }

    #[test]
    fn every_damaged_file_is_set_aside() {
        let folder = tempfile::tempdir().unwrap();
        let damaged = ["{\"version\": 1, \"unlocked\": [{", "", "[1]", "{\"version\": 1, \"unlocked\": 7}"];
        for text in damaged {
            fs::write(folder.path().join("progress.json"), text).unwrap();
            let (progress, notice) = unlock(folder.path(), "axe").unwrap();
            assert!(notice.is_some() && progress.unlocked.len() == 1);
        }
        let aside = |number| fs::read_to_string(folder.path().join(format!("progress.damaged-{number}.json")));
        assert_eq!([1, 2, 3, 4].map(|number| aside(number).unwrap()), damaged);
    }

    #[test]
    fn a_newer_file_is_left_alone() {
        let newer = "{\"version\": 99, \"tables\": {}}";
        let folder = folder_holding::<Progress>(newer);
        assert!(unlock(folder.path(), "axe").unwrap_err().to_string().contains("newer"));
        assert_eq!(fs::read_to_string(folder.path().join("progress.json")).unwrap(), newer);
    }

    #[test]
    fn a_file_that_is_not_utf_8_is_read_with_a_notice_and_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let (path, latin_1) = (folder.path().join("progress.json"), b"{\"version\": 1,\n\"unlocked\": [\"\xE9\"]}");
        fs::write(&path, latin_1).unwrap();
        let (progress, notice) = load::<Progress>(folder.path()).unwrap();
        assert!(progress.unlocked.contains("é") && notice.unwrap().contains("line 2"));
        assert!(unlock(folder.path(), "axe").is_err() && fs::read(&path).unwrap() == latin_1);
    }
}
