//! Changing files, so that a crash or a full disk leaves the old one whole.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

pub(crate) use fs::{create_dir_all as make_folder, remove_file as remove, rename};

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
