//! The systems that move bodies.

use bevy::prelude::*;

use super::{
    Body, Crowd, Intent,
    crowd::{InCrowd, LANES},
    give_way::adjusted_move,
};
use crate::{
    level::{CLEARANCE, Grid},
    sim::{Clock, Player, Prey, Workers, scatter_direction},
};

/// The share of its remaining knockback that a body travels each second.
const SHOVE_RATE: f32 = 15.0;
/// How fast the player can shoulder a body out of the way, in centimetres a tick.
const SHOULDER: f32 = 4.0;
/// Shorter moves are dropped, so that a settled crowd is truly still. In centimetres.
const REST: f32 = 0.01;

type Placed<'a> = AnyOf<(&'a Body, &'a Transform)>;

pub(super) fn find_player(mut prey: ResMut<Prey>, players: Query<Placed, With<Player>>, clock: Res<Clock>) {
    *prey = match players.iter().next() {
        Some((Some(body), _)) => {
            Prey { present: true, position: body.position, velocity: body.velocity, radius: body.radius }
        }
        Some((None, Some(transform))) if transform.translation.is_finite() => {
            let position = transform.translation.truncate();
            let measured = if prey.present { (position - prey.position) / clock.dt } else { Vec2::ZERO };
            // A host moves its player once a frame, which is not once a tick, so this is smoothed.
            Prey { present: true, position, velocity: prey.velocity.lerp(measured, 0.3), radius: CLEARANCE }
        }
        _ => Prey::default(),
    };
}

/// Only walls stop the player: crowds never shove them.
pub(super) fn move_player(
    mut players: Query<(&mut Body, &Intent), With<Player>>,
    grid: Option<Res<Grid>>,
    clock: Res<Clock>,
) {
    for (mut body, intent) in &mut players {
        let wanted = intent.wanted_move(body.position, clock.dt);
        let end = slide(grid.as_deref(), body.position, wanted);
        arrive(&mut body, intent, end, clock.dt);
    }
}

/// Works out every move from where bodies stood at the start of the tick, then applies them all.
pub(super) fn move_crowd(
    mut crowd: ResMut<Crowd>,
    mut bodies: Query<(Entity, &mut Body, &Intent), InCrowd>,
    (grid, prey, clock, workers): (Option<Res<Grid>>, Res<Prey>, Res<Clock>, Res<Workers>),
) {
    let (crowd, grid, prey, dt) = (&mut *crowd, grid.as_deref(), *prey, clock.dt);
    let count = crowd.rows.len();
    for column in [&mut crowd.x, &mut crowd.y, &mut crowd.radius, &mut crowd.remaining] {
        column.resize(count + LANES, 0.0);
    }
    let mut moves = std::mem::take(&mut crowd.moves);
    moves.resize(count, Vec2::ZERO);

    // Nothing spawns or despawns between indexing and here, so rows are still in query order.
    bodies.iter().enumerate().for_each(|(row, (entity, body, intent))| {
        debug_assert_eq!(crowd.rows[row].entity, entity);
        let slot = crowd.slots[row] as usize;
        (crowd.x[slot], crowd.y[slot], crowd.radius[slot]) = (body.position.x, body.position.y, body.radius);
        crowd.remaining[slot] = intent.remaining(body.position);
        moves[slot] = intent.wanted_move(body.position, dt);
    });

    workers.for_chunks(&mut moves, |first, moves| {
        for (slot, wanted) in (first..).zip(moves) {
            let from = Vec2::new(crowd.x[slot], crowd.y[slot]);
            let mut delta = adjusted_move(crowd, slot, *wanted);
            let (offset, contact) = (from + delta - prey.position, crowd.radius[slot] + prey.radius);
            if prey.present && offset.length_squared() < contact * contact {
                let outward = offset.try_normalize().unwrap_or_else(|| scatter_direction(crowd.member(slot).id));
                delta += outward * (contact - offset.length()).min(delta.length() + SHOULDER);
            }
            let is_still = delta.length_squared() < REST * REST && *wanted != delta;
            *wanted = slide(grid, from, if is_still { Vec2::ZERO } else { delta });
        }
    });

    bodies.iter_mut().enumerate().for_each(|(row, (_, mut body, intent))| {
        let body = &mut *body;
        let mut end = moves[crowd.slots[row] as usize];
        if body.shove != Vec2::ZERO {
            let is_last = body.shove.length_squared() < 1.0;
            let travel = body.shove * if is_last { 1.0 } else { (SHOVE_RATE * dt).min(1.0) };
            body.shove -= travel;
            end = slide(grid, end, travel);
        }
        arrive(body, intent, end, dt);
    });
    crowd.moves = moves;
}

#[inline]
fn slide(grid: Option<&Grid>, from: Vec2, delta: Vec2) -> Vec2 {
    grid.map_or(from + delta, |grid| grid.slide(from, delta))
}

#[inline]
fn arrive(body: &mut Body, intent: &Intent, end: Vec2, dt: f32) {
    let ahead = intent.target - body.position;
    if intent.speed > 0.0 && ahead.length_squared() > 1e-4 {
        body.facing = ahead * (1.0 / ahead.length());
    }
    body.velocity = (end - body.position) * (1.0 / dt);
    body.position = end;
}

pub(super) fn write_transforms(mut bodies: Query<(&Body, &mut Transform)>) {
    for (body, mut transform) in &mut bodies {
        transform.translation = body.position.extend(transform.translation.z);
    }
}
