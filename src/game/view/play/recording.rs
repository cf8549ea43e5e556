//! Gives every played run a replay file.

use std::{
    io,
    path::{Path, PathBuf},
};

use bevy::prelude::*;

use crate::{
    ai::files::read_limited,
    game::{
        replay::{Recorder, Replay, ReplayStore, Session},
        rules::{Outcome, RunStatus},
        view::{Launch, Platform, Toast, control::report, stored::DataFolder},
    },
    platform::disk,
};

#[derive(Resource, Default)]
pub(super) struct Recordings {
    /// Whether an earlier run has taken the name given with `--record`.
    name_is_taken: bool,
    /// The file that this run is recorded to or played from. It can still be kept after it is closed.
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
    let stem = first.file_stem().filter(|_| disk::is_file(&first))?;
    let numbered = |number: u32| {
        let mut name = stem.to_owned();
        name.push(format!("-{number}"));
        if let Some(extension) = first.extension() {
            name.extend([".".as_ref(), extension]);
        }
        first.with_file_name(name)
    };
    (2..).map(numbered).find(|path| disk::is_free(path))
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
pub(in crate::game::view) fn keep_replay(world: &mut World) {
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
            let place = match world.resource::<Platform>().is_browser {
                true => "under Replays, on the title screen".into(),
                false => format!("as {}", path.display()),
            };
            world.send_event(Toast(format!("Replay kept {place}")));
            world.resource_mut::<Recordings>().current = Some(path);
        }
        Err(error) => report(world, format_args!("the replay cannot be kept: {error}")),
    }
}

/// Writes a whole copy of this run's replay to the working folder, from which a browser downloads it.
pub(in crate::game::view) fn download_replay(world: &mut World) {
    let Some(current) = world.resource::<Recordings>().current.clone() else {
        return report(world, "This run is not being recorded");
    };
    let was_recording = world.resource::<Session>().recording_path().is_some();
    Session::stop_recording(world);
    let name = Path::new(current.file_name().unwrap_or_default());
    let copied = read_limited(&current, Replay::SIZE_LIMIT).map_err(io::Error::other);
    if let Err(error) = copied.and_then(|bytes| disk::write_atomically(name, &bytes)) {
        report(world, format_args!("the replay cannot be downloaded: {error}"));
    }
    match was_recording.then(|| Recorder::create(&current)) {
        Some(Ok(recorder)) => Session::record_to(world, recorder),
        Some(Err(error)) => report(world, error),
        None => {}
    }
}
