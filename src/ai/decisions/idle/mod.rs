//! What enemies do while they know of no target and have no orders.

mod action;
mod choice;

use bevy::prelude::*;

pub(super) use choice::IdleChooser;

use super::{
    Behaviours, EnemyPlugin, EnemyState, IdleSettings,
    orders::Obey,
    plan::{Navigation, PlanQuery, Walker, due_walkers},
};
use crate::ai::{
    nav::{NavMesh, PointPicker},
    sim::{Part, SimTick, Stage, Track, require},
    world::Kinds,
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
        let systems = (act_idle, hosts_actions).chain().before(Obey);
        app.add_systems(SimTick, systems.in_set(Stage::Idle).run_if(resource_exists::<NavMesh>));
    }
}

fn act_idle(
    mut enemies: ParamSet<(PlanQuery, Query<Walker>)>,
    navigation: Navigation,
    settings: Res<IdleSettings>,
    kinds: Res<Kinds>,
) {
    let clock = *navigation.clock;
    let busy = due_walkers(&enemies.p0(), |brain, plan| {
        let is_patrolling = || brain.state == EnemyState::ShortPatrol && plan.goal.is_some();
        plan.replan_at <= clock.tick && (brain.state == EnemyState::LookAround || is_patrolling())
    });
    let mut enemies = enemies.p1();
    for entity in busy {
        let Ok(mut walker) = enemies.get_mut(entity) else {
            continue;
        };
        if walker.brain.state == EnemyState::LookAround {
            walker.sweep_view(settings.look_seconds, clock);
        } else {
            walker.walk_to_goal(1.0, kinds[walker.enemy.kind].speed * settings.patrol_pace, &navigation);
        }
    }
}
