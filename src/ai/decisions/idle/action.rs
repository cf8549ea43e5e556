//! Runs the idle actions that a host has added.

use bevy::prelude::*;

use crate::{
    ai::{
        decisions::{
            Behaviours, EnemyState, IdleSettings, IdleStep, Idler, Plan,
            custom::Memories,
            plan::{Navigation, Walker},
        },
        nav::PointPicker,
        perception::{Surroundings, Vicinity},
    },
    platform::engine::Stream,
};

pub(super) fn perform(
    mut enemies: Query<(Walker, &mut Memories, &mut Stream)>,
    mut picker: ResMut<PointPicker>,
    (navigation, surroundings): (Navigation, Surroundings),
    (behaviours, settings): (Res<Behaviours>, Res<IdleSettings>),
) {
    let clock = *navigation.clock;
    for (mut walker, mut memories, mut stream) in &mut enemies {
        if walker.brain.state != EnemyState::IdleAction || walker.plan.is_over() {
            continue;
        }
        let position = walker.body.position;
        let mut idler = Idler {
            position,
            facing: walker.body.facing,
            seconds: clock.seconds_since(walker.brain.since),
            has_arrived: walker.plan.arrived_at.is_some(),
            around: Vicinity::of(Some(&surroundings), walker.entity, *walker.id, &walker.body),
            stream: &mut stream,
            picker: &mut picker,
            mesh: &navigation.mesh,
            clearance: walker.body.size_class(),
        };
        let action = behaviours.actions.get(usize::from(walker.brain.action));
        let step = action.map_or(IdleStep::Done, |(.., act)| act(&mut idler, &mut memories));

        let goal =
            if let IdleStep::WalkTo(point) = step { Some(point).filter(|point| point.is_finite()) } else { None };
        if goal != walker.plan.goal {
            walker.walk(None, 0.0, 1, clock);
            *walker.plan = Plan::toward(goal, clock.tick.max(walker.brain.halted_until));
        }
        match step {
            IdleStep::Face(direction) => walker.body.facing = direction.normalize_or(walker.body.facing),
            IdleStep::Done => walker.plan.arrived_at = Some(clock.tick),
            _ if goal.is_some() && walker.plan.arrived_at.is_none() && walker.plan.replan_at <= clock.tick => {
                let speed = surroundings.kinds[walker.enemy.kind].speed * settings.patrol_pace;
                walker.walk_to_goal(1.0, speed, &navigation);
            }
            _ => {}
        }
    }
}
