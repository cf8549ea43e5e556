//! The systems that move bodies.

use bevy::prelude::*;
use fearless_simd::dispatch;

use super::{
    Body, Crowd, CrowdRow, Intent,
    crowd::{InCrowd, refile},
    desired::DesiredMove,
    large,
    resolve::SolverInput,
    solids::Solids,
};
use crate::ai::{
    math::{lanes::LANES, prefetch, step_toward},
    sim::{IsTarget, Neighbour, SimClock, SimId, Targets, Workers},
    world::{Clearance, Grid, TerrainSettings},
};

/// The share of its remaining knockback that a body travels each second.
const SHOVE_RATE: f32 = 15.0;
/// Pushes ring in a longer step than this, in seconds. It lets a tick of 50 Hz be one step.
const LONGEST_STEP: f32 = 0.021;
/// A tick so long that it needs more is cut into longer steps.
const MOST_STEPS: u32 = 16;
/// What lies scattered in memory is asked for so many bodies early.
const AHEAD: usize = 32;

/// Only walls stop a player or a target: crowds never shove them.
pub(super) fn move_targets(
    mut bodies: Query<(&SimId, &mut Body, &Intent), IsTarget>,
    mut targets: ResMut<Targets>,
    (grid, terrain, clock): (Option<Res<Grid>>, Res<TerrainSettings>, Res<SimClock>),
) {
    for (&id, mut body, intent) in &mut bodies {
        let speed = intent.speed * body.pace(grid.as_deref(), &terrain);
        let wanted = step_toward(body.position, intent.target, speed, clock.dt) - body.position;
        let end = slide(grid.as_deref(), body.size_class().as_small(), body.position, wanted);
        body.facing = wanted.normalize_or(body.facing);
        (body.position, body.velocity) = arrival(&mut body, end, grid.as_deref(), clock.dt);
        // Held off from where the player was, a hunter on their heels could never touch them.
        if let Some(index) = targets.index_of(id) {
            targets.0[index].position = body.position;
        }
    }
}

/// `None` for a body that has gone since the crowd was sorted.
type Mover<'a> = Option<(&'a mut Body, &'a Intent)>;

/// Working memory, kept only to spare allocating it.
#[derive(Default)]
pub(super) struct Columns {
    desired_by_row: Vec<DesiredMove>,
    /// The rest are by slot.
    desired: Vec<DesiredMove>,
    x: Vec<f32>,
    y: Vec<f32>,
    ends: Vec<[Vec2; LANES]>,
}

/// Moves the crowd through the tick, in several steps if that is long.
pub(super) fn move_crowd(
    (mut crowd, mut columns): (ResMut<Crowd>, Local<Columns>),
    mut bodies: Query<(&SimId, &CrowdRow, &mut Body, &Intent), InCrowd>,
    (grid, targets, clock, workers): (Option<Res<Grid>>, Res<Targets>, Res<SimClock>, Res<Workers>),
    terrain: Res<TerrainSettings>,
) {
    // A list, unlike a query, can be shared out among threads.
    let mut movers: Vec<Mover> = std::iter::repeat_with(|| None).take(crowd.rows.len()).collect();
    bodies.iter_mut().for_each(|(&id, &row, body, intent)| {
        if crowd.holds(id, row) {
            movers[row.0 as usize] = Some((body.into_inner(), intent));
        }
    });

    let steps = ((clock.dt / LONGEST_STEP).ceil() as u32).clamp(1, MOST_STEPS);
    let (solids, dt) = (&Solids::of(&targets), clock.dt / steps as f32);
    let step = Step { solids, grid: grid.as_deref(), terrain: &terrain, workers: *workers, dt };
    let starts: Vec<Vec2> =
        if steps > 1 { movers.iter().flatten().map(|(body, _)| body.position).collect() } else { Vec::new() };
    for index in 0..steps {
        if index > 0 {
            crowd.sort_rows(*workers);
        }
        step.take(&mut crowd, &mut movers, &mut columns, clock.tick.wrapping_mul(7919).wrapping_add(index));
    }
    // A velocity is that of the whole tick.
    let present = movers.iter_mut().zip(&mut crowd.rows).filter_map(|(mover, row)| Some((mover.as_mut()?, row)));
    for (((body, _), row), start) in present.zip(starts) {
        body.velocity = (body.position - start) / clock.dt;
        row.velocity = body.velocity;
    }
}

/// What stays the same through a tick's steps.
struct Step<'a> {
    solids: &'a Solids,
    grid: Option<&'a Grid>,
    terrain: &'a TerrainSettings,
    workers: Workers,
    dt: f32,
}

