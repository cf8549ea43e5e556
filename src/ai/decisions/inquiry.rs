//! An enemy that is not sure: it stares, walks over to look, searches, and goes back to its post.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Brain, EnemyState, Plan, plan::sweep_view};
use crate::ai::{
    locomotion::{Body, Navigation, WalkerItem},
    math::unit_at,
    perception::SenseSettings,
    sim::SimClock,
    world::Kind,
};

/// The shares of its full speed at which an enemy walks over to look, and back to its post.
const INVESTIGATING: f32 = 0.6;
const RETURNING: f32 = 0.5;
/// One that is this near a place has seen enough of it, in centimetres.
const SEARCHED: f32 = 50.0;
/// How fast it turns to stare, in degrees a second. A snap would leave a player no time to duck.
const TURN_RATE: f32 = 300.0;
/// A stimulus this far from the place that it is checking is about another place, in centimetres.
pub(super) const ELSEWHERE: f32 = 100.0;

#[derive(Component, Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Inquiry {
    /// Where it was idling when it was disturbed, and the way that it faced.
    pub(super) post: Option<(Vec2, Vec2)>,
    /// The last known place that it has brought to its side's map in this search.
    pub(super) lead: Option<Vec2>,
    /// It has checked that place, and now takes its spots from the map.
    pub(super) is_combing: bool,
}

impl Inquiry {
    pub(super) fn on_change(&self, from: EnemyState, to: EnemyState, kind: &Kind, body: &Body) -> Self {
        let is_disturbed = to.is_aware() || to.is_inquiring() || matches!(to, EnemyState::Stunned | EnemyState::Return);
        let here =
            (from.is_idle() && to != EnemyState::Stunned && kind.is_gradual()).then_some((body.position, body.facing));
        Self { post: self.post.or(here).filter(|_| is_disturbed), ..default() }
    }
}

/// For the states that go to a place, or stare at one, and have no target.
pub(super) fn steer(
    walker: &mut WalkerItem,
    (brain, plan): (&Brain, &mut Plan),
    settings: &SenseSettings,
    navigation: &Navigation,
) {
    let clock = *navigation.clock;
    match brain.state {
        EnemyState::Suspicious => turn_toward(&mut walker.body, brain.last_known, clock),
        EnemyState::Return if plan.arrived_at.is_some() => {}
        EnemyState::Return => plan.walk_to_goal(walker, |to| to.within(SEARCHED / 2.0).at_pace(RETURNING), navigation),
        _ if plan.arrived_at.is_some() => sweep_view(&mut walker.body, *walker.id, settings.search_seconds, clock),
        EnemyState::Investigate => {
            plan.walk_to_goal(walker, |to| to.within(SEARCHED).at_pace(INVESTIGATING), navigation)
        }
        _ => plan.walk_to_goal(walker, |to| to.within(SEARCHED), navigation),
    }
}

fn turn_toward(body: &mut Body, point: Vec2, clock: SimClock) {
    let (wanted, step) =
        ((point - body.position).normalize_or(body.facing), unit_at(TURN_RATE.to_radians() * clock.dt));
    let step = step.with_y(step.y.copysign(body.facing.perp_dot(wanted)));
    body.facing =
        if body.facing.dot(wanted) >= step.x { wanted } else { body.facing.rotate(step).normalize_or(wanted) };
}
