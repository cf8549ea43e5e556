//! A top-down survival game whose enemy AI you can see, tune and replay.

mod files;
mod level;
