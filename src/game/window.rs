//! The whole game as an app with a window, on a desktop or in a page.

use bevy::{
    log::{Level, LogPlugin},
    prelude::*,
};
use bevy_egui::egui::FontDefinitions;

use crate::game::{
    lab::LabPlugin,
    replay::GamePlugin,
    view::{Launch, ViewPlugin},
};

pub(crate) const TITLE: &str = "Topdown Survival";

pub(crate) fn windowed_app(launch: Launch, window: Window) -> App {
    let primary_window = Some(Window { title: TITLE.into(), ..window });
    // These log an error for each backend or desktop service that they try in vain. `RUST_LOG` overrides this.
    let log = LogPlugin { level: Level::ERROR, filter: "wgpu_hal=off,sctk_adwaita=off".into(), ..default() };
    let font = FontDefinitions::default().font_data.get("Ubuntu-Light").map(|data| data.font.to_vec());
    let mut app = App::new();
    app.insert_resource(launch)
        .add_plugins(DefaultPlugins.set(WindowPlugin { primary_window, ..default() }).set(log))
        .add_plugins((GamePlugin, ViewPlugin { font: font.unwrap_or_default() }, LabPlugin));
    app
}
