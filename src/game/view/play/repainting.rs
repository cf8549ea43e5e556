//! Carries unsaved paint over a restart, as the edits to the settings are.

use bevy::prelude::*;

use super::Baking;
use crate::{
    ai::{
        sim::SimClock,
        world::{CellKind, Grid},
    },
    game::{
        replay::{Edit, Session},
        view::Restart,
    },
};

/// What was painted in a run that is being restarted.
#[derive(Resource)]
pub(super) struct CarriedPaint {
    level: Grid,
    cells: Vec<(IVec2, CellKind)>,
}

pub(super) fn lift(
    mut commands: Commands,
    restarts: Res<Events<Restart>>,
    session: Res<Session>,
    clock: Res<SimClock>,
) {
    if !restarts.is_empty() {
        let (level, cells) = (session.level_shown().grid.clone(), session.unsaved_paint(clock.tick));
        commands.insert_resource(CarriedPaint { level, cells });
    }
}

/// It goes in as edits, so the new run's replay is exact and the run is not ranked.
pub(super) fn lay(world: &mut World) {
    if !world.contains_resource::<Baking>()
        && let Some(CarriedPaint { level, cells }) = world.remove_resource()
        && world.get_resource::<Session>().is_some_and(|run| run.end() == 0 && run.scenario.level.grid == level)
    {
        // A live run refuses only a cell that is outside its level.
        cells.into_iter().for_each(|(cell, kind)| _ = Session::edit(world, Edit::Cell { cell, kind }));
    }
}
