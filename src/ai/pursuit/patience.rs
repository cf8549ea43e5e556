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
    let left = |body: &Body, intent: &Intent| body.position.distance(intent.target) + intent.beyond;
    let due =
        enemies.iter().filter(|(_, id, brain, ..)| clock.is_turn_of(**id, PERIOD) && brain.state == EnemyState::Search);
    let restless =
        due.filter(|(.., intent, plan)| intent.speed > 0.0 && clock.seconds_since(plan.moved_at) > PATIENCE - RESPITE);
    let in_line = restless.filter(|&(.., body, intent, plan)| {
        let mut is_in_line = false;
        crowd.visit_near(body.position, body.radius + GAP, |other| {
            is_in_line = enemies.get(other.entity).is_ok_and(|(.., their_body, their_intent, theirs)| {
                let is_same_goal =
                    plan.goal.zip(theirs.goal).is_some_and(|(own, theirs)| own.distance(theirs) < SAME_GOAL);
                is_same_goal && their_intent.speed > 0.0 && left(their_body, their_intent) < left(body, intent)
            });
            if is_in_line { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        is_in_line
    });
    for entity in Vec::from_iter(in_line.map(|(entity, ..)| entity)) {
        if let Ok((.., mut plan)) = enemies.get_mut(entity) {
            plan.moved_at = clock.tick.saturating_sub(((PATIENCE - RESPITE) / clock.dt) as u32);
        }
    }
}
