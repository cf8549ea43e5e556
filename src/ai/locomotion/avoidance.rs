//! How a body's step changes for its neighbours. [`avoidance_lanes`](super::avoidance_lanes) does the same for eight.
//!
//! Overlaps are pushed apart by inverse weight, as in position-based crowds (Weiss and others, 2017). That is not
//! enough alone: the back of a horde crushes the front, and opposing streams lock. So a body also gives way to those
//! who have it. It slows as it closes on one, steps to a free side, and stops when there is none, so pressure never
//! builds.

use bevy::prelude::*;

use super::{
    crowd::FOLLOWING_GAP,
    desired::{DesiredMove, FIXED, IGNORES_AVOIDANCE, OUTWEIGHS},
    resolve::SolverInput,
};
use crate::ai::{math::scatter_direction, world::Blocks};

/// Two bodies part at so many times their overlap a second. Much above half an overlap in a step, packed bodies ring.
pub(super) const PUSH_RATE: f32 = 30.0;
/// The fastest that overlaps move a body, in centimetres a second.
pub(super) const FASTEST_PUSH: f32 = 480.0;
/// An overlap of more than `SOFT` times the smaller radius pushes harder, by `STIFFENING` times the square of the
/// excess, up to one radius more. With an even push, one body in an overfull nook would take all the squeeze.
pub(super) const SOFT: f32 = 0.8;
pub(super) const STIFFENING: f32 = 6.0;
/// Bodies whose squared distance is at most this are on one point, in square centimetres.
pub(super) const STACKED: f32 = 1e-6;
/// A neighbour fills a sector ever more fully over this range of the cosine or the sine of its bearing.
pub(super) const SECTOR_EDGE: f32 = 1.0 / 3.0;
/// The cosines of the bearing from which a neighbour is ahead, and from which it is abreast.
pub(super) const AHEAD: f32 = 0.2;
pub(super) const ABREAST: f32 = -0.3;
/// The sines from which it is on the left and on the right. One dead ahead is on the left, so two who meet keep right.
pub(super) const LEFT: f32 = -0.1;
pub(super) const RIGHT: f32 = -1.0 / 30.0;
/// The share of its speed at which a blocked body steps aside.
pub(super) const SIDESTEP: f32 = 0.7;
/// A body that is held to less than this share of its speed stands, or a crowd would creep and shift for ever.
pub(super) const CREEP: f32 = 0.04;
/// A body passes a neighbour that is slower by this factor, unless the neighbour is within `NEARLY_THERE` centimetres
/// of its goal.
pub(super) const SLOWER: f32 = 0.9;
const NEARLY_THERE: f32 = 100.0;

/// What a body's neighbours add up to.
#[derive(Default)]
struct Pressure {
    /// Its share of each overlap, in centimetres.
    push: Vec2,
    /// How blocked each side is, from 0 to 1.
    ahead: f32,
    on_left: f32,
    on_right: f32,
    is_stacked: bool,
}

/// The step that the body in `slot` makes among the neighbours in `near`.
#[inline(never)]
pub(super) fn avoid(
    input: &SolverInput,
    slot: usize,
    near: impl Iterator<Item = usize> + Clone,
    is_piled: bool,
) -> Vec2 {
    let (own, others) = (&input.desired[slot], near.map(|slot| &input.desired[slot]));
    if own.remaining == IGNORES_AVOIDANCE {
        return own.step;
    } else if own.weight == FIXED {
        return Vec2::ZERO;
    }
    let (heading, mut pressure) = (own.step.normalize_or_zero(), Pressure::default());
    // In a pile-up, the deepest few overlaps would hide which way is out.
    let stiffening = if is_piled { 0.0 } else { STIFFENING };
    others.clone().for_each(|other| pressure.add(own, heading, other, stiffening));

    let mut push = pressure.push * PUSH_RATE;
    if pressure.is_stacked {
        let lot = input.crowd.member(slot).id.get().wrapping_add(input.salt) % 65_536;
        push += scatter_direction(lot) * push.length().max(FASTEST_PUSH);
    }
    let push = push * (FASTEST_PUSH * input.dt / push.length().max(FASTEST_PUSH));

    let blocked = pressure.ahead;
    let by_walls = (blocked > 0.0).then(|| only_open_side(input, slot, others)).flatten();
    let leftward = by_walls.unwrap_or(pressure.on_right - pressure.on_left);
    let step = own.step * (1.0 - blocked) + own.step.perp() * (blocked * leftward * SIDESTEP) + push;
    if step.length_squared() >= own.step.length_squared() * (CREEP * CREEP) { step } else { Vec2::ZERO }
}

/// One of several times the weight has the way. Between the rest, it is whoever has less far to go.
fn has_the_way(other: &DesiredMove, over: &DesiredMove) -> bool {
    other.weight >= over.weight * OUTWEIGHS
        || (other.remaining < over.remaining && other.weight * OUTWEIGHS > over.weight)
}

impl Pressure {
    fn add(&mut self, own: &DesiredMove, heading: Vec2, other: &DesiredMove, stiffening: f32) {
        let offset = other.position - own.position;
        if offset.length_squared() <= STACKED {
            self.is_stacked = true;
            return;
        }
        let (toward, overlap) = (offset * (1.0 / offset.length()), other.radius + own.radius - offset.length());

        let share = other.weight / (other.weight + own.weight);
        let excess = (overlap / other.radius.min(own.radius).max(1e-3) - SOFT).clamp(0.0, 1.0);
        self.push -= toward * (overlap.max(0.0) * share * (excess * excess * stiffening + 1.0));

        // From 0 at the edge of the following gap to 1 at contact.
        let closeness = (overlap * (1.0 / FOLLOWING_GAP) + 1.0).clamp(0.0, 1.0);
        let fills = |past_edge: f32| closeness * (past_edge * (1.0 / SECTOR_EDGE)).min(1.0);
        let (forward, leftward) = (toward.dot(heading), toward.dot(heading.perp()));
        if has_the_way(other, own) {
            self.ahead = self.ahead.max(fills(forward - AHEAD));
        }
        if forward > ABREAST {
            self.on_left = self.on_left.max(fills(leftward - LEFT));
            self.on_right = self.on_right.max(fills(RIGHT - leftward));
        }
    }
}

/// 1 or -1, if a wall leaves room to pass a slower body ahead only on its left or its right.
fn only_open_side<'a>(input: &SolverInput, slot: usize, others: impl Iterator<Item = &'a DesiredMove>) -> Option<f32> {
    let own = &input.desired[slot];
    let grid = input.grid.filter(|grid| grid.is_by_wall(own.position))?;
    let is_slower = |other: &&DesiredMove| other.step.length_squared() < own.step.length_squared() * (SLOWER * SLOWER);
    let ahead = |other: &DesiredMove| (other.position - own.position).dot(own.step);
    let other = (others.filter(is_slower))
        .filter(|other| other.remaining > NEARLY_THERE && ahead(other) > 0.0)
        .max_by_key(|other| (other.weight == FIXED, ahead(other).to_bits()))?;
    let has_room = |side: f32| {
        let give = if other.weight == FIXED { 0.0 } else { FOLLOWING_GAP };
        let reach = other.radius + own.radius + input.clearance(slot).cm() - give;
        grid.cast_against(Blocks::Feet, other.position, own.step.normalize_or_zero().perp() * side, reach) >= reach
    };
    match [1.0, -1.0].map(has_room) {
        [true, false] => Some(1.0),
        [false, true] => Some(-1.0),
        _ => None,
    }
}
