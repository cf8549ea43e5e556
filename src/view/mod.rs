//! The window: input devices, camera, sprites, HUD and menus.

mod atlas;
mod best_runs;
mod control;
mod looks;
mod palette;
mod play;
mod scene;
mod ui;

use bevy::prelude::*;

pub(crate) use control::{
    Gaze, InputCapture, Launch, Lesson, Pace, Restart, Screen, TickSet, Toast, Viewpoint, WorldCamera,
};
pub(crate) use looks::Looks;
pub(crate) use play::Overlay;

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
        app.add_plugins((atlas::plugin, looks::plugin, play::plugin, scene::plugin, ui::plugin));
    }
}
