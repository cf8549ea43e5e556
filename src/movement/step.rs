//! The systems that move bodies.

use bevy::prelude::*;

use super::{
    Body, Crowd, Intent,
    crowd::{DesiredMove, InCrowd},
    give_way::adjusted_move,
    near::Near,
};
use crate::{
    grid::{CLEARANCE, Grid},
    math::{scatter_direction, step_toward},
    sim::{Clock, Player, Prey, Workers},
};

/// The share of its remaining knockback that a body travels each second.
const SHOVE_RATE: f32 = 15.0;
/// How fast the player can shoulder a body out of the way, in centimetres a tick.
const SHOULDER: f32 = 4.0;
/// Shorter moves are dropped, so that a settled crowd is truly still. In centimetres.
const REST: f32 = 0.01;
/// Bodies are moved this many at a time, which keeps their neighbour lists in the fastest cache.
const BLOCK: usize = 64;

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
    mut prey: ResMut<Prey>,
    grid: Option<Res<Grid>>,
    clock: Res<Clock>,
) {
    for (mut body, intent) in &mut players {
        let wanted = step_toward(body.position, intent.target, intent.speed, clock.dt) - body.position;
        let end = slide(grid.as_deref(), body.position, wanted);
        body.facing = wanted.normalize_or(body.facing);
        arrive(&mut body, end, clock.dt);
        // Held off from where the player was, a hunter on their heels could never touch them.
        prey.position = end;
    }
}

/// Works out every move from where bodies stood at the start of the tick, then applies them all.
pub(super) fn move_crowd(
    mut crowd: ResMut<Crowd>,
    mut bodies: Query<(&mut Body, &Intent), InCrowd>,
    (grid, prey, clock, workers): (Option<Res<Grid>>, Res<Prey>, Res<Clock>, Res<Workers>),
) {
    let (crowd, grid, prey, dt) = (&mut *crowd, grid.as_deref(), *prey, clock.dt);

    // Nothing spawns or despawns between indexing and here, so the query runs in the order of the rows.
    let mut row = 0;
    bodies.iter_mut().for_each(|(mut body, intent)| {
        // The next pass marks every body as changed.
        note_desired_move(crowd, row, body.bypass_change_detection(), intent, dt);
        row += 1;
    });

    let mut ends = std::mem::take(&mut crowd.ends);
    workers.for_chunks(&mut ends, |first, ends| {
        // Short loops run faster than one long one: the processor overlaps more of their turns.
        let mut near = [Near::default(); BLOCK];
        for (first, ends) in (first..).step_by(BLOCK).zip(ends.chunks_mut(BLOCK)) {
            let slots = first..first + ends.len();
            slots.clone().zip(&mut near).for_each(|(slot, near)| near.find(crowd, slot));
            slots
                .clone()
                .zip(&near)
                .zip(&mut *ends)
                .for_each(|((slot, near), end)| *end = adjusted_move(crowd, slot, near));
            slots.zip(ends).for_each(|(slot, end)| *end = end_of_move(crowd, slot, *end, prey, grid));
        }
    });

    let mut slots = crowd.slots.iter();
    bodies.iter_mut().for_each(|(body, _)| {
        let body = body.into_inner();
        let end = slots.next().map_or(body.position, |&slot| ends[slot as usize]);
        let end = if body.shove == Vec2::ZERO { end } else { knocked_back(body, end, grid, dt) };
        arrive(body, end, dt);
    });
    crowd.ends = ends;
}

#[inline(always)]
fn note_desired_move(crowd: &mut Crowd, row: usize, body: &mut Body, intent: &Intent, dt: f32) {
    let slot = crowd.slots[row] as usize;
    let Body { position, radius, .. } = *body;
    (crowd.x[slot], crowd.y[slot]) = (position.x, position.y);
    let (ahead, step) = (intent.target - position, intent.speed * dt);
    let distance = ahead.length();
    // A body that stands has no claim to the way at all.
    let mut desired = DesiredMove { position, radius, remaining: f32::MAX, bucket: crowd.buckets[row].0, ..default() };
    if step > 0.0 && distance > REST {
        body.facing = ahead / distance;
        (desired.heading, desired.length) = (body.facing, if step < distance { step } else { distance });
        desired.remaining = intent.beyond + distance;
    }
    crowd.desired[slot] = desired;
}

/// Where a move ends once the player's body and the walls have had their say.
#[inline(always)]
fn end_of_move(crowd: &Crowd, slot: usize, mut delta: Vec2, prey: Prey, grid: Option<&Grid>) -> Vec2 {
    let DesiredMove { position: from, radius, .. } = crowd.desired[slot];
    let (offset, contact) = (from + delta - prey.position, radius + prey.radius);
    if prey.present && offset.length_squared() < contact * contact {
        let outward = offset.try_normalize().unwrap_or_else(|| scatter_direction(crowd.member(slot).id.get()));
        delta += outward * (contact - offset.length()).min(delta.length() + SHOULDER);
    }
    slide(grid, from, if delta.length_squared() < REST * REST { Vec2::ZERO } else { delta })
}

#[cold]
fn knocked_back(body: &mut Body, from: Vec2, grid: Option<&Grid>, dt: f32) -> Vec2 {
    let is_last = body.shove.length_squared() < 1.0;
    let travel = body.shove * if is_last { 1.0 } else { (SHOVE_RATE * dt).min(1.0) };
    body.shove -= travel;
    slide(grid, from, travel)
}

#[inline(always)]
fn slide(grid: Option<&Grid>, from: Vec2, delta: Vec2) -> Vec2 {
    match grid {
        Some(grid) => grid.slide(from, delta),
        None => from + delta,
    }
}

#[inline(always)]
fn arrive(body: &mut Body, end: Vec2, dt: f32) {
    body.velocity = (end - body.position) * (1.0 / dt);
    body.position = end;
}

pub(super) fn write_transforms(mut bodies: Query<(&Body, &mut Transform)>) {
    for (body, mut transform) in &mut bodies {
        transform.translation = body.position.extend(transform.translation.z);
    }
}
