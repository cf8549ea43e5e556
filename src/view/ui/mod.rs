//! The HUD and the menus. They are laid out for 1280×720 and scaled to the window.

mod cards;
mod hud;
mod menu;
mod minimap;
mod notices;
mod run_menus;
mod stage;
mod title;
mod widget;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((stage::plugin, menu::plugin, title::plugin, run_menus::plugin));
    app.add_plugins((hud::plugin, minimap::plugin, notices::plugin));
}
