//! The Bresenham line between two cells, which the style `line` keeps from one plan to the next.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::ai::world::{CELL, Grid, floor};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LineWalk {
    pub(in crate::ai::decisions) from: IVec2,
    pub(in crate::ai::decisions) to: IVec2,
}

impl LineWalk {
    fn span(&self) -> IVec2 {
        self.to.saturating_sub(self.from)
    }

    pub(in crate::ai::decisions) fn steps(&self) -> i32 {
        self.span().x.saturating_abs().max(self.span().y.saturating_abs())
    }

    /// Bresenham's running error amounts to rounding the true line at each step of the longer axis.
    pub(in crate::ai::decisions) fn cell(&self, step: i32) -> IVec2 {
        let steps = i64::from(self.steps().max(1));
        let along =
            |span: i32| ((2 * i64::from(span).abs() * i64::from(step) + steps) / (2 * steps)) as i32 * span.signum();
        self.from.saturating_add(IVec2::new(along(self.span().x), along(self.span().y)))
    }

    /// The first step that is more than `stride` ahead of `position` along the longer axis.
    pub(in crate::ai::decisions) fn next_step(&self, position: Vec2, stride: f32) -> i32 {
        let axis = usize::from(self.span().y.saturating_abs() > self.span().x.saturating_abs());
        let along = (position - Grid::centre(self.from))[axis] * self.span()[axis].signum() as f32;
        (floor((along + stride) / CELL) + 1).clamp(0, self.steps())
    }

    pub(crate) fn cells(self) -> impl Iterator<Item = IVec2> {
        (0..=self.steps()).map(move |step| self.cell(step))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cells_are_bresenhams_in_every_octant() {
        let first_octant = [(0, 0), (1, 0), (2, 1), (3, 1), (4, 2), (5, 2)].map(IVec2::from);
        for sign in [(1, 1), (-1, 1), (1, -1), (-1, -1)].map(IVec2::from) {
            for expected in [first_octant.map(|cell| cell * sign), first_octant.map(|cell| cell.yx() * sign)] {
                let walk = LineWalk { from: IVec2::ZERO, to: expected[5] };
                assert_eq!(walk.cells().collect::<Vec<_>>(), expected);
            }
        }
    }
}
