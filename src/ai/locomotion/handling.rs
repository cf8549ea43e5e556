//! Limits on how fast a body turns and changes speed: the simple vehicle of Reynolds (1999).
//!
//! For the length of the move, such a body's [`Intent`] is swapped for what it can do in this tick. So avoidance knows
//! nothing of the limits, and other bodies pay nothing for them.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Body, Crowd, CrowdRow, Intent, step::slide};
use crate::ai::{
    math::unit_at,
    sim::{SimClock, SimId, Targets},
    world::{Grid, Kind, TerrainSettings},
};

/// A body that is slower than this share of its speed counts as going at this share.
const LEAST_THROTTLE: f32 = 0.01;

/// Limits how fast a [`Body`] turns and changes speed. Without one it does both at once.
///
/// An enemy gets one from its kind's `turn_rate` and `acceleration`. One that you insert takes the place of that.
///
/// ```
/// # use {bevy::prelude::*, topdown_survival::prelude::*};
/// fn put_on_ice(mut commands: Commands, enemy: Entity) {
///     commands.entity(enemy).insert(Handling::default().with_acceleration(200.0));
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[reflect(Component)]
#[must_use]
pub struct Handling {
    turn_rate: Option<f32>,
    acceleration: Option<f32>,
    is_from_kind: bool,
    /// `None` before its first tick.
    drive: Option<Drive>,
    /// Its true intent, and the body as it was, while it moves.
    #[serde(skip)]
    #[reflect(ignore)]
    before: Option<(Intent, Vec2, Vec2)>,
}

/// What the body's own legs are doing, whatever its neighbours and walls make of that.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Drive {
    velocity: Vec2,
    facing: Vec2,
    /// The way that it is turning to face.
    wanted_facing: Vec2,
}

impl Handling {
    /// In degrees a second. The body walks only where it faces, and slows for a turn that is too tight. A change to
    /// [`Body::facing`] is made at this rate too.
    pub fn with_turn_rate(self, degrees: f32) -> Self {
        Self { turn_rate: Some(degrees.max(0.0)), ..self }
    }

    /// In centimetres a second squared. The body brakes in time for its goal, unless it is hunting. Walls and other
    /// bodies still stop it at once.
    pub fn with_acceleration(self, acceleration: f32) -> Self {
        Self { acceleration: Some(acceleration.max(0.0)), ..self }
    }

    /// In degrees a second. `None`: at once.
    pub fn turn_rate(&self) -> Option<f32> {
        self.turn_rate
    }

    /// In centimetres a second squared. `None`: at once.
    pub fn acceleration(&self) -> Option<f32> {
        self.acceleration
    }

    /// What an enemy of this kind should have in place of `old`.
    pub(crate) fn for_kind(kind: &Kind, old: Option<&Self>) -> Option<Self> {
        if old.is_some_and(|old| !old.is_from_kind) {
            return old.copied();
        }
        let [turn_rate, acceleration] = [kind.turn_rate, kind.acceleration].map(|limit| Some(limit?.max(0.0)));
        turn_rate.or(acceleration)?;
        Some(Self { turn_rate, acceleration, is_from_kind: true, ..old.copied().unwrap_or_default() })
    }

    /// The share of `speed` that its limits allow it just now.
    pub(super) fn throttle(&self, speed: f32) -> f32 {
        self.drive.map_or(1.0, |drive| (drive.velocity.dot(drive.wanted_facing) / speed).clamp(LEAST_THROTTLE, 1.0))
    }

