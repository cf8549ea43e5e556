//! What a host's closures remember about each enemy.

use bevy::prelude::*;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

/// A type in which a style, an idle action or a decision remembers something for each enemy. It starts as
/// its default, lasts the enemy's life, and is saved, rewound and checksummed with it. `()` costs nothing.
pub trait Memory: Default + Serialize + DeserializeOwned + 'static {}
impl<T: Default + Serialize + DeserializeOwned + 'static> Memory for T {}

/// One enemy's memories as MessagePack, sorted by the name of the closure that each belongs to.
#[derive(Component, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Memories(Vec<(String, Vec<u8>)>);

impl Memories {
    pub(super) fn with<M: Memory, T>(&mut self, owner: &str, use_it: impl FnOnce(&mut M) -> T) -> T {
        if size_of::<M>() == 0 {
            return use_it(&mut M::default());
        }
        let index = self.0.binary_search_by(|(name, _)| name.as_str().cmp(owner)).unwrap_or_else(|index| {
            self.0.insert(index, (owner.to_owned(), Vec::new()));
            index
        });
        let bytes = &mut self.0[index].1;
        // A memory saved by a version of the host with another type starts afresh.
        let mut memory = rmp_serde::from_slice(bytes).unwrap_or_default();
        let result = use_it(&mut memory);
        bytes.clear();
        if let Err(error) = rmp_serde::encode::write_named(bytes, &memory) {
            bevy::log::error_once!("the memory of {owner} cannot be kept: {error}");
        }
        result
    }
}
