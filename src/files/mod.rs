//! Reading what people saved, and writing without losing it.

mod error;
pub(crate) mod lock;
#[cfg(test)]
pub(crate) mod mangling;
mod read;
mod write;

pub use error::InputError;
pub(crate) use error::{excerpt, line_of, nearest_name};
pub(crate) use read::{MIB, decode_text, read_limited};
pub(crate) use write::{folder_of, write_atomically};
