//! A searcher that is held up gives up, unless it is only waiting its turn.

use std::ops::ControlFlow;

use bevy::prelude::*;

use crate::{
    ai::{Brain, EnemyState, Plan, plan::PATIENCE},
    movement::{Body, Crowd, Intent},
    sim::{SimClock, SimId},
};

/// Each looks round once in this many ticks, when it has less than `RESPITE` seconds of patience left.
const PERIOD: u32 = 16;
const RESPITE: f32 = 1.0;
/// How near the one ahead must be, and how near its goal must be to its own. In centimetres.
const GAP: f32 = 25.0;
const SAME_GOAL: f32 = 250.0;

pub(super) fn wait_in_line(
    mut enemies: Query<(Entity, &SimId, &Brain, &Body, &Intent, &mut Plan)>,
    (crowd, clock): (Res<Crowd>, Res<SimClock>),
) {
    let mut in_line = Vec::new();
    for (entity, &id, brain, body, intent, plan) in &enemies {
        let is_restless = || intent.speed > 0.0 && clock.seconds_since(plan.moved_at) > PATIENCE - RESPITE;
        if !(clock.is_turn_of(id, PERIOD) && brain.state == EnemyState::Search && is_restless()) {
            continue;
        }
        let mut is_in_line = false;
        crowd.visit_near(body.position, body.radius + GAP, |other| {
            is_in_line = enemies.get(other.entity).is_ok_and(|(.., their_body, their_intent, theirs)| {
                let is_same_goal =
                    plan.goal.zip(theirs.goal).is_some_and(|(own, theirs)| own.distance(theirs) < SAME_GOAL);
                is_same_goal
                    && their_intent.speed > 0.0
                    && their_intent.remaining(their_body.position) < intent.remaining(body.position)
            });
            if is_in_line { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        in_line.extend(is_in_line.then_some(entity));
    }
    for entity in in_line {
        if let Ok((.., mut plan)) = enemies.get_mut(entity) {
            plan.moved_at = clock.tick.saturating_sub(((PATIENCE - RESPITE) / clock.dt) as u32);
        }
    }
}
