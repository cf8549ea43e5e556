//! A side's occupancy map, as a wash over the floor.

use bevy::prelude::*;

use crate::ai::{
    lab::kit::Lens,
    overlay::{believed_in, palette},
    perception::Beliefs,
    sim::Faction,
    world::{CELL, Grid},
};

pub(crate) fn draw_belief(lens: &Lens, world: &World, side: Faction) {
    let map = world.resource::<Beliefs>().map_of(side);
    for (cell, likelihood) in map.into_iter().flat_map(|map| believed_in(map, lens.area)) {
        let (area, tint) = (Rect::from_center_size(Grid::centre(cell), Vec2::splat(0.96 * CELL)), palette::BELIEF);
        lens.patch(area, tint.faded(0.1 + 0.4 * likelihood), tint.faded(0.0));
    }
}
