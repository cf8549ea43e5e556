//! Where a shooter stands. It keeps its spot, and backs off only to another from which it can still shoot.

use std::f32::consts::TAU;

use bevy::prelude::*;

use crate::ai::{
    decisions::Chase,
    math::{distance_to_segment, unit_at},
};

/// A shooter backs off from inside the first share of its range, toward the second.
const TOO_CLOSE: f32 = 0.6;
const AT_EASE: f32 = 0.8;
/// A new spot must be this many centimetres farther from its target.
const WORTH_IT: f32 = 80.0;
const WAYS: u16 = 12;

/// The spot to back off to, if it should.
pub(super) fn better_spot(chase: &Chase, range: f32) -> Option<Vec2> {
    let (from, target) = (chase.position, chase.prey_position);
    let distance = from.distance(target);
    let (grid, floor) = chase.around.grid().zip(chase.around.floor()).filter(|_| distance < range * TOO_CLOSE)?;
    let away = (from - target).normalize_or(Vec2::X);
    let spots = (0..WAYS).map(|way| {
        let way = away.rotate(unit_at(f32::from(way) * TAU / f32::from(WAYS)));
        floor.farthest_toward(from, from + way * (range * AT_EASE - distance))
    });
    let is_better = |&spot: &Vec2| {
        spot.distance(target) > distance + WORTH_IT
            && distance_to_segment(target, from, spot) > 0.95 * distance
            && floor.can_walk(from, spot)
            && [0.25, 0.5, 0.75, 1.0].into_iter().all(|part| grid.sees(from.lerp(spot, part), target))
    };
    spots.filter(is_better).max_by(|a, b| a.distance(target).total_cmp(&b.distance(target)))
}
