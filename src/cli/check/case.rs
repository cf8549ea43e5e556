//! One run under the watchdogs.

use bevy::prelude::*;
use clap::ValueEnum;

use crate::{
    ai::{
        sim::{SimClock, TICKS_PER_SECOND},
        watchdogs::{AiFault, Watchdog, Watchdogs},
    },
    cli::{
        batch::is_interrupted,
        bots::{Bot, BotKind},
    },
    game::{
        replay::{Rewind, Scenario, Session},
        rules::{Outcome, RunStatus},
        settings::Fault,
        watched_game::{WatchedGamePlugin, watch_afresh},
    },
};

/// The length of a run with no waves, unless something says otherwise.
const SCENE: u32 = 120 * TICKS_PER_SECOND;

#[derive(Clone)]
pub(super) struct Case {
    pub(super) scenario: Scenario,
    pub(super) bot: BotKind,
    pub(super) takes_upgrades: bool,
    pub(super) ticks: u32,
}

impl Case {
    /// As the scene's own `[check]` table has it.
    pub(super) fn of(scenario: Scenario) -> Self {
        let (check, usual) =
            (&scenario.settings.check, if scenario.settings.waves.enabled { scenario.usual_ticks() } else { SCENE });
        let bot = BotKind::from_str(&check.bot, false).unwrap_or(BotKind::Still);
        Self { bot, takes_upgrades: check.upgrades, ticks: if check.ticks > 0 { check.ticks } else { usual }, scenario }
    }

    pub(super) fn bot(&self) -> Result<Bot, Fault> {
        Bot::new(self.bot, self.takes_upgrades, &self.scenario)
    }

    /// The first fault of each rule. It stops early once `until` has one. `observe` gets the world at the
    /// start and after each tick.
    pub(super) fn play(
        &self,
        app: &mut App,
        until: Option<Watchdog>,
        mut observe: impl FnMut(&mut World),
    ) -> Vec<AiFault> {
        let Ok(mut bot) = self.bot() else {
            return Vec::new();
        };
        if !app.is_plugin_added::<WatchedGamePlugin>() {
            app.add_plugins(WatchedGamePlugin);
        }
        Session::start(app.world_mut(), self.scenario.clone(), Rewind::FromStart);
        let length = self.ticks as f32 * app.world().resource::<SimClock>().dt;
        watch_afresh(app.world_mut(), &self.scenario.settings, Some(length));
        observe(app.world_mut());
        let mut faults: Vec<AiFault> = Vec::new();
        for _ in 0..self.ticks {
            let is_over = app.world().resource::<RunStatus>().outcome != Outcome::Running;
            if is_over || is_interrupted() || faults.iter().any(|fault| Some(fault.rule) == until) {
                break;
            }
            let input = bot.play(app.world_mut());
            app.insert_resource(input).update();
            observe(app.world_mut());
            for fault in app.world_mut().resource_mut::<Watchdogs>().take_faults() {
                if faults.iter().all(|earlier| earlier.rule != fault.rule) {
                    faults.push(fault);
                }
            }
        }
        faults
    }
}
