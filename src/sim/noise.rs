//! Sounds that enemies may hear.

use bevy::prelude::*;
use serde::Serialize;

use super::{Part, TrackState};

pub(super) fn plugin(app: &mut App) {
    app.init_tracked::<Noises>(Part::Minds);
}

#[derive(Clone, Copy, Serialize)]
struct Noise {
    at: Vec2,
    /// How many times its `hearing` an enemy may be from the noise and still hear it.
    loudness: f32,
    tick: u32,
}

/// Recent noises, oldest first.
#[derive(Resource, Clone, Default, Serialize)]
pub(crate) struct Noises(Vec<Noise>);

impl Noises {
    pub(crate) fn make(&mut self, at: Vec2, loudness: f32, tick: u32) {
        if loudness > 0.0 {
            self.0.push(Noise { at, loudness, tick });
        }
    }

    pub(crate) fn forget_before(&mut self, tick: u32) {
        self.0.retain(|noise| noise.tick >= tick);
    }

    /// Where the latest noise that reaches `listener` was made. Walls do not stop sound.
    #[inline]
    pub(crate) fn heard_from(&self, listener: Vec2, hearing: f32) -> Option<Vec2> {
        let reaches = |noise: &&Noise| noise.at.distance(listener) < hearing * noise.loudness;
        self.0.iter().rev().find(reaches).map(|noise| noise.at)
    }
}
