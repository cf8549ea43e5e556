//! What differs between versions of Bevy and between systems. `topdown-ai` has a `platform` of its own.

pub(crate) mod disk;
pub(crate) mod engine;
