//! The cells of floor and wall, and what walls block.

mod cells;
mod regions;
mod scale;
mod text;
mod walls;

use bevy::prelude::*;

pub use cells::{CELL, Grid};
pub(crate) use cells::{check_size, floor};
pub(crate) use regions::Regions;
pub use scale::GridScale;
pub(crate) use text::filled_lines;
pub(crate) use walls::CLEARANCE;

use crate::sim::{Part, SimPlugin, Track, require};

/// What movement and navigation both need.
pub(crate) struct GridPlugin;

impl Plugin for GridPlugin {
    fn build(&self, app: &mut App) {
        require(app, SimPlugin);
        app.init_resource::<GridScale>().register_type::<GridScale>();
        app.track_given::<GridScale>(Part::Settings, "scale").track_observed(Part::Routes, "grid", Grid::fingerprint);
    }
}
