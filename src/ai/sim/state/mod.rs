//! Everything that a run's future depends on. One list of it gives checksums, snapshots and saves.

mod checksum;
mod entry;
mod holders;
mod registry;
mod saved;
mod snapshot;

pub(crate) use checksum::Checksum;
pub use checksum::checksum;
pub(crate) use entry::Part;
pub use registry::TrackState;
pub(crate) use registry::{StateRegistry, Track};
pub use saved::SavedAi;
pub use snapshot::AiSnapshot;
