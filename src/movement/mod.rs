//! From where bodies want to go to where they end up: other bodies first, then walls.

mod body;
mod crowd;
mod give_way;
mod near;
mod step;

use bevy::prelude::*;

pub use body::{Body, Intent};
pub(crate) use crowd::{Crowd, Neighbour, index_bodies};

use crate::sim::{Part, SimPlugin, SimTick, Stage, TrackState, require};

/// Moves every [`Body`] toward its [`Intent`], keeps bodies apart and out of the walls of the
/// [`Grid`](crate::Grid) resource if there is one, and copies positions to `Transform`s.
#[derive(Default)]
pub struct MovementPlugin;

impl Plugin for MovementPlugin {
    // Other plugins bring this one in, and a host may list it too, in any order.
    fn is_unique(&self) -> bool {
        false
    }

    fn build(&self, app: &mut App) {
        if app.is_plugin_added::<Self>() {
            return;
        }
        require(app, SimPlugin);
        app.init_resource::<Crowd>();
        app.track_component::<Body>(Part::Bodies).track_component::<Intent>(Part::Bodies);
        app.add_systems(
            SimTick,
            (
                (step::find_player, crowd::index_bodies).chain().in_set(Stage::Index),
                (step::move_player, step::move_crowd, step::write_transforms).chain().in_set(Stage::Move),
            ),
        );
    }
}
