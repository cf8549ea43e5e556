//! Three styles that know nothing of walls.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Aim, Chase};
use crate::grid::{CELL, Grid, floor};

/// Straight at the player.
pub fn direct(chase: &Chase) -> Aim {
    Aim::Blindly(chase.prey_position)
}

/// Closes the x gap and the y gap at once: diagonally until one is gone, then straight.
pub fn axis(chase: &Chase) -> Aim {
    let gap = chase.prey_position - chase.position;
    let diagonal = gap.abs().min_element();
    // A diagonal shorter than a step would cost speed.
    Aim::Blindly(if diagonal > chase.step() { chase.position + gap.signum() * diagonal } else { chase.prey_position })
}

/// Walks from centre to centre along the Bresenham line of cells to the player.
pub fn line(chase: &Chase) -> Aim {
    let to = Grid::cell_at(chase.prey_position);
    let is_on = |walk: &LineWalk| Grid::centre(walk.cell(walk.next_step(chase))).distance(chase.position) < 2.0 * CELL;
    let walk = match chase.line.get().filter(is_on) {
        // Drawing the line anew from each cell would bend it, so it stands until the player leaves theirs.
        Some(walk) if walk.to == to => walk,
        // A step that has begun is finished, or a moving player would set the hunter zigzagging.
        Some(walk) => LineWalk { from: walk.cell(walk.next_step(chase)), to },
        None => LineWalk { from: Grid::cell_at(chase.position), to },
    };
    chase.line.set(Some(walk));
    let next = walk.next_step(chase);
    Aim::Blindly(if next < walk.steps() { Grid::centre(walk.cell(next)) } else { chase.prey_position })
}

/// The Bresenham line between two cells.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LineWalk {
    from: IVec2,
    to: IVec2,
}

impl LineWalk {
    fn span(&self) -> IVec2 {
        self.to.saturating_sub(self.from)
    }

    fn steps(&self) -> i32 {
        self.span().x.saturating_abs().max(self.span().y.saturating_abs())
    }

    /// Bresenham's running error amounts to rounding the true line at each step of the longer axis.
    fn cell(&self, step: i32) -> IVec2 {
        let steps = i64::from(self.steps().max(1));
        let along =
            |span: i32| ((2 * i64::from(span).abs() * i64::from(step) + steps) / (2 * steps)) as i32 * span.signum();
        self.from.saturating_add(IVec2::new(along(self.span().x), along(self.span().y)))
    }

    /// The first step that is still ahead of the hunter along the longer axis.
    fn next_step(&self, chase: &Chase) -> i32 {
        let axis = usize::from(self.span().y.saturating_abs() > self.span().x.saturating_abs());
        let along = (chase.position - Grid::centre(self.from))[axis] * self.span()[axis].signum() as f32;
        (floor((along + chase.step()) / CELL) + 1).clamp(0, self.steps())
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

    #[test]
    fn axis_goes_diagonally_first_and_then_straight() {
        let prey = Vec2::new(500.0, -200.0);
        let aim_from = |at| axis(&Chase::new(at, 300.0, prey, Vec2::ZERO));
        assert_eq!(aim_from(Vec2::ZERO), Aim::Blindly(Vec2::new(200.0, -200.0)));
        assert_eq!(aim_from(Vec2::new(200.0, -200.0)), Aim::Blindly(prey));
    }
}
