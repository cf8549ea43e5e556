//! A hash of the state.

use bevy::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::{Part, StateRegistry, entry::hash};

/// A hash of all the state that can be observed: bodies, minds, routes, streams and settings.
/// Equal runs give equal hashes.
///
/// # Panics
/// If the world has none of this crate's plugins.
pub fn checksum(world: &mut World) -> u64 {
    hash(Checksum::of(world).0, 0, &mut Vec::new())
}

/// A hash of each [`Part`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Checksum(pub(crate) [u64; Part::ALL.len()]);

impl Checksum {
    pub(crate) fn of(world: &mut World) -> Self {
        let (mut parts, mut bytes) = ([0_u64; Part::ALL.len()], Vec::new());
        for (name, entry) in &*world.resource::<StateRegistry>().entries.clone() {
            // In a sum, a component that nobody has counts for nothing, so a new one changes no old run.
            if let Some((part, hash)) = &entry.hash {
                let part = &mut parts[*part as usize];
                *part = part.wrapping_add(hash(world, xxh3_64(name.as_bytes()), &mut bytes));
            }
        }
        Self(parts)
    }
}
