//! Playing a run in real time: starting it, keys, pacing, and what is kept of it. Nothing here draws.

mod keys;
mod pacing;
mod recording;
mod repainting;
mod scoring;
mod starting;
#[cfg(test)]
mod tests;

use bevy::prelude::*;

pub(super) use recording::{download_replay, keep_replay};
pub(super) use scoring::Standing;
pub(crate) use scoring::level_title;
pub(super) use starting::{Baking, start_run, watch_replay};

use super::{InputCapture, Pace, PageRequest, Platform, Restart, Screen, TickSet, Toast};
use crate::{
    ai::sim::{SimClock, StateRegistry},
    game::{
        replay::Session,
        rules::{GameEvent, GameEvents, Offers, Outcome, RunStatus},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.init_state::<Screen>()
        .init_resource::<Pace>()
        .init_resource::<InputCapture>()
        .init_resource::<Overlay>()
        .init_resource::<Standing>()
        .init_resource::<pacing::TicksOwed>()
        .init_resource::<recording::Recordings>()
        .init_resource::<Platform>()
        .add_event::<PageRequest>()
        .add_event::<Restart>()
        .add_event::<Toast>()
        .add_event::<Happened>()
        .add_event::<TimeJumped>()
        .add_systems(Startup, starting::launch)
        .add_systems(OnEnter(Screen::Title), leave_run.run_if(resource_exists::<Session>))
        .add_systems(Last, recording::close.run_if(on_event::<AppExit>.and(resource_exists::<Session>)));
    let run = (
        (keys::read_shortcuts, keys::read_controls),
        (pacing::seek, pacing::take_over, pacing::advance),
        (scoring::score_run, recording::tend, choose_overlay),
    );
    let run = (run.0.chain(), run.1.chain(), run.2.chain()).chain().run_if(in_run);
    let start = (
        repainting::lift.run_if(in_run),
        starting::restart,
        starting::finish_baking.run_if(resource_exists::<Baking>),
        repainting::lay,
    );
    app.add_systems(Update, (start.chain(), keys::pause_on_focus_loss, run).chain().in_set(TickSet).in_set(Playing));
}

/// The part of [`TickSet`] that comes before the camera is placed.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Playing;

/// What covers the run and holds it up.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Overlay {
    #[default]
    None,
    Paused,
    Cards,
    Ended,
}

/// Something from this frame's ticks that is worth showing.
#[derive(Event)]
pub(super) struct Happened(pub(super) GameEvent);

/// The run began or jumped in time, so whatever lingers from before is stale.
#[derive(Event)]
pub(super) struct TimeJumped;

pub(super) fn in_run(screen: Res<State<Screen>>, session: Option<Res<Session>>) -> bool {
    *screen.get() == Screen::Run && session.is_some()
}

fn is_live(world: &World) -> bool {
    world.resource::<Session>().is_live(world.resource::<SimClock>().tick)
}

fn awaits_pick(world: &World) -> bool {
    is_live(world) && !world.resource::<Offers>().cards.is_empty()
}

fn choose_overlay(world: &mut World) {
    let overlay = if world.resource::<RunStatus>().outcome != Outcome::Running {
        Overlay::Ended
    } else if *world.resource::<Overlay>() == Overlay::Paused {
        Overlay::Paused
    } else if awaits_pick(world) {
        Overlay::Cards
    } else {
        Overlay::None
    };
    world.resource_mut::<Overlay>().set_if_neq(overlay);
}

fn leave_run(world: &mut World) {
    recording::close(world);
    world.remove_resource::<Session>();
    StateRegistry::reset(world);
    world.insert_resource(GameEvents(None));
    world.insert_resource(Pace::default());
    world.insert_resource(Overlay::None);
}
