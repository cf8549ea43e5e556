//! Settings as TOML: checked by the rules that each layer declares, laid over what was there, and saved in place.

mod check;
mod fault;
mod hosts;
pub(crate) mod kinds;
pub(crate) mod like;
mod lookalikes;
mod save;
mod source;
pub(crate) mod toml_shape;
pub(crate) mod tree;
pub(crate) mod unread_keys;
pub(crate) mod weights;

pub(crate) use check::{Names, Scope, check};
pub(crate) use fault::{Fault, suggestion};
pub(crate) use hosts::AiSettings;
pub(crate) use save::{save_tree, too_large};
pub(crate) use source::{SIZE_LIMIT, Source};
pub(crate) use weights::WeightTable;
