//! What enemies do once they know of a target.

mod links;
mod shooting;
mod steer;
mod studies;

use bevy::prelude::*;

pub(crate) use steer::PursuitMemory;
pub(super) use steer::steer;
pub(crate) use studies::Studies;

use super::{EnemyPlugin, LearningSettings};
use crate::ai::{
    locomotion::Crossed,
    nav::NavMesh,
    perception::{SensesOn, index_targets},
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
        let follow = links::follow_through.run_if(|crossed: Res<Crossed>| !crossed.0.is_empty());
        app.add_systems(SimTick, follow.in_set(Stage::Field).after(index_targets));
        let systems = (studies::study_targets, steer).chain();
        app.add_systems(SimTick, systems.in_set(Stage::Steer).run_if(resource_exists::<NavMesh>));
    }
}
