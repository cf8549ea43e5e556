//! How one body's move changes for its neighbours.
//!
//! Pushing overlaps apart is not enough: the back of a horde would crush the front. So a body
//! gives way to those who have it. It slows as it closes on one, steps to a free side, and stops
//! when there is none, so pressure never builds.
//!
//! One rule says who has the way. A body that weighs four times as much as another does, and between
//! the rest it is whoever has less far to go. A body that makes room weighs next to nothing, and a
//! fixed one more than any. Somebody always has the way, so a crowd cannot lock.

use bevy::prelude::*;
use wide::{CmpEq, CmpGe, CmpGt, CmpLt, f32x4};

use super::{
    crowd::{Crowd, DesiredMove, FEATHER, FIXED, HEADWAY, LANES},
    near::Near,
};
use crate::{grid::Grid, math::scatter_direction};

/// The share of an overlap that two bodies undo between them in a tick, and the most that one does.
/// Above a third each, packed bodies ring.
const PUSH: f32 = 0.5;
const MOST_SHARE: f32 = 0.66;
/// The farthest that overlaps move a body in a tick, in centimetres.
const MAX_PUSH: f32 = 8.0;
/// The share of its speed at which a blocked body steps aside.
const SIDESTEP: f32 = 0.7;
/// Held to less than this share of its speed it stands, or a crowd would creep and shift for ever.
const CREEP: f32 = 0.04;
/// A body that weighs so many times another's weight has the way over it.
const OUTWEIGHS: f32 = 4.0;
/// One that is shoved by such a body also slips sideways by this share, or it could be driven ahead for ever.
const SLIP: f32 = 0.3;
/// How much it minds running into one that makes room and is not far smaller, which lets it squeeze past in a passage.
const SQUEEZE: f32 = 0.3;
/// With no more neighbours than this, a body looks at the walls before it picks a side to pass on.
const FEW: usize = 3;
/// It does not do so to pass one with less than this to go, which is where it is bound too. In centimetres.
const NEARLY_THERE: f32 = 100.0;

/// What a body's neighbours add up to, four at a time.
#[derive(Default)]
struct Pressure {
    push_x: f32x4,
    push_y: f32x4,
    /// How blocked each side is, from 0 to 1. Below 0 counts as 0.
    ahead: f32x4,
    on_left: f32x4,
    on_right: f32x4,
    /// How many are not on the very same point.
    apart: f32x4,
    /// One that outweighs it and is not fixed overlaps it.
    is_shoved: bool,
}

/// The move that the body in `slot` makes.
#[inline(always)]
pub(super) fn adjusted_move(crowd: &Crowd, slot: usize, near: &Near, grid: Option<&Grid>) -> Vec2 {
    let own = &crowd.desired[slot];
    if near.len() == 0 || own.weight == FIXED {
        return own.heading * own.length;
    }
    let mut pressure = Pressure::default();
    for &[a, b, c, d] in near.groups() {
        let desired = |slot: u32| &crowd.desired[slot as usize];
        pressure.add(own, [desired(a), desired(b), desired(c), desired(d)]);
    }

    // Lanes are combined in a stated order, so that every processor rounds alike.
    let sum = |lanes: f32x4| {
        let [a, b, c, d] = lanes.to_array();
        (a + c) + (b + d)
    };
    let most = |lanes: f32x4| Vec4::from_array(lanes.to_array()).max_element();
    let mut push = Vec2::new(sum(pressure.push_x), sum(pressure.push_y)) * PUSH;
    if sum(pressure.apart) < near.len() as f32 {
        push += scatter_direction(crowd.member(slot).id.get().wrapping_add(crowd.salt) % 65_536) * MAX_PUSH;
    }
    if pressure.is_shoved {
        push += slip(crowd, slot, push, grid);
    }
    if push.length_squared() > MAX_PUSH * MAX_PUSH {
        push *= MAX_PUSH / push.length();
    }
    let blocked = most(pressure.ahead);
    let mut leftward = most(pressure.on_right) - most(pressure.on_left);
    let by_wall = |grid: &&Grid| (near.len() <= FEW) & (blocked > 0.0) & grid.is_by_wall(own.position);
    if let Some(grid) = grid.filter(by_wall) {
        leftward = only_open_side(crowd, own, near, grid).unwrap_or(leftward);
    }
    let step =
        (own.heading * (1.0 - blocked) + own.heading.perp() * (blocked * leftward * SIDESTEP)) * own.length + push;
    if step.length_squared() < (CREEP * own.length).powi(2) { Vec2::ZERO } else { step }
}

