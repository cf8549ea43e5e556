//! The player's options. None of them reaches the rules.

use bevy::{prelude::*, window::WindowMode};
use serde::{Deserialize, Serialize};

use super::Stored;
use crate::game::view::input::Bindings;

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::game::view) struct Options {
    /// In percent, as is `music`.
    pub(in crate::game::view) volume: u32,
    pub(in crate::game::view) music: u32,
    fullscreen: bool,
    pub(in crate::game::view) shake: bool,
    pub(in crate::game::view) damage_numbers: bool,
    pub(in crate::game::view) hints: bool,
    pub(in crate::game::view) keys: Bindings,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            volume: 70,
            music: 70,
            fullscreen: false,
            shake: true,
            damage_numbers: true,
            hints: true,
            keys: default(),
        }
    }
}

impl Stored for Options {
    const NAME: &str = "options";
    const VERSION: u64 = 1;

    fn tidy(&mut self) {
        (self.volume, self.music) = (self.volume.min(100), self.music.min(100));
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::game::view) enum Switch {
    Volume,
    Music,
    Fullscreen,
    Shake,
    DamageNumbers,
    Hints,
}

impl Options {
    /// Each with its label and its value.
    pub(in crate::game::view) fn switches(&self) -> [(Switch, &'static str, String); 6] {
        let on_or_off = |is_on| if is_on { "On" } else { "Off" }.to_owned();
        [
            (Switch::Volume, "Volume", format!("{}%", self.volume)),
            (Switch::Music, "Music", format!("{}%", self.music)),
            (Switch::Fullscreen, "Fullscreen", on_or_off(self.fullscreen)),
            (Switch::Shake, "Screen shake", on_or_off(self.shake)),
            (Switch::DamageNumbers, "Damage numbers", on_or_off(self.damage_numbers)),
            (Switch::Hints, "Hints", on_or_off(self.hints)),
        ]
    }

    pub(in crate::game::view) fn turn(&mut self, switch: Switch, step: i32) {
        match switch {
            Switch::Volume => self.volume = self.volume.saturating_add_signed(10 * step),
            Switch::Music => self.music = self.music.saturating_add_signed(10 * step),
            Switch::Fullscreen => self.fullscreen ^= true,
            Switch::Shake => self.shake ^= true,
            Switch::DamageNumbers => self.damage_numbers ^= true,
            Switch::Hints => self.hints ^= true,
        }
        self.tidy();
    }
}

pub(super) fn size_window(mut windows: Query<&mut Window>, options: Res<Options>) {
    // Wayland has no primary monitor, and a new window has no current one.
    let fullscreen = WindowMode::BorderlessFullscreen(MonitorSelection::Current);
    for window in &mut windows {
        let mode = if options.fullscreen { fullscreen } else { WindowMode::Windowed };
        window.map_unchanged(|window| &mut window.mode).set_if_neq(mode);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::view::{
        input::Control,
        stored::file::{folder_holding, load},
    };

    #[test]
    fn format_1_still_reads() {
        let folder = folder_holding::<Options>(include_str!("../../../../tests/samples/options-v1.json"));
        let mut keys = Bindings::default();
        keys.bind(Control::Dash, KeyCode::KeyJ);
        let expected =
            Options { volume: 30, music: 0, fullscreen: true, shake: false, damage_numbers: false, hints: false, keys };
        assert_eq!(load(folder.path()).unwrap(), (expected, None));
    }
}
