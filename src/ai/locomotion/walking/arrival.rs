//! Arrival at the edge of a crowd. Many cannot stand on one point, so a walker is there once bodies fill the ground
//! between it and its goal, and lie round the goal as well: a column that is still marching does not.

use bevy::prelude::*;

use super::Navigation;
use crate::ai::{locomotion::Body, sim::SimId};

pub(super) fn is_at_crowd(id: SimId, body: &Body, goal: Vec2, navigation: &Navigation) -> bool {
    let Body { position, radius, .. } = *body;
    let is_taken = |spot: Vec2| {
        navigation.targets.iter().any(|target| target.position.distance(spot) < target.radius + radius)
            || navigation.crowd.any_near(spot, radius, |other| other.id != id)
    };
    let (middle, quarter) = (position.midpoint(goal), (goal - position) / 4.0);
    let floor = navigation.mesh.grid().floor_for(body.size_class());
    let aside = quarter.perp();
    let outline = [(goal, quarter), (goal, 2.0 * aside), (goal, -2.0 * aside), (middle, aside), (middle, -aside)];
    let outline = outline.into_iter().map(|(from, offset)| floor.farthest_toward(from, from + offset));
    let steps = (position.distance(goal) / (2.0 * radius)) as u32 + 1;
    // From the goal backward, so that a jam far from an empty goal is told at once.
    (0..steps).map(|step| goal.lerp(position, step as f32 / steps as f32)).chain(outline).all(is_taken)
}
