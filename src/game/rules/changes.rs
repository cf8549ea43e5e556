//! Cells that change at set times: `[[change]]`.

use std::{cmp::Reverse, ops::DerefMut};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{RunStatus, moment::LONGEST, run::ticks_in};
use crate::ai::{api::*, schema::settings_section};

settings_section! {
    #[serde(default)]
    pub(crate) struct Change {
        /// When, by the run's clock.
        pub(crate) time: f64 => Number(0.0, LONGEST, "s"),
        /// A point in the cell.
        pub(crate) at: Option<Vec2> => Point,
        /// Whether the cell becomes wall or floor. A door shuts or opens.
        pub(crate) wall: bool => Flag,
        /// From then on it flips this often. Omitted: it stays.
        pub(crate) period: Option<f64> => Number(0.01, LONGEST, "s"),
    }
}

impl Default for Change {
    fn default() -> Self {
        Self { time: 0.0, at: None, wall: true, period: None }
    }
}

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Changes(pub(crate) Vec<Change>);

impl Change {
    /// The ticks since it last acted, and whether it made its cell wall then. `None` before its time.
    fn latest(&self, clock: SimClock) -> Option<(u32, bool)> {
        let ticks = |seconds: f64| ticks_in(seconds, clock).max(1);
        let (since, period) = (clock.tick.checked_sub(ticks(self.time))?, self.period.map_or(u32::MAX, ticks));
        Some((since % period, self.wall == (since / period).is_multiple_of(2)))
    }
}

impl Changes {
    /// Makes those that last acted within so many ticks, the earliest first.
    pub(super) fn make(&self, grid: &mut impl DerefMut<Target = Grid>, clock: SimClock, within: u32) {
        let acted = self.0.iter().filter_map(|change| change.at.zip(change.latest(clock)));
        let mut acted: Vec<_> = acted.filter(|(_, (ago, _))| *ago <= within).collect();
        acted.sort_by_key(|(_, (ago, _))| Reverse(*ago));
        for (at, (_, wall)) in acted {
            let cell = Grid::cell_at(at);
            let kind = match (grid.kind(cell), wall) {
                (kind, _) if kind.is_wall() == wall => continue,
                (CellKind::Door, _) => CellKind::OpenDoor,
                (CellKind::OpenDoor, _) => CellKind::Door,
                (_, true) => CellKind::Wall,
                (_, false) => CellKind::Floor,
            };
            grid.set(cell, kind);
        }
    }
}

pub(super) fn make_changes(
    mut grid: ResMut<Grid>,
    changes: Res<Changes>,
    status: Res<RunStatus>,
    clock: Res<SimClock>,
) {
    changes.make(&mut grid, status.clock(*clock), 0);
}
