//! What a sweep found, as JSON and as text.

use serde_json::{Value, json};

use super::{
    SweepArgs,
    comparison::Comparison,
    run::Run,
    statistics::{self, Interval},
    variants::Variant,
};
use crate::{ai::sim::TICKS_PER_SECOND, cli::args::SeedRange, game::rules::Outcome};

pub(super) struct Results<'a> {
    pub(super) args: &'a SweepArgs,
    /// Those that every variant played.
    seeds: SeedRange,
    pub(super) samples: Vec<Sample>,
}

/// A variant and its runs, in seed order.
pub(super) struct Sample {
    pub(super) variant: Variant,
    pub(super) runs: Vec<Run>,
    /// From the first variant, which has none.
    pub(super) difference: Option<Comparison>,
}

impl Sample {
    pub(super) fn count(&self, outcome: Outcome) -> usize {
        self.runs.iter().filter(|run| run.outcome == outcome).count()
    }

    fn win_interval(&self) -> Interval {
        statistics::wilson(self.count(Outcome::Won), self.runs.len())
    }

    pub(super) fn mean_seconds(&self) -> f64 {
        statistics::mean(&self.runs.iter().map(|run| run.seconds).collect::<Vec<_>>())
    }

    pub(super) fn win_rate(&self) -> String {
        let [low, high] = self.win_interval().map(|share| share * 100.0);
        format!("{} of {} (95%: {low:.0}% to {high:.0}%)", self.count(Outcome::Won), self.runs.len())
    }
}

impl<'a> Results<'a> {
    /// `runs` holds every variant's run of the first seed, then of the next. A last seed that lacks some is dropped.
    pub(super) fn new(args: &'a SweepArgs, variants: Vec<Variant>, runs: Vec<Run>) -> Self {
        let (width, seeds_done) = (variants.len(), runs.len() / variants.len());
        let mut samples: Vec<_> =
            variants.into_iter().map(|variant| Sample { variant, runs: Vec::new(), difference: None }).collect();
        for (index, run) in runs.into_iter().take(seeds_done * width).enumerate() {
            samples[index % width].runs.push(run);
        }
        let limit = f64::from(most_ticks(&samples)) / f64::from(TICKS_PER_SECOND);
        for index in 1..width {
            samples[index].difference = Some(Comparison::of(&samples[0].runs, &samples[index].runs, limit));
        }
        Self { args, seeds: SeedRange { last: args.seeds.nth(seeds_done - 1), ..args.seeds }, samples }
    }

    pub(super) fn heading(&self) -> String {
        let seeds = if self.seeds.count() == 1 { "seed" } else { "seeds" };
        format!("The {} bot played {seeds} {}.", self.args.play.bot.name(), self.seeds)
    }

    /// What a reader should know before trusting the figures.
    pub(super) fn caveats(&self) -> Vec<String> {
        let mut caveats = Vec::new();
        if self.seeds != self.args.seeds {
            caveats.push(format!("The sweep was interrupted; it was to play seeds {}.", self.args.seeds));
        }
        let unfinished: usize = self.samples.iter().map(|sample| sample.count(Outcome::Running)).sum();
        if unfinished > 0 {
            let (runs, ticks) = (self.samples.len() * self.seeds.count(), most_ticks(&self.samples));
            caveats.push(format!(
                "{unfinished} of {runs} runs reached --ticks {ticks}. They count as lasting that long, and as not won."
            ));
        }
        if self.samples.len() > 2 {
            caveats.push("Each interval stands alone: among many, about one in twenty misleads by chance.".into());
        }
        caveats
    }

    pub(super) fn to_json(&self) -> Value {
        let variant = |sample: &Sample| {
            let mut variant = json!({
                "name": sample.variant.name,
                "runs": sample.runs.iter().map(|run| &run.summary).collect::<Vec<_>>(),
                "wins": sample.count(Outcome::Won),
                "win_interval": sample.win_interval(),
                "mean_seconds": sample.mean_seconds(),
            });
            if let Some(difference) = &sample.difference {
                variant["difference"] = json!({
                    "mean_seconds": difference.mean_seconds,
                    "interval": difference.interval,
                    "win_share": difference.wins.difference(),
                    "win_interval": difference.win_interval,
                });
            }
            variant
        };
        json!({ "variants": self.samples.iter().map(variant).collect::<Vec<_>>() })
    }

    pub(super) fn to_text(&self) -> String {
        let width = self.samples.iter().map(|sample| sample.variant.name.chars().count()).fold(7, usize::max).min(60);
        let mut text = format!("{}\n\n{:width$}  Mean survival  Wins", self.heading(), "Variant");
        for sample in &self.samples {
            text +=
                &format!("\n{:width$}  {:11.1} s  {}", sample.variant.name, sample.mean_seconds(), sample.win_rate());
        }
        for sample in &self.samples {
            if let Some(difference) = &sample.difference {
                let (name, first) = (&sample.variant.name, &self.samples[0].variant.name);
                text += &format!("\n\n{name} against {first}\n  {}", difference.verdict());
                text.extend(difference.measures().map(|(measure, figures)| format!("\n  {measure:9} {figures}")));
            }
        }
        text.extend(self.caveats().iter().map(|caveat| format!("\n\n{caveat}")));
        text
    }
}

fn most_ticks(samples: &[Sample]) -> u32 {
    samples.iter().map(|sample| sample.variant.ticks).max().unwrap_or(0)
}
