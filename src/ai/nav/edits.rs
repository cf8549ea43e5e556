//! Keeps the mesh, and every route over it, up with the grid.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{NavMesh, Route, RouteFields, RouteQueue, navmesh::Changes};
use crate::ai::world::{Fixtures, Grid};

/// The version of the level that routes have been told of.
#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub(super) struct Surveyed {
    level: u64,
    changes: Changes,
    #[serde(default)]
    fixtures: Fixtures,
}

/// A level is on its way, so it is no error that there is none yet.
#[derive(Resource, Default)]
pub(crate) struct AwaitingLevel;

/// Makes sure that the mesh belongs to the current grid, and that no route belongs to another level.
pub(crate) fn follow_grid(world: &mut World) {
    let Some(grid) = world.get_resource::<Grid>() else {
        if !world.contains_resource::<AwaitingLevel>() {
            bevy::log::error_once!("NavPlugin needs a level: insert a `Grid` resource");
        }
        world.remove_resource::<NavMesh>();
        return;
    };
    let version = |grid: &Grid| (grid.level_fingerprint(), grid.fingerprint());
    let level = grid.level_fingerprint();
    match world.get_resource::<NavMesh>() {
        Some(mesh) if version(mesh.grid()) == version(grid) => {}
        Some(mesh) => world.insert_resource(mesh.updated(grid)),
        None => world.insert_resource(NavMesh::bake(grid)),
    }
    if world.resource::<Surveyed>().level != level {
        let mesh = world.resource::<NavMesh>();
        world.insert_resource(Surveyed {
            level,
            changes: mesh.changes().clone(),
            fixtures: mesh.grid().routed().clone(),
        });
        world.insert_resource(RouteFields::default());
        world.insert_resource(RouteQueue::default());
        for mut route in world.query::<&mut Route>().iter_mut(world) {
            route.cancel();
        }
    }
}

/// Has the routes that an edit touches planned again. Each stays in use until then.
pub(super) fn tell_routes(
    mut routes: Query<&mut Route>,
    (mut surveyed, mut fields): (ResMut<Surveyed>, ResMut<RouteFields>),
    (mesh, queue): (Res<NavMesh>, Res<RouteQueue>),
) {
    let cells = mesh.changed_since(&surveyed.changes, &surveyed.fixtures);
    (surveyed.changes, surveyed.fixtures) = (mesh.changes().clone(), mesh.grid().routed().clone());
    if !cells.is_empty() {
        fields.iter_mut().for_each(|field| field.note_changes(&cells, mesh.grid()));
        let touched = routes.iter_mut().filter(|route| route.is_touched_by(&cells, mesh.grid()));
        touched.for_each(|mut route| route.wait(&queue));
    }
}

/// A host may save or load before it has a level.
pub(super) fn follow_any_grid(world: &mut World) {
    if world.contains_resource::<Grid>() {
        follow_grid(world);
    }
}

pub(super) fn redo_searches(world: &mut World) {
    follow_any_grid(world);
    if let Some(mesh) = world.get_resource::<NavMesh>().cloned().filter(|_| world.contains_resource::<Grid>()) {
        world.resource_mut::<RouteFields>().iter_mut().for_each(|field| field.redo_searches(&mesh));
        world.resource_mut::<RouteQueue>().redo_searches(&mesh);
    }
}
