//! The plugins in somebody else's app. `crates/topdown-ai` runs these same tests on Bevy 0.19.

mod abilities;
mod awareness;
mod basics;
mod closures;
mod edits;
mod factions;
mod goals;
mod handling;
mod host;
mod influence;
mod jostling;
mod orders;
mod patience;
mod released_api;
mod saves;
mod search;
mod sensing;
mod sizes;
mod stages;
mod tick_rates;
mod walking;
mod watchdogs;
