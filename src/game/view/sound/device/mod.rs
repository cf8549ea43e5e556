//! Where the mixer's samples go. Each system has a `Device` with `open`, which gives `None` if there is nothing to
//! play on, and `tend`, which is called on every frame. It plays until it is dropped.

#[cfg_attr(target_family = "wasm", path = "web_audio.rs")]
#[cfg_attr(any(windows, target_os = "macos"), path = "cpal.rs")]
#[cfg_attr(all(unix, not(target_os = "macos")), path = "miniaudio.rs")]
mod system;

pub(super) use system::Device;
