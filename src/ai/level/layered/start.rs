//! A start for a map that marks none, where the largest open floor is the void outside its building.

use bevy::math::{DVec2, UVec2, Vec2};

use super::{Map, frame::Frame};
use crate::ai::{
    level::Level,
    world::{Grid, Regions},
};

/// Fewer cells of painted floor in one piece are litter, and no room.
const SMALLEST_ROOM: u32 = 6;

/// Moves the start to floor that has tiles on it, if the usual one has none.
pub(super) fn choose_start(level: &mut Level, map: &Map, frame: Frame) {
    let grid = &level.grid;
    let mut is_painted = vec![false; (grid.width() * grid.height()) as usize];
    let visible = map.layers.iter().filter(|layer| layer.opacity > 0.0);
    for tile in visible.flat_map(|layer| layer.painted()) {
        let cell = Grid::cell_at(frame.to_world(tile.cell().as_dvec2() + DVec2::splat(0.5)));
        grid.index(cell).into_iter().for_each(|index| is_painted[index] = true);
    }
    let is_void = |cell| grid.index(cell).is_none_or(|index| !is_painted[index]);
    let regions = Regions::of(grid);
    let Some(usual) = regions.default_start().filter(|&usual| is_void(Grid::cell_at(usual))) else { return };
    let painted = Regions::of(&Grid::from_fn(grid.width(), grid.height(), |x, y| {
        let cell = UVec2::new(x, y).as_ivec2();
        is_void(cell) || grid.is_wall(cell)
    }));
    level.start = painted.default_start().filter(|_| painted.sizes.iter().any(|&size| size >= SMALLEST_ROOM));
    if level.start.is_none() && may_be_outside(grid, &regions, usual) {
        level.warnings.push("no object is called `player`, and the start may be outside the walls; place one".into());
    }
}

/// Whether a start is on floor that runs off the map's edge, while walls shut another room in.
fn may_be_outside(grid: &Grid, regions: &Regions, start: Vec2) -> bool {
    let last = Grid::cell_at(grid.extent()) - 1;
    let mut is_open = vec![false; regions.sizes.len()];
    let rim = grid.cells().filter(|cell| cell.min_element() == 0 || cell.cmpeq(last).any());
    rim.filter_map(|cell| regions.at(Grid::centre(cell))).for_each(|region| is_open[region as usize] = true);
    let has_room = regions.sizes.iter().zip(&is_open).any(|(&size, is_open)| size >= SMALLEST_ROOM && !is_open);
    has_room && regions.at(start).is_some_and(|region| is_open[region as usize])
}
