//! A hunter that senses its target go into a link knows where it comes out.

use bevy::prelude::*;

use crate::ai::{
    decisions::Brain,
    locomotion::{Crossed, Walk},
    perception::Awareness,
    sim::SimClock,
};

/// One that lost its target this near the link takes it to have gone through, in centimetres.
const NEAR: f32 = 300.0;

pub(super) fn follow_through(
    mut hunters: Query<(&mut Brain, &mut Awareness, &mut Walk)>,
    (crossed, clock): (Res<Crossed>, Res<SimClock>),
) {
    for (mut brain, mut awareness, mut walk) in &mut hunters {
        let brain = brain.bypass_change_detection();
        if let Some(target) = brain.target.filter(|_| brain.state.is_hunting())
            && let Ok(index) = crossed.0.binary_search_by_key(&target.id, |(id, _)| *id)
            && let [from, to] = crossed.0[index].1
            && brain.last_known.distance(from) < NEAR
        {
            (brain.last_known, brain.known_at, awareness.target_velocity) = (to, clock.tick, Vec2::ZERO);
            walk.replan_at = walk.replan_at.min(brain.halted_until.max(clock.tick));
        }
    }
}
