//! A shooter keeps its spot, and backs off only to another from which it can still shoot.

use bevy::prelude::*;

use crate::ai::{decisions::Chase, perception::PlaceQuery};

/// A shooter backs off from inside the first share of its range, toward the second.
const TOO_CLOSE: f32 = 0.6;
const AT_EASE: f32 = 0.8;
/// A new spot must be this many centimetres farther from its target.
const WORTH_IT: f32 = 80.0;
/// It walks to an edge that is within this share of its range.
const WELL_WITHIN: f32 = 0.95;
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

/// The near edge of a pit, a window or a fence, if it can shoot from there.
pub(super) fn spot_across(chase: &Chase, range: f32) -> Option<Vec2> {
    let (from, target, grid) = (chase.position, chase.prey_position, chase.around.grid()?);
    let is_across = !grid.is_open_to_feet(from, target) && grid.has_line_of_fire(from, target);
    let edge = chase.around.floor().filter(|_| is_across)?.farthest_toward(from, target);
    (edge.distance(target) < range * WELL_WITHIN).then_some(edge)
}
