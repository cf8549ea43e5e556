//! The game's rules, built as any host's would be: from outside the crate. If they reach for
//! anything that is not public, this fails to compile, and so do `cargo test` and clippy.

#![allow(dead_code, unused_imports)]

use topdown_survival::prelude as api;

// These two know nothing of the AI.
#[path = "../src/math/mod.rs"]
mod math;
#[path = "../src/schema.rs"]
mod schema;

#[path = "../src/survival/mod.rs"]
mod survival;
