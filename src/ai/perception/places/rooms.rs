//! Rooms and their ways out, found from the cells alone, so that a level needs no marks.

use std::collections::{BTreeSet, VecDeque};

use bevy::prelude::*;

use crate::ai::world::{CellKind, Grid, SIDES, cells_along};

/// A gap of up to so many cells between two walls is a doorway.
const WIDEST_DOORWAY: i32 = 3;
/// More floor than so many cells is no room, and a dead end of up to so many is no way out.
const LARGEST_ROOM: usize = 400;
const LARGEST_ALCOVE: usize = 20;

/// Whether a cell is a door, or lies in a narrow gap.
pub(crate) fn is_doorway(grid: &Grid, cell: IVec2) -> bool {
    let floor_toward = |side: IVec2| (1..=WIDEST_DOORWAY).take_while(|&far| !grid.is_wall(cell + side * far)).count();
    let is_narrow = |across: IVec2| floor_toward(across) + floor_toward(-across) < WIDEST_DOORWAY as usize;
    matches!(grid.kind(cell), CellKind::Door | CellKind::OpenDoor)
        || (!grid.is_wall(cell) && (is_narrow(IVec2::X) || is_narrow(IVec2::Y)))
}

#[derive(Clone, Debug)]
pub(crate) struct Room {
    cells: BTreeSet<[i32; 2]>,
    /// For each way out, a cell of its doorway and the step that leads out through that.
    pub(crate) exits: Vec<(IVec2, IVec2)>,
}

impl Room {
    /// The floor round a point, up to the doorways.
    pub(crate) fn around(grid: &Grid, point: Vec2) -> Option<Self> {
        let first = Some(Grid::cell_at(point)).filter(|&cell| !grid.is_wall(cell) && !is_doorway(grid, cell))?;
        let (mut cells, mut open, mut doorways) = (BTreeSet::from([first.to_array()]), VecDeque::from([first]), vec![]);
        while let Some(cell) = open.pop_front() {
            for (next, side) in SIDES.map(|side| (cell + side, side)) {
                if cells.contains(&next.to_array()) {
                } else if is_doorway(grid, next) {
                    doorways.push((next, side));
                } else if !grid.is_wall(next) {
                    cells.insert(next.to_array());
                    open.push_back(next);
                }
            }
            if cells.len() > LARGEST_ROOM {
                return None;
            }
        }
        let mut exits: Vec<(IVec2, IVec2)> = Vec::new();
        for (cell, side) in doorways {
            let is_same = |&(other, way): &(IVec2, IVec2)| {
                way == side && (other - cell).abs().max_element() < WIDEST_DOORWAY && !grid.is_wall((other + cell) / 2)
            };
            if !exits.iter().any(is_same) && leads_out(grid, cell, &cells) {
                exits.push((cell, side));
            }
        }
        Some(Self { cells, exits })
    }

    pub(crate) fn holds(&self, point: Vec2) -> bool {
        self.cells.contains(&Grid::cell_at(point).to_array())
    }

    pub(super) fn is_across(&self, from: Vec2, to: Vec2) -> bool {
        let (length, way) = (from.distance(to), (to - from).normalize_or(Vec2::X));
        let mut cells = cells_along(from, way).take_while(|(_, entered)| *entered <= length);
        cells.any(|(cell, _)| self.cells.contains(&cell.to_array()))
    }
}

/// The gap beside a pillar leads back into the room, and an alcove leads nowhere.
fn leads_out(grid: &Grid, doorway: IVec2, room: &BTreeSet<[i32; 2]>) -> bool {
    let (mut found, mut visited) = (vec![doorway], 0);
    while let Some(&cell) = found.get(visited).filter(|_| found.len() <= LARGEST_ALCOVE) {
        for next in SIDES.map(|side| cell + side) {
            let is_passable = !grid.is_wall(next) || grid.kind(next) == CellKind::Door;
            if is_passable && !room.contains(&next.to_array()) && !found.contains(&next) {
                found.push(next);
            }
        }
        visited += 1;
    }
    found.len() > LARGEST_ALCOVE
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_room_has_one_exit_for_each_gap_and_none_for_a_pillar_or_an_alcove() {
        let rows = [
            "................",
            "................",
            "####..#####+####",
            "#..............#",
            "#..............#",
            "#..#...........#",
            "...............#",
            "#..............#",
            "#..............#",
            "#..............#",
            "########.#######",
            "################",
        ];
        let grid = Grid::parse(&rows.join("\n")).unwrap();
        let room = Room::around(&grid, Grid::centre(IVec2::new(8, 5))).unwrap();
        let mut rows_of_exits: Vec<_> = room.exits.iter().map(|(cell, side)| (cell.y, *side == IVec2::Y)).collect();
        rows_of_exits.sort_unstable();
        assert_eq!(rows_of_exits, [(9, true); 2], "{:?}", room.exits);
        assert!(Room::around(&Grid::from_fn(30, 30, |_, _| false), Vec2::splat(1500.0)).is_none());
    }
}
