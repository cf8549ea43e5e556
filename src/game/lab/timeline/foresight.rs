//! Plays a loaded replay through on another thread, so that its marks are there before it is watched.

use std::{
    sync::{
        Mutex,
        mpsc::{Receiver, Sender, TryRecvError, channel},
    },
    thread,
};

use bevy::prelude::*;

use super::marks::{self, Mark, Marks};
use crate::{
    ai::nav::NavMesh,
    game::{
        replay::{Replay, Rewind, Session, headless_app},
        rules::RunStatus,
        view::{Launch, Screen, TickSet},
    },
};

/// A second copy of a larger horde would slow the one that is being watched.
const MOST_ENEMIES: u32 = 20_000;

pub(in crate::game::lab) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Run), start);
    app.add_systems(Update, collect.after(TickSet).run_if(resource_exists::<Foresight>));
}

type MarkedTick = (u32, Vec<Mark>);

/// Dropping it ends the thread.
#[derive(Resource)]
struct Foresight(Mutex<Receiver<MarkedTick>>);

fn is_watching_replay(world: &World) -> bool {
    world.get_resource::<Session>().is_some_and(|session| session.is_replay)
}

fn start(world: &mut World) {
    if let Some((replay, _)) = world.resource::<Launch>().replay.clone().filter(|_| is_watching_replay(world)) {
        let (mesh, (sender, receiver)) = (world.resource::<NavMesh>().clone(), channel());
        // With no thread, the marks appear as the replay plays.
        if thread::Builder::new().spawn(move || play_through(replay, mesh, &sender)).is_ok() {
            world.insert_resource(Foresight(Mutex::new(receiver)));
        }
    }
}

fn play_through(replay: Replay, mesh: NavMesh, found: &Sender<MarkedTick>) {
    let mut app = headless_app();
    let world = app.add_plugins(marks::plugin).insert_resource(mesh).world_mut();
    Session::start_replay(world, replay, Rewind::FromStart);
    for tick in 1..=world.resource::<Session>().end() {
        app.update();
        let marks = app.world_mut().resource_mut::<Marks>().0.remove(&tick).unwrap_or_default();
        if found.send((tick, marks)).is_err() || app.world().resource::<RunStatus>().enemies > MOST_ENEMIES {
            return;
        }
    }
}

fn collect(world: &mut World) {
    let Some(Foresight(mut receiver)) = world.remove_resource().filter(|_| is_watching_replay(world)) else {
        return;
    };
    while let Ok(received) = receiver.get_mut().map(|receiver| receiver.try_recv()) {
        match received {
            Ok((tick, marks)) => world.resource_mut::<Marks>().0.extend((!marks.is_empty()).then_some((tick, marks))),
            Err(TryRecvError::Empty) => return world.insert_resource(Foresight(receiver)),
            Err(TryRecvError::Disconnected) => return,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{
        lab::timeline::marks::tests::{play, skirmish},
        replay::Recorder,
    };

    #[test]
    fn a_replay_has_the_marks_of_its_run_before_it_is_watched() {
        let (mut app, file) = (skirmish(), tempfile::NamedTempFile::new().unwrap().into_temp_path());
        let world = app.world_mut();
        Session::record_to(world, Recorder::create(&file).unwrap());
        play(world, 310);
        Session::stop_recording(world);

        let (replay, (sender, receiver)) = (Replay::load(&file).unwrap(), channel());
        play_through(replay.clone(), world.resource::<NavMesh>().clone(), &sender);
        let played = std::mem::take(&mut world.resource_mut::<Marks>().0);
        Session::start_replay(world, replay, Rewind::FromStart);
        world.insert_resource(Foresight(Mutex::new(receiver)));
        collect(world);
        assert!(played.len() >= 3);
        assert_eq!(world.resource::<Marks>().0, played);
    }
}
