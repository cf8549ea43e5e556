//! The system's own disk.

mod lock;
mod read;
mod write;

pub(crate) use {lock::*, read::*, write::*};
