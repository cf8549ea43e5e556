//! A side's occupancy map, as a wash over the floor.

use bevy::prelude::*;

use crate::{
    ai::{overlay::believed_in, overlay::palette, perception::Beliefs, sim::Faction},
    game::lab::kit::Lens,
};

pub(in crate::game::lab) fn draw_belief(lens: &Lens, world: &World, side: Faction) {
    let map = world.resource::<Beliefs>().map_of(side);
    for (cell, likelihood) in map.into_iter().flat_map(|map| believed_in(map, lens.area)) {
        lens.painter.rect_filled(lens.cell(cell).shrink(0.5), 2.0, palette::BELIEF.faded(0.1 + 0.4 * likelihood));
    }
}
