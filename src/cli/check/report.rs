//! What `check` prints, and the scenes that it writes.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use bevy::prelude::*;
use serde_json::json;

use super::{Case, CheckArgs, Found, picture};
use crate::{
    ai::watchdogs::AiFault,
    cli::output::{self, Failure, write_whole},
    game::settings::CheckSettings,
};

/// The text lists so many faults of each rule. JSON has them all.
const LISTED_OF_EACH_RULE: usize = 5;

pub(super) fn make_folder(folder: &Path) -> Result<(), Failure> {
    let made = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    made.map(drop)
        .map_err(|error| Failure::Message(format!("--shrink {}: cannot be written: {error}", folder.display())))
}

/// Writes the scene, its map and its picture under a name that nothing in the folder has.
pub(super) fn write_scene(app: &mut App, folder: &Path, case: &Case, fault: &AiFault) -> Result<PathBuf, Failure> {
    let stem = format!("{}-{}", fault.rule, case.scenario.seed());
    let numbered = (1..).map(|copy| if copy == 1 { stem.clone() } else { format!("{stem}-{copy}") });
    let mut names =
        numbered.map(|stem| ["toml", "map", "svg"].map(|extension| folder.join(format!("{stem}.{extension}"))));
    let [scene, map, picture] = names.find(|paths| paths.iter().all(|path| !path.exists())).unwrap_or_default();

    let mut settings = (*case.scenario.settings).clone();
    let bot = case.bot.name();
    settings.check = CheckSettings { bot, upgrades: case.takes_upgrades, ticks: case.ticks, shows_fault: true };
    settings.level = map.to_string_lossy().into_owned();
    write_whole(&map, &(case.scenario.level.grid.rows().join("\n").replace('@', "#") + "\n"))?;
    write_whole(&picture, &picture::draw(app, case, fault))?;
    write_whole(&scene, &format!("# {fault}\n"))?;
    settings.save(&scene)?;
    Ok(scene)
}

pub(super) fn print(found: &[Found], runs: usize, args: &CheckArgs) -> Result<(), Failure> {
    if args.json {
        let entry = |Found { seed, fault, scene, .. }: &Found| {
            let mut entry = json!({ "rule": fault.rule, "seed": seed, "tick": fault.tick, "ids": fault.ids });
            scene.iter().for_each(|scene| entry["scene"] = scene.to_string_lossy().into());
            entry
        };
        return output::print(json!({ "runs": runs, "faults": found.iter().map(entry).collect::<Vec<_>>() }));
    }
    let mut by_rule: BTreeMap<_, Vec<&Found>> = BTreeMap::new();
    found.iter().for_each(|found| by_rule.entry(found.fault.rule).or_default().push(found));
    let mut text = String::new();
    for (rule, found) in by_rule {
        for Found { seed, fault, scene, .. } in found.iter().take(LISTED_OF_EACH_RULE) {
            text += &format!("seed {seed}: {fault}\n");
            text.extend(scene.iter().map(|scene| format!("  {}\n", scene.display())));
        }
        if found.len() > LISTED_OF_EACH_RULE {
            text += &format!("  and {rule} in {} more runs\n", found.len() - LISTED_OF_EACH_RULE);
        }
    }
    let count = |number: usize, noun: &str| format!("{number} {noun}{}", if number == 1 { "" } else { "s" });
    text += &format!(
        "{} in {}.",
        if found.is_empty() { "No faults".into() } else { count(found.len(), "fault") },
        count(runs, "run")
    );
    match found.first().map(|found| &found.scene) {
        Some(Some(_)) => text += " Open a scene with --settings to see it in the lab, or to `check` it again.",
        Some(None) => text += " Add --shrink DIR to get a small scene of each.",
        None => {}
    }
    output::print(text)
}
