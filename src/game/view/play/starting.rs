//! From settings or a replay to a running session, baking the navmesh on the way if it must.

use std::{
    num::NonZero,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
    thread::{self, JoinHandle},
};

use bevy::prelude::*;

use super::{Overlay, Standing, TimeJumped, recording};
use crate::{
    ai::{
        files::InputError,
        level::{Level, is_built_in},
        nav::NavMesh,
        sim::DEFAULT_SEED,
        world::Grid,
    },
    game::{
        replay::{Replay, Rewind, Scenario, Session},
        rules::{GameEvents, PlayerInput},
        settings::{Settings, SettingsFile, Tuning},
        view::{InputCapture, Launch, Pace, Restart, Screen, Toast, control::report, stored::Progress},
    },
};

/// With no thread the bake holds up a frame, so the loading screen gets this many to appear.
const FRAMES_BEFORE_STALL: u32 = 4;

enum Start {
    Live(Scenario),
    /// With the tick to start from.
    Watch(Replay, u32),
}

impl Start {
    fn grid(&self) -> &Grid {
        let (Self::Live(scenario) | Self::Watch(Replay { scenario, .. }, _)) = self;
        &scenario.level.grid
    }
}

/// A run that is waiting for its navmesh.
#[derive(Resource)]
pub(in crate::game::view) struct Baking {
    start: Start,
    /// A browser has none to give.
    thread: Option<JoinHandle<NavMesh>>,
    frames_waited: u32,
    percent: Arc<AtomicU32>,
}

impl Baking {
    /// From 0 to 1.
    pub(in crate::game::view) fn progress(&self) -> f32 {
        self.percent.load(Ordering::Relaxed) as f32 / 100.0
    }
}

pub(super) fn launch(world: &mut World) {
    let launch = world.resource::<Launch>().clone();
    match launch.replay {
        Some((replay, from)) => prepare(world, Start::Watch(replay, from)),
        None if launch.skip_title => start_run(world, launch.settings),
        None => {}
    }
}

/// Settings with no seed get a fresh one.
pub(in crate::game::view) fn start_run(world: &mut World, mut file: SettingsFile) {
    file.settings.seed.get_or_insert_with(fresh_seed);
    let scenario = Scenario::open(&file);
    world.send_event_batch(scenario.iter().flat_map(|scenario| scenario.level.warnings.clone()).map(Toast));
    prepare_live(world, scenario);
}

pub(in crate::game::view) fn watch_replay(world: &mut World, file: &Path) -> Result<(), InputError> {
    let replay = Replay::load(file)?;
    world.resource_mut::<recording::Recordings>().current = Some(file.to_owned());
    world.resource_mut::<Launch>().replay = Some((replay.clone(), 0));
    prepare(world, Start::Watch(replay, 0));
    Ok(())
}

pub(super) fn restart(world: &mut World) {
    let request = world.resource_mut::<Events<Restart>>().drain().last();
    let (Some(Restart { seed }), Some(session)) = (request, world.get_resource::<Session>()) else {
        return;
    };
    let seed = Some(seed.unwrap_or_else(fresh_seed));
    let mut file = SettingsFile::from(Settings { seed, ..Settings::clone(world.resource::<Tuning>()) });
    // A run that was named on the command line stays the same for everyone.
    if !world.resource::<Launch>().skip_title && !session.is_replay {
        world.resource::<Progress>().unlock_in(&mut file.settings);
    }
    let (old, level) = (&session.scenario.settings, &session.level_on_file);
    let new = &file.settings;
    // The level in hand has the old start and the old kinds' markers. One from a replay has no file to reopen.
    let is_outdated = new.player.at != old.player.at || !new.kinds.keys().eq(old.kinds.keys());
    let can_reopen = is_built_in(&new.level) || !level.files.is_empty();
    let (was, is) = (old.level_request(), new.level_request());
    let is_same = (was.level, was.walls, was.markers) == (is.level, is.walls, is.markers) && is.level != "generated";
    let scenario = if is_same && !(is_outdated && can_reopen) {
        Scenario::new(&file, Level { warnings: Vec::new(), ..Level::clone(level) })
    } else {
        Scenario::open(&file)
    };
    prepare_live(world, scenario);
}

fn fresh_seed() -> u32 {
    getrandom::u32().unwrap_or(DEFAULT_SEED)
}

fn prepare_live(world: &mut World, scenario: Result<Scenario, InputError>) {
    match scenario {
        Ok(scenario) => prepare(world, Start::Live(scenario)),
        Err(error) => report(world, error),
    }
}

fn prepare(world: &mut World, start: Start) {
    let grid = start.grid().clone();
    if world.get_resource::<NavMesh>().is_some_and(|mesh| *mesh.grid() == grid) {
        return begin(world, start);
    }
    let percent = Arc::new(AtomicU32::new(0));
    let shared = percent.clone();
    let bake = move || {
        let threads = thread::available_parallelism().map_or(1, NonZero::get);
        NavMesh::bake_with_progress(&grid, threads, &|done, total| {
            shared.fetch_max((100 * done / total.max(1)) as u32, Ordering::Relaxed);
        })
    };
    world.insert_resource(Baking { start, thread: thread::Builder::new().spawn(bake).ok(), frames_waited: 0, percent });
    world.resource_mut::<NextState<Screen>>().set(Screen::Loading);
}

pub(super) fn finish_baking(world: &mut World) {
    let mut baking = world.resource_mut::<Baking>();
    baking.frames_waited += 1;
    if baking.thread.as_ref().map_or(baking.frames_waited > FRAMES_BEFORE_STALL, JoinHandle::is_finished)
        && let Some(Baking { start, thread, .. }) = world.remove_resource()
    {
        if let Ok(mesh) = thread.map_or_else(|| Ok(NavMesh::bake(start.grid())), JoinHandle::join) {
            world.insert_resource(mesh);
            begin(world, start);
        } else {
            report(world, "the level's navmesh could not be baked");
            world.resource_mut::<NextState<Screen>>().set(Screen::Title);
        }
    }
}

fn begin(world: &mut World, start: Start) {
    world.insert_resource(GameEvents(Some(Vec::new())));
    let seek = match start {
        Start::Live(scenario) => {
            Session::start(world, scenario, Rewind::FromSnapshots);
            recording::begin(world);
            None
        }
        Start::Watch(replay, from) => {
            Session::start_replay(world, replay, Rewind::FromSnapshots);
            (from > 0).then_some(from)
        }
    };
    // Someone who is studying the run in the lab keeps their speed. With the panel shut, a frozen run would look hung.
    let panel_open = world.resource::<InputCapture>().panel_open;
    let mut pace = world.resource_mut::<Pace>();
    *pace = Pace { seek, speed: pace.speed, frozen: pace.frozen && panel_open, ..default() };
    world.insert_resource(PlayerInput::default());
    world.insert_resource(Overlay::None);
    world.insert_resource(Standing::Unfinished);
    world.send_event(TimeJumped);
    // A quick bake may end before the loading screen has come, and that must not come now.
    let is_shown = *world.resource::<State<Screen>>() == Screen::Run;
    world.insert_resource(if is_shown { NextState::Unchanged } else { NextState::Pending(Screen::Run) });
}
