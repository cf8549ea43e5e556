//! The systems that move bodies.

use bevy::prelude::*;

use super::{
    Body, Crowd, CrowdRow, Intent, OwnPhysics,
    crowd::{DesiredMove, FEATHER, FIXED, InCrowd},
    give_way::adjusted_move,
    large,
    near::Near,
};
use crate::{
    grid::{Clearance, Grid, GridScale, TerrainSettings},
    math::{scatter_direction, step_toward},
    sim::{IsTarget, SimClock, SimId, Targets, Workers},
};

/// The share of its remaining knockback that a body travels each second.
const SHOVE_RATE: f32 = 15.0;
/// How fast a player can shoulder a body out of the way, in centimetres a tick.
const SHOULDER: f32 = 4.0;
/// Shorter moves are dropped, so that a settled crowd is truly still. In centimetres.
const REST: f32 = 0.01;
/// How much farther a body that makes room counts as having to go, in centimetres.
const NO_HURRY: f32 = 2e6;
/// Bodies are moved this many at a time, which keeps their neighbour lists in the fastest cache.
const BLOCK: usize = 64;

/// Only walls stop a player or a target: crowds never shove them.
pub(super) fn move_targets(
    mut bodies: Query<(&SimId, &mut Body, &Intent), IsTarget>,
    mut targets: ResMut<Targets>,
    (grid, terrain, clock): (Option<Res<Grid>>, Res<TerrainSettings>, Res<SimClock>),
) {
    for (&id, mut body, intent) in &mut bodies {
        let speed = intent.speed * grid.as_ref().map_or(1.0, |grid| body.pace_on(grid, &terrain));
        let wanted = step_toward(body.position, intent.target, speed, clock.dt) - body.position;
        let end = slide(grid.as_deref(), Clearance::SMALL, body.position, wanted);
        body.facing = wanted.normalize_or(body.facing);
        arrive(&mut body, end, grid.as_deref(), clock.dt);
        // Held off from where the player was, a hunter on their heels could never touch them.
        if let Some(index) = targets.index_of(id) {
            targets.0[index].position = body.position;
        }
    }
}

/// The targets as discs that bodies go round, in order of x.
struct Solids {
    discs: Vec<(Vec2, f32)>,
    largest_radius: f32,
}

impl Solids {
    fn of(targets: &Targets) -> Self {
        let mut discs: Vec<_> = targets.iter().map(|target| (target.position, target.radius)).collect();
        discs.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
        Self { largest_radius: discs.iter().fold(0.0, |largest, disc| disc.1.max(largest)), discs }
    }

    /// Those that a body of `radius` at `x` may touch.
    #[inline(always)]
    fn near(&self, x: f32, radius: f32) -> &[(Vec2, f32)] {
        if self.discs.len() <= 4 {
            return &self.discs;
        }
        let reach = radius + self.largest_radius + SHOULDER;
        let [first, end] = [x - reach, x + reach].map(|bound| self.discs.partition_point(|disc| disc.0.x < bound));
        self.discs.get(first..end).unwrap_or_default()
    }
}

/// Works out every move from where bodies stand, then applies them all.
pub(super) fn move_crowd(
    mut crowd: ResMut<Crowd>,
    mut bodies: Query<(&SimId, &CrowdRow, &mut Body, &Intent), InCrowd>,
    (grid, targets, clock, workers): (Option<Res<Grid>>, Res<Targets>, Res<SimClock>, Res<Workers>),
    terrain: Res<TerrainSettings>,
) {
    let (crowd, grid, solids, dt) = (&mut *crowd, grid.as_deref(), Solids::of(&targets), clock.dt);
    let rough = grid.filter(|grid| !grid.is_plain());
    bodies.iter_mut().for_each(|(&id, &row, mut body, intent)| {
        if let Some(slot) = crowd.slot_of(id, row) {
            let pace = rough.map_or(1.0, |grid| body.pace_on(grid, &terrain));
            // The next pass marks every body as changed.
            note_desired_move(crowd, row.0 as usize, slot, body.bypass_change_detection(), intent, [pace, dt]);
        }
    });

    crowd.salt = clock.tick.wrapping_mul(7919);
    let pairs = large::pairs(crowd);
    let mut ends = std::mem::take(&mut crowd.ends);
    workers.for_chunks(&mut ends, |first, ends| {
        // Short loops run faster than one long one: the processor overlaps more of their turns.
        let mut near = [Near::default(); BLOCK];
        let mut pairs = &pairs[pairs.partition_point(|pair| (pair[0] as usize) < first)..];
        for (first, ends) in (first..).step_by(BLOCK).zip(ends.chunks_mut(BLOCK)) {
            let slots = first..first + ends.len();
            slots.clone().zip(&mut near).for_each(|(slot, near)| near.find(crowd, slot, &mut pairs));
            slots
                .clone()
                .zip(&near)
                .zip(&mut *ends)
                .for_each(|((slot, near), end)| *end = adjusted_move(crowd, slot, near, grid));
            slots.zip(ends).for_each(|(slot, end)| *end = end_of_move(crowd, slot, *end, &solids, grid));
        }
    });

    // The scattered reads get a loop of their own, so that their cache misses overlap.
    let ends_by_row: Vec<Vec2> = crowd.slots.iter().map(|&slot| ends[slot as usize]).collect();
    bodies.iter_mut().for_each(|(&id, &row, body, _)| {
        if crowd.holds(id, row) {
            let body = body.into_inner();
            let last = body.velocity;
            arrive(body, ends_by_row[row.0 as usize], grid, dt);
            body.poise.note(last, body.velocity);
            crowd.note_move(row, body);
        }
    });
    crowd.ends = ends;
}

