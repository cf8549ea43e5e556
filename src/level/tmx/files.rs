//! Where a map's tilesets, templates and images come from.

use std::path::Path;

use crate::{
    files::{InputError, read_limited},
    level::load::MAX_LEVEL_BYTES,
};

#[derive(Clone, Copy)]
pub(in crate::level) enum Files {
    Disk,
    /// File names and contents that are compiled in.
    Embedded(&'static [(&'static str, &'static [u8])]),
}

impl Files {
    pub(super) fn read(self, path: &Path) -> Result<Vec<u8>, InputError> {
        match self {
            Self::Disk => read_limited(path, MAX_LEVEL_BYTES),
            Self::Embedded(files) => {
                let file = files.iter().find(|(name, _)| Path::new(name) == path);
                file.map(|(_, bytes)| bytes.to_vec()).ok_or_else(|| InputError::new(path.display(), "is not built in"))
            }
        }
    }
}
