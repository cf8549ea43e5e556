//! Places that enemies keep out of.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Alliances, Faction, SimId};
use crate::ai::math::distance_to_segment;

/// Fire, gas and the like, as a resource. Enemies leave a hazard at once, go round it, and cross it only where there is
/// no other way. The harm that it does is yours to deal.
///
/// ```
/// # use {bevy::prelude::*, topdown_survival::prelude::*};
/// fn light_a_fire(mut hazards: ResMut<Hazards>, at: Vec2) {
///     hazards.mark(at, 200.0, 10.0);
/// }
/// ```
#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub struct Hazards(Vec<(Vec2, f32, f32)>);

impl Hazards {
    /// The most at one time. The oldest makes way for a new one.
    pub const MOST: usize = 256;

    /// Marks a circle in world units, for so many seconds. With 0 it lasts one tick, so mark one that moves in every tick.
    pub fn mark(&mut self, at: Vec2, radius: f32, seconds: f32) {
        if at.is_finite() && radius.is_finite() && radius > 0.0 && !seconds.is_nan() {
            self.0.drain(..(self.0.len() + 1).saturating_sub(Self::MOST));
            self.0.push((at, radius, seconds.clamp(0.0, f32::MAX)));
        }
    }

    /// Ends every hazard.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The middle and the radius of each, in world units.
    pub(crate) fn circles(&self) -> impl Iterator<Item = (Vec2, f32)> {
        self.0.iter().map(|&(at, radius, _)| (at, radius))
    }

    pub(crate) fn age(&mut self, seconds: f32) {
        self.0.iter_mut().for_each(|(.., left)| *left -= seconds);
        self.0.retain(|(.., left)| *left > 0.0);
    }
}

/// A hazard, or a blow that is winding up. In centimetres.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Danger {
    pub(crate) at: Vec2,
    pub(crate) radius: f32,
    /// Who is about to strike there. Only its allies know.
    pub(crate) striker: Option<(SimId, Faction)>,
}

impl Danger {
    pub(crate) fn is_minded_by(&self, id: SimId, side: Faction, alliances: &Alliances) -> bool {
        self.striker.is_none_or(|(striker, theirs)| striker != id && !alliances.are_hostile(side, theirs))
    }

    /// Whether a disc reaches into it.
    pub(crate) fn touches(&self, at: Vec2, radius: f32) -> bool {
        self.at.distance_squared(at) < (self.radius + radius) * (self.radius + radius)
    }

    /// Whether a disc does on its way along a line.
    pub(crate) fn is_across(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        distance_to_segment(self.at, from, to) < self.radius + radius
    }
}

/// Those of this tick.
#[derive(Resource, Clone, Debug, Default, Deref, DerefMut, Serialize, Deserialize)]
pub(crate) struct Dangers(Vec<Danger>);
