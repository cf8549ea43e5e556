//! Orders that end far from a goal that could be reached.
//!
//! A walker may stop at the edge of a crowd that fills its goal. So it is judged by how much of the floor that is
//! nearer to the goal has bodies on it.

use bevy::prelude::*;

use super::distance::{Distances, PathQueryFilter};
use crate::ai::{
    locomotion::Body,
    sim::Neighbour,
    world::{CELL, Grid},
};

/// A walker is not judged within its order's own tolerance, its own width and this many centimetres.
const SLACK: f32 = 100.0;
/// A crowd fills the floor if the squares round its bodies cover this share of it.
const FILLED: f32 = 0.2;

/// A walker that says that it has arrived.
pub(super) struct Arrival<'a> {
    pub(super) body: &'a Body,
    pub(super) filter: PathQueryFilter,
    pub(super) goal: Vec2,
    pub(super) near_enough: f32,
}

impl Arrival<'_> {
    /// `bodies_within` lists the bodies and targets within a distance of the goal.
    pub(super) fn is_short(
        &self,
        grid: &Grid,
        distances: &mut Distances,
        bodies_within: impl Fn(f32) -> Vec<Neighbour>,
    ) -> bool {
        let Some(left) = distances.between(grid, self.filter, self.body.position, self.goal) else {
            return false;
        };
        let nearer = left - self.near_enough - 2.0 * self.body.radius - SLACK;
        if nearer <= 0.0 {
            return false;
        }
        let floor = distances.cells_within(grid, self.filter, self.goal, nearer) as f32 * CELL * CELL;
        let is_ahead = |other: &Neighbour| {
            distances.between(grid, self.filter, other.position, self.goal).is_none_or(|theirs| theirs < left)
        };
        let covered: f32 = bodies_within(left).into_iter().filter(is_ahead).map(|it| 4.0 * it.radius * it.radius).sum();
        covered < FILLED * floor
    }
}
