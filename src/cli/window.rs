//! Opens the window, or says plainly why it cannot be opened.

use std::{
    any::Any,
    panic::{self, AssertUnwindSafe},
};

use bevy::{prelude::*, window::WindowResizeConstraints};

use super::output::Failure;
use crate::{
    ai::watchdogs::AiFault,
    game::{lab::KnownFaults, view::Launch, window::windowed_app},
};

/// As opposed to Windows and macOS, which always have their own desktop.
const HAS_X11_OR_WAYLAND: bool = cfg!(all(unix, not(target_os = "macos")));

const NO_LIBRARY: &str = "an X11 library is missing. Install libX11, libXcursor, libXi and libxkbcommon-x11; \
    on Debian or Ubuntu: sudo apt install libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0";
const NO_DISPLAY: &str = if HAS_X11_OR_WAYLAND {
    "the display cannot be opened. Run this on a desktop with Wayland or X11, \
    and check that WAYLAND_DISPLAY or DISPLAY names it"
} else {
    "no window can be opened. Run this from a desktop that you are logged in to, and not over SSH or as a service"
};
const NO_ADAPTER: &str = if cfg!(windows) {
    "there is no graphics adapter that can draw the game, which needs DirectX 12 or Vulkan. Install the latest \
    driver from the maker of your graphics card: Intel, AMD or NVIDIA"
} else if cfg!(target_os = "macos") {
    "there is no graphics adapter that can draw the game, which needs Metal. Update macOS; in a virtual machine, \
    turn on graphics acceleration"
} else {
    "there is no graphics adapter that can draw the game. Install or update your graphics \
    driver; on Debian or Ubuntu: sudo apt install mesa-vulkan-drivers libvulkan1"
};

/// Bevy and winit report these faults only by panicking, so they are known by their words.
const FAULTS: [(&str, &str); 7] = [
    ("LibraryOpenError", NO_LIBRARY),
    ("libxkbcommon", NO_LIBRARY),
    ("XKBNotFound", NO_LIBRARY),
    ("Failed to build event loop", NO_DISPLAY),
    ("Unable to find a GPU", NO_ADAPTER),
    ("Failed to create wgpu surface", NO_ADAPTER),
    ("RequestDeviceError", NO_ADAPTER),
];

pub(super) fn has_display() -> bool {
    !HAS_X11_OR_WAYLAND
        || ["WAYLAND_DISPLAY", "DISPLAY"].into_iter().filter_map(std::env::var_os).any(|name| !name.is_empty())
}

pub(super) fn open(launch: Launch) -> Result<(), Failure> {
    open_on_faults(launch, Vec::new())
}

pub(super) fn open_on_faults(launch: Launch, faults: Vec<AiFault>) -> Result<(), Failure> {
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if advice_for(panic.payload()).is_none() {
            usual_hook(panic);
        }
    }));
    panic::catch_unwind(AssertUnwindSafe(|| build_app(launch).insert_resource(KnownFaults(faults)).run()))
        .map(drop)
        .map_err(|payload| match advice_for(&*payload) {
            Some(advice) => Failure::Message(format!("{advice}\n`topdown-survival sim` runs with no window.")),
            None => panic::resume_unwind(payload),
        })
}

fn build_app(launch: Launch) -> App {
    let resize_constraints = WindowResizeConstraints { min_width: 640.0, min_height: 360.0, ..default() };
    windowed_app(launch, Window { resolution: (1280.0, 720.0).into(), resize_constraints, ..default() })
}

fn advice_for(payload: &(dyn Any + Send)) -> Option<&'static str> {
    let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied())?;
    FAULTS.into_iter().find(|(words, _)| message.contains(words)).map(|(_, advice)| advice)
}
