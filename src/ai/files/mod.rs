//! Reading what people saved, and errors that name the file, the place and the cause.

mod error;
#[cfg(test)]
pub(crate) mod mangling;
#[cfg(any(not(lean), feature = "maps"))]
mod read;
mod shell;

pub use error::InputError;
pub(crate) use error::{excerpt, line_of, nearest_name};
#[cfg(any(not(lean), feature = "maps"))]
pub(crate) use read::{MIB, TextFile, read_limited};
pub(crate) use shell::quoted;
