//! `check`: plays runs under the watchdogs, and cuts what fails down to a small scene.

mod case;
mod invent;
mod picture;
mod report;
mod show;
mod shrink;

use std::{collections::BTreeMap, path::PathBuf};

use bevy::prelude::*;

use case::Case;
pub(super) use show::show_fault;

use super::{
    args::{RunArgs, SeedRange},
    batch::{is_interrupted, run_batch},
    bots::BotKind,
    headless::thread_count,
    output::{Failure, warn},
};
use crate::{
    ai::{files::InputError, sim::DEFAULT_SEED, watchdogs::AiFault},
    game::{replay::Scenario, settings::SettingsFile},
};

/// So many faults of each rule are shrunk. The scenes of the rest are only cut short, as shrinking takes hundreds of runs.
const SHRUNK_OF_EACH_RULE: usize = 3;

#[derive(clap::Args)]
#[command(mut_arg("record", |record| record.hide(true)))]
pub(super) struct CheckArgs {
    #[command(flatten)]
    run: RunArgs,
    /// Play each of these seeds, both ends included
    #[arg(long, value_name = "A-B", conflicts_with = "seed")]
    seeds: Option<SeedRange>,
    /// Who plays [default: the scene's, or still]
    #[arg(long, value_enum)]
    bot: Option<BotKind>,
    /// Have the bot take no upgrades
    #[arg(long)]
    no_upgrades: bool,
    /// Stop each run after this many ticks [default: the scene's; else as for sim, or 7200 with no waves]
    #[arg(long, value_name = "N")]
    ticks: Option<u32>,
    /// Invent this many small scenes, one from each seed from --seed on
    #[arg(long, value_name = "N", conflicts_with_all = ["seeds", "level", "wall_layers", "wall_classes", "wall_properties", "no_markers", "exact_shapes"], value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    random: Option<u32>,
    /// Cut each fault down, and write its scene and a picture into this folder
    #[arg(long, value_name = "DIR")]
    shrink: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Runs to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

/// A fault, and the run that it is from.
struct Found {
    run: usize,
    seed: u32,
    fault: AiFault,
    scene: Option<PathBuf>,
}

pub(super) fn check(args: &CheckArgs) -> Result<(), Failure> {
    if args.run.record.is_some() {
        return Err(Failure::Message("`check` records nothing; --shrink writes a scene for each fault".into()));
    }
    let (file, threads) = (args.run.settings()?, thread_count(args.threads));
    let runs = Runs::new(args, file)?;
    // Bad input is refused before the long part.
    runs.case(0)?.bot().map_err(|fault| runs.file.error(&fault))?;
    args.shrink.as_deref().map_or(Ok(()), report::make_folder)?;

    let play = |app: &mut App, run| Ok(runs.case(run)?.play(app, None, |_| {}));
    let played =
        run_batch("Checking", runs.count, threads, play).into_iter().collect::<Result<Vec<_>, InputError>>()?;
    let found_in = |(run, faults): (usize, &Vec<AiFault>)| {
        let seed = runs.seed(run);
        faults.clone().into_iter().map(move |fault| Found { run, seed, fault, scene: None })
    };
    let mut found: Vec<Found> = played.iter().enumerate().flat_map(found_in).collect();

    if let Some(folder) = &args.shrink {
        let mut seen = BTreeMap::new();
        let mut is_early = |found: &Found| {
            *seen.entry(found.fault.rule).and_modify(|count| *count += 1).or_insert(1) <= SHRUNK_OF_EACH_RULE
        };
        let shrinks: Vec<bool> = found.iter().map(&mut is_early).collect();
        let write = |app: &mut App, index: usize| {
            let Found { run, fault, .. } = &found[index];
            let (case, fault) = shrink::shrink(app, runs.case(*run)?, fault.clone(), shrinks[index]);
            if is_interrupted() { Ok(PathBuf::new()) } else { report::write_scene(app, folder, &case, &fault) }
        };
        let scenes: Vec<Result<PathBuf, Failure>> = run_batch("Shrinking", found.len(), threads, write);
        for (found, scene) in found.iter_mut().zip(scenes) {
            found.scene = Some(scene?);
        }
    }
    report::print(&found, played.len(), args)?;
    match (found.is_empty(), is_interrupted()) {
        (_, true) => Err(Failure::Interrupted),
        (true, false) => Ok(()),
        (false, false) => Err(Failure::FaultsFound),
    }
}

/// The runs that the flags ask for.
struct Runs<'a> {
    args: &'a CheckArgs,
    file: SettingsFile,
    /// Absent when each run has a level of its own.
    first: Option<Scenario>,
    count: usize,
}

impl<'a> Runs<'a> {
    fn new(args: &'a CheckArgs, file: SettingsFile) -> Result<Self, InputError> {
        let count = args.random.map_or(args.seeds.map_or(1, SeedRange::count), |count| count as usize);
        let mut runs = Self { args, file, first: None, count };
        if args.random.is_none() {
            let first = Scenario::open(&runs.seeded(0))?;
            warn(&first.level.warnings);
            runs.first = Some(first).filter(|_| runs.file.settings.level != "generated");
        }
        Ok(runs)
    }

    fn seed(&self, run: usize) -> u32 {
        let from_seed = || self.file.settings.seed.unwrap_or(DEFAULT_SEED).wrapping_add(run as u32);
        self.args.seeds.map_or_else(from_seed, |seeds| seeds.nth(run))
    }

    fn seeded(&self, run: usize) -> SettingsFile {
        let mut file = self.file.clone();
        file.settings.seed = Some(self.seed(run));
        file
    }

    fn case(&self, run: usize) -> Result<Case, InputError> {
        let file = self.seeded(run);
        let scenario = match (&self.first, self.args.random) {
            (_, Some(_)) => invent::scene(file.settings)?,
            (Some(first), _) => Scenario::new(&file, (*first.level).clone())?,
            (None, _) => Scenario::open(&file)?,
        };
        let own = Case::of(scenario);
        Ok(Case {
            bot: self.args.bot.unwrap_or(own.bot),
            takes_upgrades: own.takes_upgrades && !self.args.no_upgrades,
            ticks: self.args.ticks.unwrap_or(own.ticks),
            ..own
        })
    }
}
