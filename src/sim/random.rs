//! Seeded streams.

use bevy::prelude::*;
use bevy_rand::prelude::{ChaCha8Rng, EntropyComponent, GlobalEntropy};
use rand::SeedableRng;

use super::{Part, TrackState};

pub(crate) const DEFAULT_SEED: u32 = 12345;

/// The run's root generator. It is only ever forked.
pub(crate) type Entropy = GlobalEntropy<ChaCha8Rng>;

/// One consumer's own stream, so that its draws shift nobody else's.
pub(crate) type Stream = EntropyComponent<ChaCha8Rng>;

pub(super) fn plugin(app: &mut App) {
    // A host that has seeded its own generator keeps it.
    if !app.world().contains_resource::<Entropy>() {
        app.insert_resource(Entropy::seed_from_u64(DEFAULT_SEED.into()));
    }
    app.track_resource::<Entropy>(Part::Random);
    app.track_component::<Stream>(Part::Random);
}
