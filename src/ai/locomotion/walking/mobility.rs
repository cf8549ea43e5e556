//! How an enemy gets about, from its body and its kind.

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::ai::{
    locomotion::Body,
    nav::Mobility,
    schema::{embedded, settings_section},
    world::{AtDoors, CellKind, ENEMY_DEFAULTS, Grid, Kind, TerrainSettings},
};

/// The delay of a door or a link is reckoned at the nearest multiple of this speed, in cm/s, so that like kinds share a field.
const SPEED_STEP: f32 = 300.0;

settings_section! {
    /// How long it takes to get through what is shut, as a resource. Routes weigh these delays.
    #[derive(Resource, Reflect, Copy)]
    #[reflect(Resource)]
    #[non_exhaustive]
    pub struct BreachSettings {
        /// The time to open a door.
        pub open_seconds: f32 => Number(0.0, 600.0, "s"),
        /// The time that one enemy takes to batter a door down. Several are quicker.
        pub batter_seconds: f32 => Number(0.0, 600.0, "s"),
        /// The time that one enemy takes to break a weak wall. Several are quicker.
        pub break_seconds: f32 => Number(0.0, 600.0, "s"),
    }
}

impl Default for BreachSettings {
    fn default() -> Self {
        embedded(ENEMY_DEFAULTS, "breach")
    }
}

impl BreachSettings {
    /// The seconds that an enemy of this kind takes to get through a cell, and the cell that is left.
    #[inline]
    pub(crate) fn task_at(&self, kind: &Kind, grid: &Grid, cell: IVec2) -> Option<(f32, CellKind)> {
        let own = grid.kind(cell);
        match (own == CellKind::Door).then(|| grid.lock_on(cell)).flatten() {
            Some(key) => kind.keys.iter().any(|own| own == key).then_some((self.open_seconds, CellKind::OpenDoor)),
            None => self.task(kind, own),
        }
    }

    /// The same where there is no lock.
    #[inline]
    fn task(&self, kind: &Kind, cell: CellKind) -> Option<(f32, CellKind)> {
        match (cell, kind.doors) {
            (CellKind::Door, AtDoors::Open) => Some((self.open_seconds, CellKind::OpenDoor)),
            (CellKind::Door, AtDoors::Batter) => Some((self.batter_seconds, CellKind::Floor)),
            (CellKind::WeakWall, _) if kind.breaks_walls => Some((self.break_seconds, CellKind::Floor)),
            _ => None,
        }
    }
}

#[derive(SystemParam)]
pub(crate) struct Mobilities<'w> {
    pub(crate) terrain: Res<'w, TerrainSettings>,
    breach: Res<'w, BreachSettings>,
}

impl Mobilities<'_> {
    /// Without `may_breach`, shut doors and weak walls are walls to it.
    #[inline]
    pub(crate) fn of(&self, kind: &Kind, body: &Body, may_breach: bool, grid: &Grid) -> Mobility {
        let mut mobility = Mobility::of(body.size_class().on(grid));
        if grid.is_plain() && grid.links().is_empty() {
            return mobility;
        } else if !body.ignores_terrain {
            mobility = mobility.slowed_by(&self.terrain);
        }
        let speed = Some((kind.speed / SPEED_STEP).round() * SPEED_STEP).filter(|&it| it > 0.0).unwrap_or(kind.speed);
        let delay = |cell| self.breach.task(kind, cell).filter(|_| may_breach).map(|task| task.0 * speed);
        mobility = delay(CellKind::Door).map_or(mobility, |delay| mobility.through_doors(delay));
        if may_breach && !kind.keys.is_empty() {
            mobility = mobility.with_keys(grid, &kind.keys, self.breach.open_seconds * speed);
        }
        delay(CellKind::WeakWall).map_or(mobility, |delay| mobility.through_weak_walls(delay)).at_speed(speed).on(grid)
    }
}
