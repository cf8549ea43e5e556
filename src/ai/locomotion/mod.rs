//! One move request in, one velocity out. [`walking`] turns a request into an [`Intent`]; the rest moves each body
//! toward its intent, past other bodies first and then walls.

mod avoidance;
mod avoidance_lanes;
mod body;
mod crossing;
mod crowd;
mod damping;
mod desired;
mod ease;
mod handling;
mod large;
mod locate;
mod near;
mod nearby;
mod own_physics;
mod resolve;
mod solids;
mod step;
mod transforms;
pub(super) mod walking;

use bevy::prelude::*;

use body::CrowdRow;
pub use body::{Body, Intent};
pub(crate) use crossing::{Crossed, enter_nearest};
pub use crossing::{Crossing, LinkEvent, LinkPhase};
pub(crate) use crowd::{Crowd, index_bodies};
pub use handling::Handling;
pub(crate) use locate::{locate_targets, number_targets};
pub use nearby::Nearby;
pub use own_physics::OwnPhysics;
pub use transforms::SmoothingPlugin;
pub(crate) use transforms::{Carrier, DrawingLag};
pub use walking::{Aim, BlockedBy, BreachSettings, MoveRequest, MoveStatus, Walk, WalkRoutes};
pub(crate) use walking::{Mobilities, Navigation, REPLAN_PERIOD, RouteFailures, SELDOM, Walker, WalkerItem};

use crate::{
    ai::{
        sim::{Part, SimTick, Stage, Track, require},
        world::GridPlugin,
    },
    platform::engine::add_message,
};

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
        require(app, GridPlugin);
        add_message::<LinkEvent>(app);
        app.init_resource::<Crowd>()
            .init_resource::<Crossed>()
            .register_type::<Crossing>()
            .register_type::<Body>()
            .register_type::<Intent>()
            .register_type::<OwnPhysics>()
            .register_type::<Handling>();
        app.track_each::<Body>(Part::Bodies, "body")
            .track_each::<Intent>(Part::Bodies, "intent")
            .track_each::<OwnPhysics>(Part::Bodies, "own_physics")
            .track_each::<Handling>(Part::Bodies, "handling")
            .track_each::<Crossing>(Part::Bodies, "crossing")
            .track_each::<Carrier>(Part::Bodies, "carrier")
            .track_search::<ease::FittedTo>("fitted_to")
            .before_save(number_targets)
            .after_restore(|world, _| _ = world.run_system_cached(index_bodies));
        let number = number_targets.run_if(|new: Query<(), locate::Unnumbered>| !new.is_empty());
        let locate = (
            number,
            crossing::leave_links,
            transforms::carry,
            ease::ease_out_of_walls,
            own_physics::read_places,
            locate_targets,
            index_bodies,
        );
        let moves = (
            crossing::hold_still,
            handling::limit_intents,
            step::move_targets,
            step::move_crowd,
            handling::limit_moves,
            own_physics::hand_over_moves,
            transforms::write_transforms,
        );
        // A door may have been shut on a body since the tick began.
        let step = (ease::ease_out_of_walls, moves.chain());
        app.add_systems(SimTick, (locate.chain().in_set(Stage::Index), step.chain().in_set(Stage::Move)));
    }
}
