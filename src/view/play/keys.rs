//! The keyboard during a run. Keys are physical positions, so WASD is the same shape on any layout.

use bevy::{prelude::*, window::WindowFocused};

use super::{Overlay, keep_replay};
use crate::{
    replay::Session,
    sim::SimClock,
    survival::PlayerInput,
    view::{InputCapture, Pace, Restart},
};

const DIRECTIONS: [([KeyCode; 2], Vec2); 4] = [
    ([KeyCode::KeyW, KeyCode::ArrowUp], Vec2::Y),
    ([KeyCode::KeyA, KeyCode::ArrowLeft], Vec2::NEG_X),
    ([KeyCode::KeyS, KeyCode::ArrowDown], Vec2::NEG_Y),
    ([KeyCode::KeyD, KeyCode::ArrowRight], Vec2::X),
];
const PICKS: [[KeyCode; 2]; 3] =
    [[KeyCode::Digit1, KeyCode::Numpad1], [KeyCode::Digit2, KeyCode::Numpad2], [KeyCode::Digit3, KeyCode::Numpad3]];

pub(super) fn read_controls(
    mut input: ResMut<PlayerInput>,
    (keys, capture): (Res<ButtonInput<KeyCode>>, Res<InputCapture>),
    (overlay, pace): (Res<Overlay>, Res<Pace>),
) {
    // A key that went down and up within one slow frame still counts for that frame.
    let held = |either: [KeyCode; 2]| !capture.keyboard && (keys.any_pressed(either) || keys.any_just_pressed(either));
    let tapped = |key| !capture.keyboard && keys.just_pressed(key);
    input.movement = DIRECTIONS.into_iter().filter(|(either, _)| held(*either)).map(|(_, direction)| direction).sum();
    input.hold_fire = held([KeyCode::ShiftLeft, KeyCode::ShiftRight]);
    // A tap waits for the next tick, which may be frames away, but it does not wait out a pause.
    input.dash = *overlay == Overlay::None && (tapped(KeyCode::Space) || input.dash && !pace.frozen);
    if *overlay == Overlay::Cards {
        let pick = PICKS.into_iter().position(|either| either.into_iter().any(tapped));
        input.pick = pick.map(|pick| pick as u8).or(input.pick);
    }
}

pub(super) fn read_shortcuts(
    mut commands: Commands,
    mut overlay: ResMut<Overlay>,
    (keys, capture, session): (Res<ButtonInput<KeyCode>>, Res<InputCapture>, Res<Session>),
) {
    if capture.keyboard {
        return;
    }
    for key in keys.get_just_pressed() {
        match (key, *overlay) {
            (KeyCode::Escape | KeyCode::KeyP, Overlay::Paused) => *overlay = Overlay::None,
            (KeyCode::Escape | KeyCode::KeyP, Overlay::None | Overlay::Cards) => *overlay = Overlay::Paused,
            (KeyCode::KeyR | KeyCode::KeyN, Overlay::Paused | Overlay::Ended) => {
                commands.send_event(Restart { seed: (*key == KeyCode::KeyR).then(|| session.scenario.seed()) });
            }
            (KeyCode::F5, _) => commands.queue(keep_replay),
            _ => {}
        }
    }
}

pub(super) fn pause_on_focus_loss(
    mut focus: EventReader<WindowFocused>,
    mut has_focus: Local<bool>,
    mut overlay: ResMut<Overlay>,
    (capture, session, clock): (Res<InputCapture>, Option<Res<Session>>, Res<SimClock>),
) {
    // A new window reports that it has no focus before it is given any, and that is no loss.
    let mut lost = false;
    for event in focus.read() {
        lost = std::mem::replace(&mut *has_focus, event.focused) && !event.focused;
    }
    let is_live = session.is_some_and(|session| session.is_live(clock.tick));
    if lost && is_live && !capture.panel_open && *overlay == Overlay::None {
        *overlay = Overlay::Paused;
    }
}
