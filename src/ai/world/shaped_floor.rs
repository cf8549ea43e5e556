//! How a body meets obstacles. Each is grown by the body's clearance, so its corners are round.

use std::collections::{BTreeSet, VecDeque};

use bevy::prelude::*;

use super::{Blocks, Clearance, Grid, SIDES, SizedFloor, floor::ROOM_SEARCH};
use crate::ai::math::nearest_on_segment;

/// A body may be this much nearer to an obstacle than its clearance, and is pushed this much farther. In centimetres.
const ROUNDING: f32 = 0.05;
pub(super) const SPARE: f32 = 1.0;
/// A line that cuts this deep into its clearance still lets it slide past, in centimetres.
const GRAZE: f32 = 10.0;
/// A move is cut into steps of so many centimetres. One between two points that are `SPARE` clear is clear throughout.
const STEP: f32 = 9.0;
/// In a wedge, each push undoes a part of the last.
const MOST_PUSHES: usize = 4;
/// Room is looked for at points so many centimetres apart.
const SPACING: f32 = 25.0;
const POINTS_TO_A_CELL: usize = 16;

impl Grid {
    /// Whether an obstacle could have a say in a small body's `step` to `end`. A step of over 20 cm is not judged.
    #[inline(always)]
    pub(crate) fn may_meet_shape(&self, step: Vec2, end: Vec2) -> bool {
        let reach = || Clearance::SMALL.cm() + SPARE + (step.length() - STEP).max(0.0);
        self.may_have_shape_near(end) && self.has_shape_across(end, end, reach(), Blocks::Feet)
    }
}

impl SizedFloor<'_> {
    /// Whether any obstacle, moving or not, is too near a line for the body.
    #[inline]
    pub(super) fn meets_shape(self, from: Vec2, to: Vec2) -> bool {
        self.grid.has_shape_across(from, to, self.clearance.cm() - ROUNDING, Blocks::Feet)
    }

    /// Whether the body gets past the obstacles that routes know, whatever the cells are.
    #[inline]
    pub(crate) fn passes_barriers(self, from: Vec2, to: Vec2) -> bool {
        !self.grid.has_barrier_across(from, to, self.clearance.cm() - ROUNDING)
    }

    #[inline]
    pub(super) fn only_grazes_barriers(self, from: Vec2, to: Vec2) -> bool {
        !self.grid.has_barrier_across(from, to, self.clearance.cm() - GRAZE)
    }

    /// `None` if no obstacle is near enough to matter.
    #[inline(never)]
    pub(super) fn slide_among_shapes(self, from: Vec2, delta: Vec2) -> Option<Vec2> {
        let delta = if delta.is_finite() { delta.clamp_length_max(self.grid.extent().length()) } else { Vec2::ZERO };
        let reach = self.clearance.cm() + SPARE + delta.length();
        (from.is_finite() && self.grid.has_shape_across(from, from, reach, Blocks::Feet)).then_some(())?;
        let steps = (delta.length() / STEP) as u32 + 1;
        let step = |at: Vec2, _| {
            let wanted = self.settled_by_cells(at + delta / steps as f32, at);
            let to = self.pushed_out(wanted, at);
            if to == wanted && !self.meets_shape(to, to) || !self.meets_shape(at, to) { to } else { at }
        };
        let start = self.off_shapes(self.settled_by_cells(from, from), ROOM_SEARCH);
        Some(start.map_or(from, |start| (0..steps).fold(start, step)))
    }

    /// Out of the deepest overlap, and then out of the walls, a few times over.
    fn pushed_out(self, mut point: Vec2, from: Vec2) -> Vec2 {
        for _ in 0..MOST_PUSHES {
            let (reach, mut deepest) = (self.clearance.cm() + SPARE, (ROUNDING, Vec2::ZERO));
            self.grid.visit_edges(point, reach, |edge| {
                let offset = point - nearest_on_segment(point, edge.ends[0], edge.ends[1]);
                let depth = edge.radius + reach - offset.length();
                if depth > deepest.0 {
                    deepest = (depth, offset.normalize_or((edge.ends[1] - edge.ends[0]).perp().normalize_or(Vec2::X)));
                }
            });
            if deepest.1 == Vec2::ZERO {
                break;
            }
            point = self.settled_by_cells(point + deepest.1 * deepest.0, from);
        }
        point
    }

    /// For a point that the cells allow, a place close by that the obstacles allow too, within `limit` cells of floor.
    #[inline(always)]
    pub(super) fn off_shapes(self, point: Vec2, limit: usize) -> Option<Vec2> {
        let is_legal = !self.grid.has_barriers() || !point.is_finite() || !self.meets_shape(point, point);
        if is_legal { Some(point) } else { self.escape_shapes(point, limit) }
    }

    #[inline(never)]
    fn escape_shapes(self, point: Vec2, limit: usize) -> Option<Vec2> {
        let is_inside = |at: Vec2| self.grid.has_shape_across(at, at, ROUNDING, Blocks::Feet);
        // It may come out of an obstacle, but never goes into or through another.
        let may_step = |from: Vec2, to: Vec2| {
            !self.is_wall(Grid::cell_at(to))
                && (is_inside(from) || !self.grid.has_shape_across(from, to, ROUNDING, Blocks::Feet))
        };
        let pushed = self.pushed_out(point, point);
        if self.fits(pushed) && may_step(point, pushed) && self.as_small().is_between_walls(point, pushed) {
            return Some(pushed);
        }
        let (no_room, search) =
            (&self.grid.no_room[1], ([point.x, point.y].map(|it| it.to_bits() as i32), self.clearance, limit));
        if no_room.has(self.grid.fingerprint(), search) {
            return None;
        }
        let place = |node: IVec2| point + node.as_vec2() * SPACING;
        let (mut open, mut seen) = (VecDeque::from([IVec2::ZERO]), BTreeSet::from([[0, 0]]));
        while let Some(node) = open.pop_front().filter(|_| seen.len() / POINTS_TO_A_CELL <= limit) {
            if self.fits(place(node)) {
                return Some(place(node));
            }
            for next in SIDES.map(|side| node + side) {
                if !seen.contains(&next.to_array()) && may_step(place(node), place(next)) {
                    seen.insert(next.to_array());
                    open.push_back(next);
                }
            }
        }
        no_room.add(self.grid.fingerprint(), search);
        None
    }
}
