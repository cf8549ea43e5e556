//! Sets up a run with no window.

use std::thread;

use bevy::{
    prelude::*,
    tasks::{ComputeTaskPool, TaskPoolBuilder},
};

use super::output::Progress;
use crate::{
    ai::{nav::NavMesh, sim::Workers, world::Grid},
    game::replay::headless_app,
};

pub(super) fn thread_count(asked: Option<u16>) -> usize {
    asked.map_or_else(|| thread::available_parallelism().map_or(1, usize::from), usize::from)
}

pub(super) fn bake(grid: &Grid, threads: usize) -> NavMesh {
    let progress = Progress::new("Baking");
    NavMesh::bake_with_progress(grid, threads, &|done, total| progress.show(done, total))
}

/// An app with the level baked, ready for a session.
pub(super) fn prepare(grid: &Grid, threads: usize) -> App {
    // The caller works too, so the pool gets one thread fewer.
    if threads > 1 {
        ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(threads - 1).build());
    }
    let mut app = headless_app();
    app.insert_resource(Workers { inline: threads == 1, ..default() }).insert_resource(bake(grid, threads));
    app
}
