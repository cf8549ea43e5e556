//! What the controls do during a run.

use bevy::{
    prelude::*,
    window::{WindowFocused, WindowOccluded},
};

use super::{Overlay, keep_replay};
use crate::{
    ai::sim::SimClock,
    game::{
        replay::Session,
        rules::PlayerInput,
        view::{InputCapture, Pace, Pressed, Restart, Tap},
    },
};

pub(super) fn read_controls(
    mut input: ResMut<PlayerInput>,
    pressed: Res<Pressed>,
    overlay: Res<Overlay>,
    pace: Res<Pace>,
) {
    (input.movement, input.hold_fire, input.sneak) = (pressed.movement, pressed.hold_fire, pressed.hold_fire);
    // A tap waits for the next tick, which may be frames away, but it does not wait out a pause.
    let is_due = |tap, waits: bool| *overlay == Overlay::None && (pressed.has(tap) || waits && !pace.frozen);
    input.dash = is_due(Tap::Dash, input.dash);
    input.lure = is_due(Tap::Lure, input.lure);
    input.door = is_due(Tap::Door, input.door);
    if *overlay == Overlay::Cards {
        input.pick = (0..3).find(|pick| pressed.has(Tap::Digit(pick + 1))).or(input.pick);
        input.reroll |= pressed.has(Tap::Reroll);
    }
}

pub(super) fn read_shortcuts(
    mut commands: Commands,
    (mut overlay, mut pressed): (ResMut<Overlay>, ResMut<Pressed>),
    session: Res<Session>,
) {
    for tap in pressed.taps.clone() {
        match (tap, *overlay) {
            (Tap::Pause | Tap::Back, Overlay::Paused) => *overlay = Overlay::None,
            (Tap::Pause, Overlay::None | Overlay::Cards) => *overlay = Overlay::Paused,
            (Tap::Restart { same_seed }, Overlay::Paused | Overlay::Ended) => {
                commands.send_event(Restart { seed: same_seed.then(|| session.scenario.seed()) });
            }
            (Tap::KeepReplay, _) => commands.queue(keep_replay),
            _ => continue,
        }
        return pressed.taps.clear();
    }
}

pub(super) fn pause_on_focus_loss(
    (mut focus, mut occlusion): (EventReader<WindowFocused>, EventReader<WindowOccluded>),
    mut has_focus: Local<bool>,
    mut overlay: ResMut<Overlay>,
    (capture, session, clock): (Res<InputCapture>, Option<Res<Session>>, Res<SimClock>),
) {
    // A new window reports that it has no focus before it is given any, and that is no loss.
    let mut lost = false;
    for event in focus.read() {
        lost = std::mem::replace(&mut *has_focus, event.focused) && !event.focused;
    }
    // A tab may have been hidden and shown again since the last frame.
    let was_hidden = occlusion.read().filter(|event| event.occluded).count() > 0;
    let is_live = session.is_some_and(|session| session.is_live(clock.tick));
    if (was_hidden || lost && !capture.panel_open) && is_live && *overlay == Overlay::None {
        *overlay = Overlay::Paused;
    }
}
