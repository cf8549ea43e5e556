//! The window: input devices, camera, sprites, HUD, menus and sound.

mod atlas;
mod control;
mod input;
mod looks;
mod palette;
mod play;
mod scene;
mod sound;
mod stored;
mod ui;

use bevy::prelude::*;

pub(crate) use control::{
    Gaze, InputCapture, Launch, Lesson, Pace, PageRequest, Platform, Restart, Screen, TickSet, Toast, Viewpoint,
    WorldCamera,
};
pub(crate) use input::{KeyLayout, Pressed, Tap};
pub(crate) use looks::Looks;
pub(crate) use play::Overlay;
#[cfg(target_family = "wasm")]
pub(crate) use play::level_title;
pub(crate) use ui::DESIGN_SIZE;

/// Needs Bevy's default plugins, `GamePlugin` and a [`Launch`] resource.
pub(crate) struct ViewPlugin {
    /// A TrueType font for all running text.
    pub(crate) font: Vec<u8>,
}

impl Plugin for ViewPlugin {
    fn build(&self, app: &mut App) {
        if let Ok(font) = Font::try_from_bytes(self.font.clone()) {
            app.world_mut().resource_mut::<Assets<Font>>().insert(&Handle::default(), font);
        }
        app.insert_resource(KeyLayout::of_system()).add_plugins((input::plugin, stored::plugin, play::plugin));
        app.add_plugins((
            atlas::plugin,
            looks::plugin,
            scene::plugin,
            ui::plugin,
            sound::plugin,
            sound::connect_device,
        ));
    }
}
