//! Things that lie about to be seen: the fallen, and whatever a host leaves.

use std::collections::VecDeque;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::SenseSettings;
use crate::ai::sim::{Faction, Part, SimClock, SimTick, Stage, Track};

/// So many bodies are kept, and as many other signs. The oldest makes way for a new one.
const MOST: usize = 128;

pub(super) fn plugin(app: &mut App) {
    app.track_fresh::<Signs>(Part::Minds, "signs").add_systems(SimTick, age.in_set(Stage::Routes));
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Sign {
    /// It rises from 1, so an enemy need only remember the latest that it has noticed.
    pub(super) serial: u32,
    /// In centimetres for a body, and in world units for a host's sign.
    pub(crate) at: Vec2,
    pub(super) strength: f32,
    /// The side of the fallen.
    pub(crate) side: Option<Faction>,
    /// In seconds.
    pub(crate) age: f32,
    lasts: Option<f32>,
}

/// What lies about for enemies to see, as a resource. Each enemy reacts to a sign once, and not at all after it has
/// seen a newer one. The latest 128 are kept.
///
/// ```
/// # use {bevy::prelude::*, topdown_survival::prelude::*};
/// fn leave_a_footprint(mut signs: ResMut<Signs>, at: Vec2) {
///     signs.leave(at, 0.6, 30.0);
/// }
/// ```
#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub struct Signs {
    pub(crate) bodies: VecDeque<Sign>,
    pub(crate) left: VecDeque<Sign>,
    serial: u32,
}

impl Signs {
    /// Leaves something at a point in world units, for so many seconds. Seeing it lifts an enemy's awareness to
    /// `strength`: from 0.25 it stares, from 0.5 it walks over to look, and at 1 it raises the alarm.
    pub fn leave(&mut self, at: Vec2, strength: f32, seconds: f32) {
        if at.is_finite() && strength > 0.0 && seconds > 0.0 {
            self.add(at, strength, None, Some(seconds.min(f32::MAX)));
        }
    }

    pub(crate) fn add_body(&mut self, side: Faction, at: Vec2) {
        self.add(at, 1.0, Some(side), None);
    }

    fn add(&mut self, at: Vec2, strength: f32, side: Option<Faction>, lasts: Option<f32>) {
        self.serial = self.serial.saturating_add(1);
        let list = if side.is_some() { &mut self.bodies } else { &mut self.left };
        list.truncate(MOST - 1);
        list.push_front(Sign { serial: self.serial, at, strength: strength.min(1.0), side, age: 0.0, lasts });
    }
}

fn age(mut signs: ResMut<Signs>, clock: Res<SimClock>, settings: Res<SenseSettings>) {
    let Signs { bodies, left, .. } = &mut *signs;
    for list in [bodies, left] {
        list.retain_mut(|sign| {
            sign.age += clock.dt;
            sign.age < sign.lasts.unwrap_or(settings.body_seconds)
        });
    }
}
