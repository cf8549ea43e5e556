//! What changes the level in a run: `[[change]]`, and the player at a door.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{PlayerBody, RunStatus, moment::LONGEST};
use crate::{api::*, schema::settings_section};

/// The player opens a door that is this near ahead of their middle, in centimetres.
const ARMS_LENGTH: f32 = 45.0;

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
    /// Whether it makes its cell wall or floor on this tick, if either.
    fn due(&self, clock: SimClock) -> Option<bool> {
        let ticks = |seconds: f64| ((seconds * f64::from(clock.dt.recip().round())).round() as u32).max(1);
        let (since, period) = (clock.tick.checked_sub(ticks(self.time))?, self.period.map_or(u32::MAX, ticks));
        since.is_multiple_of(period).then_some(self.wall == (since / period).is_multiple_of(2))
    }
}

pub(super) fn make_changes(
    mut grid: ResMut<Grid>,
    changes: Res<Changes>,
    status: Res<RunStatus>,
    clock: Res<SimClock>,
) {
    let due = changes.0.iter().filter_map(|change| Some((change.at?, change.due(status.clock(*clock))?)));
    for (at, wall) in due {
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

pub(super) fn open_doors(mut grid: ResMut<Grid>, input: Res<super::Input>, player: PlayerBody) {
    let Some(heading) = input.heading().filter(|_| grid.count(CellKind::Door) > 0) else {
        return;
    };
    // Each axis is tried by itself, so that a door is never reached past a wall's corner.
    for ahead in [heading.with_y(0.0), heading.with_x(0.0)] {
        let cell = Grid::cell_at(player.position + ahead * ARMS_LENGTH);
        if grid.kind(cell) == CellKind::Door {
            grid.set(cell, CellKind::OpenDoor);
        }
    }
}
