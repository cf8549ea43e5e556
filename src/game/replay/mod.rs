//! A run as a pure function of its settings, level and commands: starting one, recording it,
//! playing it back and rewinding it.

mod edit;
mod format;
mod headless;
mod keyframe;
mod packing;
mod recorder;
mod releases;
mod scenario;
mod session;
mod snapshots;
mod store;
mod tape;
#[cfg(test)]
mod tests;

use bevy::prelude::*;

pub(crate) use edit::Edit;
pub(crate) use format::{RULES_REVISION, Replay};
pub use headless::HostedScenario;
pub(crate) use headless::headless_app;
pub(crate) use keyframe::Keyframe;
pub(crate) use recorder::Recorder;
pub use scenario::Scenario;
pub(crate) use session::{Rewind, Session};
pub(crate) use store::ReplayStore;

use crate::{
    ai::sim::ManualTicks,
    game::{
        rules::{PlayerInput, SurvivalPlugin},
        settings,
    },
};

/// All the rules, with nothing to tick them: the app calls [`Session::step`].
pub(crate) struct GamePlugin;

impl Plugin for GamePlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(ManualTicks).init_resource::<PlayerInput>().add_plugins((SurvivalPlugin, settings::plugin));
    }
}
