//! The watchdogs on the game's own runs, for `check` and the lab.

use bevy::prelude::*;

use crate::{
    ai::{
        sim::{SimStage, SimTick},
        watchdogs::{WatchdogPlugin, Watchdogs, Watching},
    },
    game::{rules::RunStatus, settings::Settings},
};

pub(crate) struct WatchedGamePlugin;

impl Plugin for WatchedGamePlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(WatchdogPlugin).add_systems(SimTick, blame.after(SimStage::Finish).before(Watching));
    }
}

fn blame(mut watchdogs: ResMut<Watchdogs>, status: Res<RunStatus>) {
    status.last_hurt_by.into_iter().for_each(|kind| watchdogs.blame(kind));
}

/// Forgets the last run, and takes on a scene's expectations. One with no time of its own gets
/// `run_seconds`, if the run's length is known.
pub(crate) fn watch_afresh(world: &mut World, settings: &Settings, run_seconds: Option<f32>) {
    let mut watchdogs = Watchdogs::default();
    for expect in &settings.expect {
        match expect.within.or(run_seconds) {
            _ if expect.never => watchdogs.forbid(&expect.kind, expect.state),
            Some(seconds) => watchdogs.expect(&expect.kind, expect.state, seconds),
            None => {}
        }
    }
    world.insert_resource(watchdogs);
}
