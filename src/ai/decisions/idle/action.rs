//! Runs the idle actions that a host has added.

use bevy::prelude::*;

use crate::{
    ai::{
        decisions::{
            Behaviours, Brain, EnemyState, IdleSettings, IdleStep, Idler, Plan, custom::Memories, plan::Unbidden,
        },
        locomotion::{Navigation, Walker},
        nav::PointPicker,
        perception::{Surroundings, Vicinity},
    },
    platform::engine::Stream,
};

type Performer = (Walker, &'static Brain, &'static mut Plan, &'static mut Memories, &'static mut Stream);

pub(super) fn perform(
    mut enemies: Query<Performer, Unbidden>,
    mut picker: ResMut<PointPicker>,
    (navigation, surroundings): (Navigation, Surroundings),
    (behaviours, settings): (Res<Behaviours>, Res<IdleSettings>),
) {
    let clock = *navigation.clock;
    for (mut walker, brain, mut plan, mut memories, mut stream) in &mut enemies {
        if brain.state != EnemyState::IdleAction || plan.is_over() {
            continue;
        }
        let position = walker.body.position;
        let mut idler = Idler {
            position,
            facing: walker.body.facing,
            seconds: clock.seconds_since(brain.since),
            has_arrived: plan.arrived_at.is_some(),
            around: Vicinity::of(Some(&surroundings), walker.entity, *walker.id, &walker.body),
            stream: &mut stream,
            picker: &mut picker,
            mesh: &navigation.mesh,
            clearance: walker.body.size_class(),
        };
        let action = behaviours.actions.get(usize::from(brain.action));
        let step = action.map_or(IdleStep::Done, |(.., act)| act(&mut idler, &mut memories));

        let goal =
            if let IdleStep::WalkTo(point) = step { Some(point).filter(|point| point.is_finite()) } else { None };
        if goal != plan.goal {
            walker.stand(1, clock);
            (*plan, walker.walk.replan_at) = (Plan::toward(goal), clock.tick.max(brain.halted_until));
        }
        match step {
            IdleStep::Face(direction) => walker.body.facing = direction.normalize_or(walker.body.facing),
            IdleStep::Done => plan.arrived_at = Some(clock.tick),
            _ if goal.is_some() && plan.arrived_at.is_none() && walker.walk.replan_at <= clock.tick => {
                plan.walk_to_goal(&mut walker, |to| to.strolling(settings.patrol_pace), &navigation);
            }
            _ => {}
        }
    }
}
