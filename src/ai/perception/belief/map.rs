//! One side's occupancy map: how belief spreads, and how sight clears it.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::ai::{
    perception::View,
    sim::SimClock,
    world::{CELL, CellKind, Grid, SIDES, cells_in},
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

/// A cell that belief has reached: its column and row, its cost in tenths of a cell, and whether it has been cleared.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Reached(u16, u16, u16, bool);

impl Reached {
    fn cell(self) -> IVec2 {
        IVec2::new(self.0.into(), self.1.into())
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

    pub(super) fn index_cells(&mut self) {
        self.slots = vec![0; self.size.element_product() as usize];
        for (slot, reached) in (1..).zip(&self.reached) {
            self.slots[(reached.cell().y * self.size.x + reached.cell().x) as usize] = slot;
        }
    }

    pub(super) fn start_over(&mut self, lead: Lead, grid: &Grid) {
        self.reached.drain(..).filter_map(|reached| grid.index(reached.cell())).for_each(|index| self.slots[index] = 0);
        let speed = lead.velocity.length();
        (self.heading, self.speed) =
            if speed > WALKING { (lead.velocity / speed, speed) } else { (Vec2::ZERO, RUNNING) };
        (self.age, self.front, self.steps, self.first_believed) = (lead.age, 0, 0, 0);
        self.add_origin(lead.at, grid);
    }

    pub(super) fn add_origin(&mut self, at: Vec2, grid: &Grid) {
        self.reach(Grid::cell_at(grid.nearest_floor(at)), 0.0, grid);
    }

    /// Only a cell of the front can still get a lower cost.
    fn reach(&mut self, cell: IVec2, cost: f32, grid: &Grid) {
        let (Some(index), tenths) = (grid.index(cell), (cost * 10.0 / CELL).round() as u16) else {
            return;
        };
        match self.slots[index] as usize {
            0 => {
                self.reached.push(Reached(cell.x as u16, cell.y as u16, tenths, false));
                self.slots[index] = self.reached.len() as u32;
            }
            slot if slot > self.front => self.reached[slot - 1].2 = self.reached[slot - 1].2.min(tenths),
            _ => {}
        }
    }

    /// Moves the front as far as the target could have gone. A target may open a door, so only walls stop it.
    pub(super) fn spread(&mut self, grid: &Grid, seconds: f32) {
        self.age += seconds;
        let is_open = |cell: IVec2| !grid.is_wall(cell) || grid.kind(cell) == CellKind::Door;
        let most = self.reached.len() + CELLS_A_TICK;
        while !self.has_spread() && self.reached.len() < most && (self.steps + 1) as f32 * CELL <= self.age * self.speed
        {
            let front = std::mem::replace(&mut self.front, self.reached.len())..self.reached.len();
            // With corners on every other step the front is an octagon, which is within 12% of a circle.
            let corners = if self.steps % 2 == 1 { &CORNERS[..] } else { &[] };
            let momentum = if self.steps < MOMENTUM && self.heading != Vec2::ZERO { TURNING_BACK * CELL } else { 0.0 };
            for from in front {
                let (cell, cost) = (self.reached[from].cell(), self.reached[from].cost());
                for &step in SIDES.iter().chain(corners) {
                    if [step, step.with_x(0), step.with_y(0)].into_iter().all(|step| is_open(cell + step)) {
                        let (length, way) = (step.as_vec2().length(), step.as_vec2().normalize());
                        let turning = momentum * (1.0 - way.dot(self.heading)) / 2.0;
                        self.reach(cell + step, cost + length * CELL + turning, grid);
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
            self.reached.iter_mut().for_each(|it| it.3 = false);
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
                && (grid.is_wall(cell) || view.shows(Grid::centre(cell), grid))
            {
                self.reached[slot].3 = true;
            }
        }
        self.clear(Grid::cell_at(view.eye));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(seconds: f32, grid: &Grid, from: IVec2, velocity: Vec2) -> BeliefMap {
        let mut map = BeliefMap::from(Lead { at: Grid::centre(from), velocity, age: 0.0 }, grid, &SimClock::default());
        (0..(seconds * 10.0) as u32).for_each(|_| map.spread(grid, 0.1));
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
