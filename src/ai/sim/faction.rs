//! Who is on whose side.

use std::collections::BTreeSet;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// A side. Enemies hunt the players, targets and enemies of every other side, unless
/// [`Alliances`] says not to.
///
/// An enemy starts with its kind's `faction`. A [`Player`](crate::Player) or
/// [`Target`](crate::Target) without one is in [`Faction::PLAYER`]. Insert another at any time.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[reflect(Component)]
pub struct Faction(u64);

impl Faction {
    /// `"player"`.
    pub const PLAYER: Self = Self::named("player");
    /// `"horde"`, which every built-in kind is in.
    pub const HORDE: Self = Self::named("horde");

    /// The faction of that name. A name needs no registering, and means the same in every process.
    pub const fn named(name: &str) -> Self {
        // FNV-1a, cut to a size that JSON and TOML can hold.
        let (mut hash, mut index) = (0xCBF2_9CE4_8422_2325_u64, 0);
        while index < name.len() {
            hash = (hash ^ name.as_bytes()[index] as u64).wrapping_mul(0x0100_0000_01B3);
            index += 1;
        }
        Self(hash & ((1 << 53) - 1))
    }
}

/// The pairs of factions that leave each other alone, as a resource. There are none at first.
#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub struct Alliances(BTreeSet<(Faction, Faction)>);

impl Alliances {
    /// Makes peace between two factions. It does not spread to their other allies.
    pub fn join(&mut self, a: Faction, b: Faction) {
        self.0.insert((a.min(b), a.max(b)));
    }

    /// Ends that peace.
    pub fn part(&mut self, a: Faction, b: Faction) {
        self.0.remove(&(a.min(b), a.max(b)));
    }

    /// Whether they hunt each other.
    #[inline]
    pub fn are_hostile(&self, a: Faction, b: Faction) -> bool {
        a != b && (self.0.is_empty() || !self.0.contains(&(a.min(b), a.max(b))))
    }
}