    /// The next tick's drive, for a body that would like to walk at `speed`.
    fn steer(&self, body: &Body, intent: &Intent, mut speed: f32, dt: f32) -> Drive {
        let last =
            self.drive.unwrap_or(Drive { velocity: body.velocity, facing: body.facing, wanted_facing: body.facing });
        let (ahead, distance) = (intent.target - body.position, intent.target.distance(body.position));
        let wanted_facing = match ahead.try_normalize().filter(|_| speed > 0.0) {
            Some(way) => way,
            None if body.facing != last.facing => body.facing.normalize_or(last.facing),
            None => last.wanted_facing,
        };
        let mut facing = wanted_facing;
        speed = speed.min(distance / dt);
        if let Some(rate) = self.turn_rate.map(f32::to_radians) {
            facing = turned(last.facing, wanted_facing, rate * dt);
            // Any faster, and its turning circle would go round the target, not through it.
            let tightest = rate * distance / (2.0 * facing.perp_dot(wanted_facing).abs());
            speed = (speed * facing.dot(wanted_facing).max(0.0)).min(tightest);
        }
        let Some(acceleration) = self.acceleration else {
            return Drive { velocity: facing * speed, facing, wanted_facing };
        };
        let change = acceleration * dt;
        if !intent.runs_through {
            // From this speed, braking by whole ticks ends on the goal.
            let room = 2.0 * acceleration * intent.remaining(body.position);
            speed = speed.min((room + change * change / 4.0).sqrt() - change / 2.0);
        }
        Drive { velocity: last.velocity.move_towards(facing * speed, change), facing, wanted_facing }
    }
}

/// The unit vector `from`, turned toward `to` by at most `angle` radians.
fn turned(from: Vec2, to: Vec2, angle: f32) -> Vec2 {
    if angle >= libm::atan2f(from.perp_dot(to), from.dot(to)).abs() {
        return to;
    }
    from.rotate(unit_at(if from.perp_dot(to) < 0.0 { -angle } else { angle })).normalize_or(to)
}

pub(super) fn limit_intents(
    mut bodies: Query<(&mut Handling, &Body, &mut Intent)>,
    (grid, terrain, clock): (Option<Res<Grid>>, Res<TerrainSettings>, Res<SimClock>),
) {
    for (mut handling, body, mut intent) in &mut bodies {
        let (intent, pace) = (intent.bypass_change_detection(), body.pace(grid.as_deref(), &terrain));
        let drive = handling.steer(body, intent, (intent.speed * pace).max(0.0), clock.dt);
        (handling.drive, handling.before) = (Some(drive), Some((*intent, body.position, body.velocity)));
        let (step, remaining) = (drive.velocity * clock.dt, intent.remaining(body.position));
        // One that turns on the spot keeps its claim to the way.
        let speed = if pace > 0.0 { drive.velocity.length() / pace } else { 0.0 }.max(intent.speed * LEAST_THROTTLE);
        *intent = Intent { target: body.position + step, speed, beyond: remaining - step.length(), ..*intent };
    }
}

/// Gives each body its intent back. One that was held up gathers speed again from what it really had.
pub(super) fn limit_moves(
    mut bodies: Query<(&SimId, &CrowdRow, &mut Handling, &mut Body, &mut Intent)>,
    (mut crowd, mut targets, grid, clock): (ResMut<Crowd>, ResMut<Targets>, Option<Res<Grid>>, Res<SimClock>),
) {
    for (&id, &row, mut handling, mut body, mut intent) in &mut bodies {
        let (Some(drive), Some((own, from, velocity))) = (handling.drive, handling.before.take()) else { continue };
        (*intent.bypass_change_detection(), body.facing) = (own, drive.facing);
        let fastest = velocity.length() + handling.acceleration.unwrap_or(f32::INFINITY) * clock.dt;
        // Knockback and a neighbour's push are not its own doing.
        let is_own_doing = body.shove == Vec2::ZERO && body.velocity.dot(drive.velocity) > 0.0;
        if is_own_doing && body.velocity.length() > fastest {
            let step = body.velocity.clamp_length_max(fastest) * clock.dt;
            body.position = slide(grid.as_deref(), body.size_class(), from, step);
            body.velocity = (body.position - from) / clock.dt;
            if crowd.holds(id, row) {
                crowd.note_move(row, &body);
            } else if let Some(index) = targets.index_of(id) {
                targets.0[index].position = body.position;
            }
        }
    }
}
