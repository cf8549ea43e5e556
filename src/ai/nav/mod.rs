//! The navmesh, and the quickest routes over it.

mod any_angle;
mod bake;
mod cone;
mod congestion;
mod detour;
mod edits;
mod estimate;
mod field;
mod fields;
mod flood;
mod frontier;
mod ground;
mod landmarks;
mod lookup;
mod memo;
mod mesh;
mod mobility;
mod navmesh;
mod queries;
mod queue;
mod reachable;
mod recovery;
mod route;
mod search;
mod skirting;
mod tile;
mod tiling;
mod wavefront;

use bevy::prelude::*;

pub(crate) use congestion::{CongestionCosts, Occupant};
pub(crate) use detour::Jam;
pub(crate) use edits::{AwaitingLevel, follow_grid};
pub(crate) use field::{GUESS_PERIOD, RouteField};
pub(crate) use fields::{FieldKey, Goal, RouteFields, open_wanted_fields};
pub use mobility::Mobility;
pub(crate) use navmesh::Destination;
pub use navmesh::NavMesh;
pub use queries::RouteMap;
pub(crate) use queue::{RouteQueue, serve_queue};
pub(crate) use reachable::PointPicker;
pub(crate) use recovery::{Bystander, Firmness, Footprint, RecoveryPath, RecoveryQuery};
pub(crate) use route::{PathQuery, Route};
use search::Search;
pub(crate) use search::Waypoint;
pub(crate) use skirting::Skirting;

use crate::ai::{
    sim::{Part, SimTick, Stage, Track, require},
    world::{GridPlugin, place_fixtures},
};

/// Bakes a [`NavMesh`] from the [`Grid`](crate::Grid) resource, keeps it up with every change to that,
/// and finds the routes that enemies ask for.
///
/// A new level's bake blocks the tick: about 10 ms for each different 24×24 cells. For a large one, call
/// [`NavMesh::bake`] on another thread and insert the result together with its grid.
#[derive(Default)]
pub struct NavPlugin;

impl Plugin for NavPlugin {
    // Other plugins bring this one in, and a host may list it too, in any order.
    fn is_unique(&self) -> bool {
        false
    }

    fn build(&self, app: &mut App) {
        if app.is_plugin_added::<Self>() {
            return;
        }
        require(app, GridPlugin);
        app.track_search::<RouteFields>("route_fields")
            .track_search::<RouteQueue>("route_queue")
            .track_search::<edits::Surveyed>("surveyed")
            .track_each::<Route>(Part::Routes, "route")
            .before_save(edits::follow_any_grid)
            .after_restore(|world, _| edits::redo_searches(world));
        let systems = (
            (edits::tell_routes, fields::follow_goals).chain().in_set(Stage::Field),
            (open_wanted_fields, serve_queue).chain().in_set(Stage::Routes),
        );
        app.add_systems(
            SimTick,
            (follow_grid.in_set(Stage::Begin).after(place_fixtures), systems.run_if(resource_exists::<NavMesh>)),
        );
    }
}
