//! The part of a Tiled map that becomes the level, and the turn from y down to y up.

use bevy::math::{DVec2, IVec2, Vec2};

use super::layers::FlatLayer;
use crate::grid::{CELL, check_size};

#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// The map's cell, with y down, that is the level's top left.
    pub corner: IVec2,
    pub size: IVec2,
}

impl Frame {
    /// The whole of a finite map, or the used tiles of an infinite one.
    pub(super) fn of(map: &tiled::Map, layers: &[FlatLayer]) -> Result<Self, String> {
        if !map.infinite() {
            return Ok(Self { corner: IVec2::ZERO, size: IVec2::new(map.width as i32, map.height as i32) });
        }
        let cells = layers.iter().flat_map(|layer| layer.tiles().map(|(place, _)| layer.cell_of(place)));
        let bounds = cells.map(|cell| (cell, cell)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (least, most) = bounds.ok_or("the map is infinite and has no tiles, so it has no floor; paint some")?;
        let side = |axis: usize| u64::from(most[axis].abs_diff(least[axis])) + 1;
        check_size(side(0), side(1)).map_err(|cause| format!("the used tiles are too far apart: {cause}"))?;
        Ok(Self { corner: least, size: most - least + 1 })
    }

    /// From the map's cells to the game's centimetres.
    pub(super) fn to_world(self, point: DVec2) -> Vec2 {
        let inside = point - self.corner.as_dvec2();
        (DVec2::new(inside.x, f64::from(self.size.y) - inside.y) * f64::from(CELL)).as_vec2()
    }
}
