//! Opens the window.

use super::output::Failure;
use crate::view::Launch;

pub(super) fn has_display() -> bool {
    !cfg!(all(unix, not(target_os = "macos"))) || std::env::var_os("DISPLAY").is_some_and(|name| !name.is_empty())
}

pub(super) fn open(_: Launch) -> Result<(), Failure> {
    Err(Failure::Message("this build has no window; use `sim`".into()))
}
