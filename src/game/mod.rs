//! The game round the AI. Each module imports only from those listed after it: `browser`, `window`, `lab`, `view`,
//! `race`, `watched_game`, `replay`, `settings`, `rules`.

#[cfg(any(target_family = "wasm", test))]
pub(crate) mod browser;
pub(crate) mod lab;
pub(crate) mod race;
pub(crate) mod replay;
pub(crate) mod rules;
pub(crate) mod settings;
pub(crate) mod view;
pub(crate) mod watched_game;
pub(crate) mod window;
