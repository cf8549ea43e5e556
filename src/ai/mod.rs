//! All that the package `topdown-ai` ships. Each module imports only from those listed after it: `api`, `lab`, `overlay`,
//! `watchdogs`, `assets`, `level`, `settings`, `decisions`, `perception`,
//! `locomotion`, `nav`, `world`, `sim`, `files`, `schema`, `math`.

pub(crate) mod api;
#[cfg(any(not(lean), feature = "assets"))]
pub(crate) mod assets;
pub(crate) mod decisions;
pub(crate) mod files;
#[cfg(any(not(lean), feature = "lab"))]
pub(crate) mod lab;
#[cfg(any(not(lean), feature = "maps"))]
pub(crate) mod level;
pub(crate) mod locomotion;
pub(crate) mod math;
pub(crate) mod nav;
#[cfg(any(not(lean), feature = "overlays"))]
pub(crate) mod overlay;
pub(crate) mod perception;
pub(crate) mod schema;
#[cfg(any(not(lean), feature = "assets"))]
pub(crate) mod settings;
pub(crate) mod sim;
pub(crate) mod watchdogs;
pub(crate) mod world;
