//! How an enemy gets about, from its body, its kind and what it is doing.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{BreachSettings, EnemyState, Kind};
use crate::{
    grid::{CellKind, Grid, TerrainSettings},
    movement::Body,
    nav::Mobility,
};

/// A door's delay is reckoned at the nearest multiple of this speed, in cm/s, so that like kinds share a field.
const SPEED_STEP: f32 = 300.0;

#[derive(SystemParam)]
pub(crate) struct Mobilities<'w> {
    pub(crate) terrain: Res<'w, TerrainSettings>,
    breach: Res<'w, BreachSettings>,
}

impl Mobilities<'_> {
    #[inline]
    pub(crate) fn of(&self, kind: &Kind, body: &Body, state: EnemyState, grid: &Grid) -> Mobility {
        let mut mobility = Mobility::of(body.size_class());
        if grid.is_plain() {
            return mobility;
        } else if !body.ignores_terrain {
            mobility = mobility.slowed_by(&self.terrain);
        }
        let speed = Some((kind.speed / SPEED_STEP).round() * SPEED_STEP).filter(|&it| it > 0.0).unwrap_or(kind.speed);
        // A stroll is no reason to break anything.
        let delay = |cell| self.breach.task(kind, cell).filter(|_| !state.is_idle()).map(|task| task.0 * speed);
        mobility = delay(CellKind::Door).map_or(mobility, |delay| mobility.through_doors(delay));
        delay(CellKind::WeakWall).map_or(mobility, |delay| mobility.through_weak_walls(delay)).on(grid)
    }
}
