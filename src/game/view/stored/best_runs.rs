//! The best runs on each level.

use std::cmp::Reverse;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Mode, Stored};

const KEPT_PER_TABLE: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::game::view) struct BestRun {
    pub(in crate::game::view) level: String,
    pub(in crate::game::view) loadout: String,
    pub(in crate::game::view) seed: u32,
    pub(in crate::game::view) won: bool,
    pub(in crate::game::view) ticks: u32,
    pub(in crate::game::view) kills: u32,
    pub(in crate::game::view) player_level: u32,
    #[serde(flatten)]
    pub(in crate::game::view) mode: Mode,
    /// The revision of the rules that it was played under.
    #[serde(default = "first_rules")]
    pub(in crate::game::view) rules: u32,
}

fn first_rules() -> u32 {
    1
}

/// Those of the newest rules first, and the best first among those.
#[derive(Resource, Debug, Default, Serialize, Deserialize)]
pub(in crate::game::view) struct BestRuns {
    pub(in crate::game::view) runs: Vec<BestRun>,
}

impl Stored for BestRuns {
    const NAME: &str = "best-runs";
    const VERSION: u64 = 2;

    /// A run competes only with those of its own level, mode and rules.
    fn tidy(&mut self) {
        // A win is better for being quick, and a loss for being slow.
        let time = |run: &BestRun| if run.won { u32::MAX - run.ticks } else { run.ticks };
        self.runs.sort_by_key(|run| Reverse((run.rules, run.won, time(run), run.kills)));
        for run in std::mem::take(&mut self.runs) {
            if self.on(&run.level, run.mode).filter(|other| other.rules == run.rules).count() < KEPT_PER_TABLE {
                self.runs.push(run);
            }
        }
    }
}

impl BestRuns {
    pub(in crate::game::view) fn add(&mut self, run: BestRun) {
        self.runs.push(run);
        self.tidy();
    }

    pub(in crate::game::view) fn on<'a>(&'a self, level: &'a str, mode: Mode) -> impl Iterator<Item = &'a BestRun> {
        self.runs.iter().filter(move |run| run.level == level && run.mode == mode)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::view::stored::file::{folder_holding, load, update};

    fn run(level: &str, ticks: u32, rules: u32) -> BestRun {
        let (level, loadout) = (level.into(), "ranger".into());
        BestRun { level, loadout, seed: 1, won: false, ticks, kills: 2, player_level: 3, mode: default(), rules }
    }

    #[test]
    fn runs_of_format_1_stay_under_their_rules_however_many_better_ones_come() {
        let folder = folder_holding::<BestRuns>(include_str!("../../../../tests/samples/best-runs-v1.json"));
        let win = BestRun { seed: u32::MAX, won: true, kills: 4210, player_level: 31, ..run("keep", 36_000, 1) };
        let old = [win, run("my-map.tmx", 900, 1)];
        assert_eq!(load::<BestRuns>(folder.path()).unwrap().0.runs, old);
        for ticks in 1000..1012 {
            update(folder.path(), |best: &mut BestRuns| best.add(run("my-map.tmx", ticks, 2))).unwrap();
        }
        assert_eq!(load::<BestRuns>(folder.path()).unwrap().0.runs[10..], old);
    }

    #[test]
    fn format_2_still_reads() {
        let folder = folder_holding::<BestRuns>(include_str!("../../../../tests/samples/best-runs-v2.json"));
        let endless = BestRun { mode: Mode { tier: 2, endless: true }, ..run("abbey", 50_000, 2) };
        assert_eq!(load::<BestRuns>(folder.path()).unwrap().0.runs, [endless]);
    }

    #[test]
    fn each_level_keeps_its_ten_longest() {
        let mut best = BestRuns { runs: vec![run("moor", 1, 2)] };
        [5, 14, 3, 9, 12, 7, 4, 13, 6, 11, 8, 10].into_iter().for_each(|ticks| best.add(run("keep", ticks, 2)));
        assert!(best.runs.iter().map(|run| run.ticks).eq([14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 1]));
    }
}
