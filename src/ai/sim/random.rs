//! Seeded streams.

use bevy::prelude::*;
use rand::SeedableRng;

use super::{Part, Track};
use crate::platform::engine::{self, Entropy, Stream};

pub(crate) const DEFAULT_SEED: u32 = 12345;

pub(super) fn plugin(app: &mut App) {
    // Not at once: a host's `EntropyPlugin` may be listed later, and would keep a generator that it found.
    app.add_systems(PreStartup, provide_entropy).before_save(provide_entropy);
    app.track_given::<Entropy>(Part::Random, "entropy").track_each::<Stream>(Part::Random, "stream");
}

fn provide_entropy(world: &mut World) {
    if !world.contains_resource::<Entropy>() {
        let entropy = engine::hosts_entropy(world).unwrap_or_else(|| Entropy::seed_from_u64(DEFAULT_SEED.into()));
        world.insert_resource(entropy);
    }
}

pub(crate) fn fork_stream(world: &mut World) -> Stream {
    provide_entropy(world);
    engine::fork(&mut world.resource_mut::<Entropy>())
}
