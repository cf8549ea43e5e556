//! The one way in which the lab changes a run.

use bevy::prelude::*;

use crate::{
    replay::{Edit, Session},
    sim::SimClock,
    view::Toast,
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
