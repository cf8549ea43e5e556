//! When a naive hunter gives up its straight line for the route, and when it goes back.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::ai::{
    decisions::Chase,
    nav::{Goal, PathQuery},
};

/// How long it goes without progress before it takes the route, and for how long at least. In seconds.
pub(super) const STUCK_SECONDS: f32 = 1.0;
/// Progress along a wall is to get this much nearer by route, in centimetres.
const PROGRESS: f32 = 30.0;
/// It is at a wall that it would meet within this many centimetres.
const AT_WALL: f32 = 4.0;

/// The nearest that it has got by route since it met a wall, and when.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Sliding {
    nearest: f32,
    at: u32,
}

impl Sliding {
    /// As it is now, for a hunter that heads for `point`. Sliding to and fro after a target that paces
    /// behind the wall is quick, and gets it nowhere.
    pub(super) fn updated(last: Option<Self>, chase: &Chase, query: &PathQuery, point: Vec2) -> Option<Self> {
        let (from, floor) = (query.from, query.mesh.grid().floor_for(query.mobility.clearance()));
        let probe = from + (point - from).normalize_or_zero() * AT_WALL;
        if floor.held_off(probe, from) == Some(probe) {
            // Turning round may take it off the wall for a moment.
            return last.filter(|_| !floor.has_line(from, chase.prey_position));
        }
        chase.target.into_iter().for_each(|target| query.want_field(target));
        let waypoint = chase.target.and_then(|target| query.by_field(Goal::Target(target)));
        let left = waypoint.map_or(from.distance(chase.prey_position), |next| next.remaining(from));
        last.filter(|last| left > last.nearest - PROGRESS).or(Some(Self { nearest: left, at: query.tick }))
    }

    pub(super) fn is_stuck(self, chase: &Chase) -> bool {
        chase.clock.seconds_since(self.at) > STUCK_SECONDS + PROGRESS / chase.speed
    }
}
