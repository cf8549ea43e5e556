//! Gives every played run a replay file.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::report;
use crate::{
    replay::{Recorder, ReplayStore, Session},
    survival::{Outcome, RunStatus},
    view::{Launch, Toast, stored::DataFolder},
};

#[derive(Resource, Default)]
pub(super) struct Recordings {
    /// Whether an earlier run has taken the name given with `--record`.
    name_is_taken: bool,
    /// This run's file, which can still be kept after it is closed.
    pub(super) current: Option<PathBuf>,
}

pub(super) fn begin(world: &mut World) {
    let named = next_name(world).and_then(|path| Recorder::create(&path).map_err(|error| report(world, error)).ok());
    let seed = world.resource::<Session>().scenario.seed();
    let in_store = || world.resource::<DataFolder>().visit(|folder| ReplayStore::in_folder(folder).record(seed));
    match named.map_or_else(in_store, Ok) {
        Ok(recorder) => Session::record_to(world, recorder),
        Err(error) => report(world, format_args!("this run is not being recorded: {error}")),
    }
    world.resource_mut::<Recordings>().current = world.resource::<Session>().recording_path().map(Path::to_owned);
}

/// `--record`'s name for the first run, and the first free one of `name-2`, `name-3`… for later ones.
fn next_name(world: &mut World) -> Option<PathBuf> {
    let first = world.resource::<Launch>().record.clone()?;
    if !std::mem::replace(&mut world.resource_mut::<Recordings>().name_is_taken, true) {
        return Some(first);
    }
    // Standard output and devices have no siblings.
    let stem = first.file_stem().filter(|_| first.is_file())?;
    let numbered = |number: u32| {
        let mut name = stem.to_owned();
        name.push(format!("-{number}"));
        if let Some(extension) = first.extension() {
            name.extend([".".as_ref(), extension]);
        }
        first.with_file_name(name)
    };
    (2..).map(numbered).find(|path| path.symlink_metadata().is_err())
}

pub(super) fn tend(world: &mut World) {
    if world.resource::<RunStatus>().outcome != Outcome::Running {
        Session::stop_recording(world);
    }
    report_problems(world);
}

pub(super) fn close(world: &mut World) {
    Session::stop_recording(world);
    report_problems(world);
}

fn report_problems(world: &mut World) {
    for problem in std::mem::take(&mut world.resource_mut::<Session>().problems) {
        report(world, problem);
    }
}

/// Saves this run's replay from pruning, and shows where it is.
pub(in crate::view) fn keep_replay(world: &mut World) {
    let Some(current) = world.resource::<Recordings>().current.clone() else {
        world.send_event(Toast("This run is not being recorded".into()));
        return;
    };
    let kept = world.resource_scope(|world, mut session: Mut<Session>| {
        world.resource::<DataFolder>().visit(|folder| {
            let store = ReplayStore::in_folder(folder);
            match session.recording_path() {
                Some(_) => session.keep_recording(&store).map(Path::to_owned),
                None => store.keep(&current),
            }
        })
    });
    match kept {
        Ok(path) => {
            world.send_event(Toast(format!("Replay kept as {}", path.display())));
            world.resource_mut::<Recordings>().current = Some(path);
        }
        Err(error) => report(world, format_args!("the replay cannot be kept: {error}")),
    }
}
