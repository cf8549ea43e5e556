//! Bodies that are too large for the crowd's grid. Each finds its own neighbours and tells them, so
//! that a giant costs only those near it.

use std::ops::ControlFlow;

use super::{
    crowd::{Crowd, FOLLOWING_GAP},
    desired::DesiredMove,
};
use crate::ai::sim::Neighbour;

/// The grid is for bodies of up to this many times the radius that a tenth of the crowd are within.
const SPREAD: f32 = 2.5;
/// In a pile-up, a large body stops at this many neighbours.
const MOST_FOUND: usize = 48;

/// The largest radius that the grid serves.
pub(super) fn common_radius(bodies: &[Neighbour]) -> f32 {
    let mut radii: Vec<f32> = bodies.iter().map(|body| body.radius).collect();
    let small = *radii.select_nth_unstable_by(bodies.len() / 10, f32::total_cmp).1;
    radii.into_iter().filter(|&radius| radius <= SPREAD * small).fold(small, f32::max)
}

/// Each slot with each neighbour of it, where either is large, in order. The slot is in the high half.
pub(super) fn pairs(crowd: &Crowd, desired: &[DesiredMove]) -> Vec<u64> {
    let mut pairs = Vec::new();
    for slot in crowd.large.iter().map(|&slot| slot as usize).filter(|&slot| !desired[slot].is_absent()) {
        let (own, mut found) = (&desired[slot], 0);
        // Of two, the larger does the finding.
        crowd.visit_slots(own.position, 2.0 * own.radius + FOLLOWING_GAP, |other_slot| {
            let (other, reach) = (&desired[other_slot], own.radius + FOLLOWING_GAP);
            let is_near = own.position.distance_squared(other.position) < (reach + other.radius).powi(2);
            if is_near && (other.radius, other_slot) < (own.radius, slot) {
                let pair = (slot as u64) << 32 | other_slot as u64;
                pairs.extend([pair, pair.rotate_left(32)]);
                found += 1;
            }
            if found < MOST_FOUND { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
    }
    pairs.sort_unstable();
    pairs
}
