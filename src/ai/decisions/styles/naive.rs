//! Three styles that know nothing of walls.

use super::{Aim, Chase};
use crate::ai::{
    decisions::chase::LineWalk,
    world::{CELL, Grid},
};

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
    let next_step = |walk: &LineWalk| walk.next_step(chase.position, chase.step());
    let is_on = |walk: &LineWalk| Grid::centre(walk.cell(next_step(walk))).distance(chase.position) < 2.0 * CELL;
    let walk = match chase.line.get().filter(is_on) {
        // Drawing the line anew from each cell would bend it, so it stands until the player leaves theirs.
        Some(walk) if walk.to == to => walk,
        // A step that has begun is finished, or a moving player would set the hunter zigzagging.
        Some(walk) => LineWalk { from: walk.cell(next_step(&walk)), to },
        None => LineWalk { from: Grid::cell_at(chase.position), to },
    };
    chase.line.set(Some(walk));
    let next = next_step(&walk);
    Aim::Blindly(if next < walk.steps() { Grid::centre(walk.cell(next)) } else { chase.prey_position })
}

#[cfg(test)]
mod tests {
    use bevy::prelude::*;

    use super::*;

    #[test]
    fn axis_goes_diagonally_first_and_then_straight() {
        let prey = Vec2::new(500.0, -200.0);
        let aim_from = |at| axis(&Chase::new(at, 300.0, prey, Vec2::ZERO));
        assert_eq!(aim_from(Vec2::ZERO), Aim::Blindly(Vec2::new(200.0, -200.0)));
        assert_eq!(aim_from(Vec2::new(200.0, -200.0)), Aim::Blindly(prey));
    }
}
