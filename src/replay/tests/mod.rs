//! Whole runs, seen from the inside.

mod progress;
mod timeline;
