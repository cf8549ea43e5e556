//! What a world is made of: the cells and fixtures of the level, what they block and slow, and the kinds of enemy.

mod ability;
mod cell_kind;
mod cells;
mod clearance;
mod fixtures;
mod floor;
mod kinds;
mod no_room;
mod placing;
mod regions;
mod roadmap;
mod scale;
mod shaped_floor;
mod sight;
mod stored;
mod terrain;
mod text;
mod tiles;
mod traits;

use bevy::prelude::*;

pub use ability::{Ability, AbilityAction};
pub use cell_kind::CellKind;
pub use cells::{CELL, Grid};
pub(crate) use cells::{SIDES, cells_in, check_size, floor};
pub use clearance::Clearance;
pub use fixtures::{Blocks, Fixture, Link, Lock, Obstacle, RouteCost, Storey};
pub(crate) use fixtures::{Fixtures, LinkEnd, MOST_OBSTACLES, MOST_OTHERS, MOST_POINTS, place_fixtures};
pub use floor::SizedFloor;
pub(crate) use kinds::ENEMY_DEFAULTS;
pub use kinds::{AtDoors, Enemy, Kind, KindId, Kinds};
pub(crate) use placing::{Hierarchy, Placing, put_at};
pub(crate) use regions::{Passage, Regions};
pub(crate) use roadmap::{Node, Roadmap, Stop};
pub use scale::GridScale;
pub(crate) use sight::cells_along;
pub(crate) use terrain::DEFAULTS as TERRAIN_DEFAULTS;
pub use terrain::{SlowFloor, TerrainSettings};
pub(crate) use text::{CHEST, TextMap, filled_lines};
pub(crate) use tiles::{TILE, Tiles};
pub use traits::{Becomes, Shield};

use crate::ai::sim::{Part, SimPlugin, SimTick, Stage, Track, require};

/// What movement and navigation both need.
pub(crate) struct GridPlugin;

impl Plugin for GridPlugin {
    fn build(&self, app: &mut App) {
        require(app, SimPlugin);
        app.init_resource::<GridScale>().register_type::<GridScale>();
        app.register_type::<TerrainSettings>().track_fresh::<TerrainSettings>(Part::Settings, "terrain");
        app.track_given::<GridScale>(Part::Settings, "scale").track_observed(Part::Routes, "grid", Grid::fingerprint);
        app.register_type::<Obstacle>().register_type::<Link>().register_type::<Storey>();
        app.register_type::<Lock>().register_type::<RouteCost>();
        app.add_systems(SimTick, place_fixtures.in_set(Stage::Begin));
    }
}
