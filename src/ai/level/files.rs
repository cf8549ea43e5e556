//! Where a map's tilesets, templates and images come from.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    io::{BufRead, BufReader, Cursor, Seek},
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use bevy::math::UVec2;
use image::ImageReader;

use super::{contents::MAX_LEVEL_BYTES, values::RelativePath};
use crate::{
    ai::files::{InputError, TextFile, read_limited},
    platform::disk,
};

pub(super) const CUT_SHORT: &str = "the file ends too soon, so it may be truncated; save it again from its editor";

/// The contents of each file, or why it could not be had.
pub(crate) type Fetched = BTreeMap<PathBuf, Result<Arc<[u8]>, InputError>>;

/// Every file that a level has been read from so far, and what was odd about them.
#[derive(Default)]
pub(super) struct Reading {
    pub paths: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy)]
pub(super) enum Files<'a> {
    Disk(&'a RefCell<Reading>),
    /// File names and contents that are compiled in.
    Embedded(&'static [(&'static str, &'static [u8])]),
    /// Those that have been fetched so far. The reading names any others that are needed.
    Fetched(&'a Fetched, &'a RefCell<Reading>),
}

impl Files<'_> {
    pub(super) fn read(self, path: &Path) -> Result<Vec<u8>, InputError> {
        match self {
            Self::Disk(reading) => {
                reading.borrow_mut().paths.push(path.to_owned());
                read_limited(path, MAX_LEVEL_BYTES)
            }
            Self::Fetched(files, reading) => {
                let path = without_dots(path);
                reading.borrow_mut().paths.push(path.clone());
                let file = files
                    .get(&path)
                    .cloned()
                    .unwrap_or_else(|| Err(InputError::new(path.display(), "is not here yet")));
                file.map(|bytes| bytes.to_vec())
            }
            Self::Embedded(files) => {
                let file = files.iter().find(|(name, _)| Path::new(name) == path);
                file.map(|(_, bytes)| bytes.to_vec()).ok_or_else(|| InputError::new(path.display(), "is not built in"))
            }
        }
    }

    pub(super) fn read_text(self, path: &Path) -> Result<String, InputError> {
        let TextFile { text, warning } = TextFile::decode(path, &self.read(path)?);
        warning.into_iter().for_each(|warning| self.warn(warning.to_string()));
        let cause = match () {
            () if text.trim().is_empty() => "is empty; save it again from its editor",
            () if text.contains('\0') => "is not text; expected a Tiled, LDtk or text map",
            () => return Ok(text),
        };
        Err(InputError::new(path.display(), cause))
    }

    pub(super) fn warn(self, warning: String) {
        if let Self::Disk(reading) | Self::Fetched(_, reading) = self {
            reading.borrow_mut().warnings.push(warning);
        }
    }

    /// The first file with an extension beside `path`, or in one of so many folders above it.
    pub(super) fn nearest(self, path: &Path, extension: &str, folders_up: usize) -> Option<PathBuf> {
        let own = path.parent().filter(|_| matches!(self, Self::Disk(_)))?;
        let folders = std::iter::successors(Some(Path::new(".").join(own)), |folder| Some(folder.join("..")));
        let mut files = folders.take(1 + folders_up).flat_map(|folder| disk::list(&folder));
        files.find(|file| file.extension().is_some_and(|own| own == extension) && disk::is_file(file))
    }

    /// An image's size in pixels, from its header alone.
    pub(super) fn measure(self, path: &Path) -> Option<UVec2> {
        fn size_in(image: impl BufRead + Seek) -> Option<UVec2> {
            ImageReader::new(image).with_guessed_format().ok()?.into_dimensions().ok().map(UVec2::from)
        }
        match self {
            Self::Disk(_) => size_in(BufReader::new(disk::is_file(path).then(|| disk::open(path).ok())??)),
            Self::Embedded(_) | Self::Fetched(..) => size_in(Cursor::new(self.read(path).ok()?)),
        }
    }
}

/// An asset has one name, however a map reaches it.
pub(crate) fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components().filter(|part| *part != Component::CurDir) {
        match (part, plain.components().next_back()) {
            (Component::ParentDir, Some(Component::Normal(_))) => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    plain
}

/// The file that `file` names. An editor writes an empty path for none.
pub(super) fn beside(file: &Path, named: Option<&RelativePath>) -> Option<PathBuf> {
    let RelativePath(named) = named.filter(|named| !named.0.as_os_str().is_empty())?;
    Some(file.parent().unwrap_or(Path::new("")).join(named))
}
