//! Whole runs, seen from the inside.

mod following;
mod progress;
mod timeline;
