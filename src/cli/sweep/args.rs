//! The flags of `sweep`.

use std::path::PathBuf;

use super::variants::Variation;
use crate::cli::args::{BotArgs, RunArgs, SeedRange};

#[derive(clap::Args)]
#[command(mut_arg("seed", |seed| seed.hide(true)), mut_arg("record", |record| record.hide(true)))]
pub(in crate::cli) struct SweepArgs {
    /// The seeds that every variant plays, both ends included
    #[arg(long, value_name = "A-B")]
    pub(super) seeds: SeedRange,
    /// Make a variant of each value of one setting
    #[arg(long, value_name = "KEY=V1,V2,...")]
    pub(super) vary: Option<Variation>,
    /// Make a variant with this file in place of --settings
    #[arg(long, value_name = "FILE")]
    pub(super) against: Option<PathBuf>,
    #[command(flatten)]
    pub(super) run: RunArgs,
    #[command(flatten)]
    pub(super) play: BotArgs,
    /// Write a page with survival curves, maps, damage and the command for each run
    #[arg(long, value_name = "FILE.html")]
    pub(super) report: Option<PathBuf>,
    /// Write a row for each run
    #[arg(long, value_name = "FILE")]
    pub(super) csv: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    pub(super) json: bool,
    /// Runs to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub(super) threads: Option<u16>,
}
