//! Enters a finished run among the best runs and toward the goals, if it was played by the standard rules.

use std::path::Path;

use bevy::prelude::*;

use crate::{
    ai::sim::SimClock,
    game::{
        replay::{RULES_REVISION, Session},
        rules::{Armory, Outcome, RunStatus},
        settings::Settings,
        view::stored::{self, BestRun, BestRuns, GOALS, Mode, Progress},
    },
};

/// How the run stands among the best runs on its level.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub(in crate::game::view) enum Standing {
    #[default]
    Unfinished,
    Counted {
        /// From 1.
        place: Option<usize>,
        /// The names of the tier and the cards that it has opened.
        opened: Vec<String>,
    },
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
    if session.tampered || !has_standard_rules(settings, world.resource()) {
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
        mode: Mode::of(&settings.waves),
        rules: RULES_REVISION,
    };
    let opened = make_progress(world, &run);
    stored::change(world, |best: &mut BestRuns| best.add(run.clone()));
    let place = world.resource::<BestRuns>().on(&run.level, run.mode).position(|other| *other == run);
    world.insert_resource(Standing::Counted { place: place.map(|index| index + 1), opened });
}

fn make_progress(world: &mut World, run: &BestRun) -> Vec<String> {
    let top_tier = |world: &World| world.resource::<Progress>().top_tier(world.resource());
    let (old_top, unlocked) = (top_tier(world), &world.resource::<Progress>().unlocked);
    let met = GOALS.iter().filter(|goal| !unlocked.contains(goal.reward) && (goal.is_met)(world));
    let rewards: Vec<&str> = met.map(|goal| goal.reward).collect();
    if run.won || !rewards.is_empty() {
        stored::change(world, |progress: &mut Progress| {
            progress.tier_won = progress.tier_won.max(if run.won { run.mode.tier } else { 0 });
            progress.unlocked.extend(rewards.iter().map(|&reward| reward.to_owned()));
        });
    }
    let tier = Some(top_tier(world)).filter(|&tier| tier > old_top).map(|tier| Mode { tier, endless: false }.name());
    tier.into_iter().chain(rewards.iter().map(|name| world.resource::<Armory>().title_of(name).to_owned())).collect()
}

/// A level's name without its folder.
pub(crate) fn level_title(level: &str) -> String {
    Path::new(level).file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Whether it differs from the defaults only in the seed, level, loadout, mode, and cards that have been unlocked.
fn has_standard_rules(settings: &Settings, progress: &Progress) -> bool {
    let mut standard = Settings { seed: settings.seed, ..default() }.with_level_of(settings);
    standard.player.loadout.clone_from(&settings.player.loadout);
    Mode::of(&settings.waves).choose(&mut standard.waves);
    let [standard, played] = [standard, settings.clone()].map(|mut settings| {
        progress.unlock_in(&mut settings);
        settings.to_tree()
    });
    standard == played
}
