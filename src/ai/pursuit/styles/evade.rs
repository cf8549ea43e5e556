//! Running away without getting cornered.

use std::{f32::consts::TAU, sync::LazyLock};

use bevy::prelude::*;

use super::{Aim, Chase};
use crate::math::{distance_to_segment, unit_at};

/// How far it looks along each way out, and how far from the player it is content. In centimetres.
const LOOK: f32 = 500.0;
const SAFE: f32 = 2000.0;
/// How far ahead it predicts the player at most, in seconds.
const FORESIGHT: f32 = 0.6;
/// What a way out is worth, in centimetres of distance gained: for ending on wholly open floor,
/// for each centimetre that it passes nearer the player, and for keeping the present heading.
const OPEN_FLOOR: f32 = 1600.0;
const BRUSHING_PAST: f32 = 2.5;
const HOLDING_ON: f32 = 60.0;

static WAYS_OUT: LazyLock<[Vec2; 16]> =
    LazyLock::new(|| std::array::from_fn(|index| unit_at(index as f32 * TAU / 16.0)));

/// Flees from where the player is about to be, toward open floor and not into corners.
pub fn evade(chase: &Chase) -> Aim {
    let distance = chase.position.distance(chase.prey_position);
    if distance > SAFE {
        return Aim::Stay;
    }
    // Predicting past the evader would send it back into the player's arms.
    let threat = chase.prey_after(FORESIGHT.min(0.5 * distance / chase.prey_velocity.length().max(1.0)));
    let (grid, floor) = (chase.around.grid(), chase.around.floor());
    let heading = chase.velocity.normalize_or_zero();
    let rate = |&way: &Vec2| {
        let far = chase.position + way * LOOK;
        let end = floor.map_or(far, |floor| floor.farthest_toward(chase.position, far));
        let nearer_by = threat.distance(chase.position) - distance_to_segment(threat, chase.position, end);
        let worth = end.distance(threat) + OPEN_FLOOR * grid.map_or(1.0, |grid| grid.openness(end))
            - BRUSHING_PAST * nearer_by
            + HOLDING_ON * way.dot(heading);
        (end.distance(chase.position) > 100.0).then_some((worth, end))
    };
    let best = WAYS_OUT.iter().filter_map(rate).max_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or(Aim::Stay, |(_, end)| Aim::GoTo(end))
}
