//! One enemy, explained: in the panel, and drawn over the level.

mod awareness;
mod belief;
mod closing;
mod drawing;
mod intentions;
mod level_view;
mod machine;
mod places;
mod report;
mod trails;

use bevy::prelude::*;

pub(super) use belief::draw_belief;
pub(super) use closing::{closing_terms, draw_closing};
pub(super) use level_view::show_over_level;
pub(super) use report::show;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(trails::plugin);
}
