//! Turns real time into whole ticks, and carries out seeks and take-overs.

use std::time::{Duration, Instant};

use bevy::prelude::*;

use super::{Happened, Overlay, TimeJumped, awaits_pick, recording};
use crate::{
    replay::Session,
    sim::TICKS_PER_SECOND,
    survival::{Happenings, Offers, PlayerInput},
    view::Pace,
};

/// The most real time that one frame makes up for, in seconds. After a longer stall the rest is lost.
const MAX_CATCH_UP: f32 = 0.25;
/// How long a frame may spend on ticks before it must draw.
const TIME_BOX: Duration = Duration::from_millis(60);

/// Game time that is due and has not been run, in ticks.
#[derive(Resource, Default)]
pub(super) struct TicksOwed(f32);

pub(super) fn advance(world: &mut World) {
    let pace = world.resource::<Pace>().clone();
    let is_stopped = pace.frozen || pace.seek.is_some() || *world.resource::<Overlay>() == Overlay::Paused;
    let rate = pace.speed.max(0.0) * TICKS_PER_SECOND as f32;
    let elapsed = world.resource::<Time<Real>>().delta_secs();
    let mut owed = (world.resource::<TicksOwed>().0 + elapsed * rate).min((MAX_CATCH_UP * rate).max(1.0));

    let began = Instant::now();
    if pace.seek.is_none() {
        // A pick takes a tick, and the cards must close even while time is frozen.
        let picks = u32::from(world.resource::<PlayerInput>().pick.is_some());
        for _ in 0..std::mem::take(&mut world.resource_mut::<Pace>().steps).max(picks) {
            step(world);
        }
    }
    while !is_stopped && owed >= 1.0 && began.elapsed() < TIME_BOX && step(world) {
        owed -= 1.0;
    }
    // A run that is held up shows its last tick, and saves up no time to rush through later.
    if is_stopped || owed >= 1.0 && began.elapsed() < TIME_BOX {
        owed = 1.0;
    }
    world.resource_mut::<TicksOwed>().0 = owed;
    world.resource_mut::<Pace>().blend = owed.min(1.0);
    let happenings = world.resource_mut::<Happenings>().0.replace(Vec::new());
    world.send_event_batch(happenings.into_iter().flatten().map(Happened));
}

/// Returns false if the run cannot go on.
fn step(world: &mut World) -> bool {
    let mut controls = world.resource_mut::<PlayerInput>();
    let input = *controls;
    (controls.dash, controls.pick) = (false, None);
    let has_picked = input.pick.is_some_and(|pick| usize::from(pick) < world.resource::<Offers>().cards.len());
    (has_picked || !awaits_pick(world)) && Session::step(world, input)
}

pub(super) fn seek(world: &mut World) {
    let Some(target) = world.resource::<Pace>().seek else {
        return;
    };
    let began = Instant::now();
    world.resource_mut::<Happenings>().0 = None;
    while began.elapsed() < TIME_BOX {
        if Session::seek(world, target, 1) {
            world.resource_mut::<Pace>().seek = None;
            break;
        }
    }
    world.resource_mut::<Happenings>().0 = Some(Vec::new());
    world.send_event(TimeJumped);
}

pub(super) fn take_over(world: &mut World) {
    let mut pace = world.resource_mut::<Pace>();
    if pace.take_over && pace.seek.is_none() {
        pace.take_over = false;
        Session::take_over(world);
        recording::begin(world);
    }
}
