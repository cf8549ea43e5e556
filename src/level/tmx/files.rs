//! Where a map's tilesets, templates and images come from.

use std::{
    cell::RefCell,
    path::{Path, PathBuf},
};

use crate::{
    files::{InputError, read_limited},
    level::contents::MAX_LEVEL_BYTES,
};

#[derive(Clone, Copy)]
pub(in crate::level) enum Files<'a> {
    /// Each path that is read joins the list.
    Disk(&'a RefCell<Vec<PathBuf>>),
    /// File names and contents that are compiled in.
    Embedded(&'static [(&'static str, &'static [u8])]),
}

impl Files<'_> {
    pub(super) fn read(self, path: &Path) -> Result<Vec<u8>, InputError> {
        match self {
            Self::Disk(read) => {
                read.borrow_mut().push(path.to_owned());
                read_limited(path, MAX_LEVEL_BYTES)
            }
            Self::Embedded(files) => {
                let file = files.iter().find(|(name, _)| Path::new(name) == path);
                file.map(|(_, bytes)| bytes.to_vec()).ok_or_else(|| InputError::new(path.display(), "is not built in"))
            }
        }
    }
}
