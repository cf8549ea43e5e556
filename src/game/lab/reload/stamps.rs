//! Tells when a file has been saved.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    time::Duration,
};

use bevy::prelude::*;

use crate::platform::disk;

/// A file's time and length, or `None` while it is missing.
type Stamp = Option<(Duration, u64)>;

struct Watched {
    /// At the last poll.
    seen: Stamp,
    /// When it was last read.
    read: Stamp,
}

#[derive(Resource, Default)]
pub(super) struct Stamps(HashMap<PathBuf, Watched>);

impl Stamps {
    /// True once for each save. A file that is asked about for the first time counts as read.
    pub(super) fn was_saved(&mut self, path: &Path) -> bool {
        let file = disk::about(path);
        // A pipe cannot be read twice, and opening one may wait for ever.
        if file.is_some_and(|file| !file.is_file) {
            return false;
        }
        let stamp = file.map(|file| (file.modified, file.length));
        let watched = self.0.entry(path.to_owned()).or_insert(Watched { seen: stamp, read: stamp });
        // An editor may empty or remove the file for a moment as it saves, so it must hold still first.
        std::mem::replace(&mut watched.seen, stamp) == stamp && std::mem::replace(&mut watched.read, stamp) != stamp
    }

    /// Counts the file as read, as it is now.
    pub(super) fn accept(&mut self, path: &Path) {
        self.0.remove(path);
        self.was_saved(path);
    }
}
