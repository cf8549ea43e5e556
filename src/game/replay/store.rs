//! The replays in the user's data folder.

use std::{
    io,
    path::{Path, PathBuf},
};

use super::Recorder;
use crate::platform::{disk, engine::wall_clock};

const RECENT_KEPT: usize = 10;

/// `recent` holds the last ten runs, and `kept` those that the player chose to keep.
pub(crate) struct ReplayStore {
    recent: PathBuf,
    kept: PathBuf,
}

impl ReplayStore {
    pub(crate) fn in_folder(data: &Path) -> Self {
        Self { recent: data.join("replays").join("recent"), kept: data.join("replays").join("kept") }
    }

    pub(crate) fn folders(self) -> [PathBuf; 2] {
        [self.recent, self.kept]
    }

    /// Starts a new file, and drops the oldest beyond the last ten.
    pub(crate) fn record(&self, seed: u32) -> io::Result<Recorder> {
        disk::make_folder(&self.recent)?;
        let mut stamp = wall_clock().as_millis();
        let (path, file) = loop {
            let path = self.recent.join(format!("{stamp:013}-seed-{seed}.replay"));
            // The claim tells another copy of the game that the file is in use.
            match disk::create_new(&path).and_then(|()| disk::claim(&path)) {
                Ok(Some(file)) => break (path, file),
                Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
                _ => stamp += 1,
            }
        };
        self.prune(&path);
        Ok(Recorder::to(&path, Some(file), false))
    }

    fn prune(&self, newest: &Path) {
        let is_ours = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let stamp = name.strip_suffix(".replay").and_then(|name| name.split_once("-seed-"));
            path != newest && stamp.is_some_and(|(stamp, _)| stamp.parse::<u64>().is_ok())
        };
        for path in disk::list(&self.recent).into_iter().filter(is_ours).rev().skip(RECENT_KEPT - 1) {
            if !disk::is_in_use(&path) {
                // Another copy may have removed it first.
                let _ = disk::remove(&path);
            }
        }
    }

    /// Moves a recent replay out of pruning's way, even while it is being written, and returns
    /// where it now is. A replay anywhere else is already safe.
    pub(crate) fn keep(&self, replay: &Path) -> io::Result<PathBuf> {
        let Ok(name) = replay.strip_prefix(&self.recent) else {
            return Ok(replay.to_owned());
        };
        disk::make_folder(&self.kept)?;
        disk::rename(replay, self.kept.join(name))?;
        Ok(self.kept.join(name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_ten_stay_with_any_that_is_kept_or_still_being_written() {
        let data = tempfile::tempdir().unwrap();
        let [store, other_copy] = [(); 2].map(|()| ReplayStore::in_folder(data.path()));
        let still_running = other_copy.record(0).unwrap();
        let kept = store.keep(&store.record(1).unwrap().path).unwrap();
        std::fs::write(store.recent.join("notes.replay"), "mine").unwrap();
        let paths: Vec<PathBuf> = (10..25).map(|seed| store.record(seed).unwrap().path.clone()).collect();

        let survivors: Vec<bool> = paths.iter().map(|path| path.exists()).collect();
        assert_eq!(survivors, [[false; 5].as_slice(), &[true; 10]].concat());
        assert!(still_running.path.exists() && kept.exists() && store.recent.join("notes.replay").exists());
    }
}
