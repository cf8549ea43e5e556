//! How bodies' moves change for their neighbours, eight bodies at a time.
//!
//! Pushing overlaps apart is not enough: the back of a horde would crush the front. So a body
//! gives way to those who have it. It slows as it closes on one, steps to a free side, and stops
//! when there is none, so pressure never builds.
//!
//! A body has right of way over one of under a quarter of its weight, and between the rest it is whoever has less far
//! to go. A yielding body weighs next to nothing, and a fixed one more than any. One that ignores avoidance weighs four
//! times as much as usual.

use bevy::prelude::*;
use fearless_simd::prelude::*;

use super::{
    crowd::FOLLOWING_GAP,
    desired::{DesiredMove, DesiredMoves, FIXED, IGNORES_AVOIDANCE, OUTWEIGHS, YIELDING},
    near::Near,
    resolve::SolverInput,
};
use crate::ai::{
    math::{
        lanes::{Floats, LANES, Mask, Vectors, only_if, set_lanes},
        scatter_direction,
    },
    world::Grid,
};

/// The share of an overlap that two bodies undo between them in a tick, and the most that one does.
/// Above a third each, packed bodies ring.
const PUSH: f32 = 0.5;
const MOST_SHARE: f32 = 0.66;
/// An overlap of more than `SOFT` times the smaller radius pushes harder, by `STIFFENING` times the square of
/// the excess, up to `DEEPEST`. With an even push, one body in an overfull nook would take all the squeeze.
const SOFT: f32 = 0.8;
const DEEPEST: f32 = 1.8;
const STIFFENING: f32 = 6.0;
/// That extra push is askew by this slope, or bodies exactly in line along a wall could never leave the line.
const TWIST: f32 = 0.5;
/// The farthest that overlaps move a body in a tick, in centimetres.
const MAX_PUSH: f32 = 8.0;
/// The share of its speed at which a blocked body steps aside.
const SIDESTEP: f32 = 0.7;
/// A body that is held to less than this share of its speed stands, or a crowd would creep and shift for ever.
const CREEP: f32 = 0.04;
/// A body that a heavier one shoves also slips sideways by this share, or it could be driven ahead for ever.
const SLIP: f32 = 0.3;
/// Avoidance weight for a yielding neighbour of similar size. Below 1, so that an agent can squeeze past in a corridor.
const SQUEEZE: f32 = 0.3;
/// With no more neighbours than this, or against a fixed one, a body looks at the walls before it picks a side to pass on.
const FEW: f32 = 3.0;
/// A body passes a neighbour that is slower by this factor, unless the neighbour is within `NEARLY_THERE` centimetres
/// of its goal.
const SLOWER: f32 = 0.9;
const NEARLY_THERE: f32 = 100.0;
/// The longest step in a tick beside a neighbour, so that a body cannot land inside it. In centimetres.
const LONGEST_STEP: f32 = 15.0;

/// What each body's neighbours add up to.
struct Pressure<S: Simd> {
    push: Vectors<S>,
    /// How blocked each side is, from 0 to 1.
    ahead: Floats<S>,
    on_left: Floats<S>,
    on_right: Floats<S>,
    /// `STIFFENING`, but none in a pile-up, where the nearest few would hide which way is out.
    stiffening: Floats<S>,
    /// How many are not on the very same point.
    apart: Floats<S>,
    /// One that outweighs it and is not fixed overlaps it.
    is_shoved: Mask<S>,
    /// One is slow enough to pass.
    meets_slower: Mask<S>,
    /// One that is fixed is within its headway.
    meets_fixed: Mask<S>,
}

/// The moves of eight bodies.
pub(super) struct Moves<S: Simd> {
    pub(super) step: Vectors<S>,
    /// The part of each step with which it is pushed out of another body. No target holds that off.
    pub(super) forced: Vectors<S>,
}

