//! The settings that a sweep compares, and the command that plays one of their runs alone.

use std::{path::PathBuf, str::FromStr, sync::Arc};

use super::SweepArgs;
use crate::{
    ai::{
        files::{InputError, quoted},
        level::WallChoice,
    },
    cli::{
        args::{RunArgs, SeedRange},
        assignment::{Assignment, OPENERS},
        bots::Bot,
        output::{Failure, Progress},
        simulate::inputs_of,
    },
    game::{
        replay::Scenario,
        settings::{SettingsFile, toml_shape},
    },
};

const MAX_VALUES: usize = 32;

/// `KEY=V1,V2,...`.
#[derive(Clone)]
pub(in crate::cli) struct Variation(Vec<Assignment>);

impl FromStr for Variation {
    type Err = String;

    fn from_str(argument: &str) -> Result<Self, String> {
        let (key, list) = argument.split_once('=').ok_or("expected KEY=V1,V2, such as kinds.hound.speed=300,450")?;
        let values = split_values(list);
        if values.len() > MAX_VALUES {
            return Err(format!("there are {} values, and the limit is {MAX_VALUES}", values.len()));
        }
        values.into_iter().map(|value| Assignment::new("--vary", key, value)).collect::<Result<_, _>>().map(Self)
    }
}

/// Splits at the commas that are outside TOML's lists, tables and quotes.
fn split_values(list: &str) -> Vec<&str> {
    let (mut values, mut rest) = (Vec::new(), list.trim());
    loop {
        let enclosed = if rest.starts_with(OPENERS) { toml_shape::enclosed_length(rest) } else { 0 };
        let Some(comma) = rest[enclosed..].find(',').map(|comma| enclosed + comma) else {
            values.push(rest);
            return values;
        };
        values.push(rest[..comma].trim_end());
        rest = rest[comma + 1..].trim_start();
    }
}

pub(super) struct Variant {
    pub(super) name: String,
    /// No run goes on for longer.
    pub(super) ticks: u32,
    /// The flags that give `sim` these settings.
    flags: RunArgs,
    file: SettingsFile,
    /// At the first seed.
    scenario: Scenario,
}

impl Variant {
    /// Each value of `--vary` with the settings of `--settings`, and then with those of `--against`.
    pub(super) fn all(args: &SweepArgs) -> Result<Vec<Self>, Failure> {
        let values: Vec<Option<&Assignment>> =
            args.vary.as_ref().map_or(vec![None], |Variation(values)| values.iter().map(Some).collect());
        if args.run.set.iter().chain(values.iter().copied().flatten()).any(|assignment| assignment.key == "seed") {
            return Err(Failure::Message(
                "`seed` cannot be set or varied in a sweep; --seeds chooses the seeds".into(),
            ));
        }
        let files = [&args.run.settings].into_iter().chain(args.against.is_some().then_some(&args.against));
        let mut variants = Vec::new();
        for settings in files {
            let file_name = settings.as_ref().map_or("defaults".into(), |path| path.display().to_string());
            for &value in &values {
                let name = match value {
                    Some(value) if args.against.is_some() => format!("{file_name}, {value}"),
                    Some(value) => value.to_string(),
                    None => file_name.clone(),
                };
                let mut flags =
                    RunArgs { seed: Some(args.seeds.first), settings: settings.clone(), ..args.run.clone() };
                flags.set.extend(value.cloned());
                let file = flags.settings()?;
                let scenario = Scenario::open(&file)?;
                let variant = Self {
                    name: name.replace(char::is_control, " "),
                    ticks: args.play.ticks_for(&scenario),
                    flags,
                    file,
                    scenario,
                };
                variant.bot(args, &variant.scenario)?;
                variants.push(variant);
            }
        }
        Ok(variants)
    }

    pub(super) fn inputs(&self) -> Vec<PathBuf> {
        inputs_of(&self.flags, &self.scenario)
    }

    pub(super) fn warnings(&self) -> &[String] {
        &self.scenario.level.warnings
    }

    pub(super) fn level_name(&self) -> &str {
        &self.scenario.level.name
    }

    pub(super) fn level_differs_by_seed(&self) -> bool {
        self.scenario.settings.level == "generated"
    }

    /// A point of the settings may be in a wall for one seed only. That is better known before any run.
    pub(super) fn check_seeds(&self, seeds: SeedRange) -> Result<(), InputError> {
        if self.level_differs_by_seed() {
            let progress = Progress::new("Checking levels");
            for index in 0..seeds.count() {
                self.scenario(seeds.nth(index))?;
                progress.show(index, seeds.count());
            }
        }
        Ok(())
    }

    /// No file is read again, so one that is edited during a sweep does not change it.
    pub(super) fn scenario(&self, seed: u32) -> Result<Scenario, InputError> {
        if self.level_differs_by_seed() {
            let mut file = self.file.clone();
            file.settings.seed = Some(seed);
            return Scenario::open(&file).map_err(|error| InputError::new(format!("--seeds: seed {seed}"), error));
        }
        let mut scenario = self.scenario.clone();
        Arc::make_mut(&mut scenario.settings).seed = Some(seed);
        Ok(scenario)
    }

    pub(super) fn bot(&self, args: &SweepArgs, scenario: &Scenario) -> Result<Bot, InputError> {
        Bot::new(args.play.bot, !args.play.no_upgrades, scenario).map_err(|fault| self.file.error(&fault))
    }

    /// The `sim` command that plays one run again, quoted for this system's shell.
    pub(super) fn command(&self, args: &SweepArgs, seed: u32) -> String {
        // Every field is named, so that a new flag cannot be left out of the command.
        let RunArgs {
            seed: _,
            record: _,
            level,
            wall_layers,
            wall_classes,
            wall_properties,
            no_markers,
            exact_shapes,
            settings,
            set,
        } = &self.flags;
        let mut options = vec![("--seed", seed.to_string())];
        options.extend(settings.iter().map(|path| ("--settings", path.display().to_string())));
        options.extend(level.iter().map(|level| ("--level", level.clone())));
        let walls = WallChoice { layers: wall_layers, classes: wall_classes, properties: wall_properties };
        options.extend(walls.flags().map(|(flag, value)| (flag, value.clone())));
        options.extend(set.iter().map(|assignment| ("--set", assignment.to_string())));
        options.extend([("--bot", args.play.bot.name()), ("--ticks", self.ticks.to_string())]);

        let mut command = concat!(env!("CARGO_PKG_NAME"), " sim").to_owned();
        for (flag, value) in options {
            // After a space, a value that starts with a dash would be read as a flag.
            let joint = if value.starts_with('-') { '=' } else { ' ' };
            command += &format!(" {flag}{joint}{}", quoted(&value));
        }
        command
            + if *no_markers { " --no-markers" } else { "" }
            + if *exact_shapes { " --exact-shapes" } else { "" }
            + if args.play.no_upgrades { " --no-upgrades" } else { "" }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commas_inside_a_value_do_not_split_it() {
        assert_eq!(split_values("1, 2.5,path"), ["1", "2.5", "path"]);
        assert_eq!(split_values("[[1,2],[3,4]],[]"), ["[[1,2],[3,4]]", "[]"]);
        assert_eq!(split_values(r#""a,\",b",{x=1,y='},'},it's"#), [r#""a,\",b""#, "{x=1,y='},'}", "it's"]);
    }
}
