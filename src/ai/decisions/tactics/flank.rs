//! A flanker circles its target, in chords, to the bearing from which it closes in.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::ai::{
    math::{direction_2d, unit_at},
    nav::PathQuery,
    world::{CELL, Grid},
};

/// A flanker circles in chords of at most this many degrees, and has arrived within `NEAR_ENOUGH` degrees.
const CHORD: f32 = 50.0;
const NEAR_ENOUGH: f32 = 15.0;
/// Nearer to its target than this, flanking makes no sense. In centimetres.
pub(super) const NEAREST: f32 = 260.0;
/// A flank ends at a chord that slow floor makes this many times as long.
const SLOWEST: f32 = 1.25;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Flank {
    /// From the target to the place from which it closes in.
    pub(super) offset: Vec2,
    is_clockwise: bool,
    /// The end of the present chord, relative to the target.
    chord_end: Option<Vec2>,
}

/// In degrees, anticlockwise.
fn turn_between(from: Vec2, to: Vec2) -> f32 {
    libm::atan2f(from.perp_dot(to), from.dot(to)).to_degrees()
}

impl Flank {
    /// From one place to another, both relative to the target. Also the length of that walk, in centimetres.
    pub(super) fn between(from: Vec2, offset: Vec2) -> (Self, f32) {
        let (turn, ring) = (turn_between(from, offset), offset.length());
        let walk = ring * turn.abs().to_radians() + (from.length() - ring).abs();
        (Self { offset, is_clockwise: turn < 0.0, chord_end: None }, walk)
    }

    /// The next point on the circle, or `None` when the hunter should just pursue.
    pub(super) fn next_point(&mut self, centre: Vec2, query: &PathQuery) -> Option<Vec2> {
        let (from, grid) = (query.from, query.mesh.grid());
        let own_bearing = direction_2d(centre, from);
        let mut turn = turn_between(own_bearing, self.offset);
        if turn.abs() > 150.0 {
            // Nearly opposite, either way is as short, so it keeps to the way it chose.
            turn = if self.is_clockwise { -CHORD } else { CHORD };
        }
        let (floor, onward) =
            (grid.floor_for(query.mobility.clearance()), unit_at(turn.clamp(-CHORD, CHORD).to_radians()));
        // On a detour its bearing swings, and with that the next chord's end might jump from side to side of a wall.
        let detour = self.chord_end.filter(|&end| {
            let point = grid.nearest_floor(centre + end);
            let is_in_wall = grid.is_wall(Grid::cell_at(centre + end));
            !floor.can_walk(from, floor.settled(point, centre)) || (is_in_wall && point.distance(from) > CELL)
        });
        let end = *self.chord_end.insert(detour.unwrap_or(own_bearing.rotate(onward) * self.offset.length()));
        let point = grid.nearest_floor(centre + end);
        let chord = point.distance(from);
        let can_go_on = chord > 60.0
            && query.mobility.cost_along(grid, from, point) < SLOWEST * chord
            && query.mesh.connects_for(query.mobility, from, point);
        (can_go_on && turn.abs() >= NEAR_ENOUGH && from.distance(centre) >= NEAREST).then_some(point)
    }
}