/// The moves that the eight bodies from slot `first` make.
#[inline(always)]
pub(super) fn adjusted_moves<S: Simd>(
    simd: S,
    input: &SolverInput,
    first: usize,
    own: &DesiredMoves<S>,
    near: &Near,
) -> Moves<S> {
    let (zero, none) = (Floats::splat(simd, 0.0), Mask::splat(simd, false));
    let length = own.step.length_squared().sqrt();
    let heading = own.step * only_if(length.simd_gt(0.0), 1.0 / length);
    let mut pressure = Pressure {
        push: Vectors { x: zero, y: zero },
        ahead: zero,
        on_left: zero,
        on_right: zero,
        stiffening: near.unless_piled(simd, STIFFENING),
        apart: zero,
        is_shoved: none,
        meets_slower: none,
        meets_fixed: none,
    };
    for slots in near.ranks() {
        let mut others = [&DesiredMove::ABSENT; LANES];
        for (other, &slot) in others.iter_mut().zip(slots) {
            *other = &input.desired[slot as usize];
        }
        pressure.add(own, heading, &DesiredMoves::of(simd, others));
    }

    let (count, is_free) = (near.counts(simd), own.weight.simd_ne(FIXED));
    let (mut push, is_stacked) = (pressure.push * (zero + PUSH), pressure.apart.simd_lt(count));
    if (is_stacked | pressure.is_shoved).any_true() {
        let mut pushes = push.to_array();
        add_side_pushes(input, first, &mut pushes, [is_stacked.to_bitmask(), pressure.is_shoved.to_bitmask()]);
        push = Vectors::from_array(simd, &pushes);
    }
    let force = push.length_squared().sqrt();
    let push = push * (MAX_PUSH / force.max(MAX_PUSH));
    // From 0 to 1, as it sinks from 0.8 to 1.3 of its radius into one of its own weight.
    let crush = (force * (4.0 / PUSH) / own.radius.max(1e-3) - 1.6).min(1.0).max(0.0);

    let (blocked, mut leftward) = (pressure.ahead, pressure.on_right - pressure.on_left);
    let would_pass = (pressure.meets_fixed | (pressure.meets_slower & count.simd_le(FEW))) & blocked.simd_gt(0.0);
    if would_pass.any_true() {
        let mut sides = leftward.to_array();
        for lane in set_lanes(would_pass.to_bitmask()) {
            sides[lane] = only_open_side(input, first + lane, near.slots(lane)).unwrap_or(sides[lane]);
        }
        leftward = Floats::load_array(simd, sides);
    }
    let is_hemmed = blocked.max(pressure.on_left).max(pressure.on_right).simd_gt(0.0);
    let stride = own.step * (LONGEST_STEP / only_if(is_hemmed, length).max(LONGEST_STEP));
    let step = stride * (1.0 - blocked) + stride.perp() * (blocked * leftward * SIDESTEP) + push;
    let moves = is_free & step.length_squared().simd_ge(stride.length_squared() * (CREEP * CREEP));
    let heeds = own.remaining.simd_ne(IGNORES_AVOIDANCE);
    Moves {
        step: step.only_if(moves & heeds) + own.step.only_if(!heeds),
        forced: (push * crush).only_if(moves & heeds),
    }
}

/// For the lanes of bodies that share a point with another, and of those that are shoved.
#[inline(never)]
fn add_side_pushes(input: &SolverInput, first: usize, pushes: &mut [Vec2; LANES], [stacked, shoved]: [u64; 2]) {
    for lane in set_lanes(stacked).filter(|lane| !input.desired[first + lane].is_absent()) {
        let id = input.crowd.member(first + lane).id;
        let force = pushes[lane].length().max(MAX_PUSH);
        pushes[lane] += scatter_direction(id.get().wrapping_add(input.salt) % 65_536) * force;
    }
    for lane in set_lanes(shoved) {
        pushes[lane] += slip(input, first + lane, pushes[lane]);
    }
}

/// To a side of its own, unless that is a wall.
fn slip(input: &SolverInput, slot: usize, push: Vec2) -> Vec2 {
    let aside = push.perp() * if input.crowd.member(slot).id.get().is_multiple_of(2) { SLIP } else { -SLIP };
    let beside = input.desired[slot].position + aside.normalize_or_zero() * (input.clearance(slot) + FOLLOWING_GAP);
    if input.grid.is_some_and(|grid| grid.is_wall(Grid::cell_at(beside))) { -aside } else { aside }
}

