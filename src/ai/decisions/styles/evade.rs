//! Running away without getting cornered: to the best refuge that can be walked to without going
//! near the threat.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::{Aim, Chase};
use crate::ai::{
    math::{distance_to_segment, scatter_direction},
    world::{CELL, SIDES, SizedFloor},
};

/// The search for a refuge covers this many cells each way.
const LOOK: i32 = 9;
const SIDE: usize = 2 * LOOK as usize + 1;
/// The distance at which a fleer stops, and the nearest to the threat that its path may go. In centimetres.
const SAFE: f32 = 2000.0;
const BERTH: f32 = 350.0;
/// The longest prediction of the threat's position, in seconds.
const FORESIGHT: f32 = 0.6;
/// What a refuge is worth, in centimetres of distance gained, for being hidden.
const HIDDEN: f32 = 150.0;

/// Score weights for a refuge: open floor, each centimetre of the walk, lying straight ahead, and staying put.
struct Worths {
    open_floor: f32,
    walking: f32,
    holding_on: f32,
    staying: f32,
}

/// A chased fleer needs somewhere to run next, and must keep running to circle a room.
const CHASED: Worths = Worths { open_floor: 1600.0, walking: -0.5, holding_on: 300.0, staying: -200.0 };
const WATCHED: Worths = Worths { open_floor: 400.0, walking: -0.25, holding_on: 60.0, staying: 60.0 };

/// Flees from where its target is about to be, toward open floor and not into corners. It stands when
/// no place is better than its own.
pub fn evade(chase: &Chase) -> Aim {
    let (from, distance) = (chase.position, chase.position.distance(chase.prey_position));
    if distance > SAFE {
        return Aim::Stay;
    }
    // Predicting past the evader would send it back into the threat's arms.
    let threat = chase.prey_after(FORESIGHT.min(0.5 * distance / chase.prey_velocity.length().max(1.0)));
    let Some((grid, floor)) = chase.around.grid().zip(chase.around.floor()) else {
        let away = (from - threat).try_normalize().unwrap_or(scatter_direction(chase.around.id.get()));
        return Aim::GoTo(from + away * LOOK as f32 * CELL);
    };
    let berth = (from.distance(threat) * 0.9).min(BERTH);
    let keeps_clear = |from: Vec2, to: Vec2| distance_to_segment(threat, from, to) >= berth;
    let delay_in = |block: IVec2| match chase.query {
        Some(query) => query.mobility.delay_in(grid, block),
        None if floor.is_blocked(block) => f32::INFINITY,
        None => 0.0,
    };
    let ways = Ways::from(floor, from, delay_in, keeps_clear);
    let heading = chase.velocity.normalize_or_zero();
    let worths = if chase.prey_velocity.dot(from - chase.prey_position) > 0.0 { CHASED } else { WATCHED };
    let worth = |place: Vec2| {
        let ahead = (place - from).normalize_or_zero().dot(heading);
        place.distance(threat) + worths.open_floor * grid.openness(place) + worths.holding_on * ahead
    };
    let refuges = ways.reached().filter(|&(block, _)| !floor.is_blocked(block));
    let mut rated: Vec<_> =
        refuges.map(|(block, walk)| (worth(floor.centre(block)) + worths.walking * walk, block)).collect();
    rated.sort_by(|a, b| b.0.total_cmp(&a.0));
    let hidden = |place: Vec2| if grid.sees(threat, place) { 0.0 } else { HIDDEN };
    let best = rated.iter().take(8).map(|&(worth, block)| (worth + hidden(floor.centre(block)), block));
    let Some((_, refuge)) =
        best.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 > worth(from) + hidden(from) + worths.staying)
    else {
        return Aim::Stay;
    };
    // The shortest route there might pass the threat, so it keeps to the way that it found.
    let way: Vec<Vec2> = ways.back_from(refuge).map(|block| floor.centre(block)).collect();
    let goes_straight = |place: Vec2| match chase.query {
        Some(query) => query.mobility.goes_straight(grid, from, place),
        None => floor.can_walk(from, place),
    };
    let straight = way.iter().position(|&place| goes_straight(place) && keeps_clear(from, place));
    // Where a shut door comes next, it aims for the floor beyond, and its route opens the door.
    let is_shut = |place: &&Vec2| floor.is_blocked(floor.block_at(**place));
    let mut onward = way[..straight.unwrap_or(way.len())].iter().rev().peekable();
    let is_at_door = onward.peek().is_some_and(is_shut);
    let straight = straight.filter(|_| !is_at_door).map(|index| &way[index]);
    straight.or_else(|| onward.find(|place| !is_shut(place))).map_or(Aim::Stay, |&place| Aim::GoTo(place))
}

/// A breadth-first search of the blocks round a body.
struct Ways {
    first: IVec2,
    /// For each block, the one before it and the cost of the walk, in centimetres.
    steps: [Option<(IVec2, f32)>; SIDE * SIDE],
    order: Vec<IVec2>,
}

impl Ways {
    fn from(
        floor: SizedFloor,
        start: Vec2,
        delay_in: impl Fn(IVec2) -> f32,
        may_step: impl Fn(Vec2, Vec2) -> bool,
    ) -> Self {
        let first = floor.block_at(start);
        let mut ways = Self { first, steps: [None; _], order: Vec::new() };
        ways.steps[SIDE * SIDE / 2] = Some((first, 0.0));
        let mut open = VecDeque::from([(first, start, 0.0)]);
        while let Some((block, at, walk)) = open.pop_front() {
            for step in SIDES.into_iter().chain(SIDES.map(|side| side + side.perp())) {
                let (next, place) = (block + step, floor.centre(block + step));
                let square = [block, next, next.with_x(block.x), next.with_y(block.y)];
                let cuts_corner = || step.x * step.y != 0 && square.iter().any(|&it| floor.is_blocked(it));
                if let Some(index) = ways.index(next).filter(|&index| ways.steps[index].is_none())
                    && let walk = walk + at.distance(place) + delay_in(next)
                    && walk.is_finite()
                    && !cuts_corner()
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
        let offset = block - self.first;
        (offset.abs().max_element() <= LOOK).then(|| (offset.y + LOOK) as usize * SIDE + (offset.x + LOOK) as usize)
    }

    fn step(&self, block: IVec2) -> Option<(IVec2, f32)> {
        self.steps[self.index(block)?]
    }

    /// Each block but the first, and the cost of the walk to it.
    fn reached(&self) -> impl Iterator<Item = (IVec2, f32)> {
        self.order.iter().filter_map(|&block| Some((block, self.step(block)?.1)))
    }

    /// The blocks of the way to one, from that back to the second.
    fn back_from(&self, block: IVec2) -> impl Iterator<Item = IVec2> {
        std::iter::successors(Some(block), |&block| Some(self.step(block)?.0).filter(|&before| before != self.first))
    }
}
