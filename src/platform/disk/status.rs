//! What a path leads to.

use std::{path::Path, time::Duration};

use crate::platform::disk::about;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct About {
    /// A device or a pipe is neither.
    pub(crate) is_file: bool,
    pub(crate) is_folder: bool,
    pub(crate) is_read_only: bool,
    /// In bytes.
    pub(crate) length: u64,
    /// Since 1970.
    pub(crate) modified: Duration,
}

pub(crate) fn exists(path: &Path) -> bool {
    about(path).is_some()
}

pub(crate) fn is_file(path: &Path) -> bool {
    about(path).is_some_and(|about| about.is_file)
}

/// The folder that holds `path`, which for a bare name is the working one.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