/// 1 or -1, if a wall leaves room to pass the body ahead only on its left or its right, and that is worth doing.
#[inline(never)]
fn only_open_side(input: &SolverInput, slot: usize, near: impl Iterator<Item = usize>) -> Option<f32> {
    let own = &input.desired[slot];
    let grid = input.grid.filter(|grid| grid.is_by_wall(own.position))?;
    let others = near.map(|slot| &input.desired[slot]);
    let is_slower =
        |other: &&DesiredMove| other.step.length() < SLOWER * own.step.length() && other.remaining > NEARLY_THERE;
    let ahead = |other: &DesiredMove| (other.position - own.position).dot(own.step);
    let rank = |other: &&DesiredMove| (other.weight == FIXED, ahead(other).to_bits());
    let other = others.filter(is_slower).filter(|other| ahead(other) > 0.0).max_by_key(rank)?;
    let has_room = |side: f32| {
        let give = if other.weight == FIXED { 0.0 } else { FOLLOWING_GAP };
        let reach = other.radius + own.radius + input.clearance(slot) - give;
        grid.cast(other.position, own.step.normalize_or_zero().perp() * side, reach) >= reach
    };
    match [1.0, -1.0].map(has_room) {
        [true, false] => Some(1.0),
        [false, true] => Some(-1.0),
        _ => None,
    }
}

impl<S: Simd> Pressure<S> {
    /// Adds one neighbour of each body. A body itself has no effect.
    #[inline(always)]
    fn add(&mut self, own: &DesiredMoves<S>, heading: Vectors<S>, other: &DesiredMoves<S>) {
        let offset = other.position - own.position;
        let squared = offset.length_squared();
        let (is_apart, distance) = (squared.simd_gt(1e-6), squared.sqrt());
        self.apart = is_apart.select(self.apart + 1.0, self.apart);
        let inverse = only_if(is_apart, 1.0 / distance);
        let (overlap, smaller) = (other.radius + own.radius - distance, other.radius.min(own.radius));
        let closeness = only_if(is_apart, (overlap * (1.0 / FOLLOWING_GAP) + 1.0).min(1.0).max(0.0));
        let is_nearer = other.remaining.simd_lt(own.remaining);
        let (mut share, mut minded) = (Floats::splat(squared.simd, 0.5), only_if(is_nearer, closeness));
        // Most neighbours weigh the same, and for those this would change nothing.
        let is_unlike = other.weight.simd_ne(own.weight);
        if is_unlike.any_true() {
            // Weight and the way count for nothing once a body is being run over.
            // Its depth is in radii of the smaller.
            let depth = overlap / smaller.max(1e-3);
            let sunk = only_if(is_apart & is_unlike, (depth * 2.0 - 1.4).min(1.0).max(0.0));
            // There is no squeezing past one that stands on its goal.
            let is_passing = own.remaining.simd_gt(other.radius * 2.0 + NEARLY_THERE);
            let is_soft = other.weight.simd_eq(YIELDING) & other.radius.simd_gt(own.radius * 0.7) & is_passing;
            let sunk = is_soft.select(sunk * SQUEEZE, sunk);
            share = (other.weight / (other.weight + own.weight)).min(MOST_SHARE).max(sunk * sunk * 0.5);
            let is_heavier = other.weight.simd_ge(own.weight * OUTWEIGHS);
            let has_the_way = is_heavier | (is_nearer & other.weight.simd_gt(own.weight / OUTWEIGHS));
            minded = has_the_way.select(closeness, sunk);
            self.meets_fixed |= other.weight.simd_eq(FIXED) & closeness.simd_gt(0.0);
            self.is_shoved |= is_heavier & overlap.simd_gt(0.0) & other.weight.simd_lt(FIXED);
        }
        let mut away = offset;
        if (is_apart & overlap.simd_gt(smaller * SOFT)).any_true() {
            let deeper = (overlap / smaller.max(1e-3) - SOFT).max(0.0).min(DEEPEST - SOFT);
            let stiffness = deeper * deeper * self.stiffening + 1.0;
            away = offset * stiffness + offset.perp() * ((stiffness - 1.0) * TWIST);
        }
        self.push = self.push - away * (overlap.max(0.0) * inverse * share);
        self.meets_slower |= other.step.length_squared().simd_lt(own.step.length_squared() * (SLOWER * SLOWER));

        // Three times the cosine and the sine of the bearing, so that each side saturates early.
        let scale = inverse * 3.0;
        let (forward, leftward) = (offset.dot(heading) * scale, offset.dot(heading.perp()) * scale);
        self.ahead = self.ahead.max(minded * (forward - 0.6).min(1.0));
        // A body dead ahead counts as on the left, so that two who meet both keep right.
        let abreast = only_if(forward.simd_gt(-0.9), closeness);
        self.on_left = self.on_left.max(abreast * (leftward + 0.3).min(1.0));
        self.on_right = self.on_right.max(abreast * (-0.1 - leftward).min(1.0));
    }
}
