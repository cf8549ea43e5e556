//! Looking and reading, which is all that `topdown-ai` does.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::UNIX_EPOCH,
};

use crate::platform::disk::About;

/// It follows links.
pub(crate) fn about(path: &Path) -> Option<About> {
    let found = fs::metadata(path).ok()?;
    Some(About {
        is_file: found.is_file(),
        is_folder: found.is_dir(),
        is_read_only: found.permissions().readonly(),
        length: found.len(),
        modified: found.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default(),
    })
}

/// Whether nothing has this name, not even a broken link.
pub(crate) fn is_free(path: &Path) -> bool {
    path.symlink_metadata().is_err()
}

pub(crate) fn open(path: &Path) -> io::Result<File> {
    File::open(path)
}

/// In order of name. A folder that cannot be read holds nothing.
pub(crate) fn list(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
