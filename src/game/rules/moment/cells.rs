//! The level in a moment: the cells that have changed, and the work done on doors and weak walls.

use bevy::prelude::*;

use super::Moment;
use crate::{
    ai::{api::*, schema::settings_section},
    game::rules::{Changes, run::ticks_in},
};

settings_section! {
    #[derive(Default)]
    #[serde(default)]
    pub(super) struct ChangedCell {
        /// What it is now.
        kind: CellKind => Choice(&["floor", "wall", "door", "open_door", "weak_wall", "mud", "water", "tall_grass", "window", "pit", "smoke"]),
        /// A point in it.
        at: Vec2 => Point,
        /// How much of the work to get through it is done.
        breached: f32 => Number(0.0, 1.0, "share"),
    }
}

impl ChangedCell {
    pub(super) fn at(&self) -> Vec2 {
        self.at
    }

    pub(super) fn all_in(world: &World) -> Vec<Self> {
        let grid = world.resource::<Grid>();
        let changed = grid.changes().into_iter().map(|(cell, _)| (cell, 0.0));
        let mut cells: Vec<_> = world.resource::<Breaches>().iter().chain(changed).collect();
        cells.sort_by_key(|(cell, _)| (cell.y, cell.x));
        cells.dedup_by_key(|(cell, _)| *cell);
        cells
            .into_iter()
            .map(|(cell, breached)| Self { kind: grid.kind(cell), at: Grid::centre(cell), breached })
            .collect()
    }
}

impl Moment {
    /// A level as it is in this moment.
    pub(crate) fn changed(&self, level: &Grid) -> Grid {
        let mut grid = level.clone();
        for cell in &self.cells {
            grid.set(Grid::cell_at(cell.at), cell.kind);
        }
        grid
    }

    pub(in crate::game::rules) fn restore_level(&self, world: &mut World) {
        // A saved moment lists its cells. One that was typed has only its time.
        if self.spawned.is_none() {
            let mut clock = SimClock::default();
            clock.tick = ticks_in(self.time, clock);
            world.resource::<Changes>().clone().make(&mut world.resource_mut::<Grid>(), clock, u32::MAX);
        }
        world.insert_resource(self.changed(world.resource()));
        for cell in self.cells.iter().filter(|cell| cell.breached > 0.0) {
            world.resource_mut::<Breaches>().set(Grid::cell_at(cell.at), cell.breached);
        }
    }
}

/// A point to store, to the centimetre. A scene may name only floor, and a wall may have appeared on it.
pub(crate) fn on_floor(world: &World, point: Vec2) -> Vec2 {
    let (grid, point) = (world.resource::<Grid>(), point.round());
    if grid.is_wall(Grid::cell_at(point)) { grid.nearest_floor(point) } else { point }
}
