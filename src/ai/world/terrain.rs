//! How much mud and water slow those who cross them.

use bevy::prelude::*;

use super::CellKind;
use crate::ai::schema::{embedded, settings_section};

pub(crate) const DEFAULTS: &str = include_str!("../../../assets/terrain.toml");

const SLOWEST: f64 = 0.05;

settings_section! {
    /// One kind of slow floor.
    #[derive(Reflect, Copy)]
    #[non_exhaustive]
    pub struct SlowFloor {
        /// The share of its full speed that a body keeps while its centre is in it.
        pub speed: f32 => Number(SLOWEST, 1.0, "share"),
    }
}

settings_section! {
    /// The slow kinds of floor, as a resource. Bodies and routes follow a change at once.
    #[derive(Resource, Reflect, Copy)]
    #[reflect(Resource)]
    #[non_exhaustive]
    pub struct TerrainSettings {
        /// Mud, `~` in a text map.
        pub mud: SlowFloor => Section(SlowFloor::FIELDS),
        /// Water, `=` in a text map.
        pub water: SlowFloor => Section(SlowFloor::FIELDS),
    }
}

impl Default for TerrainSettings {
    fn default() -> Self {
        embedded(DEFAULTS, "terrain")
    }
}

impl TerrainSettings {
    /// The share of its full speed that a body keeps on a kind of cell, from 0.05 to 1.
    #[inline]
    pub fn speed_on(&self, kind: CellKind) -> f32 {
        let SlowFloor { speed } = match kind {
            CellKind::Mud => self.mud,
            CellKind::Water => self.water,
            _ => return 1.0,
        };
        if speed < 1.0 { speed.max(SLOWEST as f32) } else { 1.0 }
    }
}
