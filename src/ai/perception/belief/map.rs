//! One side's occupancy map: how belief spreads, and how sight clears it.

use std::collections::BTreeSet;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::ai::{
    perception::View,
    sim::SimClock,
    world::{CELL, CellKind, Grid, Roadmap, SIDES, Stop, cells_in},
};

/// Belief spreads over so many cells at most, and over about `CELLS_A_TICK` in a tick.
const MOST_CELLS: usize = 1 << 16;
const CELLS_A_TICK: usize = 2048;
/// A target that was slower than `WALKING`, or whose speed is not known, may have run off. In cm/s.
const WALKING: f32 = 100.0;
const RUNNING: f32 = 400.0;
/// In its first so many steps, each that goes against the target's heading counts as up to `TURNING_BACK` cells more.
const MOMENTUM: u32 = 6;
const TURNING_BACK: f32 = 6.0;
/// A searcher clears cells no farther off than this, in centimetres.
const FARTHEST_LOOK: f32 = 2500.0;
const CORNERS: [IVec2; 4] = [IVec2::ONE, IVec2::new(-1, 1), IVec2::NEG_ONE, IVec2::new(1, -1)];

/// What is known of where a target was. Lengths are in centimetres.
#[derive(Clone, Copy)]
pub(crate) struct Lead {
    pub(crate) at: Vec2,
    pub(crate) velocity: Vec2,
    /// In seconds.
    pub(crate) age: f32,
}

/// A cell that belief has reached: its column and row, its cost in tenths of a cell, whether it has been cleared, and
/// how far from its middle the target would stand, in centimetres. A cell that an obstacle parts is reached once for each
/// part, and all but the first count as cleared.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Reached(u16, u16, u16, bool, [i8; 2]);

impl Reached {
    fn at(place: Vec2, cost: f32) -> Self {
        let cell = Grid::cell_at(place);
        let offset = (place - Grid::centre(cell)).round().min(Vec2::splat(CELL / 2.0 - 1.0)).to_array();
        Self(cell.x as u16, cell.y as u16, (cost * 10.0 / CELL).round() as u16, false, offset.map(|cm| cm as i8))
    }

    fn cell(self) -> IVec2 {
        IVec2::new(self.0.into(), self.1.into())
    }

    fn place(self) -> Vec2 {
        Grid::centre(self.cell()) + Vec2::from(self.4.map(f32::from))
    }