impl Step<'_> {
    /// Works out every move from where bodies stand, then applies them all.
    fn take(&self, crowd: &mut Crowd, movers: &mut [Mover], columns: &mut Columns, salt: u32) {
        let Self { solids, grid, terrain, workers, dt } = *self;
        let size = workers.chunk_size(movers.len());
        columns.desired_by_row.resize(movers.len(), DesiredMove::ABSENT);
        workers.share(movers.chunks_mut(size).zip(columns.desired_by_row.chunks_mut(size)), |(movers, desired)| {
            dispatch!(workers.level, _simd => desire(movers, desired, grid, terrain, dt));
        });
        columns.sort(crowd, workers);

        let Columns { desired, x, y, ends, .. } = columns;
        let clearance_by_row =
            &|row: usize| movers[row].as_ref().map_or(Clearance::SMALL, |(body, _)| body.size_class());
        let pairs = &large::pairs(crowd, desired);
        let input = SolverInput { crowd, desired, x, y, pairs, clearance_by_row, solids, grid, salt, dt };
        workers.share(ends.chunks_mut(size / LANES).enumerate(), |(at, ends)| {
            input.find_ends(workers.level, at * size, ends)
        });

        let (ends, rows) = (ends.as_flattened(), crowd.rows.chunks_mut(size).zip(crowd.slots.chunks(size)));
        let drifts = workers.share(
            movers.chunks_mut(size).zip(rows),
            |(movers, (rows, slots))| dispatch!(workers.level, _simd => arrive(movers, (rows, slots), ends, grid, dt)),
        );
        crowd.drift = drifts.into_iter().fold(crowd.drift, f32::max);
    }
}

/// This and [`arrive`] work on one body at a time, and still take fewer instructions in the newer sets.
#[inline(always)]
fn desire(movers: &mut [Mover], desired: &mut [DesiredMove], grid: Option<&Grid>, terrain: &TerrainSettings, dt: f32) {
    for (mover, desired) in movers.iter_mut().zip(desired) {
        *desired = match mover {
            Some((body, intent)) => DesiredMove::of(body, intent, dt * body.pace(grid, terrain)),
            None => DesiredMove::ABSENT,
        };
    }
}

/// Puts bodies at their ends, and returns the farthest that any moved along an axis.
#[inline(always)]
fn arrive(
    movers: &mut [Mover],
    (rows, slots): (&mut [Neighbour], &[u32]),
    ends: &[Vec2],
    grid: Option<&Grid>,
    dt: f32,
) -> f32 {
    let mut drift = 0.0;
    for (index, ((mover, row), &slot)) in movers.iter_mut().zip(rows).zip(slots).enumerate() {
        if let Some(&later) = slots.get(index + AHEAD) {
            prefetch(&ends[later as usize].x);
        }
        if let Some((body, intent)) = mover {
            let (position, velocity) = arrival(body, ends[slot as usize], grid, dt);
            body.damping.note(body.velocity, velocity, body.facing * (intent.speed * body.speed_factor), dt);
            (body.position, body.velocity) = (position, velocity);
            let moved = refile(row, position, velocity);
            drift = if moved > drift { moved } else { drift };
        }
    }
    drift
}

impl Columns {
    /// Fills the columns that are by slot.
    fn sort(&mut self, crowd: &Crowd, workers: Workers) {
        let (count, size) = (crowd.order.len(), workers.chunk_size(crowd.order.len()));
        let groups = count.div_ceil(LANES);
        self.ends.resize(groups, [Vec2::ZERO; LANES]);
        self.desired.truncate(count);
        self.desired.resize(groups * LANES, DesiredMove::ABSENT);
        self.x.resize(count + LANES, 0.0);
        self.y.resize(count + LANES, 0.0);
        let (by_row, common_radius) = (&self.desired_by_row[..], crowd.common_radius);
        let places = self.x.chunks_mut(size).zip(self.y.chunks_mut(size));
        let parts = crowd.order.chunks(size).zip(self.desired.chunks_mut(size)).zip(places);
        workers.share(parts, |((rows, desired), (x, y))| {
            for (index, ((&row, desired), (x, y))) in rows.iter().zip(desired).zip(x.iter_mut().zip(y)).enumerate() {
                if let Some(&later) = rows.get(index + AHEAD) {
                    prefetch(&by_row[later as usize]);
                }
                *desired = by_row[row as usize];
                *x = if desired.radius > common_radius { f32::INFINITY } else { desired.position.x };
                *y = desired.position.y;
            }
        });
    }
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
fn awkward_arrival(body: &mut Body, end: Vec2, grid: Option<&Grid>, dt: f32) -> Vec2 {
    let clearance = body.size_class();
    let end = if clearance == clearance.as_small() {
        end
    } else {
        slide(grid, clearance, body.position, end - body.position)
    };
    if body.shove == Vec2::ZERO { end } else { knocked_back(body, end, grid, dt) }
}

#[inline(always)]
pub(super) fn slide(grid: Option<&Grid>, clearance: Clearance, from: Vec2, delta: Vec2) -> Vec2 {
    match grid {
        Some(grid) => grid.floor_for(clearance).slide(from, delta),
        None => from + delta,
    }
}

/// A body's new position and velocity, after knockback.
#[inline(always)]
fn arrival(body: &mut Body, end: Vec2, grid: Option<&Grid>, dt: f32) -> (Vec2, Vec2) {
    let is_plain =
        body.clearance.is_none() & (body.radius <= Clearance::LARGEST_SMALL_RADIUS) & (body.shove == Vec2::ZERO);
    let end = if is_plain { end } else { awkward_arrival(body, end, grid, dt) };
    (end, (end - body.position) * (1.0 / dt))
}
