//! A kind's shield and its next phase, as plain data.

use bevy::prelude::*;

use crate::ai::schema::settings_section;

settings_section! {
    /// What spares a kind harm from ahead. Harm is the host's to deal, so ask [`Self::spares`] when you do.
    #[derive(Reflect, Copy)]
    #[serde(default)]
    #[non_exhaustive]
    pub struct Shield {
        /// Its full width.
        pub angle: f32 => Number(0.0, 360.0, "°"),
        /// The share of harm that it stops.
        pub share: f32 => Number(0.0, 1.0, "share"),
    }
}

impl Default for Shield {
    fn default() -> Self {
        Self::new(120.0, 0.9)
    }
}

impl Shield {
    /// `angle` is its full width in degrees, and `share` how much harm it stops.
    pub fn new(angle: f32, share: f32) -> Self {
        Self { angle, share }
    }

    /// The share that it stops of a hit which travels along `heading`, when its bearer looks along `facing`.
    pub fn spares(&self, facing: Vec2, heading: Vec2) -> f32 {
        let ahead = -facing.normalize_or_zero().dot(heading.normalize_or_zero());
        let is_covered = self.angle >= 360.0 || ahead > libm::cosf(self.angle.to_radians() / 2.0);
        if is_covered { self.share.clamp(0.0, 1.0) } else { 0.0 }
    }
}

settings_section! {
    /// A kind's next phase. An enemy that enters it keeps its id, its target and its share of health.
    #[derive(Reflect)]
    #[serde(default)]
    #[non_exhaustive]
    pub struct Becomes {
        /// The kind that it turns into.
        pub kind: Option<String> => EntryOf("kinds"),
        /// It does so with at most this share of its health left.
        pub health_below: f32 => Number(0.0, 1.0, "share"),
    }
}

impl Default for Becomes {
    fn default() -> Self {
        Self { kind: None, health_below: 0.5 }
    }
}

impl Becomes {
    /// Into the kind of that name, with at most this share of its health left.
    pub fn new(kind: &str, health_below: f32) -> Self {
        Self { kind: Some(kind.into()), health_below }
    }
}
