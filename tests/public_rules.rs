//! The game's rules, built as any host's would be: from outside the crate. If they reach for
//! anything that is not public, this fails to compile, and so do `cargo test` and clippy.

#![allow(dead_code, unused_imports)]

#[path = "../src/ai"]
mod ai {
    // These two know nothing of the rest.
    pub mod math;
    pub mod schema;

    pub use topdown_survival::prelude as api;
}

#[path = "../src/game"]
mod game {
    pub mod rules;
}