#[inline(always)]
fn note_desired_move(
    crowd: &mut Crowd,
    row: usize,
    slot: usize,
    body: &mut Body,
    intent: &Intent,
    [pace, dt]: [f32; 2],
) {
    let Body { position, radius, .. } = *body;
    if radius <= crowd.common_radius {
        (crowd.x[slot], crowd.y[slot]) = (position.x, position.y);
    }
    let (ahead, step) = (intent.target - position, intent.speed * pace * dt);
    let distance = ahead.length();
    let mut desired = DesiredMove {
        position,
        radius,
        // A body that means to stand has no claim to the way. One that has got where it is going keeps its own.
        remaining: if step > 0.0 {
            intent.beyond + distance + if intent.presses_on { 0.0 } else { NO_HURRY }
        } else {
            f32::MAX
        },
        weight: match (body.is_fixed && step <= 0.0, intent.presses_on) {
            (true, _) => FIXED,
            (false, true) => body.mass,
            (false, false) => FEATHER,
        },
        clearance: body.size_class().cm(),
        share: body.poise.share(),
        bucket: crowd.buckets[row].0,
        ..default()
    };
    if step > 0.0 && distance > REST {
        body.facing = ahead / distance;
        (desired.heading, desired.length) = (body.facing, if step < distance { step } else { distance });
    }
    crowd.desired[slot] = desired;
}

/// Where a move ends once targets have had their say, and walls as they meet a small body.
#[inline(always)]
fn end_of_move(crowd: &Crowd, slot: usize, mut delta: Vec2, solids: &Solids, grid: Option<&Grid>) -> Vec2 {
    let DesiredMove { position: from, radius, weight, share, .. } = crowd.desired[slot];
    delta *= share;
    for &(centre, solid_radius) in if weight == FIXED { &[] } else { solids.near(from.x + delta.x, radius) } {
        let (offset, contact) = (from + delta - centre, radius + solid_radius);
        if offset.length_squared() < contact * contact {
            let outward = offset.try_normalize().unwrap_or_else(|| scatter_direction(crowd.member(slot).id.get()));
            delta += outward * (contact - offset.length()).min(delta.length() + SHOULDER);
        }
    }
    slide(grid, Clearance::SMALL, from, if delta.length_squared() < REST * REST { Vec2::ZERO } else { delta })
}

#[cold]
fn knocked_back(body: &mut Body, from: Vec2, grid: Option<&Grid>, dt: f32) -> Vec2 {
    let is_last = body.shove.length_squared() < 1.0;
    let travel = body.shove * if is_last { 1.0 } else { (SHOVE_RATE * dt).min(1.0) };
    body.shove -= travel;
    slide(grid, body.size_class(), from, travel)
}

/// Most bodies are small, so the crowd's pass takes them all for that, and larger ones meet the walls again here.
#[inline(never)]
fn held_off_as_larger(body: &Body, end: Vec2, grid: Option<&Grid>) -> Vec2 {
    slide(grid, body.size_class(), body.position, end - body.position)
}

#[inline(always)]
fn slide(grid: Option<&Grid>, clearance: Clearance, from: Vec2, delta: Vec2) -> Vec2 {
    match grid {
        Some(grid) => grid.floor_for(clearance).slide(from, delta),
        None => from + delta,
    }
}

#[inline(always)]
fn arrive(body: &mut Body, end: Vec2, grid: Option<&Grid>, dt: f32) {
    let end = if body.size_class() == Clearance::SMALL { end } else { held_off_as_larger(body, end, grid) };
    let end = if body.shove == Vec2::ZERO { end } else { knocked_back(body, end, grid, dt) };
    body.velocity = (end - body.position) * (1.0 / dt);
    body.position = end;
}

pub(super) fn write_transforms(mut bodies: Query<(&Body, &mut Transform), Without<OwnPhysics>>, scale: Res<GridScale>) {
    for (body, mut transform) in &mut bodies {
        transform.translation = scale.to_world(body.position).extend(transform.translation.z);
    }
}
