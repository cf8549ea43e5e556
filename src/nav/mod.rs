//! The navmesh, and shortest routes over it.

mod bake;
mod cone;
mod field;
mod mesh;
mod reachable;
mod route;
mod tiling;
mod wavefront;

use bevy::prelude::*;

pub use field::RouteFields;
pub(crate) use field::{RouteField, Waypoint, follow_targets};
pub use mesh::NavMesh;
pub(crate) use reachable::PointPicker;
pub(crate) use route::{Route, RouteQueue};
pub(crate) use wavefront::Wavefront;

use crate::{
    grid::{Grid, GridPlugin},
    sim::{SimTick, Stage, Track, require},
};

/// Bakes a [`NavMesh`] from the [`Grid`] resource, again whenever that is replaced, and keeps
/// routes to each [`Player`](crate::Player) and [`Target`](crate::Target) up to date.
///
/// The bake blocks the tick: about 10 ms for each 24×24 cells. For a large level, call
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
        app.add_plugins((field::plugin, route::plugin));
        app.add_systems(SimTick, follow_grid.in_set(Stage::Begin)).after_restore(|world, _| redo_searches(world));
        app.before_save(follow_any_grid);
    }
}

/// Makes sure that the mesh, and every route over it, belongs to the current grid.
pub(crate) fn follow_grid(world: &mut World) {
    let Some(grid) = world.get_resource::<Grid>().cloned() else {
        bevy::log::error_once!("NavPlugin needs a level: insert a `Grid` resource");
        world.remove_resource::<NavMesh>();
        return;
    };
    match world.get_resource::<NavMesh>() {
        Some(mesh) if mesh.grid().fingerprint() == grid.fingerprint() => {}
        _ => world.insert_resource(NavMesh::bake(&grid)),
    }
    let fingerprint = grid.fingerprint();
    if world.resource::<RouteFields>().grid != fingerprint {
        world.insert_resource(RouteFields::over(fingerprint));
        world.insert_resource(RouteQueue::default());
        for mut route in world.query::<&mut Route>().iter_mut(world) {
            route.cancel();
        }
    }
}

/// A host may save or load before it has a level.
fn follow_any_grid(world: &mut World) {
    if world.contains_resource::<Grid>() {
        follow_grid(world);
    }
}

fn redo_searches(world: &mut World) {
    follow_any_grid(world);
    if let Some(mesh) = world.get_resource::<NavMesh>().cloned().filter(|_| world.contains_resource::<Grid>()) {
        world.resource_mut::<RouteFields>().redo_searches(&mesh);
        world.resource_mut::<RouteQueue>().redo_search(&mesh);
    }
}