    /// In centimetres.
    fn cost(self) -> f32 {
        f32::from(self.2) * CELL / 10.0
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct BeliefMap {
    /// The level's fingerprint and size.
    level: u64,
    size: IVec2,
    /// Of the lead, in seconds.
    pub(super) age: f32,
    heading: Vec2,
    speed: f32,
    /// In the order that belief reached them.
    reached: Vec<Reached>,
    /// The nodes of the roadmap that it has reached, in cells that an obstacle touches.
    nodes: BTreeSet<u32>,
    /// Where the front begins in `reached`, and how many steps it has taken.
    front: usize,
    steps: u32,
    /// All that come before this in `reached` are cleared.
    first_believed: usize,
    pub(crate) used_at: u32,
    pub(super) is_hosts: bool,
    /// For each cell of the level, 1 more than its place in `reached`, or 0.
    #[serde(skip)]
    slots: Vec<u32>,
}

impl BeliefMap {
    pub(super) fn from(lead: Lead, grid: &Grid, clock: &SimClock) -> Self {
        let mut map = Self {
            level: grid.level_fingerprint(),
            size: UVec2::new(grid.width(), grid.height()).as_ivec2(),
            age: 0.0,
            heading: Vec2::ZERO,
            speed: 0.0,
            reached: Vec::new(),
            nodes: default(),
            front: 0,
            steps: 0,
            first_believed: 0,
            used_at: clock.tick,
            is_hosts: false,
            slots: Vec::new(),
        };
        map.index_cells();
        map.start_over(lead, grid);
        map
    }

    pub(super) fn is_for(&self, grid: &Grid) -> bool {
        self.level == grid.level_fingerprint()
    }

    pub(super) fn is_indexed(&self) -> bool {
        !self.slots.is_empty()
    }

    pub(super) fn index_cells(&mut self) {
        self.slots = vec![0; self.size.element_product() as usize];
        for (slot, reached) in self.reached.iter().enumerate().rev() {
            self.slots[(reached.cell().y * self.size.x + reached.cell().x) as usize] = slot as u32 + 1;
        }
    }

    pub(super) fn start_over(&mut self, lead: Lead, grid: &Grid) {
        self.reached.drain(..).filter_map(|reached| grid.index(reached.cell())).for_each(|index| self.slots[index] = 0);
        self.nodes.clear();
        let speed = lead.velocity.length();
        (self.heading, self.speed) =
            if speed > WALKING { (lead.velocity / speed, speed) } else { (Vec2::ZERO, RUNNING) };
        (self.age, self.front, self.steps, self.first_believed) = (lead.age, 0, 0, 0);
        self.add_origin(lead.at, grid);
    }

    pub(super) fn add_origin(&mut self, at: Vec2, grid: &Grid) {
        let at = grid.nearest_floor(at);
        let middle = Grid::centre(Grid::cell_at(at));
        self.reach(if grid.can_walk(at, middle) || !grid.needs_roadmap() { middle } else { at }, 0.0, grid);
    }

    /// Only a cell of the front can still get a lower cost.
    fn reach(&mut self, place: Vec2, cost: f32, grid: &Grid) {
        let Some(index) = grid.index(Grid::cell_at(place)) else { return };
        let reached = Reached::at(place, cost);
        match self.slots[index] as usize {
            0 => {
                self.reached.push(reached);
                self.slots[index] = self.reached.len() as u32;
            }
            slot if slot > self.front => self.reached[slot - 1].2 = self.reached[slot - 1].2.min(reached.2),
            _ => {}
        }
    }

    /// As [`Self::reach`], for the part of a cell that holds a node.
    fn reach_stop(&mut self, roadmap: &Roadmap, (node, at): Stop, cost: f32, grid: &Grid) {
        let middle = Grid::centre(node.block());
        if !roadmap.is_touched(node.block()) {
            self.reach(middle, cost, grid);
        } else if !self.nodes.contains(&node.0) {
            let piece = roadmap.piece_of((node, at));
            self.nodes.extend(piece.iter().map(|(node, _)| node.0));
            let place =
                piece.iter().map(|(_, at)| *at).min_by_key(|at| at.distance_squared(middle).to_bits()).unwrap_or(at);
            match self.slot_of(node.block()) {
                None => self.reach(place, cost, grid),
                Some(_) => self.reached.push(Reached { 3: true, ..Reached::at(place, cost) }),
            }
        }
    }

    /// Steps on from a cell near an obstacle, and through any link in it. `cost_of` is given each step.
    fn spread_among_shapes(&mut self, roadmap: &Roadmap, from: Reached, cost_of: impl Fn(IVec2) -> f32, grid: &Grid) {
        let Some(first) = roadmap.anchor(from.place()).or_else(|| roadmap.stops_in(from.cell()).next()) else { return };
        let piece = roadmap.piece_of(first);
        self.nodes.extend(piece.iter().map(|(node, _)| node.0));
        for (node, _) in piece {
            for &next in roadmap.edges(node).unwrap_or_default() {
                if next.0.block() != node.block() && is_open(grid, next.0.block()) {
                    self.reach_stop(roadmap, next, cost_of(next.0.block() - node.block()), grid);
                }
            }
            let way_out = roadmap.link_at(node).filter(|end| end.way_in(grid.links()).is_some());
            if let Some(exit) = way_out.and_then(|end| roadmap.stop_of(end.other())) {
                self.reach_stop(roadmap, exit, from.cost() + CELL, grid);
            }
        }
    }

    /// Moves the front as far as the target could have gone.
    pub(super) fn spread(&mut self, grid: &Grid, roadmap: Option<&Roadmap>, seconds: f32) {
        self.age += seconds;
        let most = self.reached.len() + CELLS_A_TICK;
        while !self.has_spread() && self.reached.len() < most && (self.steps + 1) as f32 * CELL <= self.age * self.speed
        {
            let front = std::mem::replace(&mut self.front, self.reached.len())..self.reached.len();
            // With corners on every other step the front is an octagon, which is within 12% of a circle.
            let corners = if self.steps % 2 == 1 { &CORNERS[..] } else { &[] };
            let momentum = if self.steps < MOMENTUM && self.heading != Vec2::ZERO { TURNING_BACK * CELL } else { 0.0 };
            for from in front {
                let (from, heading) = (self.reached[from], self.heading);
                let cost_of = |step: IVec2| {
                    let (length, way) = (step.as_vec2().length(), step.as_vec2().normalize());
                    from.cost() + length * CELL + momentum * (1.0 - way.dot(heading)) / 2.0
                };
                if let Some(roadmap) = roadmap.filter(|roadmap| roadmap.is_listed(from.cell())) {
                    self.spread_among_shapes(roadmap, from, cost_of, grid);
                    continue;
                }
                for &step in SIDES.iter().chain(corners) {
                    if [step, step.with_x(0), step.with_y(0)].into_iter().all(|step| is_open(grid, from.cell() + step))
                    {
                        self.reach(Grid::centre(from.cell() + step), cost_of(step), grid);
                    }
                }
            }
            self.steps += 1;
        }
    }

    fn has_spread(&self) -> bool {
        self.front == self.reached.len() || self.reached.len() >= MOST_CELLS
    }

    #[inline]
    fn slot_of(&self, cell: IVec2) -> Option<usize> {
        let is_inside = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.size).all();
        is_inside.then(|| self.slots[(cell.y * self.size.x + cell.x) as usize] as usize)?.checked_sub(1)
    }

    /// How far the target would have gone to get to a cell, in centimetres, if it may be there.
    #[inline]
    pub(super) fn cost_of(&self, cell: IVec2) -> Option<f32> {
        self.slot_of(cell).map(|slot| self.reached[slot]).filter(|reached| !reached.3).map(Reached::cost)
    }

    /// Where in a cell the target would stand.
    pub(crate) fn place_in(&self, cell: IVec2) -> Vec2 {
        self.slot_of(cell).map_or(Grid::centre(cell), |slot| self.reached[slot].place())
    }

    pub(crate) fn is_believed(&self, cell: IVec2) -> bool {
        self.cost_of(cell).is_some()
    }

    pub(crate) fn is_cleared(&self, cell: IVec2) -> bool {
        self.slot_of(cell).is_some_and(|slot| self.reached[slot].3)
    }

    /// Each cell where the target may be, and its cost in centimetres.
    pub(crate) fn believed(&self) -> impl Iterator<Item = (IVec2, f32)> {
        self.reached[self.first_believed..].iter().filter(|it| !it.3).map(|it| (it.cell(), it.cost()))
    }

    /// Once the target is nowhere, it must have slipped past, and may be anywhere again.
    pub(crate) fn clear(&mut self, cell: IVec2) {
        if let Some(slot) = self.slot_of(cell) {
            self.reached[slot].3 = true;
        }
        self.first_believed += self.reached[self.first_believed..].iter().take_while(|it| it.3).count();
        if self.first_believed == self.reached.len() && self.has_spread() {
            (0..self.reached.len())
                .for_each(|slot| self.reached[slot].3 = self.slot_of(self.reached[slot].cell()) != Some(slot));
            self.first_believed = 0;
        }
    }

    /// Clears the searcher's own cell and each that it sees. A cell at the edge of sight is only half seen, and stays.
    pub(crate) fn clear_seen(&mut self, mut view: View, grid: &Grid) {
        view.sight = view.sight.min(FARTHEST_LOOK) - CELL / 2.0;
        view.grass_sight -= CELL / 2.0;
        for cell in cells_in(view.eye - view.sight, view.eye + view.sight) {
            // Nobody hides in a shut door, which no line of sight enters.
            if let Some(slot) = self.slot_of(cell).filter(|&slot| !self.reached[slot].3)
                && (grid.is_wall(cell) || view.shows(self.reached[slot].place(), grid))
            {
                self.reached[slot].3 = true;
            }
        }
        self.clear(Grid::cell_at(view.eye));
    }
}

/// A target may open a door, so only walls stop belief.
fn is_open(grid: &Grid, cell: IVec2) -> bool {
    !grid.is_wall(cell) || grid.kind(cell) == CellKind::Door
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(seconds: f32, grid: &Grid, from: IVec2, velocity: Vec2) -> BeliefMap {
        let mut map = BeliefMap::from(Lead { at: Grid::centre(from), velocity, age: 0.0 }, grid, &SimClock::default());
        (0..(seconds * 10.0) as u32).for_each(|_| map.spread(grid, None, 0.1));
        map
    }

    #[test]
    fn belief_spreads_at_the_targets_speed_and_is_likelier_ahead() {
        let (grid, middle) = (Grid::from_fn(61, 61, |_, _| false), IVec2::splat(30));
        let map = after(5.1, &grid, middle, Vec2::new(200.0, 0.0));
        for cell in grid.cells() {
            let cells_off = (cell - middle).as_vec2().length();
            assert!(if map.is_believed(cell) { cells_off < 11.5 } else { cells_off > 9.5 }, "{cell}");
        }
        let [ahead, beside, behind] = [IVec2::X, IVec2::Y, IVec2::NEG_X].map(|way| map.cost_of(middle + way * 8));
        assert!(ahead == Some(800.0) && ahead < beside && beside < behind);
    }

    #[test]
    fn belief_goes_through_a_door_but_not_a_wall_or_a_corner() {
        let grid = Grid::parse(".+.#.\n###.#").unwrap();
        let believed: Vec<_> = after(9.0, &grid, IVec2::Y, Vec2::ZERO).believed().map(|(cell, _)| cell.x).collect();
        assert_eq!(believed, [0, 1, 2]);
    }
}
