//! Gamepads. Buttons are shown by the names that they have on an Xbox pad.

use bevy::prelude::*;

use super::{Control, Pressed, Tap};

/// A stick moves the player from the first tilt on, and moves in a menu once each time that it passes the second.
const DEAD_ZONE: f32 = 0.25;
const FLICK: f32 = 0.6;
/// A dash is not on the button that confirms, because cards can come up at any moment.
const BUTTONS: [(GamepadButton, &[Tap]); 12] = [
    (GamepadButton::South, &[Tap::Confirm, Tap::Door]),
    (GamepadButton::East, &[Tap::Back, Tap::Dash]),
    (GamepadButton::West, &[Tap::Lure, Tap::Erase]),
    (GamepadButton::North, &[Tap::Reroll]),
    (GamepadButton::RightTrigger, &[Tap::Dash]),
    (GamepadButton::RightTrigger2, &[Tap::Dash]),
    (GamepadButton::Start, &[Tap::Pause]),
    (GamepadButton::Select, &[Tap::KeepReplay]),
    (GamepadButton::DPadUp, &[Tap::Step(IVec2::Y)]),
    (GamepadButton::DPadDown, &[Tap::Step(IVec2::NEG_Y)]),
    (GamepadButton::DPadLeft, &[Tap::Step(IVec2::NEG_X)]),
    (GamepadButton::DPadRight, &[Tap::Step(IVec2::X)]),
];

pub(super) fn label_of(control: Control) -> &'static str {
    match control {
        Control::Up | Control::Left | Control::Down | Control::Right => "Stick",
        Control::Dash => "RT",
        Control::HoldFire => "LT",
        Control::Lure => "X",
        Control::Door => "A",
    }
}

pub(super) fn read(mut pressed: ResMut<Pressed>, mut is_flicked: Local<bool>, gamepads: Query<&Gamepad>) {
    let stick: Vec2 = gamepads.iter().map(Gamepad::left_stick).filter(|stick| stick.length() > DEAD_ZONE).sum();
    if stick.length() > FLICK && !*is_flicked {
        let step = if stick.x.abs() > stick.y.abs() { IVec2::X } else { IVec2::Y };
        pressed.taps.push(Tap::Step(step * stick.signum().as_ivec2()));
    }
    *is_flicked = stick.length() > if *is_flicked { DEAD_ZONE } else { FLICK };
    pressed.movement += stick;
    for gamepad in &gamepads {
        pressed.by_gamepad |= *is_flicked || gamepad.get_just_pressed().next().is_some();
        pressed.movement += gamepad.dpad();
        pressed.hold_fire |= gamepad.any_pressed([GamepadButton::LeftTrigger, GamepadButton::LeftTrigger2]);
        pressed.taps.extend(BUTTONS.iter().filter(|(button, _)| gamepad.just_pressed(*button)).flat_map(|it| it.1));
    }
}
