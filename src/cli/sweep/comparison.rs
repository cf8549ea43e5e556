//! How a variant differs from the first, seed by seed, in numbers and in words.

use super::{
    run::Run,
    statistics::{self, Interval, Pairs},
};

/// A difference that takes more seeds than this to show is too small to chase.
const MANY_SEEDS: f64 = 10_000.0;
/// Fewer seeds than this say little about how many are needed, so no advice goes below it.
const FEW_SEEDS: f64 = 10.0;

pub(super) struct Comparison {
    pub(super) mean_seconds: f64,
    pub(super) interval: Interval,
    pub(super) wins: Pairs,
    pub(super) win_interval: Interval,
    /// Every seed ended in the same checksum, which covers the settings too.
    is_identical: bool,
    /// To show the clearer of the two gaps, if it is real. Infinite if there is none.
    seeds_needed: f64,
}

impl Comparison {
    /// No run can last longer than `limit` seconds.
    pub(super) fn of(first: &[Run], other: &[Run], limit: f64) -> Self {
        let pairs = || first.iter().zip(other);
        let wins = Pairs {
            gained: pairs().filter(|(first, other)| other.is_won() && !first.is_won()).count(),
            lost: pairs().filter(|(first, other)| first.is_won() && !other.is_won()).count(),
            total: first.len(),
        };
        let is_identical = pairs().all(|(first, other)| first.text("checksum") == other.text("checksum"));
        let gaps: Vec<f64> = pairs().map(|(first, other)| other.seconds - first.seconds).collect();
        let mean = statistics::mean(&gaps);
        let (interval, seeds_for_time) = if is_identical {
            ([0.0; 2], f64::INFINITY)
        } else if gaps.len() == 1 {
            ([-limit, limit], FEW_SEEDS)
        } else if statistics::deviation(&gaps) < 1e-9 {
            // With no spread, a t interval would claim certainty. Allow for unseen seeds that differ by a whole run.
            let longest = first.iter().chain(other).map(|run| run.seconds).fold(0.0, f64::max);
            let margin = statistics::unseen_share(gaps.len()) * longest;
            ([mean - margin, mean + margin], 3.0 * longest / mean.abs())
        } else {
            (statistics::t_interval(&gaps), statistics::samples_to_show(mean, statistics::deviation(&gaps)))
        };
        let seeds_for_wins = if wins.gained == wins.lost { f64::INFINITY } else { wins.samples_to_show() };
        Self {
            mean_seconds: mean,
            interval,
            wins,
            win_interval: wins.interval(),
            is_identical,
            seeds_needed: seeds_for_time.min(seeds_for_wins),
        }
    }

    pub(super) fn differs(&self) -> bool {
        excludes_zero(self.interval) || excludes_zero(self.win_interval)
    }

    pub(super) fn verdict(&self) -> String {
        if self.is_identical {
            return "No difference: every seed played exactly the same.".into();
        }
        let time = if self.mean_seconds > 0.0 { "lasts longer" } else { "lasts less time" };
        let wins = if self.wins.difference() > 0.0 { "wins more often" } else { "wins less often" };
        match (excludes_zero(self.interval), excludes_zero(self.win_interval)) {
            (true, true) => format!("They differ: the player {time} and {wins}."),
            (true, false) => format!("They differ: the player {time}. Wins show no clear difference."),
            (false, true) => format!("They differ: the player {wins}. Survival time shows no clear difference."),
            (false, false) => format!("No clear difference: more seeds are needed. {}", self.advice()),
        }
    }

    fn advice(&self) -> String {
        let played = self.wins.total as f64;
        if self.seeds_needed > MANY_SEEDS.max(played) {
            let seeds = round_up((4.0 * played).max(FEW_SEEDS));
            return format!("Little or no gap was seen; about {seeds} seeds would at least halve the room for one.");
        }
        let seeds = round_up(self.seeds_needed.max(1.5 * played).max(FEW_SEEDS));
        format!("If the gap seen is real, about {seeds} seeds should show it.")
    }

    /// Each measure's name, and its difference with the interval.
    pub(super) fn measures(&self) -> [(&'static str, String); 2] {
        let ([low, high], [fewest, most]) = (self.interval, self.win_interval.map(|share| share * 100.0));
        let points = self.wins.difference() * 100.0;
        [
            ("Survival", format!("{:+.1} s (95%: {low:+.1} to {high:+.1})", self.mean_seconds)),
            ("Wins", format!("{points:+.0} percentage points (95%: {fewest:+.0} to {most:+.0})")),
        ]
    }
}

fn excludes_zero([low, high]: Interval) -> bool {
    low > 0.0 || high < 0.0
}

/// To two figures, as it is only an estimate.
fn round_up(count: f64) -> u64 {
    let count = count.ceil() as u64;
    count.next_multiple_of(10_u64.pow(count.ilog10().saturating_sub(1)))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::game::rules::Outcome;

    /// Runs of these lengths, of which those that last 100 s are won.
    fn compare(first: &[f64], other: &[f64]) -> Comparison {
        let runs = |checksum: &str, lengths: &[f64]| -> Vec<Run> {
            let run = |&seconds: &f64| Run {
                seed: 0,
                outcome: if seconds < 100.0 { Outcome::Died } else { Outcome::Won },
                seconds,
                summary: json!({ "checksum": checksum }),
                hurts: Default::default(),
                ended_at: Default::default(),
                grid: None,
            };
            lengths.iter().map(run).collect()
        };
        Comparison::of(&runs("a", first), &runs("b", other), 100.0)
    }

    #[test]
    fn pairing_finds_a_small_gap_between_seeds_that_vary_widely() {
        let comparison = compare(&[10.0, 90.0, 30.0, 70.0], &[12.0, 93.0, 32.0, 73.0]);
        assert_eq!(comparison.verdict(), "They differ: the player lasts longer. Wins show no clear difference.");
        assert_eq!(comparison.measures()[0].1, "+2.5 s (95%: +1.6 to +3.4)");
    }

    #[test]
    fn a_gap_within_the_noise_asks_for_more_seeds() {
        // A mean of half the deviation takes 34 pairs.
        let verdict = compare(&[50.0; 3], &[45.0, 55.0, 65.0]).verdict();
        assert!(verdict.contains("more seeds are needed") && verdict.contains("about 34 "), "{verdict}");
    }

    #[test]
    fn one_seed_or_a_few_that_agree_prove_nothing() {
        assert!(!compare(&[1.0], &[100.0]).differs());
        assert!(!compare(&[50.0; 3], &[100.0; 3]).differs());
        assert!(compare(&[50.0; 8], &[100.0; 8]).verdict().contains("lasts longer and wins more often"));
        let all_won = compare(&[100.0; 5], &[100.0; 5]);
        assert!(all_won.interval[1] > 10.0 && all_won.win_interval[0] < -0.3);
        assert!(all_won.verdict().contains("about 20 "));
    }
}
