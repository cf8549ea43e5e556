//! The game's `files`, without the writing that only the game does.

#[path = "../../../src/files/error.rs"]
mod error;
#[cfg(test)]
#[path = "../../../src/files/mangling.rs"]
pub(crate) mod mangling;
#[cfg(feature = "maps")]
#[path = "../../../src/files/read.rs"]
mod read;
#[path = "../../../src/files/shell.rs"]
mod shell;
#[path = "../../../src/files/disk/status.rs"]
mod status;
#[path = "../../../src/files/disk/system/read.rs"]
mod system;

pub use error::InputError;
pub(crate) use error::{excerpt, line_of, nearest_name};
#[cfg(feature = "maps")]
pub(crate) use read::{MIB, TextFile, read_limited};
pub(crate) use shell::quoted;

pub(crate) mod disk {
    pub(crate) use super::{status::*, system::*};
}
