//! What crowds add to a walk, cell by cell, in a window on the level. A cell costs the time that those
//! in it take to cross it, as in Continuum Crowds (Treuille, Cooper and Popović, 2006).

use std::f32::consts::PI;

use bevy::prelude::*;

use crate::ai::world::{CELL, Grid, cells_in};

/// The side of the window, in cells.
pub(super) const SIDE: i32 = 48;
/// Bodies that cover the first share of a cell hold nobody up, and from the second they do so in full.
const COVER: [f32; 2] = [0.2, 0.5];
/// No crowd counts as slower than this share of its speed.
const SLOWEST: f32 = 0.05;
/// A wait counts this many times over, because the quickest way through a crowd finds its thinnest part.
const IMPATIENCE: f32 = 1.5;
/// The cost of a cell that a fixed body reaches into, which is worse than any queue. In centimetres.
const STATIC_BLOCKER: f32 = 50_000.0;

/// A body that others must wait for or go round.
#[derive(Clone, Copy)]
pub(crate) struct Occupant {
    pub(crate) position: Vec2,
    pub(crate) radius: f32,
    /// The share of its speed that it makes. `None` if nothing moves it.
    pub(crate) pace: Option<f32>,
}

/// Whole numbers, so that the order of the bodies changes nothing.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// In square centimetres, and the same with each body's times its pace.
    area: u64,
    moving_area: u64,
    has_static_blocker: bool,
}

pub(crate) struct CongestionCosts {
    corner: IVec2,
    /// In centimetres of walk.
    costs: Vec<f32>,
}

impl CongestionCosts {
    pub(crate) fn around(centre: Vec2, occupants: impl Iterator<Item = Occupant>) -> Self {
        let window = Self { corner: Grid::cell_at(centre) - SIDE / 2, costs: Vec::new() };
        let mut tallies = vec![Tally::default(); (SIDE * SIDE) as usize];
        for Occupant { position, radius, pace } in occupants {
            let reach = if pace.is_some() { (radius - CELL / 2.0).max(0.0) } else { radius };
            let area = (PI * radius * radius).min(CELL * CELL);
            for index in cells_in(position - reach, position + reach).filter_map(|cell| window.index(cell)) {
                let tally = &mut tallies[index];
                tally.area += area as u64;
                tally.moving_area += (area * pace.unwrap_or(0.0).min(1.0)) as u64;
                tally.has_static_blocker |= pace.is_none();
            }
        }
        Self { costs: tallies.into_iter().map(Tally::cost).collect(), ..window }
    }

    /// Each cell whose middle lies in one of the circles costs the same.
    pub(super) fn of_circles(centre: Vec2, circles: impl Iterator<Item = (Vec2, f32)>, cost: f32) -> Self {
        let mut window = Self { corner: Grid::cell_at(centre) - SIDE / 2, costs: vec![0.0; (SIDE * SIDE) as usize] };
        let half = Vec2::splat(SIDE as f32 * CELL / 2.0);
        for (at, radius) in circles {
            let cells = cells_in((at - radius).max(centre - half), (at + radius).min(centre + half));
            for cell in cells.filter(|&cell| Grid::centre(cell).distance(at) < radius) {
                window.index(cell).into_iter().for_each(|index| window.costs[index] = cost);
            }
        }
        window
    }

    /// Whether a point is in the window round `centre`, or close to it.
    #[inline]
    pub(crate) fn would_cover(centre: Vec2, point: Vec2) -> bool {
        (point - centre).abs().cmplt(Vec2::splat((SIDE / 2 + 1) as f32 * CELL)).all()
    }

    #[inline]
    pub(super) fn index(&self, cell: IVec2) -> Option<usize> {
        let within = (cell - self.corner).as_uvec2();
        (within.max_element() < SIDE as u32).then(|| (within.y * SIDE as u32 + within.x) as usize)
    }

    #[inline]
    pub(super) fn of(&self, cell: IVec2) -> f32 {
        self.index(cell).map_or(0.0, |index| self.costs[index])
    }

    pub(super) fn has_static_blocker(&self, cell: IVec2) -> bool {
        self.of(cell) == STATIC_BLOCKER
    }
}

impl Tally {
    fn cost(self) -> f32 {
        let crowding = (self.area as f32 / (CELL * CELL) - COVER[0]) / (COVER[1] - COVER[0]);
        if self.has_static_blocker {
            STATIC_BLOCKER
        } else if crowding > 0.0 {
            IMPATIENCE
                * CELL
                * crowding.min(1.0)
                * (1.0 / (self.moving_area as f32 / self.area as f32).max(SLOWEST) - 1.0)
        } else {
            0.0
        }
    }
}
