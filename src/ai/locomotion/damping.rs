//! Oscillation damping: each reversal halves a body's steps, until it has held a course for a moment. It is the step
//! control of Rprop (Riedmiller and Braun, 1993).

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// This many reversals in quick succession cost nothing, and no more than `MOST_TURNS` count.
const FREE_TURNS: u8 = 2;
const MOST_TURNS: u8 = 9;
/// A turn slower than this cannot be seen, and to count it would only slow a queue. In centimetres a second.
const STIR: f32 = 30.0;
/// After this many milliseconds on one course, it is forgiven a turn each step. Those in which it gets on count
/// `GETTING_ON` times, as a body that is still held up would only buzz again.
const STEADY: u16 = 1600;
const GETTING_ON: u16 = 6;
/// A body makes progress at this share of its step. For one that stands, progress is to be pushed on at `SHOVED`
/// centimetres a second.
const PROGRESS_RATIO: f32 = 0.2;
const SHOVED: f32 = 250.0;

#[derive(Reflect, Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct OscillationDamper {
    turns: u8,
    steady_for: u16,
}

impl OscillationDamper {
    /// The share of its next step that it takes.
    #[inline(always)]
    pub(super) fn share(self) -> f32 {
        // The exponent of 1.0, less the halvings.
        f32::from_bits((127 - u32::from(self.turns.saturating_sub(FREE_TURNS).min(MOST_TURNS))) << 23)
    }

    /// From its last velocity, its new one, and the one that it wanted.
    #[inline(always)]
    pub(super) fn note(&mut self, last: Vec2, now: Vec2, wanted: Vec2, dt: f32) {
        let (has_turned, is_steady) = (last.dot(now) < -STIR * STIR, self.steady_for >= STEADY);
        if !has_turned && self.turns == 0 {
            return;
        }
        let way = if wanted == Vec2::ZERO { last.normalize_or_zero() * SHOVED } else { wanted };
        let gets_on = now.dot(way) > PROGRESS_RATIO * self.share() * way.length_squared();
        let turns = self.turns.min(MOST_TURNS) + u8::from(has_turned);
        self.turns = turns.saturating_sub(u8::from(is_steady & !has_turned)).min(MOST_TURNS);
        let held = ((dt * 1000.0 + 0.5) as u16).saturating_mul(if gets_on { GETTING_ON } else { 1 });
        self.steady_for = if has_turned { 0 } else { self.steady_for.saturating_add(held) };
    }
}
