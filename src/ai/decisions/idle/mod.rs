//! What enemies do while they know of no target and have no orders.

mod action;
mod choice;

use bevy::prelude::*;

pub(super) use choice::IdleChooser;

use super::{
    Behaviours, Brain, EnemyPlugin, EnemyState, IdleSettings, Plan,
    orders::Obey,
    plan::{DueQuery, due_walkers, sweep_view},
    tactics::Manoeuvres,
};
use crate::ai::{
    locomotion::{Navigation, Walker},
    nav::{NavMesh, PointPicker},
    sim::{Part, SimTick, Stage, Track, require},
};

/// Has unaware enemies wait, look around or patrol, by a weighted roll from their own random
/// stream. Without it they just stand. It brings in the movement and navigation plugins.
#[derive(Default)]
pub struct IdleBehaviorPlugin;

impl Plugin for IdleBehaviorPlugin {
    fn build(&self, app: &mut App) {
        require(app, EnemyPlugin);
        app.track_fresh::<IdleSettings>(Part::Settings, "idle")
            .register_type::<IdleSettings>()
            .init_resource::<PointPicker>();
        let hosts_actions = action::perform.run_if(|behaviours: Res<Behaviours>| !behaviours.actions.is_empty());
        let systems = (act_idle, hosts_actions).chain().after(Manoeuvres).before(Obey);
        app.add_systems(SimTick, systems.in_set(Stage::Idle).run_if(resource_exists::<NavMesh>));
    }
}

type Actor = (Walker, &'static Brain, &'static mut Plan);

fn act_idle(mut enemies: ParamSet<(DueQuery, Query<Actor>)>, navigation: Navigation, settings: Res<IdleSettings>) {
    let clock = *navigation.clock;
    let is_busy = |brain: &Brain| matches!(brain.state, EnemyState::LookAround | EnemyState::ShortPatrol);
    let busy = due_walkers(&enemies.p0(), clock.tick, is_busy);
    let mut enemies = enemies.p1();
    for entity in busy {
        let Ok((mut walker, brain, mut plan)) = enemies.get_mut(entity) else {
            continue;
        };
        if brain.state == EnemyState::LookAround {
            sweep_view(&mut walker.body, *walker.id, settings.look_seconds, clock);
        } else if plan.goal.is_some() && plan.arrived_at.is_none() {
            plan.walk_to_goal(&mut walker, |to| to.strolling(settings.patrol_pace), &navigation);
        }
    }
}
