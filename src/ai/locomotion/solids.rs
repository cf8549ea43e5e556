//! Players and targets, as discs that bodies go round.

use bevy::prelude::*;
use fearless_simd::prelude::*;

use super::desired::DesiredMove;
use crate::ai::{
    math::{
        lanes::{Floats, Mask, Vectors},
        scatter_direction,
    },
    sim::{SimId, Targets},
};

/// How fast a player can shoulder a body out of the way, in centimetres a second.
const SHOULDER: f32 = 240.0;
/// Up to this many targets are tested one by one.
const FEW: usize = 4;

pub(super) struct Solids {
    /// In order of x.
    discs: Vec<(Vec2, f32)>,
    largest_radius: f32,
}

impl Solids {
    pub(super) fn of(targets: &Targets) -> Self {
        let mut discs: Vec<_> = targets.iter().map(|target| (target.position, target.radius)).collect();
        discs.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
        Self { largest_radius: discs.iter().fold(0.0, |largest, disc| disc.1.max(largest)), discs }
    }

    /// Set for at least those bodies that touch one.
    #[inline(always)]
    pub(super) fn may_touch<S: Simd>(&self, at: Vectors<S>, radius: Floats<S>) -> Mask<S> {
        let mut touches = Mask::splat(radius.simd, self.discs.len() > FEW);
        for &(centre, own_radius) in self.discs.iter().take(FEW) {
            let contact = radius + own_radius;
            touches |= (at - Vectors::splat(radius.simd, centre)).length_squared().simd_lt(contact * contact);
        }
        touches
    }

    /// What is left of a body's step.
    #[inline]
    pub(super) fn hold_off(&self, body: &DesiredMove, mut step: Vec2, dt: f32, id: impl Fn() -> SimId) -> Vec2 {
        let DesiredMove { position: from, radius, .. } = *body;
        for &(centre, own_radius) in self.near(from.x + step.x, radius + SHOULDER * dt) {
            let (offset, contact) = (from + step - centre, radius + own_radius);
            if offset.length_squared() < contact * contact {
                let outward = offset.try_normalize().unwrap_or_else(|| scatter_direction(id().get()));
                step += outward * (contact - offset.length()).min(step.length() + SHOULDER * dt);
            }
        }
        step
    }

    /// The targets that a body of `radius` at `x` may touch.
    #[inline]
    fn near(&self, x: f32, radius: f32) -> &[(Vec2, f32)] {
        if self.discs.len() <= FEW {
            return &self.discs;
        }
        let reach = radius + self.largest_radius;
        let [first, end] = [x - reach, x + reach].map(|bound| self.discs.partition_point(|disc| disc.0.x < bound));
        self.discs.get(first..end).unwrap_or_default()
    }
}
