//! How one body's move changes for its neighbours.
//!
//! Pushing overlaps apart is not enough: the back of a horde would crush the front. So a body
//! gives way to neighbours who have less far to go. It slows as it closes on one, steps to a free
//! side, and stops when there is none. Pressure never builds, and since somebody always has the
//! least to go, a crowd cannot lock.

use bevy::prelude::*;
use wide::{CmpGt, CmpLt, f32x4};

use super::crowd::{Crowd, LANES};
use crate::sim::scatter_direction;

/// The gap in which a follower slows from full speed to a stop, in centimetres.
pub(super) const HEADWAY: f32 = 10.0;
/// The share of an overlap that each body undoes in a tick. Above a third, packed bodies ring.
const PUSH: f32 = 0.25;
/// The farthest that overlaps move a body in a tick, in centimetres.
const MAX_PUSH: f32 = 8.0;
/// The share of its speed at which a blocked body steps aside.
const SIDESTEP: f32 = 0.7;
/// The most bodies looked at in one row of cells, which keeps a pile-up from costing its square.
const MAX_PER_ROW: usize = 32;

/// The move that the body in `slot` makes, given the one that it wants.
#[inline]
pub(super) fn adjusted_move(crowd: &Crowd, slot: usize, wanted: Vec2) -> Vec2 {
    let position = Vec2::new(crowd.x[slot], crowd.y[slot]);
    let heading = wanted * (1.0 / (wanted.length() + 1e-6));
    let splat = f32x4::splat;
    let load = |column: &[f32], first: usize| {
        f32x4::from(<[f32; LANES]>::try_from(&column[first..first + LANES]).unwrap_or_default())
    };
    let unit = |value: f32x4| value.fast_max(f32x4::ZERO).fast_min(f32x4::ONE);
    let (radius, remaining) = (splat(crowd.radius[slot]), splat(crowd.remaining[slot]));
    let [mut push_x, mut push_y, mut ahead, mut on_left, mut on_right, mut coincident] = [f32x4::ZERO; 6];

    let cell = crowd.cell_of(position);
    for row in -1..=1 {
        crowd.for_run(cell.wrapping_add(IVec2::new(-1, row)), 3, |mut slots| {
            if slots.len() > MAX_PER_ROW {
                slots.start = slot.saturating_sub(MAX_PER_ROW / 2).clamp(slots.start, slots.end - MAX_PER_ROW);
                slots.end = slots.start + MAX_PER_ROW;
            }
            let mut first = slots.start;
            while first < slots.end {
                let real = f32x4::from([0.0, 1.0, 2.0, 3.0]).cmp_lt(splat((slots.end - first) as i32 as f32));
                let (dx, dy) = (load(&crowd.x, first) - position.x, load(&crowd.y, first) - position.y);
                let distance = (dx * dx + dy * dy).sqrt();
                let apart = distance.cmp_gt(splat(1e-3));
                coincident += real & !apart & f32x4::ONE;

                let other = real & apart;
                let inverse = other & (f32x4::ONE / distance);
                let (toward_x, toward_y) = (dx * inverse, dy * inverse);
                let overlap = radius + load(&crowd.radius, first) - distance;
                let pressed = overlap.fast_max(f32x4::ZERO);
                push_x -= toward_x * pressed;
                push_y -= toward_y * pressed;

                let closeness = other & unit(overlap * (1.0 / HEADWAY) + 1.0);
                let forward = toward_x * heading.x + toward_y * heading.y;
                let leftward = toward_y * heading.x - toward_x * heading.y;
                let has_the_way = load(&crowd.remaining, first).cmp_lt(remaining);
                ahead = ahead.fast_max(has_the_way & (closeness * unit(forward * 3.0 - 0.6)));
                // A body dead ahead counts as on the left, so that two who meet both keep right.
                let abreast = closeness & forward.cmp_gt(splat(-0.3));
                on_left = on_left.fast_max(abreast * unit(leftward * 3.0 + 0.3));
                on_right = on_right.fast_max(abreast * unit(leftward * -3.0 - 0.1));
                first += LANES;
            }
        });
    }

    // Lanes are combined in a stated order, so that every processor rounds alike.
    let sum = |lanes: f32x4| lanes.to_array().into_iter().fold(0.0, |sum, lane| sum + lane);
    let most = |lanes: f32x4| Vec4::from_array(lanes.to_array()).max_element();
    let mut push = Vec2::new(sum(push_x), sum(push_y)) * PUSH;
    // The body finds itself once; any more stand on the very same point.
    if sum(coincident) > 1.0 {
        push += scatter_direction(crowd.member(slot).id) * MAX_PUSH;
    }
    let blocked = most(ahead);
    let aside = blocked * (most(on_right) - most(on_left)) * SIDESTEP;
    wanted * (1.0 - blocked) + wanted.perp() * aside + push.clamp_length_max(MAX_PUSH)
}
