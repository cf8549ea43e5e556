//! The game's `disk`, without the writing that only the game does.

#[path = "../../../../src/platform/disk/status.rs"]
mod status;
#[path = "../../../../src/platform/disk/system/read.rs"]
mod system;

#[cfg(feature = "assets")]
#[path = "../../../../src/platform/disk/system/replace.rs"]
mod replace;

#[cfg(feature = "assets")]
pub(crate) use replace::*;
pub(crate) use status::*;
pub(crate) use system::*;
