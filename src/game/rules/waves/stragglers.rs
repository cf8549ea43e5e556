//! Wave enemies that have given up either join the search again or are withdrawn.

use bevy::prelude::*;
use rand::Rng;

use super::is_on_screen;
use crate::{
    ai::api::*,
    game::rules::{Foe, RunStatus, SearchPlaces, player_position},
};

pub(super) const PERIOD: u32 = 120;
/// Those this far off are withdrawn if they idle, or if the limit holds waves back: else a player who ran in circles
/// would trail the whole horde, and meet nothing new. In centimetres.
const FAR: f32 = 2600.0;

pub(super) fn gather(world: &mut World, is_full: bool, rng: &mut impl Rng) {
    let (player, places) = (player_position(world), SearchPlaces::now(world));
    let has_given_up = |state: EnemyState| state.is_idle() || state == EnemyState::Return;
    let mut enemies = world.query::<(&SimId, Entity, &Foe, &Brain, &Body, &Faction)>();
    let mut of_waves: Vec<_> = enemies
        .iter(world)
        .filter(|(_, _, foe, ..)| foe.transient)
        .map(|(&id, entity, _, brain, body, &side)| (id, entity, has_given_up(brain.state()), body.position, side))
        .collect();
    of_waves.sort_unstable_by_key(|(id, ..)| *id);
    for (_, entity, is_idle, at, side) in of_waves {
        if (is_idle || is_full) && at.distance(player) > FAR && !is_on_screen(player, at, 0.0) {
            world.resource_mut::<RunStatus>().enemies -= 1;
            world.despawn(entity);
        } else if is_idle && world.resource::<Alliances>().are_hostile(side, Faction::PLAYER) {
            let place = places.draw(world, rng);
            world.commands().entity(entity).search(place);
        }
    }
    world.flush();
}
