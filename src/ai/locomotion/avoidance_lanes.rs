//! [`avoid`] for eight bodies at once, to the same bits. Read that first: this adds no rule, and leaves the rare cases
//! to it.

use fearless_simd::prelude::*;

use super::{
    avoidance::*,
    crowd::FOLLOWING_GAP,
    desired::{DesiredMove, DesiredMoves, FIXED, IGNORES_AVOIDANCE, OUTWEIGHS},
    near::Near,
    resolve::SolverInput,
};
use crate::ai::math::lanes::{Floats, LANES, Mask, Vectors, only_if, set_lanes};

struct Pressure<S: Simd> {
    push: Vectors<S>,
    ahead: Floats<S>,
    on_left: Floats<S>,
    on_right: Floats<S>,
    /// How many are not on the very same point.
    apart: Floats<S>,
    meets_slower: Mask<S>,
}

/// The steps that the eight bodies from slot `first` make.
#[inline(always)]
pub(super) fn avoid_eight<S: Simd>(
    simd: S,
    input: &SolverInput,
    first: usize,
    own: &DesiredMoves<S>,
    near: &Near,
) -> Vectors<S> {
    let (zero, length) = (Floats::splat(simd, 0.0), own.step.length_squared().sqrt());
    let (heading, stiffening) =
        (own.step * only_if(length.simd_gt(0.0), 1.0 / length), near.unless_piled(simd, STIFFENING));
    let (push, meets_slower) = (Vectors { x: zero, y: zero }, Mask::splat(simd, false));
    let mut pressure = Pressure { push, ahead: zero, on_left: zero, on_right: zero, apart: zero, meets_slower };
    for slots in near.ranks() {
        let mut others = [&DesiredMove::ABSENT; LANES];
        for (other, &slot) in others.iter_mut().zip(slots) {
            *other = &input.desired[slot as usize];
        }
        pressure.add(own, heading, &DesiredMoves::of(simd, others), stiffening);
    }

    let push = pressure.push * (zero + PUSH_RATE);
    let push = push * (FASTEST_PUSH * input.dt / push.length_squared().sqrt().max(FASTEST_PUSH));
    let (blocked, leftward) = (pressure.ahead, pressure.on_right - pressure.on_left);
    let step = own.step * (1.0 - blocked) + own.step.perp() * (blocked * leftward * SIDESTEP) + push;
    let moves = own.weight.simd_ne(FIXED) & step.length_squared().simd_ge(own.step.length_squared() * (CREEP * CREEP));
    let heeds = own.remaining.simd_ne(IGNORES_AVOIDANCE);
    let step = step.only_if(moves & heeds) + own.step.only_if(!heeds);

    let (is_stacked, may_pass) =
        (pressure.apart.simd_lt(near.counts(simd)), pressure.meets_slower & blocked.simd_gt(0.0));
    if !(is_stacked | may_pass).any_true() {
        return step;
    }
    let (mut steps, stacked) = (step.to_array(), is_stacked.to_bitmask());
    for lane in set_lanes(stacked | may_pass.to_bitmask()) {
        let position = input.desired[first + lane].position;
        if stacked >> lane & 1 == 1 || input.grid.is_some_and(|grid| grid.is_by_wall(position)) {
            steps[lane] = avoid(input, first + lane, near.slots(lane), near.is_piled(lane));
        }
    }
    Vectors::from_array(simd, &steps)
}

impl<S: Simd> Pressure<S> {
    /// A body itself has no effect, so it fills up a short list.
    #[inline(always)]
    fn add(&mut self, own: &DesiredMoves<S>, heading: Vectors<S>, other: &DesiredMoves<S>, stiffening: Floats<S>) {
        let offset = other.position - own.position;
        let (is_apart, distance) = (offset.length_squared().simd_gt(STACKED), offset.length_squared().sqrt());
        self.apart = is_apart.select(self.apart + 1.0, self.apart);
        let (toward, overlap) = (offset * only_if(is_apart, 1.0 / distance), other.radius + own.radius - distance);

        // Most neighbours weigh the same and barely overlap, which spares two divisions.
        let (mut part, mut has_the_way) = (overlap.max(0.0) * 0.5, other.remaining.simd_lt(own.remaining));
        if other.weight.simd_ne(own.weight).any_true() {
            part = overlap.max(0.0) * (other.weight / (other.weight + own.weight));
            has_the_way &= (other.weight * OUTWEIGHS).simd_gt(own.weight);
            has_the_way |= other.weight.simd_ge(own.weight * OUTWEIGHS);
        }
        let smaller = other.radius.min(own.radius).max(1e-3);
        if (is_apart & overlap.simd_gt(smaller * (0.99 * SOFT))).any_true() {
            let excess = (overlap / smaller - SOFT).max(0.0).min(1.0);
            part *= excess * excess * stiffening + 1.0;
        }
        self.push = self.push - toward * part;

        let closeness = only_if(is_apart, (overlap * (1.0 / FOLLOWING_GAP) + 1.0).max(0.0).min(1.0));
        let (forward, leftward) = (toward.dot(heading), toward.dot(heading.perp()));
        let abreast = only_if(forward.simd_gt(ABREAST), closeness);
        self.ahead = self.ahead.max(fills(only_if(has_the_way, closeness), forward - AHEAD));
        self.on_left = self.on_left.max(fills(abreast, leftward - LEFT));
        self.on_right = self.on_right.max(fills(abreast, RIGHT - leftward));
        self.meets_slower |= other.step.length_squared().simd_lt(own.step.length_squared() * (SLOWER * SLOWER));
    }
}

#[inline(always)]
fn fills<S: Simd>(closeness: Floats<S>, past_edge: Floats<S>) -> Floats<S> {
    closeness * (past_edge * (1.0 / SECTOR_EDGE)).min(1.0)
}

/// Every unit test that moves a crowd holds the twins to each other.
#[cfg(test)]
pub(super) fn assert_same_as_scalar(input: &SolverInput, first: usize, near: &Near, steps: [bevy::math::Vec2; LANES]) {
    for (lane, step) in steps.into_iter().enumerate() {
        // Equal floats have the same bits, but for the sign of a zero, which a position does not keep.
        assert_eq!(step, avoid(input, first + lane, near.slots(lane), near.is_piled(lane)));
    }
}
