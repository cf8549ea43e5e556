//! The system's own disk.

mod lock;
mod read;
mod replace;
mod write;

pub(crate) use {lock::*, read::*, replace::*, write::*};
