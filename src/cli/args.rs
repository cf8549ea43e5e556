//! The flags that commands share, and those of the simple commands.

use std::{fmt, path::PathBuf, str::FromStr};

use super::{
    assignment::{Assignment, assign},
    bots::BotKind,
};
use crate::{
    ai::files::InputError,
    game::{replay::Scenario, settings::SettingsFile},
};

#[derive(clap::Args, Clone)]
pub(super) struct RunArgs {
    /// The seed [default: 12345, or a fresh one for a played run]
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u32>,
    /// citadel, abbey, keep, moor, crypt, generated, or a Tiled, LDtk or text map; FILE#Level picks an LDtk level [default: keep]
    #[arg(long, value_name = "NAME|FILE")]
    pub(super) level: Option<String>,
    /// A layer that is wall; may be repeated
    #[arg(long = "wall-layer", value_name = "NAME")]
    pub(super) wall_layers: Vec<String>,
    /// The class or name of objects and tiles that are wall; may be repeated
    #[arg(long = "wall-class", value_name = "NAME")]
    pub(super) wall_classes: Vec<String>,
    /// A property that marks a wall; may be repeated
    #[arg(long = "wall-property", value_name = "NAME[=VALUE]")]
    pub(super) wall_properties: Vec<String>,
    /// Have the map's objects place nothing, whatever they are called
    #[arg(long)]
    pub(super) no_markers: bool,
    /// Keep the map's collision shapes exact, in place of the cells that they cover
    #[arg(long)]
    pub(super) exact_shapes: bool,
    /// A TOML file laid over the default settings
    #[arg(long, value_name = "FILE")]
    pub(super) settings: Option<PathBuf>,
    /// Change one setting, such as kinds.hound.speed=450; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    pub(super) set: Vec<Assignment>,
    /// Write the replay here
    #[arg(long, value_name = "FILE")]
    pub(super) record: Option<PathBuf>,
}

impl RunArgs {
    /// The settings file with these flags laid over it.
    pub(super) fn settings(&self) -> Result<SettingsFile, InputError> {
        let mut file = self.settings.as_deref().map_or_else(|| Ok(SettingsFile::default()), SettingsFile::load)?;
        let settings = &mut file.settings;
        settings.seed = self.seed.or(settings.seed);
        if let Some(level) = &self.level {
            settings.level.clone_from(level);
        }
        for (key, flags) in [
            (&mut settings.wall_layers, &self.wall_layers),
            (&mut settings.wall_classes, &self.wall_classes),
            (&mut settings.wall_properties, &self.wall_properties),
        ] {
            if !flags.is_empty() {
                key.clone_from(flags);
            }
        }
        settings.markers &= !self.no_markers;
        settings.exact_shapes |= self.exact_shapes;
        assign(&mut file, &self.set)?;
        Ok(file)
    }
}

/// `A-B` with both ends included, or one seed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct SeedRange {
    pub(super) first: u32,
    pub(super) last: u32,
}

impl SeedRange {
    /// More would be a slip of the finger, and would take days.
    const MAX_COUNT: u32 = 100_000;

    pub(super) fn count(self) -> usize {
        (self.last - self.first) as usize + 1
    }

    /// `index` is below [`Self::count`].
    pub(super) fn nth(self, index: usize) -> u32 {
        self.first + index as u32
    }
}

impl FromStr for SeedRange {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        let (Ok(first), Ok(last)) = (first.trim().parse::<u32>(), last.trim().parse::<u32>()) else {
            return Err(format!("expected a range such as 1-40, or one seed; seeds go from 0 to {}", u32::MAX));
        };
        match last.checked_sub(first) {
            None => Err(format!("the range runs backward; did you mean {last}-{first}?")),
            Some(Self::MAX_COUNT..) => Err(format!("a range holds up to {} seeds", Self::MAX_COUNT)),
            Some(_) => Ok(Self { first, last }),
        }
    }
}

impl fmt::Display for SeedRange {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.count() {
            1 => write!(formatter, "{}", self.first),
            _ => write!(formatter, "{}-{}", self.first, self.last),
        }
    }
}

#[derive(clap::Args)]
pub(super) struct RecordArgs {
    /// Write every body's position and goal as CSV
    #[arg(long, value_name = "FILE")]
    pub(super) trace: Option<PathBuf>,
    /// Trace one tick in N
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    pub(super) trace_every: u32,
    /// Write each change of an enemy's state as a line of JSON
    #[arg(long, value_name = "FILE")]
    pub(super) events: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    pub(super) json: bool,
    /// Threads to use, counting the caller [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub(super) threads: Option<u16>,
}

#[derive(clap::Args)]
pub(super) struct BotArgs {
    /// Stop a run after this many ticks, at 60 a second [default: 36000, or until its last objective is due]
    #[arg(long, value_name = "N")]
    ticks: Option<u32>,
    /// Who plays
    #[arg(long, value_enum, default_value_t = BotKind::Still)]
    pub(super) bot: BotKind,
    /// Have the bot take no upgrades
    #[arg(long)]
    pub(super) no_upgrades: bool,
}

impl BotArgs {
    pub(super) fn ticks_for(&self, scenario: &Scenario) -> u32 {
        self.ticks.unwrap_or_else(|| scenario.usual_ticks())
    }
}

#[derive(clap::Parser)]
pub(super) struct SimArgs {
    #[command(flatten)]
    pub(super) run: RunArgs,
    #[command(flatten)]
    pub(super) play: BotArgs,
    #[command(flatten)]
    pub(super) records: RecordArgs,
}

#[derive(clap::Args)]
pub(super) struct ReplayArgs {
    pub(super) file: PathBuf,
    /// Play it with no window and compare its checksums; --trace, --events and --json do so too
    #[arg(long)]
    pub(super) verify: bool,
    /// Open the window, or begin the trace and the events, at this tick
    #[arg(long, value_name = "TICK", default_value_t = 0)]
    pub(super) from: u32,
    #[command(flatten)]
    pub(super) records: RecordArgs,
}

#[derive(clap::Args)]
#[command(mut_arg("record", |record| record.hide(true)))]
#[command(mut_arg("seed", |seed| seed.help("The seed of a generated level [default: 12345]")))]
pub(super) struct InspectArgs {
    #[command(flatten)]
    pub(super) run: RunArgs,
    /// Route the queries of a Moving AI .scen file
    #[arg(long, value_name = "FILE")]
    pub(super) scen: Option<PathBuf>,
    /// Print the result as JSON, with the grid and the routes
    #[arg(long)]
    pub(super) json: bool,
}

#[derive(clap::Args)]
pub(super) struct DuelArgs {
    /// Print the result as JSON
    #[arg(long)]
    pub(super) json: bool,
    /// Draw each style's trail as an SVG picture
    #[arg(long, value_name = "FILE")]
    pub(super) trails: Option<PathBuf>,
}
