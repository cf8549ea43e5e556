//! The game's `disk`, without the writing that only the game does.

#[path = "../../../../src/platform/disk/status.rs"]
mod status;
#[path = "../../../../src/platform/disk/system/read.rs"]
mod system;

pub(crate) use {status::*, system::*};
