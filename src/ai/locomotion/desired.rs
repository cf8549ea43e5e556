//! The move that each body wants to make in this tick, before its neighbours have their say.

use bevy::prelude::*;
use fearless_simd::prelude::*;

use super::{Body, Intent};
use crate::ai::math::lanes::{Floats, LANES, Vectors, columns};

/// The avoidance weights of a yielding body, and of one that nothing moves.
const YIELDING: f32 = 0.02;
pub(super) const FIXED: f32 = 1e12;
/// A body that weighs so many times another's weight has the way over it.
pub(super) const OUTWEIGHS: f32 = 4.0;
/// The distance to go of a body that ignores avoidance, which ranks it ahead of any other.
pub(super) const IGNORES_AVOIDANCE: f32 = -1e6;
/// Slower moves are dropped, so that a settled crowd is truly still. In centimetres a second.
pub(super) const REST: f32 = 0.6;
/// A body this near its target is on it, in centimetres.
const THERE: f32 = 0.01;

/// Each half is read in one go.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct DesiredMove {
    pub(super) position: Vec2,
    pub(super) radius: f32,
    /// How far it has to go.
    pub(super) remaining: f32,
    pub(super) step: Vec2,
    /// Its mass, as priority changes that.
    pub(super) weight: f32,
    /// The share of its step that it takes.
    pub(super) share: f32,
}

impl DesiredMove {
    /// Stands in for a body that has been despawned, and fills up the last eight. It is near nobody.
    pub(super) const ABSENT: Self =
        Self { position: Vec2::splat(-1e9), radius: 0.0, remaining: 0.0, step: Vec2::ZERO, weight: FIXED, share: 0.0 };

    pub(super) fn is_absent(&self) -> bool {
        self.share == 0.0
    }

    /// Also turns the body to face its way. `seconds` is the tick, less what slow floor takes.
    #[inline(always)]
    pub(super) fn of(body: &mut Body, intent: &Intent, seconds: f32) -> Self {
        let (ahead, length) = (intent.target - body.position, intent.speed * seconds);
        let (distance, mut step) = (ahead.length(), Vec2::ZERO);
        if length > 0.0 && distance > THERE {
            body.facing = ahead / distance;
            step = body.facing * if length < distance { length } else { distance };
        }
        Self {
            position: body.position,
            radius: body.radius,
            // A body that means to stand has no claim to the way. One that has got where it is going keeps its own.
            remaining: if intent.ignores_avoidance {
                IGNORES_AVOIDANCE
            } else if length > 0.0 {
                intent.beyond + distance
            } else {
                f32::MAX
            },
            step,
            weight: match (body.is_fixed && length <= 0.0, intent.has_priority) {
                (true, _) => FIXED,
                (false, true) if intent.ignores_avoidance => body.mass * OUTWEIGHS,
                (false, true) => body.mass,
                (false, false) => YIELDING,
            },
            share: body.damping.share(),
        }
    }

    #[inline(always)]
    fn halves(&self) -> [[f32; 4]; 2] {
        let Self { position, radius, remaining, step, weight, share } = *self;
        [[position.x, position.y, radius, remaining], [step.x, step.y, weight, share]]
    }
}

/// Those of eight bodies.
#[derive(Clone, Copy)]
pub(super) struct DesiredMoves<S: Simd> {
    pub(super) position: Vectors<S>,
    pub(super) radius: Floats<S>,
    pub(super) remaining: Floats<S>,
    pub(super) step: Vectors<S>,
    pub(super) weight: Floats<S>,
    pub(super) share: Floats<S>,
}

impl<S: Simd> DesiredMoves<S> {
    #[inline(always)]
    pub(super) fn of(simd: S, moves: [&DesiredMove; LANES]) -> Self {
        let (mut firsts, mut seconds) = ([[0.0; 4]; LANES], [[0.0; 4]; LANES]);
        for lane in 0..LANES {
            [firsts[lane], seconds[lane]] = moves[lane].halves();
        }
        let ([x, y, radius, remaining], [step_x, step_y, weight, share]) =
            (columns(simd, firsts), columns(simd, seconds));
        Self { position: Vectors { x, y }, radius, remaining, step: Vectors { x: step_x, y: step_y }, weight, share }
    }
}
