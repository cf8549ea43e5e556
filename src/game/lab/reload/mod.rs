//! Watches the files that a run was read from, and reloads each when it is saved.

mod level;
mod pictures;
mod settings;
mod stamps;

use std::{path::PathBuf, time::Duration};

use bevy::{prelude::*, time::common_conditions::on_real_timer};

use super::file_status::{Outcome, report};
use crate::game::{
    replay::Session,
    view::{Screen, TickSet},
};
pub(super) use level::read_level;
use stamps::Stamps;

const POLL_PERIOD: Duration = Duration::from_millis(250);

/// Files that are read together.
struct Source {
    /// Asked at every poll, so the list may change.
    files: fn(&World) -> Vec<PathBuf>,
    /// Called at every poll, with those of the files that have just been saved: nearly always none.
    poll: fn(&mut World, saved: &[PathBuf]) -> Option<Outcome>,
}

/// Everything that is watched. Settings come first, because a level may place a kind that they define.
const SOURCES: &[Source] = &[
    Source { files: settings::files, poll: settings::poll },
    Source { files: level::files, poll: level::poll },
    Source { files: pictures::files, poll: pictures::poll },
];

pub(super) fn plugin(app: &mut App) {
    let is_watching = resource_exists::<Session>.and(in_state(Screen::Run)).and(on_real_timer(POLL_PERIOD));
    let reload = |world: &mut World| poll(world).into_iter().for_each(|outcome| report(world, outcome));
    app.init_resource::<Stamps>().init_resource::<level::Broken>();
    app.add_systems(Startup, settings::start_watching).add_systems(Update, reload.before(TickSet).run_if(is_watching));
}

pub(super) fn watched_files(world: &World) -> Vec<PathBuf> {
    SOURCES.iter().flat_map(|source| (source.files)(world)).collect()
}

/// Takes in a level's file that the lab has just written, without announcing it as news.
pub(super) fn take_saved_level(world: &mut World) {
    let files = level::files(world);
    files.iter().take(1).for_each(|path| world.resource_mut::<Stamps>().accept(path));
    if let Some(failure @ Err(_)) = level::poll(world, &files) {
        report(world, failure);
    }
}

fn poll(world: &mut World) -> Vec<Outcome> {
    let poll_source = |source: &Source| {
        let mut saved = (source.files)(world);
        let mut stamps = world.resource_mut::<Stamps>();
        saved.retain(|path| stamps.was_saved(path));
        (source.poll)(world, &saved)
    };
    SOURCES.iter().filter_map(poll_source).collect()
}

/// Writes a file, and returns what the polls that follow have to say.
#[cfg(test)]
fn save(world: &mut World, path: &std::path::Path, contents: impl AsRef<[u8]>) -> Vec<Outcome> {
    assert_eq!(poll(world), []);
    let before = std::fs::metadata(path).and_then(|file| file.modified()).unwrap_or(std::time::UNIX_EPOCH);
    std::fs::write(path, contents).unwrap();
    // A test is quicker than a file system's clock.
    std::fs::File::options().write(true).open(path).unwrap().set_modified(before + POLL_PERIOD * 8).unwrap();
    assert_eq!(poll(world), []);
    poll(world)
}
