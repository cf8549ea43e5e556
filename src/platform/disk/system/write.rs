//! Changing files, so that a crash or a full disk leaves the old one whole.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

pub(crate) use fs::{create_dir_all as make_folder, remove_file as remove, rename};

use crate::platform::disk::folder_of;

/// Where this user's replays and best runs live, if the system names a home for them.
pub(crate) fn data_folder() -> io::Result<PathBuf> {
    let folders = directories::ProjectDirs::from("", "", env!("CARGO_PKG_NAME"));
    folders.map(|folders| folders.data_dir().to_owned()).ok_or_else(|| io::Error::other("there is no home folder"))
}

pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    same_file::is_same_file(a, b).unwrap_or(false)
}

/// Makes an empty file, and fails if the name is taken.
pub(crate) fn create_new(path: &Path) -> io::Result<()> {
    fs::File::create_new(path).map(drop)
}

pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Follow a link, or the rename would replace the link and not the file behind it.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let mut draft = tempfile::Builder::new().make_in(folder_of(&path), |draft| fs::File::create_new(draft))?;
    if let Ok(old) = fs::metadata(&path) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}
