//! Turns real time into whole ticks, and carries out seeks and take-overs.

use std::time::Duration;

use bevy::prelude::*;

use super::{Happened, Overlay, TimeJumped, awaits_pick, recording};
use crate::{
    ai::sim::TICKS_PER_SECOND,
    game::{
        replay::Session,
        rules::{GameEvents, Offers, PlayerInput},
        view::Pace,
    },
    platform::engine::Instant,
};

/// The most real time that one frame makes up for, in seconds. After a longer stall the rest is lost.
const MAX_CATCH_UP: f32 = 0.25;
/// How long a frame may spend on ticks before it must draw.
const TIME_BOX: Duration = Duration::from_millis(60);
/// A seek that takes many frames works this many times as long as drawing takes, but no longer at once than this.
const SEEK_TO_DRAW: u32 = 12;
const LONGEST_SLICE: Duration = Duration::from_millis(1500);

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
        // A pick or a reroll takes a tick, and must work even while time is frozen.
        let input = world.resource::<PlayerInput>();
        let picks = u32::from(input.pick.is_some() || input.reroll);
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
    let game_events = world.resource_mut::<GameEvents>().0.replace(Vec::new());
    world.send_event_batch(game_events.into_iter().flatten().map(Happened));
}

/// Returns false if the run cannot go on.
fn step(world: &mut World) -> bool {
    let (input, offers) = (world.resource_mut::<PlayerInput>().take(), world.resource::<Offers>());
    let has_picked = input.pick.is_some_and(|pick| usize::from(pick) < offers.cards.len());
    let rerolls = input.reroll && offers.rerolls_left(world.resource()) > 0;
    (has_picked || rerolls || !awaits_pick(world)) && Session::step(world, input)
}

/// `last_slice` is how long the frame before spent on a seek that it did not finish.
pub(super) fn seek(world: &mut World, mut last_slice: Local<Option<Duration>>) {
    let slice = seek_slice(last_slice.take(), world.resource::<Time<Real>>().delta());
    let Some(target) = world.resource::<Pace>().seek else {
        return;
    };
    let began = Instant::now();
    world.resource_mut::<GameEvents>().0 = None;
    while began.elapsed() < slice {
        if Session::seek(world, target, 1) {
            world.resource_mut::<Pace>().seek = None;
            break;
        }
    }
    *last_slice = world.resource::<Pace>().seek.map(|_| began.elapsed());
    world.resource_mut::<GameEvents>().0 = Some(Vec::new());
    world.send_event(TimeJumped);
}

fn seek_slice(last_slice: Option<Duration>, last_frame: Duration) -> Duration {
    let drawing = last_slice.map_or(Duration::ZERO, |slice| last_frame.saturating_sub(slice));
    (drawing * SEEK_TO_DRAW).clamp(TIME_BOX, LONGEST_SLICE)
}

pub(super) fn take_over(world: &mut World) {
    let mut pace = world.resource_mut::<Pace>();
    if pace.take_over && pace.seek.is_none() {
        pace.take_over = false;
        Session::take_over(world);
        recording::begin(world);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_seek_leaves_under_a_tenth_of_its_time_to_drawing_and_still_draws() {
        for drawing in [2, 16, 120].map(Duration::from_millis) {
            let first = seek_slice(None, drawing);
            let next = seek_slice(Some(first), first + drawing);
            assert!(first == TIME_BOX && drawing * 10 < next + drawing, "{drawing:?}");
        }
        assert_eq!(seek_slice(Some(TIME_BOX), Duration::from_secs(60)), LONGEST_SLICE);
    }
}
