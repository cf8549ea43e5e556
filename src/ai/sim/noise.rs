//! Sounds that enemies may hear.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Faction, Part, SimTick, Stage, Track};

pub(super) fn plugin(app: &mut App) {
    app.track_fresh::<Noises>(Part::Minds, "noises").add_systems(SimTick, fade.in_set(Stage::Routes));
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Noise {
    /// In world units.
    pub(crate) at: Vec2,
    pub(crate) loudness: f32,
    pub(crate) maker: Option<Faction>,
    ticks_left: u32,
}

/// The noises in the air, as a resource. An enemy that hears one goes to look. Walls leave it its kind's `muffle`.
#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub struct Noises(Vec<Noise>);

impl Noises {
    /// A noise lasts this many ticks, in which every enemy listens once.
    pub(crate) const LIFETIME: u32 = 4;

    /// Makes a noise at a point in world units. An enemy hears it from `loudness` times its kind's `hearing`.
    pub fn make(&mut self, at: Vec2, loudness: f32) {
        self.add(at, loudness, None);
    }

    /// As [`Self::make`], but only enemies that are hostile to `maker` mind it. In world units.
    pub fn make_as(&mut self, maker: Faction, at: Vec2, loudness: f32) {
        self.add(at, loudness, Some(maker));
    }

    fn add(&mut self, at: Vec2, loudness: f32, maker: Option<Faction>) {
        if loudness > 0.0 && at.is_finite() {
            self.0.push(Noise { at, loudness, maker, ticks_left: Self::LIFETIME });
        }
    }

    #[inline]
    pub(crate) fn newest_first(&self) -> impl Iterator<Item = &Noise> {
        self.0.iter().rev()
    }
}

fn fade(mut noises: ResMut<Noises>) {
    noises.0.retain_mut(|noise| {
        noise.ticks_left = noise.ticks_left.saturating_sub(1);
        noise.ticks_left > 0
    });
}
