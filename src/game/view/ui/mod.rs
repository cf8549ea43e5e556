//! The HUD and the menus. They are laid out for 1280×720 and scaled to the window.

mod cards;
mod hints;
mod hud;
mod library;
mod menu;
mod minimap;
mod notices;
mod objectives;
mod pages;
mod run_menus;
mod sheets;
mod stage;
#[cfg(test)]
mod tests;
mod title;
mod widget;

use bevy::prelude::*;

pub(crate) use stage::DESIGN_SIZE;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((stage::plugin, menu::plugin, title::plugin, run_menus::plugin, pages::plugin, library::plugin));
    app.add_plugins((hud::plugin, hints::plugin, minimap::plugin, objectives::plugin, notices::plugin));
}
