//! Ticks, directions and streams, as the figures that a person reads.

use bevy::prelude::*;
use bevy_rand::prelude::ChaCha8Rng;

use crate::{ai::api::*, game::rules::run::Stream};

/// Hundredths are fine enough to give the same tick back.
pub(crate) fn seconds_until(tick: u32, clock: &SimClock) -> f32 {
    (tick.saturating_sub(clock.tick) as f32 * clock.dt * 100.0).round() / 100.0
}

/// In whole degrees from 0 to 359, anticlockwise from +x.
pub(in crate::game::rules) fn degrees_of(direction: Vec2) -> f32 {
    let degrees = libm::atan2f(direction.y, direction.x).to_degrees().round() as i32;
    degrees.rem_euclid(360) as f32
}

/// The name of a side that is not the kind's own. It is the player's, or that of whoever summoned it.
pub(in crate::game::rules) fn changed_side(side: Faction, kind: KindId, kinds: &Kinds) -> Option<String> {
    let is_it = |name: &&str| Faction::named(name) == side;
    let mut names = kinds.iter().map(|(.., kind)| kind.faction.as_str()).chain(["player"]);
    if is_it(&kinds[kind].faction.as_str()) { None } else { names.find(is_it).map(String::from) }
}

/// The seed and the order of forking give a stream's key, so its position is all that need be kept.
pub(in crate::game::rules) fn draws_of(stream: &Stream) -> u32 {
    generator_of(stream).get_word_pos() as u32
}

pub(in crate::game::rules) fn wind_to(stream: &mut Stream, draws: u32) {
    let mut generator = generator_of(stream);
    generator.set_word_pos(draws.into());
    *stream = Stream::new(ChaCha8Rng::new(generator));
}

/// `bevy_rand` hides the generator that it wraps, but serialises as it.
fn generator_of(stream: &Stream) -> rand_chacha::ChaCha8Rng {
    let mut room = [0; 64];
    let bytes = postcard::to_slice(stream, &mut room).expect("a stream fits");
    postcard::from_bytes(bytes).expect("a stream is its generator")
}
