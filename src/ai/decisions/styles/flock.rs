//! Reynolds's three flocking rules, added to the hunt.

use std::ops::ControlFlow;

use bevy::prelude::*;

use super::{Aim, Chase};
use crate::ai::{math::direction_2d, nav::Goal};

/// Flockmates count within `VIEW` and repel within `ELBOW_ROOM`. In centimetres.
const VIEW: f32 = 220.0;
const ELBOW_ROOM: f32 = 80.0;
/// A bird heeds only this many neighbours, as starlings do.
const MAX_SEEN: usize = 9;
/// The weight of each rule beside the hunt's 1. Together they cannot turn it round.
const SEPARATION: f32 = 0.9;
const ALIGNMENT: f32 = 0.5;
const COHESION: f32 = 0.4;
/// A bird leaves the flock this near a corner or the player, and aims this far ahead. In centimetres.
const STRIDE: f32 = 120.0;

/// Hunts along the route while keeping apart from, in line with and near to its own kind.
pub fn flock(chase: &Chase) -> Aim {
    let (Some(around), Some(query), Some(target)) = (chase.around.surroundings, &chase.query, chase.target) else {
        return Aim::Route;
    };
    let waypoint = query.by_field(Goal::Target(target));
    let Some(waypoint) = waypoint.filter(|waypoint| {
        waypoint.to.distance(chase.position) > STRIDE && waypoint.remaining(chase.position) > 2.0 * STRIDE
    }) else {
        return Aim::Route;
    };

    let (mut apart, mut velocities, mut offsets) = (Vec2::ZERO, Vec2::ZERO, Vec2::ZERO);
    let (mut seen, mut mates) = (0, 0);
    let kind_of = |entity| around.enemies.get(entity).ok().map(|(enemy, _)| enemy.kind);
    let kind = kind_of(chase.around.entity);
    around.crowd.visit_near(chase.position, VIEW, |body| {
        let offset = body.position - chase.position;
        if offset != Vec2::ZERO && kind_of(body.entity) == kind {
            apart -= offset.normalize_or_zero() * (1.0 - offset.length() / ELBOW_ROOM).max(0.0);
            velocities += body.velocity;
            offsets += offset;
            mates += 1;
        }
        seen += 1;
        if seen < MAX_SEEN { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    let share = 1.0 / mates.max(1) as f32;
    let flocking = apart.clamp_length_max(1.0) * SEPARATION
        + velocities * (share / chase.speed.max(1.0)) * ALIGNMENT
        + (offsets * share * 2.0 / VIEW).clamp_length_max(1.0) * COHESION;
    let hunt = direction_2d(chase.position, waypoint.to);
    Aim::Toward(chase.position + (hunt + flocking.clamp_length_max(0.9)).normalize_or(hunt) * STRIDE)
}
