//! The subcommands.

use clap::{Parser, Subcommand};

use super::{
    args::{DuelArgs, InspectArgs, ReplayArgs, RunArgs, SimArgs},
    check::CheckArgs,
    sweep::SweepArgs,
};

const EXAMPLES: &str = "\
Examples:
  topdown-survival                                  play
  topdown-survival --seed 7 --level my-map.tmx      play a Tiled map
  topdown-survival sim --bot kite --record a.replay let a bot play, with no window
  topdown-survival replay a.replay --verify         check that it plays the same
  topdown-survival sim --ticks 600 --events -       print what enemies decide
  topdown-survival inspect --level crypt            describe a level
  topdown-survival check --random 200 --shrink found look for AI faults
  topdown-survival sweep --seeds 1-40 --bot kite --vary kinds.hound.speed=300,450
                                                    tell whether a change matters

Exit status: 0 success, 1 a replay that differs or a fault found, 2 bad input. `-` as an output file is stdout.";

#[derive(Parser)]
#[command(version, about, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub(super) struct Args {
    #[command(subcommand)]
    pub(super) command: Option<Command>,
    #[command(flatten)]
    pub(super) run: RunArgs,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Let a bot play, with no window
    Sim(SimArgs),
    /// Play variants of the settings on the same seeds, and say whether they differ
    Sweep(SweepArgs),
    /// Look for AI faults under watchdogs, and shrink them to small scenes
    Check(CheckArgs),
    /// Watch a replay, or check it with no window
    Replay(ReplayArgs),
    /// Describe a level, what it places, and its navmesh
    Inspect(InspectArgs),
    /// Time each pursuit style against each kind of prey
    Duel(DuelArgs),
}
