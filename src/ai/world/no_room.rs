//! Searches for room that have failed, so that a wedged body does not make the same one in every tick.

use std::{collections::BTreeSet, sync::RwLock};

use super::Clearance;

/// Where a search starts, the size of the body, and the most cells that it looks at.
type RoomSearch = ([i32; 2], Clearance, usize);

/// Only a cache: it changes no result. It holds the searches of one grid, which it knows by fingerprint.
#[derive(Debug, Default)]
pub(super) struct NoRoom(RwLock<(u64, BTreeSet<RoomSearch>)>);

impl NoRoom {
    pub(super) fn has(&self, grid: u64, search: RoomSearch) -> bool {
        self.0.read().is_ok_and(|known| known.0 == grid && known.1.contains(&search))
    }

    pub(super) fn add(&self, grid: u64, search: RoomSearch) {
        if let Ok(mut known) = self.0.write() {
            if known.0 != grid {
                *known = (grid, BTreeSet::new());
            }
            known.1.insert(search);
        }
    }
}

#[cfg(test)]
mod tests {
    use bevy::prelude::*;

    use crate::ai::world::{CellKind, Clearance, Grid};

    #[test]
    fn a_failed_search_is_remembered_until_the_grid_changes() {
        let (mut grid, at) = (Grid::parse("...\n##.").unwrap(), Vec2::new(50.0, 150.0));
        let room = |grid: &Grid| grid.floor_for(Clearance::for_radius(70.0)).find_room(at, 99);
        assert_eq!(room(&grid), None);
        assert!(grid.no_room[0].has(grid.cells_fingerprint(), ([0, 1], Clearance::for_radius(70.0), 99)));
        grid.set(IVec2::new(1, 0), CellKind::Floor);
        assert!(room(&grid).is_some());
    }
}
