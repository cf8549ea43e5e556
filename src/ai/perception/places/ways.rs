//! A breadth-first search of the blocks round a body: where it can walk, and by which way.

use std::collections::VecDeque;

use bevy::prelude::*;

use crate::ai::world::{SIDES, SizedFloor};

pub(super) struct Ways {
    first: IVec2,
    /// How many blocks it covers each way.
    look: i32,
    /// For each block, the one before it and the cost of the walk, in centimetres.
    steps: Vec<Option<(IVec2, f32)>>,
    order: Vec<IVec2>,
}

impl Ways {
    pub(super) fn from(
        floor: SizedFloor,
        start: Vec2,
        look: i32,
        delay_in: impl Fn(IVec2) -> f32,
        may_step: impl Fn(Vec2, Vec2) -> bool,
    ) -> Self {
        let (first, blocks) = (floor.block_at(start), (2 * look + 1).pow(2) as usize);
        let mut ways = Self { first, look, steps: vec![None; blocks], order: Vec::new() };
        ways.steps[blocks / 2] = Some((first, 0.0));
        let mut open = VecDeque::from([(first, start, 0.0)]);
        while let Some((block, at, walk)) = open.pop_front() {
            for step in SIDES.into_iter().chain(SIDES.map(|side| side + side.perp())) {
                let (next, place) = (block + step, floor.centre(block + step));
                let cuts_corner = || step.x * step.y != 0 && !floor.is_square_free(block, step);
                if let Some(index) = ways.index(next).filter(|&index| ways.steps[index].is_none())
                    && let walk = walk + at.distance(place) + delay_in(next)
                    && walk.is_finite()
                    && !cuts_corner()
                    && floor.passes_barriers(at, place)
                    && may_step(at, place)
                {
                    ways.steps[index] = Some((block, walk));
                    ways.order.push(next);
                    open.push_back((next, place, walk));
                }
            }
        }
        ways
    }

    fn index(&self, block: IVec2) -> Option<usize> {
        let (offset, look) = (block - self.first, self.look);
        (offset.abs().max_element() <= look).then(|| ((offset.y + look) * (2 * look + 1) + offset.x + look) as usize)
    }

    fn step(&self, block: IVec2) -> Option<(IVec2, f32)> {
        self.steps[self.index(block)?]
    }

    pub(super) fn walk_to(&self, block: IVec2) -> Option<f32> {
        self.step(block).map(|(_, walk)| walk)
    }

    /// Each block but the first.
    pub(super) fn reached(&self) -> &[IVec2] {
        &self.order
    }

    /// The blocks of the way to one, from that back to the second.
    pub(super) fn back_from(&self, block: IVec2) -> impl Iterator<Item = IVec2> {
        std::iter::successors(Some(block), |&block| Some(self.step(block)?.0).filter(|&before| before != self.first))
    }
}
