//! What differs between versions of Bevy and between systems.

pub(crate) mod disk;
pub(crate) mod engine;
