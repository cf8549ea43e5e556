//! The keyboard. Controls go by a key's place, and shortcuts such as P and R by its letter.

use bevy::prelude::*;

use super::{Control, KeyLayout, Pressed, Tap};
use crate::game::view::{InputCapture, stored::Options};

const DIRECTIONS: [(Control, IVec2); 4] =
    [(Control::Up, IVec2::Y), (Control::Left, IVec2::NEG_X), (Control::Down, IVec2::NEG_Y), (Control::Right, IVec2::X)];
/// Windows asks about Sticky Keys after five taps of Shift.
pub(super) const SPARE_HOLD_FIRE: KeyCode = KeyCode::KeyC;
/// These work too, unless they have been given to another control.
const SPARES: [(KeyCode, Control); 6] = [
    (KeyCode::ArrowUp, Control::Up),
    (KeyCode::ArrowLeft, Control::Left),
    (KeyCode::ArrowDown, Control::Down),
    (KeyCode::ArrowRight, Control::Right),
    (KeyCode::ShiftRight, Control::HoldFire),
    (SPARE_HOLD_FIRE, Control::HoldFire),
];

pub(super) fn read(
    mut pressed: ResMut<Pressed>,
    (keys, capture): (Res<ButtonInput<KeyCode>>, Res<InputCapture>),
    (options, layout): (Res<Options>, Res<KeyLayout>),
) {
    *pressed = Pressed { by_gamepad: pressed.by_gamepad && keys.get_just_pressed().len() == 0, ..default() };
    if capture.keyboard {
        return;
    }
    let spare_at = |key| SPARES.into_iter().find(|(spare, _)| *spare == key).map(|(_, control)| control);
    let control_at = |key| options.keys.control_at(key).or(spare_at(key));
    // A key that went down and up within one slow frame still counts for that frame.
    let is_held =
        |control| keys.get_pressed().chain(keys.get_just_pressed()).any(|&key| control_at(key) == Some(control));
    pressed.movement = DIRECTIONS.into_iter().filter(|(control, _)| is_held(*control)).map(|it| it.1.as_vec2()).sum();
    pressed.hold_fire = is_held(Control::HoldFire);
    for &key in keys.get_just_pressed() {
        let control = control_at(key);
        let steps_as = spare_at(key).or(control);
        let step = DIRECTIONS.into_iter().find(|(own, _)| Some(*own) == steps_as).map(|(_, step)| Tap::Step(step));
        pressed.taps.extend(step);
        pressed.taps.extend(match control {
            Some(Control::Dash) => Some(Tap::Dash),
            Some(Control::Lure) => Some(Tap::Lure),
            Some(Control::Door) => Some(Tap::Door),
            _ => None,
        });
        match (key, layout.letter_at(key)) {
            (KeyCode::Escape, _) => pressed.taps.extend([Tap::Pause, Tap::Back]),
            (KeyCode::Enter | KeyCode::NumpadEnter, _) => pressed.taps.push(Tap::Confirm),
            (KeyCode::Backspace, _) => pressed.taps.push(Tap::Erase),
            (KeyCode::F5, _) => pressed.taps.push(Tap::KeepReplay),
            (_, Some('p')) if control.is_none() => pressed.taps.push(Tap::Pause),
            // Cards can come up under a finger that is steering.
            (_, Some('r')) if control.is_some() => pressed.taps.push(Tap::Restart { same_seed: true }),
            (_, Some('r')) => pressed.taps.extend([Tap::Reroll, Tap::Restart { same_seed: true }]),
            (_, Some('n')) => pressed.taps.push(Tap::Restart { same_seed: false }),
            _ => pressed.taps.extend(digit_of(key).map(Tap::Digit)),
        }
    }
}

fn digit_of(key: KeyCode) -> Option<u8> {
    let name = format!("{key:?}");
    name.strip_prefix("Digit").or(name.strip_prefix("Numpad"))?.parse().ok()
}
