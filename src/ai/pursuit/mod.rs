//! What enemies do once they know of a target.

mod blind;
mod chase;
mod flank;
mod habits;
mod patience;
mod shooting;
mod steer;
pub mod styles;

use bevy::prelude::*;

pub use chase::{Aim, Chase};
pub(crate) use habits::{Habit, Habits, Studies};
pub(crate) use steer::PursuitMemory;
pub(super) use steer::steer;

use super::{Behaviours, EnemyPlugin, LearningSettings, custom::ask_decisions, decide::decide, senses::SensesOn};
use crate::{
    nav::NavMesh,
    sim::{Part, SimTick, Stage, Track, require},
};

/// Gives enemies their senses, and has them pursue, search for and flee from each
/// [`Player`](crate::Player), [`Target`](crate::Target) and enemy of a hostile
/// [`Faction`](crate::Faction). It brings in the movement and navigation plugins.
#[derive(Default)]
pub struct PursuitPlugin;

impl Plugin for PursuitPlugin {
    fn build(&self, app: &mut App) {
        require(app, EnemyPlugin);
        app.insert_resource(SensesOn)
            .register_type::<LearningSettings>()
            .track_fresh::<LearningSettings>(Part::Settings, "learning")
            .track_fresh::<Studies>(Part::Minds, "habits");
        let ask = ask_decisions.run_if(|behaviours: Res<Behaviours>| behaviours.has_decisions());
        let systems = (
            ask.before(decide).in_set(Stage::Decide),
            (habits::study_targets, patience::wait_or_barge.run_if(patience::is_due), steer)
                .chain()
                .in_set(Stage::Steer),
        );
        app.add_systems(SimTick, systems.run_if(resource_exists::<NavMesh>));
    }
}
