//! The file of best runs in the user's data folder.

use std::{
    cmp::Reverse,
    fs::{self, File},
    io,
    path::Path,
};

use serde::{Deserialize, Serialize};

use crate::files::{MIB, decode_text, lock, read_limited, write_atomically};

const FILE_NAME: &str = "best-runs.json";
const VERSION: u64 = 1;
const KEPT_PER_LEVEL: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct BestRun {
    pub(super) level: String,
    pub(super) loadout: String,
    pub(super) seed: u32,
    pub(super) won: bool,
    pub(super) ticks: u32,
    pub(super) kills: u32,
    pub(super) player_level: u32,
}

#[derive(Serialize, Deserialize)]
struct Contents {
    version: u64,
    runs: Vec<BestRun>,
}

/// The runs on file, best first.
#[derive(Debug, Default)]
pub(super) struct BestRuns {
    pub(super) runs: Vec<BestRun>,
    /// Says where a damaged file went.
    pub(super) notice: Option<String>,
}

impl BestRuns {
    pub(super) fn load(folder: &Path) -> io::Result<Self> {
        if !folder.join(FILE_NAME).exists() {
            return Ok(Self::default());
        }
        // A folder that cannot be written cannot be locked, but it can still be read.
        let _lock = lock(folder);
        Self::read(folder)
    }

    /// Adds a run to whatever is on file now, which another copy of the game may have changed.
    pub(super) fn add(folder: &Path, run: BestRun) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let _lock = lock(folder)?;
        let mut best = Self::read(folder)?;
        best.runs.push(run);
        best.rank();
        let contents = Contents { version: VERSION, runs: best.runs.clone() };
        write_atomically(&folder.join(FILE_NAME), &serde_json::to_vec_pretty(&contents)?)?;
        Ok(best)
    }

    pub(super) fn on_level<'a>(&'a self, level: &'a str) -> impl Iterator<Item = &'a BestRun> {
        self.runs.iter().filter(move |run| run.level == level)
    }

    fn rank(&mut self) {
        self.runs.sort_by_key(|run| Reverse((run.won, run.ticks, run.kills)));
        for run in std::mem::take(&mut self.runs) {
            if self.on_level(&run.level).count() < KEPT_PER_LEVEL {
                self.runs.push(run);
            }
        }
    }

    fn read(folder: &Path) -> io::Result<Self> {
        let path = folder.join(FILE_NAME);
        if !path.try_exists()? {
            return Ok(Self::default());
        }
        let text = decode_text(&read_limited(&path, 4 * MIB).map_err(io::Error::other)?);
        let tree: serde_json::Value = serde_json::from_str(&text).unwrap_or_default();
        if tree["version"].as_u64().is_some_and(|version| version > VERSION) {
            return Err(io::Error::other(format!("{FILE_NAME} is from a newer version of the game")));
        }
        let mut best = Self::default();
        match serde_json::from_value(tree) {
            Ok(Contents { version: VERSION, runs }) => best.runs = runs,
            _ => best.notice = Some(set_aside(&path)?),
        }
        best.rank();
        Ok(best)
    }
}

/// The lock is on a file of its own, because each write replaces the list's file.
fn lock(folder: &Path) -> io::Result<File> {
    lock::wait_for(&folder.join("best-runs.lock"))
}

fn set_aside(path: &Path) -> io::Result<String> {
    let mut names = (1_u64..).map(|number| path.with_extension(format!("damaged-{number}.json")));
    let aside = names.find(|name| !name.exists()).expect("some number is free");
    fs::rename(path, &aside)?;
    Ok(format!("the file of best runs was damaged, and has been set aside as {}", aside.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(level: &str, ticks: u32) -> BestRun {
        BestRun { level: level.into(), loadout: "ranger".into(), seed: 1, won: false, ticks, kills: 2, player_level: 3 }
    }

    fn folder_holding(contents: &str) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(FILE_NAME), contents).unwrap();
        folder
    }

    #[test]
    fn format_1_still_reads() {
        let folder = folder_holding(include_str!("../../tests/samples/best-runs-v1.json"));
        let win = BestRun { seed: u32::MAX, won: true, kills: 4210, player_level: 31, ..run("keep", 36_000) };
        assert_eq!(BestRuns::load(folder.path()).unwrap().runs, [win, run("my-map.tmx", 900)]);
    }

    #[test]
    fn each_level_keeps_its_ten_longest() {
        let folder = tempfile::tempdir().unwrap();
        BestRuns::add(folder.path(), run("moor", 1)).unwrap();
        for ticks in [5, 14, 3, 9, 12, 7, 4, 13, 6, 11, 8, 10] {
            BestRuns::add(folder.path(), run("keep", ticks)).unwrap();
        }
        let ticks: Vec<u32> = BestRuns::load(folder.path()).unwrap().runs.iter().map(|run| run.ticks).collect();
        assert_eq!(ticks, [14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 1]);
    }

    #[test]
    fn copies_that_finish_together_all_keep_their_runs() {
        let folder = tempfile::tempdir().unwrap();
        std::thread::scope(|scope| {
            for ticks in 0..8 {
                let folder = folder.path();
                scope.spawn(move || BestRuns::add(folder, run("keep", ticks)).unwrap());
            }
        });
        assert_eq!(BestRuns::load(folder.path()).unwrap().runs.len(), 8);
    }

    #[test]
    fn every_damaged_file_is_set_aside() {
        let folder = tempfile::tempdir().unwrap();
        let damaged = ["{\"version\": 1, \"runs\": [{", "", "[1]", "{\"version\": 1, \"runs\": 7}"];
        for text in damaged {
            fs::write(folder.path().join(FILE_NAME), text).unwrap();
            let best = BestRuns::add(folder.path(), run("keep", 1)).unwrap();
            assert!(best.notice.is_some() && best.runs == [run("keep", 1)]);
        }
        let aside = |number| fs::read_to_string(folder.path().join(format!("best-runs.damaged-{number}.json")));
        assert_eq!([1, 2, 3, 4].map(|number| aside(number).unwrap()), damaged);
    }

    #[test]
    fn a_newer_file_is_left_alone() {
        let newer = "{\"version\": 2, \"tables\": {}}";
        let folder = folder_holding(newer);
        assert!(BestRuns::add(folder.path(), run("keep", 1)).unwrap_err().to_string().contains("newer"));
        assert_eq!(fs::read_to_string(folder.path().join(FILE_NAME)).unwrap(), newer);
    }
}
