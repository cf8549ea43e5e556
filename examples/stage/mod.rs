//! What `stealth` and `defence` are shown on. With the game's package that is a window. `topdown-ai`
//! has no renderer, so there the same examples tell their story on the console.

#[cfg(lean)]
mod console;
#[cfg(not(lean))]
mod window;

pub use bevy::prelude::*;
#[cfg(not(lean))]
pub use {bevy::prelude::EventReader as MessageReader, topdown_survival::prelude::*, window::app};
#[cfg(lean)]
pub use {console::app, topdown_ai::prelude::*};

/// What has happened so far.
#[derive(Resource, Default)]
pub struct Story {
    lines: Vec<String>,
    has_ended: bool,
}

impl Story {
    pub fn tell(&mut self, line: impl Into<String>) {
        if !self.has_ended {
            let line = line.into();
            println!("{line}");
            self.lines.push(line);
        }
    }

    pub fn end(&mut self, line: impl Into<String>) {
        self.tell(line);
        self.has_ended = true;
    }
}
