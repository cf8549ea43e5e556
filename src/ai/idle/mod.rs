//! What enemies do while they know nothing of the player.

mod choice;

use bevy::prelude::*;

pub(super) use choice::IdleChooser;

use super::{
    DEFAULTS, EnemyPlugin, EnemyState, Kinds,
    plan::{Navigation, Walker},
};
use crate::{
    nav::{NavMesh, PointPicker, RouteQueue},
    schema::{embedded, settings_section},
    sim::{Clock, Part, SimTick, Stage, TrackState, require},
};

/// Has unaware enemies wait, look around or patrol, by a weighted roll from their own random
/// stream. Without it they just stand. It brings in the movement and navigation plugins.
#[derive(Default)]
pub struct IdleBehaviorPlugin;

impl Plugin for IdleBehaviorPlugin {
    fn build(&self, app: &mut App) {
        require(app, EnemyPlugin);
        app.init_tracked::<IdleSettings>(Part::Settings).init_resource::<PointPicker>();
        app.add_systems(SimTick, act_idle.in_set(Stage::Idle).run_if(resource_exists::<NavMesh>));
    }
}

settings_section! {
    /// The idle weights and timings. Change the resource at any time; the weights need no
    /// particular sum, and one that is not a positive number is never chosen.
    #[derive(Resource)]
    #[non_exhaustive]
    pub struct IdleSettings {
        /// The weight of standing still.
        pub wait: f32 => Weight,
        /// The weight of sweeping the view round.
        pub look_around: f32 => Weight,
        /// The weight of strolling to a point nearby.
        pub short_patrol: f32 => Weight,
        /// How far away a patrol point may be.
        pub patrol_radius: f32 => Number(0.0, 10_000.0, "cm"),
        /// The share of its full speed at which an enemy patrols.
        pub patrol_pace: f32 => Number(0.05, 1.0, "share"),
        /// The mean length of a wait.
        pub wait_seconds: f32 => Number(0.05, 600.0, "s"),
        /// The time for a full sweep of the view.
        pub look_seconds: f32 => Number(0.05, 600.0, "s"),
    }
}

impl Default for IdleSettings {
    fn default() -> Self {
        embedded(DEFAULTS, "idle")
    }
}

impl IdleSettings {
    /// In the order of [`EnemyState::IDLE`].
    pub(crate) fn weights(&self) -> [f32; 3] {
        [self.wait, self.look_around, self.short_patrol]
    }
}

fn act_idle(
    mut enemies: Query<Walker>,
    (settings, kinds, mesh, queue): (Res<IdleSettings>, Res<Kinds>, Res<NavMesh>, Res<RouteQueue>),
    clock: Res<Clock>,
) {
    let navigation = Navigation { mesh: &mesh, queue: &queue, clock: *clock };
    let busy = enemies
        .iter_mut()
        .filter(|walker| matches!(walker.brain.state, EnemyState::LookAround | EnemyState::ShortPatrol));
    busy.for_each(|mut walker| {
        if walker.brain.state == EnemyState::LookAround {
            walker.sweep_view(settings.look_seconds, navigation.clock);
        } else if walker.plan.goal.is_some() && walker.plan.replan_at <= clock.tick {
            walker.walk_to_goal(1.0, kinds[walker.enemy.kind].speed * settings.patrol_pace, navigation);
        }
    });
}
