//! A pack surrounds the player: each member circles to a bearing of its own before it closes in.
//!
//! When the player is indoors, a member circles at the distance that it started from, outside the
//! room, so the route in from its bearing is through a different door.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::ai::{
    decisions::Chase,
    math::{direction_2d, unit_at},
    nav::PathQuery,
    sim::SimId,
    world::{CELL, Grid},
};

/// How far round each member goes, in degrees. A pack has consecutive ids, so it takes them all.
const SWINGS: [f32; 6] = [0.0, 75.0, -75.0, 135.0, -135.0, 175.0];
/// A flanker circles in chords of at most this many degrees, and has arrived within `NEAR_ENOUGH` degrees.
const CHORD: f32 = 50.0;
const NEAR_ENOUGH: f32 = 15.0;
/// The circle's radius in the open, and the distances between which flanking makes sense, in centimetres.
const OPEN_RING: f32 = 520.0;
const NEAREST: f32 = 260.0;
const FARTHEST: f32 = 1200.0;
/// The player is indoors when most of `RAYS` rays, a radian apart, meet a wall within `ROOM` centimetres.
const RAYS: u8 = 12;
const ROOM: f32 = 800.0;
/// A flank times out after this many times as long as the arc should take.
const PATIENCE: f32 = 1.6;
/// An arc that would take longer than this many seconds is not begun.
const LONGEST: f32 = 14.0;
/// A flank ends at a chord that slow floor makes this many times as long.
const SLOWEST: f32 = 1.25;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) enum Flank {
    #[default]
    NotBegun,
    Circling {
        /// From the player toward its place.
        bearing: Vec2,
        ring: f32,
        clockwise: bool,
        until: u32,
        /// The end of the present chord, relative to the player.
        chord_end: Option<Vec2>,
    },
    Over,
}

impl Flank {
    pub(super) fn broken_off(self) -> Self {
        if matches!(self, Self::NotBegun) { self } else { Self::Over }
    }

    pub(super) fn is_under_way(&self, tick: u32) -> bool {
        matches!(*self, Self::Circling { until, .. } if tick < until)
    }

    /// The next point on the circle, or `None` when the hunter should just pursue.
    pub(super) fn next_point(&mut self, id: SimId, chase: &Chase, query: &PathQuery) -> Option<Vec2> {
        let (centre, grid) = (chase.prey_position, query.mesh.grid());
        let distance = chase.position.distance(centre);
        let own_bearing = direction_2d(centre, chase.position);
        if matches!(self, Self::NotBegun) && distance <= FARTHEST {
            let swing = SWINGS[id.get() as usize % SWINGS.len()].to_radians();
            let is_walled = |ray: &u8| grid.cast(centre, unit_at(f32::from(*ray)), ROOM) < ROOM;
            let is_indoors = (0..RAYS).filter(is_walled).count() > usize::from(RAYS) / 2;
            let ring = if is_indoors { distance.max(OPEN_RING) } else { OPEN_RING };
            let walk = ring * swing.abs() + (distance - ring).abs();
            if walk > LONGEST * chase.speed {
                *self = Self::Over;
                return None;
            }
            *self = Self::Circling {
                bearing: own_bearing.rotate(unit_at(swing)),
                ring,
                clockwise: swing < 0.0,
                until: chase.clock.after(PATIENCE * walk / chase.speed.max(1.0)),
                chord_end: None,
            };
        }
        let Self::Circling { bearing, ring, clockwise, until, ref mut chord_end } = *self else {
            return None;
        };
        let mut turn = libm::atan2f(own_bearing.perp_dot(bearing), own_bearing.dot(bearing)).to_degrees();
        if turn.abs() > 150.0 {
            // Nearly opposite, either way is as short, so it keeps to the way it chose.
            turn = if clockwise { -CHORD } else { CHORD };
        }
        let (floor, onward) =
            (grid.floor_for(query.mobility.clearance()), unit_at(turn.clamp(-CHORD, CHORD).to_radians()));
        // On a detour its bearing swings, and with that the next chord's end might jump from side to side of a wall.
        let detour = chord_end.filter(|&end| {
            let point = grid.nearest_floor(centre + end);
            let is_in_wall = grid.is_wall(Grid::cell_at(centre + end));
            !floor.can_walk(chase.position, floor.settled(point, centre))
                || (is_in_wall && point.distance(chase.position) > CELL)
        });
        let point = grid.nearest_floor(centre + *chord_end.insert(detour.unwrap_or(own_bearing.rotate(onward) * ring)));
        let chord = point.distance(chase.position);
        let can_go_on = chord > 60.0
            && query.mobility.cost_along(grid, chase.position, point) < SLOWEST * chord
            && query.mesh.connects_for(query.mobility, chase.position, point);
        if turn.abs() < NEAR_ENOUGH || distance < NEAREST || chase.clock.tick >= until || !can_go_on {
            *self = Self::Over;
            return None;
        }
        Some(point)
    }
}
