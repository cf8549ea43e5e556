//! The one way in which the lab changes a run.

use bevy::prelude::*;

use crate::{
    ai::{nav::follow_grid, sim::SimClock, world::CellKind},
    game::{
        replay::{Edit, Session},
        view::Toast,
    },
};

/// Whether the player is in control, so that the run can be edited.
pub(super) fn is_live(world: &World) -> bool {
    world.get_resource::<Session>().is_some_and(|session| session.is_live(world.resource::<SimClock>().tick))
}

/// Changes the run, or tells the player why not.
pub(super) fn edit_run(world: &mut World, edit: Edit) {
    if let Err(cause) = Session::edit(world, edit) {
        world.send_event(Toast(format!("Not changed: {cause}")));
    }
}

/// Makes edits to cells, and brings the mesh up to date once, so that the overlays show them while the run is paused.
pub(super) fn edit_cells(world: &mut World, edits: impl IntoIterator<Item = Edit>) {
    edits.into_iter().for_each(|edit| edit_run(world, edit));
    follow_grid(world);
}

pub(super) fn unsaved_paint(world: &World) -> Vec<(IVec2, CellKind)> {
    world.resource::<Session>().unsaved_paint(world.resource::<SimClock>().tick)
}
