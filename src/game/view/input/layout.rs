//! Which character each key types, so that a shortcut is where its letter is, and a hint names the right key.

use std::collections::HashMap;

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    prelude::*,
};

/// The keys that type, row by row: the number that Linux gives the first, their places, and what they type on QWERTY.
const ROWS: [(u8, &[KeyCode], &str); 3] = {
    use KeyCode::*;
    [
        (16, &[KeyQ, KeyW, KeyE, KeyR, KeyT, KeyY, KeyU, KeyI, KeyO, KeyP, BracketLeft, BracketRight], "qwertyuiop[]"),
        (30, &[KeyA, KeyS, KeyD, KeyF, KeyG, KeyH, KeyJ, KeyK, KeyL, Semicolon, Quote], "asdfghjkl;'"),
        (44, &[KeyZ, KeyX, KeyC, KeyV, KeyB, KeyN, KeyM, Comma, Period, Slash], "zxcvbnm,./"),
    ]
};

#[derive(Resource)]
pub(crate) struct KeyLayout(HashMap<KeyCode, char>);

impl Default for KeyLayout {
    fn default() -> Self {
        Self(ROWS.into_iter().flat_map(|(_, keys, letters)| keys.iter().copied().zip(letters.chars())).collect())
    }
}

impl KeyLayout {
    /// Only X11 tells us before a key is pressed. Elsewhere each key is learnt at its first press.
    pub(in crate::game::view) fn of_system() -> Self {
        let mut layout = Self::default();
        for (first, keys, _) in ROWS {
            let letters = ask_x11(first, keys.len() as u8).unwrap_or_default();
            keys.iter().zip(letters).for_each(|(&key, letter)| layout.note(key, letter));
        }
        layout
    }

    /// In lower case.
    pub(crate) fn letter_at(&self, key: KeyCode) -> Option<char> {
        self.0.get(&key).copied()
    }

    pub(in crate::game::view) fn label_of(&self, key: KeyCode) -> String {
        match (self.letter_at(key), key) {
            (Some(letter), _) => letter.to_uppercase().collect(),
            (None, KeyCode::ShiftLeft) => "Shift".into(),
            (None, _) => format!("{key:?}").replace("Digit", "").replace("Arrow", "").replace("ControlLeft", "Ctrl"),
        }
    }

    /// A keyboard of another script has QWERTY printed on it too, and its users expect that.
    fn note(&mut self, key: KeyCode, letter: char) {
        if let Some(known) = self.0.get_mut(&key).filter(|_| ('!'..='ÿ').contains(&letter)) {
            *known = letter.to_lowercase().next().unwrap_or(letter);
        }
    }
}

pub(super) fn learn(
    mut layout: ResMut<KeyLayout>,
    mut presses: EventReader<KeyboardInput>,
    keys: Res<ButtonInput<KeyCode>>,
) {
    let is_shifted = keys.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight, KeyCode::AltRight]);
    for press in presses.read().filter(|press| press.state.is_pressed()) {
        if let Key::Character(text) = &press.logical_key
            && let Some(letter) = text.chars().next().filter(|letter| letter.is_ascii_alphabetic() || !is_shifted)
        {
            layout.note(press.key_code, letter);
        }
    }
}

#[cfg(target_os = "linux")]
fn ask_x11(first: u8, count: u8) -> Option<Vec<char>> {
    use x11rb::protocol::xproto::ConnectionExt;
    /// X11 numbers keys from this far above Linux.
    const OFFSET: u8 = 8;

    let (connection, _) = x11rb::connect(None).ok()?;
    let reply = connection.get_keyboard_mapping(first + OFFSET, count).ok()?.reply().ok()?;
    let symbols = reply.keysyms.into_iter().step_by(usize::from(reply.keysyms_per_keycode).max(1));
    // A symbol under 256 is its Latin-1 character.
    Some(symbols.map(|symbol| u8::try_from(symbol).map_or('\0', char::from)).collect())
}

#[cfg(not(target_os = "linux"))]
fn ask_x11(_: u8, _: u8) -> Option<Vec<char>> {
    None
}
