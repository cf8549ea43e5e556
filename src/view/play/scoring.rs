//! Enters a finished run among the best runs, if it was played by the standard rules.

use std::path::Path;

use bevy::prelude::*;

use super::{DataFolder, report};
use crate::{
    replay::Session,
    settings::Settings,
    sim::SimClock,
    survival::{Outcome, RunStatus},
    view::best_runs::{BestRun, BestRuns},
};

/// How the run stands among the best runs on its level.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::view) enum Standing {
    #[default]
    Unfinished,
    /// From 1.
    Place(usize),
    Unplaced,
    /// It was edited, rewound, played back, or played with other settings.
    NotCounted,
}

pub(super) fn score_run(world: &mut World) {
    let (session, status) = (world.resource::<Session>(), world.resource::<RunStatus>());
    if status.outcome == Outcome::Running {
        world.resource_mut::<Standing>().set_if_neq(Standing::Unfinished);
        return;
    } else if *world.resource::<Standing>() != Standing::Unfinished {
        return;
    }
    let settings = &session.scenario.settings;
    if session.tampered || !has_standard_rules(settings) {
        world.insert_resource(Standing::NotCounted);
        return;
    }
    let run = BestRun {
        level: level_title(&settings.level),
        loadout: settings.player.loadout.clone(),
        seed: session.scenario.seed(),
        won: status.outcome == Outcome::Won,
        ticks: world.resource::<SimClock>().tick,
        kills: status.kills,
        player_level: status.level(),
    };
    let added = world.resource::<DataFolder>().visit(|folder| BestRuns::add(folder, run.clone()));
    let best = or_report(world, added, "saved");
    let place = best.on_level(&run.level).position(|other| *other == run);
    world.insert_resource(place.map_or(Standing::Unplaced, |index| Standing::Place(index + 1)));
}

pub(in crate::view) fn load_best_runs(world: &mut World) -> BestRuns {
    let loaded = world.resource::<DataFolder>().visit(|folder| BestRuns::load(folder));
    or_report(world, loaded, "read")
}

fn or_report(world: &mut World, result: Result<BestRuns, String>, verb: &str) -> BestRuns {
    let mut best = result.unwrap_or_else(|error| BestRuns {
        runs: Vec::new(),
        notice: Some(format!("best runs cannot be {verb}: {error}")),
    });
    if let Some(notice) = best.notice.take() {
        report(world, notice);
    }
    best
}

/// A level's name without its folder.
pub(in crate::view) fn level_title(level: &str) -> String {
    Path::new(level).file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Whether it differs from the defaults only in the seed, level and loadout.
fn has_standard_rules(settings: &Settings) -> bool {
    let mut standard = Settings { seed: settings.seed, ..default() }.with_level_of(settings);
    standard.player.loadout.clone_from(&settings.player.loadout);
    standard.to_tree() == settings.to_tree()
}
