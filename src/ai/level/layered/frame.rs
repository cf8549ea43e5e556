//! The part of a map that becomes the level, and the turn from y down to y up.

use bevy::math::{DVec2, IVec2, Vec2};

use super::Map;
use crate::ai::world::{CELL, check_size};

#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// The map's cell, with y down, that is the level's top left.
    pub corner: IVec2,
    pub size: IVec2,
}

impl Frame {
    /// The whole of a finite map, or the used tiles of an infinite one.
    pub(super) fn of(map: &Map) -> Result<Self, String> {
        if let Some(size) = map.size {
            return Ok(Self { corner: IVec2::ZERO, size });
        }
        let cells = map.layers.iter().flat_map(|layer| layer.painted().map(|painted| painted.cell()));
        let bounds = cells.map(|cell| (cell, cell)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (least, most) = bounds.ok_or("the map is infinite and has no tiles, so it has no floor; paint some")?;
        let side = |axis: usize| u64::from(most[axis].abs_diff(least[axis])) + 1;
        check_size(side(0), side(1)).map_err(|cause| format!("the used tiles are too far apart: {cause}"))?;
        Ok(Self { corner: least, size: most - least + 1 })
    }

    /// Whether a point of the map is in the level, or on its rim.
    pub(super) fn holds(self, point: DVec2) -> bool {
        let inside = point - self.corner.as_dvec2();
        inside.clamp(DVec2::ZERO, self.size.as_dvec2()) == inside
    }

    /// From the map's cells to the game's centimetres.
    pub(super) fn to_world(self, point: DVec2) -> Vec2 {
        let inside = point - self.corner.as_dvec2();
        (DVec2::new(inside.x, f64::from(self.size.y) - inside.y) * f64::from(CELL)).as_vec2()
    }
}
