//! Where files are kept: the system's disk, or in a browser a disk in memory that the page stores.
//! Both give the same names. Only the command line, which no browser has, goes round them.

#[cfg(any(target_family = "wasm", test))]
#[cfg_attr(not(target_family = "wasm"), allow(dead_code))]
mod memory;
mod status;
#[cfg(not(target_family = "wasm"))]
mod system;

#[cfg(target_family = "wasm")]
pub(crate) use memory::*;
pub(crate) use status::*;
#[cfg(not(target_family = "wasm"))]
pub(crate) use system::*;

/// Why a file cannot be claimed.
pub(crate) const IN_USE: &str = "is in use by another run or program; choose another name";
