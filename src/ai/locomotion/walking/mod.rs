//! From a [`MoveRequest`] to the next stretch to walk, and a [`MoveStatus`] back.

mod arrival;
mod dodging;
mod jams;
mod mobility;
mod monitor;
mod progress;
mod request;
mod separation;
mod walk;
mod walker;

use bevy::prelude::*;

pub use mobility::BreachSettings;
pub(crate) use mobility::Mobilities;
pub use request::{Aim, BlockedBy, MoveRequest, MoveStatus};
pub use walk::{Walk, WalkRoutes};
pub(crate) use walker::{Navigation, REPLAN_PERIOD, RouteFailures, SELDOM, Walker, WalkerItem};

use super::crossing::enter_links;
use crate::ai::{
    nav::{NavMesh, serve_queue},
    sim::{Part, SimTick, Stage, Track},
    world::Grid,
};

/// The progress monitor, and the rerouting that it leads to.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Monitor;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<RouteFailures>()
        .register_type::<BreachSettings>()
        .register_type::<MoveRequest>()
        .track_fresh::<BreachSettings>(Part::Settings, "breach")
        .track_each::<Walk>(Part::Routes, "walk")
        .track_each::<MoveRequest>(Part::Minds, "move_request");
    let systems = (
        monitor::monitor.run_if(monitor::is_due),
        jams::find_detours.run_if(jams::is_due),
        dodging::dodge.run_if(|grid: Option<Res<Grid>>| grid.is_some_and(|grid| grid.has_moving_barriers())),
        enter_links.run_if(|grid: Option<Res<Grid>>| grid.is_some_and(|grid| !grid.links().is_empty())),
    )
        .chain();
    app.add_systems(
        SimTick,
        systems.in_set(Monitor).in_set(Stage::Routes).after(serve_queue).run_if(resource_exists::<NavMesh>),
    );
}
