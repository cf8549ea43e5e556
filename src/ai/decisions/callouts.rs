//! Short lines that announce what enemies have decided, few enough for a player to follow.

use bevy::{ecs::system::SystemParam, prelude::*};
use serde::{Deserialize, Serialize};

use super::{EnemyState, Reason};
use crate::{
    ai::{sim::SimClock, world::GridScale},
    platform::engine::{self, Message, Messages},
};

/// Within this many centimetres, nothing less urgent is said for `PAUSE` seconds, nor the same thing for `REPEAT`.
const EARSHOT: f32 = 1500.0;
const PAUSE: f32 = 2.0;
const REPEAT: f32 = 8.0;
/// The most that are said in `REPEAT` seconds, in the whole level.
const MOST: usize = 32;

/// What a [`Callout`] announces, from the least urgent.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Remark {
    /// It has chosen a far place to search.
    WillCheck,
    /// It found nothing, and goes back.
    GaveUp,
    /// It walks over to look.
    WillLook,
    /// It has lost its target, and begins to search.
    Lost,
    /// It has heard something.
    Heard,
    /// It has seen something.
    Glimpsed,
    /// It has seen the fallen, or an alarming sign.
    Found,
    /// It has been hit.
    Hit,
    /// It is sure of a target.
    Spotted,
}

impl Remark {
    pub(super) fn on_change(from: EnemyState, to: EnemyState, reason: Reason) -> Option<Self> {
        Some(match (to, reason) {
            (_, Reason::SawPlayer | Reason::HeardPlayer | Reason::Sensed) if to.is_aware() && !from.is_aware() => {
                Self::Spotted
            }
            (EnemyState::Suspicious, Reason::HeardPlayer | Reason::HeardNoise) => Self::Heard,
            (EnemyState::Suspicious, _) => Self::Glimpsed,
            (EnemyState::Investigate, _) => Self::WillLook,
            (EnemyState::Search, Reason::LostPlayer) => Self::Lost,
            (_, Reason::SawFallen | Reason::SawSign) => Self::Found,
            (_, Reason::WasHit) => Self::Hit,
            (_, Reason::GaveUp | Reason::Resumed) if from.is_inquiring() => Self::GaveUp,
            _ => return None,
        })
    }
}

/// An enemy announces a decision. Only kinds with a `notice_seconds` or a `search_for` do. Neighbours do not talk over
/// each other or say the same thing twice, so a host can show or voice every one.
///
/// ```
/// # use {bevy::prelude::*, topdown_survival::prelude::*};
/// fn subtitle(mut callouts: EventReader<Callout>) {
///     callouts.read().for_each(|callout| println!("{}: {}", callout.entity, callout.line()));
/// }
/// ```
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Callout {
    /// The enemy.
    pub entity: Entity,
    /// What it announces.
    pub remark: Remark,
    /// Where it is, in world units.
    pub at: Vec2,
    /// The place that it speaks of, in world units. A host that has named its rooms can name that one.
    pub place: Vec2,
}

impl Callout {
    /// The remark in English, with +y as north.
    pub fn line(&self) -> &'static str {
        let way = self.place - self.at;
        match self.remark {
            Remark::WillCheck => match (way.x.abs() > way.y.abs(), way.x > 0.0, way.y > 0.0) {
                (true, true, _) => "I'll check east.",
                (true, false, _) => "I'll check west.",
                (false, _, true) => "I'll check north.",
                (false, _, false) => "I'll check south.",
            },
            Remark::GaveUp => "Nothing here.",
            Remark::WillLook => "I'll take a look.",
            Remark::Lost => "Where did they go?",
            Remark::Heard => "What was that?",
            Remark::Glimpsed => "Who's there?",
            Remark::Found => "Someone's been here!",
            Remark::Hit => "I'm hit!",
            Remark::Spotted => "There!",
        }
    }
}

/// The tick, place and remark of each recent callout.
#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub(super) struct Said(Vec<(u32, Vec2, Remark)>);

#[derive(SystemParam)]
pub(super) struct Voices<'w> {
    said: ResMut<'w, Said>,
    messages: ResMut<'w, Messages<Callout>>,
    clock: Res<'w, SimClock>,
    scale: Res<'w, GridScale>,
}

impl Voices<'_> {
    /// Points are in centimetres.
    pub(super) fn say(&mut self, entity: Entity, remark: Remark, at: Vec2, place: Vec2) {
        let (said, clock) = (&mut self.said.0, *self.clock);
        said.retain(|&(tick, ..)| clock.seconds_since(tick) < REPEAT);
        let drowns = |&(tick, from, other): &(u32, Vec2, Remark)| {
            from.distance(at) < EARSHOT && (other == remark || (other > remark && clock.seconds_since(tick) < PAUSE))
        };
        if said.len() < MOST && !said.iter().any(drowns) {
            said.push((clock.tick, at, remark));
            let (at, place) = (self.scale.to_world(at), self.scale.to_world(place));
            engine::write(&mut self.messages, Callout { entity, remark, at, place });
        }
    }
}
