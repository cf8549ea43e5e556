//! What is kept in the user's data folder between runs. Each file is a resource too.

mod best_runs;
mod file;
mod options;
mod progress;

use std::{io, path::PathBuf};

use bevy::prelude::*;

pub(super) use best_runs::{BestRun, BestRuns};
use file::Stored;
pub(super) use options::{Options, Switch};
pub(super) use progress::{GOALS, Goal, Mode, Progress};

use super::control::report;
use crate::platform::disk::data_folder;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<DataFolder>()
        .add_systems(PreStartup, (load::<Options>, load::<Progress>, load::<BestRuns>).chain())
        .init_resource::<Options>()
        .init_resource::<Progress>()
        .init_resource::<BestRuns>()
        .add_systems(Update, options::size_window.run_if(resource_changed::<Options>));
}

/// Where the files go, or why there is no such place.
#[derive(Resource)]
pub(super) struct DataFolder(pub(super) Result<PathBuf, String>);

impl Default for DataFolder {
    fn default() -> Self {
        Self(data_folder().map_err(|error| error.to_string()))
    }
}

impl DataFolder {
    /// Does something in the folder, and names the folder if that fails.
    pub(super) fn visit<T>(&self, work: impl FnOnce(&PathBuf) -> io::Result<T>) -> Result<T, String> {
        let folder = self.0.as_ref()?;
        work(folder).map_err(|error| format!("{}: {error}", folder.display()))
    }
}

pub(super) fn load<T: Stored>(world: &mut World) {
    let loaded = world.resource::<DataFolder>().visit(|folder| file::load::<T>(folder));
    adopt(world, loaded, "read");
}

/// If the file cannot be written, the change lasts until the game is closed.
pub(super) fn change<T: Stored>(world: &mut World, change: impl Fn(&mut T)) {
    change(&mut world.resource_mut());
    let changed = world.resource::<DataFolder>().visit(|folder| file::update(folder, change));
    adopt(world, changed, "saved");
}

fn adopt<T: Stored>(world: &mut World, result: Result<(T, Option<String>), String>, verb: &str) {
    match result {
        Ok((contents, notice)) => {
            world.insert_resource(contents);
            notice.into_iter().for_each(|notice| report(world, notice));
        }
        Err(error) => report(world, format_args!("{}.json cannot be {verb}: {error}", T::NAME)),
    }
}
