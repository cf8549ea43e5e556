//! The handles by which the command line and the lab steer the window.

use std::{
    fmt::Display,
    io::{self, Write},
    path::PathBuf,
};

use bevy::prelude::*;

use crate::{
    ai::sim::SimId,
    game::{replay::Replay, settings::SettingsFile},
};

/// What the command line asked the window to do.
#[derive(Resource, Clone)]
pub(crate) struct Launch {
    /// With the flags laid over it. Its level has been checked.
    pub(crate) settings: SettingsFile,
    /// Whether a seed, level or settings file was named, so that the title screen has nothing to ask.
    pub(crate) skip_title: bool,
    pub(crate) record: Option<PathBuf>,
    /// A replay to watch in place of live play, and the tick to start from.
    pub(crate) replay: Option<(Replay, u32)>,
}

/// What the menus and the lab may offer.
#[derive(Resource, Default)]
pub(crate) struct Platform {
    /// A page cannot quit and has no folders to look in. It serves [`PageRequest`]s, and downloads what is saved.
    pub(crate) is_browser: bool,
}

#[derive(Event, Clone, Copy, Debug, PartialEq)]
pub(crate) enum PageRequest {
    PickFile,
    /// To the present seed and tuning.
    CopyLink,
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Screen {
    #[default]
    Title,
    /// The navmesh is baking.
    Loading,
    /// A `Session` exists: live or played back, running, paused or ended.
    Run,
    /// The lab draws the whole screen, and returns to the title when it is done.
    Lesson(Lesson),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Lesson {
    Vectors,
    Chance,
    Chase,
    Hide,
}

/// How game time follows real time.
#[derive(Resource, Clone, Debug)]
pub(crate) struct Pace {
    /// Stops the ticks without opening the pause menu.
    pub(crate) frozen: bool,
    /// Game seconds for each real second.
    pub(crate) speed: f32,
    /// Single ticks to run while frozen.
    pub(crate) steps: u32,
    /// A tick to seek to, a slice each frame. It is cleared on arrival.
    pub(crate) seek: Option<u32>,
    /// Set to branch into live play from this tick, with a recording of its own. It is cleared when done.
    pub(crate) take_over: bool,
    /// How far drawing is from the tick before to the last one, from 0 to 1. A body is drawn at
    /// `position − velocity × dt × (1 − blend)`.
    pub(crate) blend: f32,
}

impl Default for Pace {
    fn default() -> Self {
        Self { frozen: false, speed: 1.0, steps: 0, seek: None, take_over: false, blend: 1.0 }
    }
}

/// The systems in `Update` that run this frame's ticks and then place the camera.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TickSet;

/// Starts the run again with the settings now in force. `None` draws a fresh seed.
#[derive(Event)]
pub(crate) struct Restart {
    pub(crate) seed: Option<u32>,
}

/// A line shown to the player for a few seconds.
#[derive(Event)]
pub(crate) struct Toast(pub(crate) String);

/// What the lab is using, which the game must leave alone.
#[derive(Resource, Default)]
pub(crate) struct InputCapture {
    /// Text is being typed.
    pub(crate) keyboard: bool,
    pub(crate) pointer: bool,
    /// While the panel is open, losing focus does not open the pause menu over it.
    pub(crate) panel_open: bool,
}

/// Where the camera looks in a run. No rule reads it.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub(crate) struct Viewpoint {
    pub(crate) gaze: Gaze,
    /// How many times larger than in play things are drawn.
    pub(crate) zoom: f32,
    /// An enemy that is drawn clear of the crowd round it.
    pub(crate) spotlight: Option<SimId>,
}

impl Default for Viewpoint {
    fn default() -> Self {
        Self { gaze: Gaze::Player, zoom: 1.0, spotlight: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Gaze {
    Player,
    /// Follows the enemy in the spotlight, and holds still while there is none.
    Spotlight,
    Point(Vec2),
}

/// The camera that shows the level, one unit to a centimetre.
#[derive(Component)]
pub(crate) struct WorldCamera;

/// Tells the player of a failure, in the window and on stderr.
pub(super) fn report(world: &mut World, problem: impl Display) {
    let _ = writeln!(io::stderr(), "warning: {problem}");
    world.send_event(Toast(problem.to_string()));
}
