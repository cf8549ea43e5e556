//! Where a wave comes in: off screen if there is any such place.

use bevy::prelude::*;
use rand::Rng;

use crate::{
    api::*,
    math::{unit_at, weighted_choice},
};

/// The area that the camera shows, centred on the player, at any window size. In centimetres.
pub(crate) const VIEW: Vec2 = Vec2::new(3200.0, 1800.0);
/// How far outside the view a party's middle is, so that none of its sprites shows.
const MARGIN: f32 = 250.0;
/// A hidden place is preferred if the walk from it is no longer than this, in centimetres.
const LONGEST_WALK: f32 = 3800.0;
const TRIES: usize = 16;

pub(super) enum Entrance {
    Hidden(Vec2),
    /// The farthest floor that connects to the player.
    InView(Vec2),
}

pub(crate) fn is_on_screen(player: Vec2, point: Vec2, margin: f32) -> bool {
    (point - player).abs().cmplt(VIEW / 2.0 + margin).all()
}

/// For a party of this size. It may be a place that they cannot get to the player from, if no other will do.
pub(super) fn find_entrance(mesh: &NavMesh, size: Clearance, player: Vec2, rng: &mut impl Rng) -> Entrance {
    let routes = mesh.routes_to(Mobility::of(size), player, LONGEST_WALK);
    let rim = VIEW / 2.0 + MARGIN + CELL;
    let on_rim = |_| {
        let direction = unit_at(rng.gen_range(0.0..std::f32::consts::TAU));
        let at = Grid::centre(Grid::cell_at(player + direction / (direction / rim).abs().max_element()));
        routes.distance(at).map(|_| at)
    };
    if let Some(at) = (0..TRIES).find_map(on_rim) {
        return Entrance::Hidden(at);
    }

    // Floor that leaves the view must cross its rim, so nothing farther out needs a look.
    let (low, high) = (Grid::cell_at(player - rim - CELL), Grid::cell_at(player + rim + CELL));
    let cells = (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| Grid::centre(IVec2::new(x, y))));
    let mut floor: Vec<Vec2> = cells.filter(|&at| mesh.connects(player, at)).collect();
    let is_way_in = |at: &Vec2| mesh.connects_for(Mobility::of(size), *at, player);
    if floor.iter().any(is_way_in) {
        floor.retain(is_way_in);
    }
    let walk_from = |at: Vec2| routes.distance(at).unwrap_or(LONGEST_WALK + at.distance(player));
    let hidden: Vec<f32> = floor.iter().map(|&at| if is_on_screen(player, at, MARGIN) { 0.0 } else { 1.0 }).collect();
    match weighted_choice(&hidden, rng) {
        Some(roll) => Entrance::Hidden(floor[roll.index]),
        None => Entrance::InView(floor.into_iter().max_by_key(|&at| walk_from(at) as u32).unwrap_or(player)),
    }
}
