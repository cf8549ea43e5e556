//! What a watchdog reports.

use std::fmt;

use bevy::prelude::*;
use serde::Serialize;

use crate::ai::sim::SimId;

/// One thing that is watched for. It prints as it does in `check --json`, such as `no_headway`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Watchdog {
    /// A position, velocity or facing is not a finite number.
    NotFinite,
    /// A centre is in a wall or an obstacle, or nearer to one than its clearance.
    InWall,
    /// A player or target lost health, and nobody hostile has lately had a clear line to it.
    HurtThroughWall,
    /// An enemy with no queue ahead of it is getting no nearer to a goal that it could reach.
    NoHeadway,
    /// It stands with a goal that it could reach, and does not even try.
    WaitingForRoute,
    /// It keeps moving, through the same places or states, and never closes in.
    Loop,
    /// It changes state many times a second.
    Flicker,
    /// It shakes on the spot.
    Shaking,
    /// It stays deep inside another body.
    Crushed,
    /// It flees into what it is fleeing from.
    FleesIntoThreat,
    /// Something that was expected of it did not hold.
    Expectation,
    /// Its order ends far from a goal that it could reach, with no crowd between.
    EndsShort,
}

impl Watchdog {
    /// What went wrong, to follow the name of the culprit.
    pub(crate) fn complaint(self) -> &'static str {
        match self {
            Self::NotFinite => "has a position or motion that is not a number",
            Self::InWall => "is in a wall",
            Self::HurtThroughWall => "did harm through a wall",
            Self::NoHeadway => "gets no nearer to its goal",
            Self::WaitingForRoute => "is left waiting for a route",
            Self::Loop => "goes round and round without closing in",
            Self::Flicker => "flickers between states",
            Self::Shaking => "shakes on the spot",
            Self::Crushed => "is crushed into another body",
            Self::FleesIntoThreat => "flees into the threat",
            Self::EndsShort => "ends its order far from the goal",
            Self::Expectation => "does not do what was expected",
        }
    }
}

impl fmt::Display for Watchdog {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// Something that a watchdog has noticed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AiFault {
    /// Which one.
    pub rule: Watchdog,
    /// The tick on which it was sure.
    pub tick: u32,
    /// About when the trouble began.
    pub since: u32,
    /// The culprit, and then any others that are involved or did the same on that tick.
    pub ids: Vec<SimId>,
    /// Where the culprit was, in the grid's centimetres.
    pub at: Vec2,
}

impl fmt::Display for AiFault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (culprit, [x, y]) = (self.ids.first().map_or(0, |id| id.get()), self.at.to_array());
        write!(
            formatter,
            "{} at tick {}: body {culprit}, at [{x:.0}, {y:.0}], {}",
            self.rule,
            self.tick,
            self.rule.complaint()
        )
    }
}

/// One culprit, before those of a tick are put together.
pub(super) struct Finding {
    pub(super) rule: Watchdog,
    pub(super) culprit: SimId,
    pub(super) other: Option<SimId>,
    pub(super) seconds: f32,
    pub(super) at: Vec2,
}
