//! The command line, and everything that runs with no window.

mod args;
mod assignment;
mod batch;
mod bots;
mod check;
mod command;
mod duel;
mod headless;
mod inspect;
mod inventory;
mod output;
mod play;
mod records;
mod simulate;
mod summary;
mod sweep;
mod verify;
mod window;

use std::process::ExitCode;

use clap::Parser;

use command::{Args, Command};
use output::{Failure, INTERRUPTED_STATUS, note};

/// The binary's `main`. It is no part of the library's interface.
pub fn run_command_line() -> ExitCode {
    let args = Args::parse();
    let result = match args.command {
        None => play::play(&args.run),
        Some(Command::Sim(args)) => simulate::simulate(&args),
        Some(Command::Check(args)) => check::check(&args),
        Some(Command::Sweep(args)) => sweep::sweep(&args),
        Some(Command::Replay(args)) => verify::replay(&args),
        Some(Command::Inspect(args)) => inspect::inspect(&args),
        Some(Command::Duel(args)) => duel::duel(&args),
    };
    match result {
        // A reader that has seen enough, such as `head`, is no failure.
        Ok(()) | Err(Failure::PipeClosed) => ExitCode::SUCCESS,
        Err(Failure::ReplayDiffers | Failure::FaultsFound) => ExitCode::from(1),
        Err(Failure::Interrupted) => ExitCode::from(INTERRUPTED_STATUS),
        Err(Failure::Message(message)) => {
            note(format_args!("error: {message}"));
            ExitCode::from(2)
        }
    }
}
