//! Reading what people saved, and writing without losing it.

pub(crate) mod disk;
mod error;
#[cfg(test)]
pub(crate) mod mangling;
mod read;
mod shell;
pub(crate) mod toml_shape;

use std::path::Path;

pub use error::InputError;
pub(crate) use error::{excerpt, line_of, nearest_name};
pub(crate) use read::{MIB, TextFile, read_limited};
pub(crate) use shell::quoted;

/// Why a file cannot be claimed.
pub(crate) const IN_USE: &str = "is in use by another run or program; choose another name";

/// The folder that holds `path`, which for a bare name is the working one.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
