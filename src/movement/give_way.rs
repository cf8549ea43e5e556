//! How one body's move changes for its neighbours.
//!
//! Pushing overlaps apart is not enough: the back of a horde would crush the front. So a body
//! gives way to neighbours who have less far to go. It slows as it closes on one, steps to a free
//! side, and stops when there is none. Pressure never builds, and since somebody always has the
//! least to go, a crowd cannot lock.

use bevy::prelude::*;
use wide::{CmpGt, CmpLt, f32x4};

use super::{
    crowd::{Crowd, DesiredMove, HEADWAY, LANES},
    near::Near,
};
use crate::math::scatter_direction;

/// The share of an overlap that each body undoes in a tick. Above a third, packed bodies ring.
const PUSH: f32 = 0.25;
/// The farthest that overlaps move a body in a tick, in centimetres.
const MAX_PUSH: f32 = 8.0;
/// The share of its speed at which a blocked body steps aside.
const SIDESTEP: f32 = 0.7;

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
}

/// The move that the body in `slot` makes.
#[inline(always)]
pub(super) fn adjusted_move(crowd: &Crowd, slot: usize, near: &Near) -> Vec2 {
    let own = &crowd.desired[slot];
    if near.len() == 0 {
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
        push += scatter_direction(crowd.member(slot).id.get()) * MAX_PUSH;
    }
    if push.length_squared() > MAX_PUSH * MAX_PUSH {
        push *= MAX_PUSH / push.length();
    }
    let blocked = most(pressure.ahead);
    let aside = blocked * (most(pressure.on_right) - most(pressure.on_left)) * SIDESTEP;
    (own.heading * (1.0 - blocked) + own.heading.perp() * aside) * own.length + push
}

impl Pressure {
    #[inline(always)]
    fn add(&mut self, own: &DesiredMove, [a, b, c, d]: [&DesiredMove; LANES]) {
        let row = |desired: &DesiredMove| {
            f32x4::from([desired.position.x, desired.position.y, desired.radius, desired.remaining])
        };
        let [x, y, radius, remaining] = f32x4::transpose([row(a), row(b), row(c), row(d)]);
        let up_to_one = |value: f32x4| value.fast_min(f32x4::ONE);

        let (dx, dy) = (x - own.position.x, y - own.position.y);
        let squared = dx * dx + dy * dy;
        let (other, distance) = (squared.cmp_gt(f32x4::splat(1e-6)), squared.sqrt());
        self.apart += other & f32x4::ONE;
        let inverse = other & (f32x4::ONE / distance);
        let overlap = radius + own.radius - distance;
        let pressed = overlap.fast_max(f32x4::ZERO) * inverse;
        self.push_x -= dx * pressed;
        self.push_y -= dy * pressed;

        // Three times the cosine and the sine of the bearing, so that each side saturates early.
        let (along, across) = (own.heading.x * 3.0, own.heading.y * 3.0);
        let (forward, leftward) = ((dx * along + dy * across) * inverse, (dy * along - dx * across) * inverse);
        let closeness = other & up_to_one(overlap * (1.0 / HEADWAY) + 1.0).fast_max(f32x4::ZERO);
        let has_the_way = remaining.cmp_lt(f32x4::splat(own.remaining));
        self.ahead = self.ahead.fast_max((has_the_way & closeness) * up_to_one(forward - 0.6));
        // A body dead ahead counts as on the left, so that two who meet both keep right.
        let abreast = closeness & forward.cmp_gt(f32x4::splat(-0.9));
        self.on_left = self.on_left.fast_max(abreast * up_to_one(leftward + 0.3));
        self.on_right = self.on_right.fast_max(abreast * up_to_one(-0.1 - leftward));
    }
}
