//! Which key works each control. They are places on the keyboard, so WASD is the same shape on any layout.

use std::collections::BTreeMap;

use bevy::{
    prelude::*,
    reflect::{DynamicEnum, DynamicVariant, Typed},
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::game::view) enum Control {
    Up,
    Left,
    Down,
    Right,
    Dash,
    HoldFire,
    Lure,
    Door,
}

impl Control {
    /// Each with its name on screen and its usual key, in the order of the enum.
    pub(in crate::game::view) const ALL: [(Self, &str, KeyCode); 8] = [
        (Self::Up, "Up", KeyCode::KeyW),
        (Self::Left, "Left", KeyCode::KeyA),
        (Self::Down, "Down", KeyCode::KeyS),
        (Self::Right, "Right", KeyCode::KeyD),
        (Self::Dash, "Dash", KeyCode::Space),
        (Self::HoldFire, "Sneak", KeyCode::ShiftLeft),
        (Self::Lure, "Throw a lure", KeyCode::KeyQ),
        (Self::Door, "Shut or open a door", KeyCode::KeyE),
    ];
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::game::view) struct Bindings(BTreeMap<Control, Key>);

impl Bindings {
    pub(in crate::game::view) fn key_of(&self, control: Control) -> KeyCode {
        self.0.get(&control).map_or(Control::ALL[control as usize].2, |key| key.0)
    }

    pub(super) fn control_at(&self, key: KeyCode) -> Option<Control> {
        Control::ALL.into_iter().map(|(control, ..)| control).find(|&control| self.key_of(control) == key)
    }

    pub(in crate::game::view) fn can_bind(key: KeyCode) -> bool {
        !matches!(key, KeyCode::Escape | KeyCode::Enter | KeyCode::F1 | KeyCode::F5 | KeyCode::Unidentified(_))
    }

    /// A control that had the key takes this one's old key, so that none is left without.
    pub(in crate::game::view) fn bind(&mut self, control: Control, key: KeyCode) {
        if let Some(other) = self.control_at(key) {
            self.0.insert(other, Key(self.key_of(control)));
        }
        self.0.insert(control, Key(key));
    }
}

/// It is stored under its name in the W3C's list of key codes, such as `KeyW`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
struct Key(KeyCode);

impl From<Key> for String {
    fn from(key: Key) -> Self {
        format!("{:?}", key.0)
    }
}

impl TryFrom<String> for Key {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        // Reflection panics on a name that it does not know.
        let is_known = KeyCode::type_info().as_enum().is_ok_and(|keys| keys.contains_variant(&name));
        let key = is_known.then(|| KeyCode::from_reflect(&DynamicEnum::new(&name, DynamicVariant::Unit)));
        key.flatten().map(Self).ok_or_else(|| format!("`{name}` is not a key"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_that_is_taken_is_swapped_and_bindings_read_back() {
        let mut keys = Bindings::default();
        keys.bind(Control::Dash, KeyCode::KeyQ);
        assert_eq!([Control::Dash, Control::Lure].map(|it| keys.key_of(it)), [KeyCode::KeyQ, KeyCode::Space]);
        assert_eq!(serde_json::from_str::<Bindings>(&serde_json::to_string(&keys).unwrap()).unwrap(), keys);
        for name in ["Kew", "Unidentified"] {
            assert!(serde_json::from_str::<Bindings>(&format!("{{\"dash\": \"{name}\"}}")).is_err());
        }
    }
}
