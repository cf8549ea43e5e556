//! A shooter keeps its spot, and backs off only to another from which it can still shoot.

use bevy::prelude::*;

use crate::ai::{decisions::Chase, perception::PlaceQuery};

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
    let (grid, places) = chase.around.grid().zip(chase.around.places()).filter(|_| distance < range * TOO_CLOSE)?;
    let spots = PlaceQuery::rings(from, [range * AT_EASE - distance], WAYS).named("firing").weighed_by(places.firing);
    let farther = spots.against(target).at_range(range * AT_EASE).between(distance + WORTH_IT, f32::INFINITY);
    let keeps_sight = |spot| [0.25, 0.5, 0.75, 1.0].into_iter().all(|part| grid.sees(from.lerp(spot, part), target));
    farther.straight().keeping_clear(0.95 * distance).best_where(&chase.around, keeps_sight)
}
