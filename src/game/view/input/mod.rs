//! Turns the keyboard and gamepads into one account of what the player pressed in this frame.

mod bindings;
mod gamepad;
mod keyboard;
mod layout;

use bevy::{input::InputSystem, prelude::*};

pub(super) use bindings::{Bindings, Control};
use keyboard::SPARE_HOLD_FIRE;
pub(crate) use layout::KeyLayout;

pub(super) fn plugin(app: &mut App) {
    let read = (layout::learn, keyboard::read, gamepad::read);
    app.init_resource::<Pressed>().init_resource::<KeyLayout>().add_systems(PreUpdate, read.chain().after(InputSystem));
}

/// One press can be several of these. What is on screen decides which counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tap {
    Dash,
    Lure,
    Door,
    Pause,
    Back,
    Confirm,
    /// A move in a menu, with y up.
    Step(IVec2),
    Digit(u8),
    Erase,
    Reroll,
    Restart {
        same_seed: bool,
    },
    KeepReplay,
}

#[derive(Resource, Default)]
pub(crate) struct Pressed {
    pub(super) movement: Vec2,
    pub(super) hold_fire: bool,
    /// A menu that acts on them clears them.
    pub(super) taps: Vec<Tap>,
    /// Whether a gamepad was touched more lately than the keyboard.
    pub(super) by_gamepad: bool,
}

impl Pressed {
    pub(crate) fn has(&self, tap: Tap) -> bool {
        self.taps.contains(&tap)
    }
}

/// What to press for a control, on the device that is in use.
pub(super) fn label_of(control: Control, world: &World) -> String {
    if world.resource::<Pressed>().by_gamepad {
        return gamepad::label_of(control).into();
    }
    let (layout, keys) = (world.resource::<KeyLayout>(), &world.resource::<super::stored::Options>().keys);
    let label = layout.label_of(keys.key_of(control));
    if control == Control::HoldFire && keys.control_at(SPARE_HOLD_FIRE).is_none() {
        return format!("{label} or {}", layout.label_of(SPARE_HOLD_FIRE));
    }
    label
}

pub(super) fn movement_label(world: &World) -> String {
    let labels = [Control::Up, Control::Left, Control::Down, Control::Right].map(|control| label_of(control, world));
    match labels.iter().all(|label| label.chars().count() == 1) {
        _ if world.resource::<Pressed>().by_gamepad => labels[0].clone(),
        true => labels.concat(),
        false => labels.join(" "),
    }
}

/// The first for a keyboard, and the second for a gamepad.
pub(super) fn either<'a>(world: &World, key: &'a str, button: &'a str) -> &'a str {
    if world.resource::<Pressed>().by_gamepad { button } else { key }
}
