//! What enemies do once they know of the player.

mod chase;
mod flank;
mod habits;
mod steer;
pub mod styles;

use std::collections::BTreeMap;

use bevy::{ecs::system::RunSystemOnce, prelude::*};

pub use chase::{Aim, Chase};
pub(crate) use habits::{Habit, Habits};
pub(crate) use steer::PursuitMemory;

use super::{EnemyPlugin, LearningSettings, senses::SensesOn};
use crate::{
    movement::index_bodies,
    nav::NavMesh,
    sim::{Part, SimTick, Stage, TrackState, require},
};

/// Gives enemies their senses, and has them pursue, search for and flee from the
/// [`Player`](crate::Player). It brings in the movement and navigation plugins.
#[derive(Default)]
pub struct PursuitPlugin;

impl Plugin for PursuitPlugin {
    fn build(&self, app: &mut App) {
        require(app, EnemyPlugin);
        app.insert_resource(SensesOn)
            .init_resource::<Styles>()
            .init_tracked::<LearningSettings>(Part::Settings)
            .init_tracked::<Habits>(Part::Minds);
        let systems = (habits::study_player, steer::steer).chain();
        app.add_systems(SimTick, systems.in_set(Stage::Steer).run_if(resource_exists::<NavMesh>));
    }
}

/// Has hunters that were just placed make their first plans, which would otherwise all fall on one tick.
pub(crate) fn plan_ahead(world: &mut World) {
    world
        .run_system_once(index_bodies)
        .and_then(|()| world.run_system_once(steer::steer))
        .expect("the plugins are there");
}

type Style = fn(&Chase) -> Aim;

pub(crate) const BUILT_IN_STYLES: [&str; 9] =
    ["direct", "axis", "line", "path", "intercept", "intercept_exact", "intercept_learned", "flock", "evade"];

#[derive(Resource)]
struct Styles(BTreeMap<String, Style>);

impl Default for Styles {
    fn default() -> Self {
        use styles::*;
        let functions: [Style; BUILT_IN_STYLES.len()] =
            [direct, axis, line, path, intercept, intercept_exact, intercept_learned, flock, evade];
        Self(BUILT_IN_STYLES.map(String::from).into_iter().zip(functions).collect())
    }
}

/// Registers pursuit styles of your own.
pub trait AddPursuitStyle {
    /// Kinds whose `pursuit` is `name` will ask `style` where to head. A built-in name is replaced.
    fn add_pursuit_style(&mut self, name: &str, style: fn(&Chase) -> Aim) -> &mut Self;
}

impl AddPursuitStyle for App {
    fn add_pursuit_style(&mut self, name: &str, style: fn(&Chase) -> Aim) -> &mut Self {
        let mut styles = self.world_mut().get_resource_or_insert_with(Styles::default);
        styles.0.insert(name.to_owned(), style);
        self
    }
}
