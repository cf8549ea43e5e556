//! The one form in which anything reaches an enemy's awareness.

use std::fmt;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::ai::sim::Handle;

/// How an enemy learns of something. It prints in snake case.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Sense {
    /// It sees a target.
    #[default]
    Sight,
    /// It hears a target.
    Sound,
    /// A target bumps into it.
    Touch,
    /// A sense of the host's, from [`AddSense`](crate::AddSense).
    Own,
    /// It is alert, and knows without sensing.
    Known,
    /// One of the [`Noises`](crate::Noises).
    Noise,
    /// It was hit.
    Harm,
    /// An ally called.
    Call,
    /// It saw an ally fall, or found the body.
    Fallen,
    /// One of the host's [`Signs`](crate::Signs).
    Sign,
    /// The host told it.
    Told,
}

impl Sense {
    /// Whether awareness fills for as long as the stimulus lasts. Any other lifts it at once.
    pub(super) fn is_gradual(self) -> bool {
        matches!(self, Self::Sight | Self::Sound | Self::Own)
    }

    /// Whether it shows a target plainly, which outranks one that is only heard.
    #[inline]
    pub(crate) fn is_plain(self) -> bool {
        matches!(self, Self::Sight | Self::Touch | Self::Known)
    }
}

impl fmt::Display for Sense {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Stimulus {
    pub(crate) sense: Sense,
    /// For [`Sense::Own`], which of the host's.
    pub(crate) own_sense: u16,
    /// The target that it tells of. A noise or a body tells of none.
    pub(crate) source: Option<Handle>,
    /// In centimetres.
    pub(crate) at: Vec2,
    /// For a gradual sense, the awareness that it gives in `notice_seconds`. For any other, the level that it lifts to.
    pub(crate) strength: f32,
    pub(crate) tick: u32,
}

impl Stimulus {
    /// At full strength, and telling of no target.
    #[inline]
    pub(crate) fn new(sense: Sense, at: Vec2, tick: u32) -> Self {
        Self { sense, own_sense: 0, source: None, at, strength: 1.0, tick }
    }
}
