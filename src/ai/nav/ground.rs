//! What a flood spreads over, and what each step there costs.

use std::f32::consts::SQRT_2;

use bevy::prelude::*;

use super::{
    Mobility, NavMesh,
    congestion::{self, CongestionCosts},
};
use crate::ai::world::{CELL, Grid, Node, Roadmap, SizedFloor};

#[derive(Clone, Copy)]
pub(super) struct Ground<'a> {
    pub(super) grid: &'a Grid,
    pub(super) roadmap: Option<&'a Roadmap>,
    pub(super) mobility: Mobility,
    /// With congestion costs, the flood stays within their window.
    pub(super) congestion: Option<&'a CongestionCosts>,
}

impl<'a> Ground<'a> {
    #[inline]
    pub(super) fn new(mesh: &'a NavMesh, mobility: Mobility) -> Self {
        Self {
            grid: mesh.grid(),
            roadmap: mesh.roadmap(mobility.clearance()).map(|it| &**it),
            mobility,
            congestion: None,
        }
    }

    pub(super) fn congested(mesh: &'a NavMesh, mobility: Mobility, congestion: &'a CongestionCosts) -> Self {
        Self { congestion: Some(congestion), ..Self::new(mesh, mobility) }
    }

    #[inline(always)]
    pub(super) fn floor(self) -> SizedFloor<'a> {
        self.grid.floor_for(self.mobility.clearance())
    }

    #[inline]
    fn block_count(self) -> usize {
        self.congestion.map_or(self.grid.width() * self.grid.height(), |_| congestion::SIDE.pow(2) as u32) as usize
    }

    /// The length of a flood's table.
    pub(super) fn node_count(self) -> usize {
        self.block_count() + self.roadmap.map_or(0, Roadmap::extras)
    }

    /// The row of a block's first node.
    #[inline]
    pub(super) fn index(self, block: IVec2) -> Option<usize> {
        self.congestion.map_or_else(|| self.grid.index(block), |congestion| congestion.index(block))
    }

    #[inline]
    pub(super) fn index_of(self, node: Node) -> Option<usize> {
        let first = self.index(node.block())?;
        Some(if node.rank() == 0 { first } else { self.block_count() + self.roadmap?.extra_index(node) })
    }

    /// What it costs to cross a block, and whether it is free of walls.
    #[inline]
    pub(super) fn cost_of(self, block: IVec2) -> (f32, bool) {
        let ((cost, is_free), middle) = (self.bare_cost_of(block), block + self.mobility.clearance().span() / 2);
        (self.congestion.map_or(cost, |congestion| cost + congestion.of(middle)), is_free)
    }

    #[inline]
    pub(super) fn bare_cost_of(self, block: IVec2) -> (f32, bool) {
        let (span, floor) = (self.mobility.clearance().span(), self.floor());
        if !floor.is_blocked(block) {
            return (self.mobility.cost_at(self.grid, block + span / 2), true);
        }
        let mut worst: f32 = 0.0;
        for wall in self.mobility.cells_of(block).filter(|&cell| floor.is_wall(cell)) {
            worst = worst.max(self.mobility.cost_at(self.grid, wall));
            if worst == f32::INFINITY {
                break;
            }
        }
        // A wall is in `span` blocks along the way, and is paid for once.
        (CELL + (worst - CELL) / span as f32, false)
    }

    /// What a line would cost if it were walked in eight-way steps. By its true cost a line could cut
    /// through mud from which every block's own way leads back out, and the walker would dither.
    pub(super) fn stepped_cost(self, from: Vec2, to: Vec2) -> f32 {
        self.mobility.cost_along(self.grid, from, to) * octile(to - from) / from.distance(to).max(1e-3)
    }
}

pub(super) fn octile(offset: Vec2) -> f32 {
    offset.abs().max_element() + offset.abs().min_element() * (SQRT_2 - 1.0)
}
