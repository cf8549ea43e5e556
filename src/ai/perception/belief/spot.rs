//! Where a searcher looks next: near it, likely, and away from its allies.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::BeliefMap;
use crate::ai::{
    math::keep_nearest,
    nav::{Mobility, NavMesh},
    perception::View,
    world::{CELL, Clearance, Grid, SIDES},
};

/// A spot's score is in centimetres of the searcher's own walk. Each centimetre that the target would have gone adds this.
const UNLIKELINESS: f32 = 0.3;
/// A spot straight behind the searcher adds this, so that it sweeps on and does not dither.
const ABOUT_TURN: f32 = 400.0;
/// An ally, or an ally's spot, adds up to `CROWDING` to those within `ELBOW_ROOM` of it.
const CROWDING: f32 = 1500.0;
const ELBOW_ROOM: f32 = 1000.0;
/// Only so many of those count, the nearest to the searcher.
const MOST_CLAIMS: usize = 16;
/// The flood from a searcher goes this much farther than its best spot, and visits `MOST_FLOODED` cells at most.
const LOOK_PAST: f32 = 800.0;
const MOST_FLOODED: usize = 2500;
/// If it finds nothing, so many of the likeliest cells are tried, a few apart.
const SAMPLES: usize = 32;
const SAMPLE_STRIDE: usize = 7;

/// A searcher that needs a spot.
pub(crate) struct Scout {
    pub(crate) view: View,
    pub(crate) mobility: Mobility,
    /// Where its allies are, and where they are going.
    pub(crate) claims: Vec<Vec2>,
}

/// Working memory. It holds nothing between choices that could change one.
#[derive(Default)]
pub(crate) struct SpotFinder {
    is_flooded: Vec<bool>,
    flooded: Vec<usize>,
    queue: VecDeque<(IVec2, f32)>,
    /// The cells and claims that it has looked at.
    pub(crate) work: usize,
}

impl SpotFinder {
    pub(crate) fn find(&mut self, mut scout: Scout, map: &BeliefMap, mesh: &NavMesh) -> Option<Vec2> {
        let (grid, roadmap, from) = (mesh.grid(), mesh.roadmap(Clearance::SMALL), scout.view.eye);
        self.work += scout.claims.len() / 4;
        keep_nearest(&mut scout.claims, MOST_CLAIMS, from);
        let mut best = Best { scout: &scout, mesh, spot: None, score: f32::INFINITY, worth_walking: f32::INFINITY };

        self.is_flooded.resize((grid.width() * grid.height()) as usize, false);
        self.flood_to(Grid::cell_at(from), 0.0, grid);
        while let Some((cell, walk)) = self.queue.pop_front().filter(|(_, walk)| *walk <= best.worth_walking) {
            map.cost_of(cell).into_iter().for_each(|cost| best.consider(map.place_in(cell), walk, cost));
            for next in SIDES.map(|side| cell + side) {
                if self.flooded.len() < MOST_FLOODED
                    && scout.mobility.can_enter(grid, next)
                    && roadmap.is_none_or(|it| it.leads_into(cell, next))
                {
                    self.flood_to(next, walk + CELL, grid);
                }
            }
        }
        self.work += self.flooded.len();
        self.flooded.drain(..).for_each(|index| self.is_flooded[index] = false);
        self.queue.clear();

        if best.spot.is_none() {
            for (cell, cost) in map.believed().step_by(SAMPLE_STRIDE).take(SAMPLES) {
                best.consider(map.place_in(cell), from.distance(Grid::centre(cell)), cost);
            }
        }
        best.spot
    }

    #[inline]
    fn flood_to(&mut self, cell: IVec2, walk: f32, grid: &Grid) {
        if let Some(index) = grid.index(cell).filter(|&index| !std::mem::replace(&mut self.is_flooded[index], true)) {
            self.flooded.push(index);
            self.queue.push_back((cell, walk));
        }
    }
}

struct Best<'a> {
    scout: &'a Scout,
    mesh: &'a NavMesh,
    spot: Option<Vec2>,
    score: f32,
    worth_walking: f32,
}

impl Best<'_> {
    fn consider(&mut self, spot: Vec2, walk: f32, cost: f32) {
        let Scout { view, mobility, claims } = self.scout;
        let turn = ABOUT_TURN * (1.0 - (spot - view.eye).normalize_or_zero().dot(view.facing)) / 2.0;
        let alone = walk + turn + UNLIKELINESS * cost;
        if alone >= self.score {
            return;
        }
        // Whole numbers add up the same in any order.
        let crowding = claims.iter().map(|claim| (CROWDING * (1.0 - claim.distance(spot) / ELBOW_ROOM)) as u32);
        let crowding = crowding.sum::<u32>() as f32;
        if alone + crowding < self.score && self.mesh.connects_for(*mobility, view.eye, spot) {
            (self.spot, self.score, self.worth_walking) = (Some(spot), alone + crowding, walk + crowding + LOOK_PAST);
        }
    }
}
