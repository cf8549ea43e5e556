//! All that the package `topdown-ai` ships. Each module imports only from those listed after it: `api`, `overlay`,
//! `watchdogs`, `level`, `decisions`, `perception`, `locomotion`, `nav`, `world`, `sim`, `files`, `schema`, `math`.

pub(crate) mod api;
pub(crate) mod decisions;
pub(crate) mod files;
#[cfg(any(not(lean), feature = "maps"))]
pub(crate) mod level;
pub(crate) mod locomotion;
pub(crate) mod math;
pub(crate) mod nav;
#[cfg(any(not(lean), feature = "overlays"))]
pub(crate) mod overlay;
pub(crate) mod perception;
pub(crate) mod schema;
pub(crate) mod sim;
pub(crate) mod watchdogs;
pub(crate) mod world;
