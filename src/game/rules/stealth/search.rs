//! Where the horde sends its waves: to its last contact, and then to places on its map where the player may be.

use bevy::prelude::*;
use rand::{Rng, seq::SliceRandom};

use super::{Stealth, StealthSettings};
use crate::{
    ai::api::*,
    game::rules::{PlayerBody, WaveSettings},
};

/// When fewer places than this are left within the search's radius, it takes in the next likeliest.
const FEWEST: usize = 24;

/// Keeps the horde's map on its last contact. A run that begins at a moment has a contact, and no map yet.
pub(in crate::game::rules) fn lead_search(
    mut beliefs: ResMut<Beliefs>,
    (stealth, waves, clock): (Res<Stealth>, Res<WaveSettings>, Res<SimClock>),
    player: PlayerBody,
) {
    if waves.enabled && (stealth.contact_age == 0 || !beliefs.has_lead(Faction::HORDE)) {
        let velocity = if stealth.contact == player.position { player.velocity } else { Vec2::ZERO };
        beliefs.lead(Faction::HORDE, stealth.contact, velocity, stealth.contact_age as f32 * clock.dt);
    }
}

/// The places that searchers are sent to in this tick.
pub(crate) struct SearchPlaces(pub(crate) Vec<Vec2>);

impl SearchPlaces {
    pub(crate) fn of(beliefs: &Beliefs, stealth: &Stealth, settings: &StealthSettings, clock: &SimClock) -> Self {
        let radius = settings.search_speed * stealth.contact_age as f32 * clock.dt;
        if radius < CELL {
            return Self(Vec::new());
        }
        let places = beliefs.places(Faction::HORDE).enumerate();
        Self(places.filter(|&(rank, (_, walk))| rank < FEWEST || walk <= radius).map(|(_, (place, _))| place).collect())
    }

    pub(in crate::game::rules) fn now(world: &World) -> Self {
        Self::of(world.resource(), world.resource(), world.resource(), world.resource())
    }

    pub(in crate::game::rules) fn draw(&self, world: &World, rng: &mut impl Rng) -> Vec2 {
        let place = self.0.choose(rng).copied().unwrap_or(world.resource::<Stealth>().contact);
        world.resource::<Grid>().nearest_floor(place)
    }
}
