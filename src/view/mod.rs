//! The window: input devices, camera, sprites, HUD and menus.

mod control;

pub(crate) use control::{InputCapture, Launch, Lesson, Pace, Restart, Screen, TickSet, Toast, WorldCamera};
