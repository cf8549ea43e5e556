//! The game's `files`, without the writing that only the game does.

#[path = "../../../src/files/error.rs"]
mod error;
#[cfg(test)]
#[path = "../../../src/files/mangling.rs"]
pub(crate) mod mangling;
#[path = "../../../src/files/read.rs"]
mod read;

pub use error::InputError;
pub(crate) use error::{excerpt, line_of, nearest_name};
pub(crate) use read::{MIB, decode_text, read_limited};
