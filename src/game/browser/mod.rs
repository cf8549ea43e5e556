//! The game in a web page. The page's side is in `web/page/`.

mod link;
#[cfg(target_family = "wasm")]
mod page;
#[cfg(target_family = "wasm")]
mod start;

#[cfg(target_family = "wasm")]
pub use start::{play_in_page, verify_in_page};
