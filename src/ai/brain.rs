//! What an enemy is doing, why, and what it knows.

use std::fmt;

use bevy::prelude::*;
use serde::Serialize;

/// The states of the machine. They print as they do in traces, such as `look_around`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EnemyState {
    /// Unaware, and standing.
    Wait,
    /// Unaware, and sweeping its view round.
    LookAround,
    /// Unaware, and strolling to a point nearby.
    ShortPatrol,
    /// After the player, in its kind's style.
    Pursue,
    /// Within reach, or within range if it shoots.
    Attack,
    /// Checking the last place that it knew the player to be.
    Search,
    /// Running from the player.
    Flee,
}

impl EnemyState {
    /// In the order of the idle weights.
    pub(crate) const IDLE: [Self; 3] = [Self::Wait, Self::LookAround, Self::ShortPatrol];

    /// Whether it is one of the three unaware states.
    pub fn is_idle(self) -> bool {
        matches!(self, Self::Wait | Self::LookAround | Self::ShortPatrol)
    }

    /// Whether it knows where the player is, or did a moment ago.
    pub(crate) fn is_aware(self) -> bool {
        matches!(self, Self::Pursue | Self::Attack | Self::Flee)
    }
}

/// Why an enemy entered its state. It prints as it does in event logs, such as `saw_player`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// It has just appeared.
    Spawned,
    /// It came with a wave, heading for where the player was.
    Wave,
    /// It always knows where the player is.
    Alert,
    /// The player came into its view.
    SawPlayer,
    /// The player came within its hearing.
    HeardPlayer,
    /// It heard a shot.
    HeardNoise,
    /// An ally nearby spotted the player.
    Called,
    /// The player came within reach.
    InReach,
    /// The player got out of reach.
    OutOfReach,
    /// It has not sensed the player for a while.
    LostPlayer,
    /// Its search found nothing.
    GaveUp,
    /// Its last idle action ended.
    Finished,
    /// Its health fell below its kind's `flee_below`.
    Hurt,
    /// It is no longer afraid.
    Rallied,
}

/// Both enums print under the names that serde gives them, so that files and the panel agree.
fn write_name(value: impl Serialize, formatter: &mut fmt::Formatter) -> fmt::Result {
    value.serialize(formatter)
}

impl fmt::Display for EnemyState {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write_name(self, formatter)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write_name(self, formatter)
    }
}

/// An enemy's state and memory. Only the state machine changes its state.
#[derive(Component, Clone, Copy, Debug, Serialize)]
pub struct Brain {
    pub(super) state: EnemyState,
    pub(super) reason: Reason,
    /// The tick on which it entered the state.
    pub(crate) since: u32,
    /// The tick on which an idle action ends at the latest.
    pub(crate) until: u32,
    /// Where it last sensed the player, heard a noise, or was called to.
    pub(crate) last_known: Vec2,
    /// The tick on which `last_known` was learnt.
    pub(crate) known_at: u32,
    /// Whether it sensed the player at its last look. Only then may it use their true position.
    pub(crate) senses_player: bool,
}

impl Brain {
    /// What it is doing.
    pub fn state(&self) -> EnemyState {
        self.state
    }

    /// Why it started doing that.
    pub fn reason(&self) -> Reason {
        self.reason
    }
}