/// To a side of its own, unless that is a wall.
#[inline(never)]
fn slip(crowd: &Crowd, slot: usize, push: Vec2, grid: Option<&Grid>) -> Vec2 {
    let own = &crowd.desired[slot];
    let aside = push.perp() * if crowd.member(slot).id.get().is_multiple_of(2) { SLIP } else { -SLIP };
    let beside = own.position + aside.normalize_or_zero() * (own.clearance + HEADWAY);
    if grid.is_some_and(|grid| grid.is_wall(Grid::cell_at(beside))) { -aside } else { aside }
}

/// 1 or -1, if a wall leaves room to pass the body ahead only on its left or its right, and that is worth doing.
#[inline(never)]
fn only_open_side(crowd: &Crowd, own: &DesiredMove, near: &Near, grid: &Grid) -> Option<f32> {
    let others = near.groups()[0].iter().map(|&slot| &crowd.desired[slot as usize]);
    let is_slower = |other: &&DesiredMove| other.length < 0.9 * own.length && other.remaining > NEARLY_THERE;
    let ahead = |other: &DesiredMove| (other.position - own.position).dot(own.heading);
    let other =
        others.filter(is_slower).max_by(|a, b| ahead(a).total_cmp(&ahead(b))).filter(|other| ahead(other) > 0.0)?;
    let has_room = |side: f32| {
        let reach = other.radius + own.radius + own.clearance - HEADWAY;
        grid.cast(other.position, own.heading.perp() * side, reach) >= reach
    };
    match [1.0, -1.0].map(has_room) {
        [true, false] => Some(1.0),
        [false, true] => Some(-1.0),
        _ => None,
    }
}

impl Pressure {
    #[inline(always)]
    fn add(&mut self, own: &DesiredMove, [a, b, c, d]: [&DesiredMove; LANES]) {
        let row = |desired: &DesiredMove| {
            f32x4::from([desired.position.x, desired.position.y, desired.radius, desired.remaining])
        };
        let [x, y, radius, remaining] = f32x4::transpose([row(a), row(b), row(c), row(d)]);
        let weight = f32x4::from([a.weight, b.weight, c.weight, d.weight]);
        let up_to_one = |value: f32x4| value.fast_min(f32x4::ONE);

        let (dx, dy) = (x - own.position.x, y - own.position.y);
        let squared = dx * dx + dy * dy;
        let (other, distance) = (squared.cmp_gt(f32x4::splat(1e-6)), squared.sqrt());
        self.apart += other & f32x4::ONE;
        let inverse = other & (f32x4::ONE / distance);
        let overlap = radius + own.radius - distance;
        let closeness = other & up_to_one(overlap * (1.0 / HEADWAY) + 1.0).fast_max(f32x4::ZERO);
        let is_nearer = remaining.cmp_lt(f32x4::splat(own.remaining));
        let (mut share, mut minded) = (f32x4::HALF, is_nearer & closeness);
        // Most neighbours weigh the same, and for those this would change nothing.
        let is_alike = weight.cmp_eq(f32x4::splat(own.weight));
        if !is_alike.all() {
            // Weight and the way count for nothing once a body is being run over.
            // Its depth is in radii of the smaller.
            let depth = overlap / radius.fast_min(f32x4::splat(own.radius));
            let sunk = other & !is_alike & up_to_one(depth * 2.0 - 1.4).fast_max(f32x4::ZERO);
            let is_soft = weight.cmp_eq(f32x4::splat(FEATHER)) & radius.cmp_gt(f32x4::splat(own.radius * 0.7));
            let sunk = is_soft.blend(sunk * SQUEEZE, sunk);
            share = (weight / (weight + own.weight)).fast_min(f32x4::splat(MOST_SHARE)).fast_max(sunk * sunk * 0.5);
            let is_heavier = weight.cmp_ge(f32x4::splat(own.weight * OUTWEIGHS));
            let has_the_way = is_heavier | (is_nearer & weight.cmp_gt(f32x4::splat(own.weight / OUTWEIGHS)));
            minded = has_the_way.blend(closeness, sunk);
            self.is_shoved |= (is_heavier & overlap.cmp_gt(f32x4::ZERO) & weight.cmp_lt(f32x4::splat(FIXED))).any();
        }
        let pressed = overlap.fast_max(f32x4::ZERO) * inverse * share;
        self.push_x -= dx * pressed;
        self.push_y -= dy * pressed;

        // Three times the cosine and the sine of the bearing, so that each side saturates early.
        let (along, across) = (own.heading.x * 3.0, own.heading.y * 3.0);
        let (forward, leftward) = ((dx * along + dy * across) * inverse, (dy * along - dx * across) * inverse);
        self.ahead = self.ahead.fast_max(minded * up_to_one(forward - 0.6));
        // A body dead ahead counts as on the left, so that two who meet both keep right.
        let abreast = closeness & forward.cmp_gt(f32x4::splat(-0.9));
        self.on_left = self.on_left.fast_max(abreast * up_to_one(leftward + 0.3));
        self.on_right = self.on_right.fast_max(abreast * up_to_one(-0.1 - leftward));
    }
}
