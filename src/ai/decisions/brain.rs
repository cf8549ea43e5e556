//! What an enemy is doing, why, and what it knows.

use std::fmt;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::ai::{
    perception::{Contact, Sense},
    sim::{Handle, SimId},
};

/// The states of the machine. They print as they do in traces, such as `look_around`.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EnemyState {
    /// Unaware, and standing.
    Wait,
    /// Unaware, and sweeping its view round.
    LookAround,
    /// Unaware, and strolling to a point nearby.
    ShortPatrol,
    /// After its target, in its kind's style.
    Pursue,
    /// Within reach, or within range if it shoots.
    Attack,
    /// Checking the last place that it knew its target to be, and with a `search_for`, wherever that could have gone.
    Search,
    /// Running from its target.
    Flee,
    /// Under orders to go to a point.
    GoTo,
    /// Under orders to follow an entity.
    Follow,
    /// Under orders to walk a beat.
    Beat,
    /// Under orders to hold a place.
    Hold,
    /// Unable to sense or walk.
    Stunned,
    /// Unaware, and busy with an idle action of the host's.
    IdleAction,
    /// Going where a decision of the host's sends it.
    Directed,
    /// Unaware, and staring at something that it has half noticed.
    Suspicious,
    /// Unaware, and walking over to look at that.
    Investigate,
    /// Unaware, and walking back to where it idled before it was disturbed.
    Return,
}

impl EnemyState {
    /// In the order of the idle weights.
    pub(crate) const IDLE: [Self; 3] = [Self::Wait, Self::LookAround, Self::ShortPatrol];

    pub(crate) const ORDERED: [Self; 4] = [Self::GoTo, Self::Follow, Self::Beat, Self::Hold];

    /// Whether it is unaware, and has no orders and nothing to look into or go back to.
    pub fn is_idle(self) -> bool {
        matches!(self, Self::Wait | Self::LookAround | Self::ShortPatrol | Self::IdleAction)
    }

    /// Whether it is carrying out an [`Order`](crate::Order).
    pub fn is_ordered(self) -> bool {
        Self::ORDERED.contains(&self)
    }

    /// Whether an enemy opens doors and breaks walls in this state. A stroll is no reason to.
    pub(crate) fn may_breach(self) -> bool {
        !self.is_idle()
    }

    /// Whether it is looking into something, and is not sure of any target.
    pub fn is_inquiring(self) -> bool {
        matches!(self, Self::Suspicious | Self::Investigate | Self::Search)
    }

    /// Whether it is after a target.
    pub(crate) fn is_hunting(self) -> bool {
        matches!(self, Self::Pursue | Self::Attack)
    }

    /// Whether it knows where a target is, or did a moment ago.
    pub fn is_aware(self) -> bool {
        matches!(self, Self::Pursue | Self::Attack | Self::Flee)
    }
}

/// Why an enemy entered its state. It prints as it does in event logs, such as `saw_player`.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// It has just appeared.
    Spawned,
    /// It appeared on its way to search a place, as waves do.
    Wave,
    /// It always knows where its targets are.
    Alert,
    /// A player, or any other target, came into its view.
    SawPlayer,
    /// A target came within its hearing.
    HeardPlayer,
    /// It heard a noise, such as a shot.
    HeardNoise,
    /// An ally nearby spotted a target, or raised the alarm.
    Called,
    /// Its target came within reach.
    InReach,
    /// Its target got out of reach.
    OutOfReach,
    /// It has not sensed its target for a while.
    LostPlayer,
    /// Its search or its suspicion came to nothing.
    GaveUp,
    /// Its last idle action ended.
    Finished,
    /// Its health fell below its kind's `flee_below`.
    Hurt,
    /// It is no longer afraid.
    Rallied,
    /// It turned to another target.
    NewTarget,
    /// It was given an order.
    Ordered,
    /// It went back to its order.
    Resumed,
    /// Its order was carried out or taken away.
    OrderEnded,
    /// It was stunned.
    Stunned,
    /// A stun wore off.
    Recovered,
    /// A decision of the host's said so.
    Decided,
    /// It had stared long enough at something worth a closer look.
    Curious,
    /// It sensed a target by touch, or by a sense of the host's.
    Sensed,
    /// It was hit.
    WasHit,
    /// It saw an ally fall, or found the body.
    SawFallen,
    /// It saw one of the host's [`Signs`](crate::Signs).
    SawSign,
    /// The host told it where a target is.
    Told,
    /// Its turn to attack was over.
    TurnOver,
}

impl Reason {
    pub(super) fn of(sense: Sense) -> Self {
        match sense {
            Sense::Sight => Self::SawPlayer,
            Sense::Sound => Self::HeardPlayer,
            Sense::Touch | Sense::Own => Self::Sensed,
            Sense::Known => Self::Alert,
            Sense::Noise => Self::HeardNoise,
            Sense::Harm => Self::WasHit,
            Sense::Call => Self::Called,
            Sense::Fallen => Self::SawFallen,
            Sense::Sign => Self::SawSign,
            Sense::Told => Self::Told,
        }
    }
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
///
/// `Changed<Brain>` holds when it enters a state, or when its target or its sense of that target changes.
#[derive(Component, Reflect, Clone, Copy, Debug, Serialize, Deserialize)]
#[reflect(Component)]
pub struct Brain {
    pub(super) state: EnemyState,
    pub(super) reason: Reason,
    pub(super) since: u32,
    /// The tick on which an idle action ends at the latest, or a stun wears off.
    pub(super) until: u32,
    /// The enemy stands still until this tick, whatever its state.
    pub(super) halted_until: u32,
    /// It begins no attack before this tick, since its target has only just slipped from it.
    #[serde(default)]
    pub(super) attacks_from: u32,
    pub(crate) target: Option<Handle>,
    /// Where it last sensed its target, heard a noise, or was called or sent to.
    pub(crate) last_known: Vec2,
    /// The tick on which `last_known` was learnt.
    pub(super) known_at: u32,
    /// How it was learnt.
    #[serde(default)]
    pub(super) sense: Sense,
    /// The tick on which it last had its target in plain view, or 0.
    #[serde(default)]
    pub(super) seen_at: u32,
    /// Whether the last look sensed the target. Only then may the enemy use the target's true position.
    pub(super) senses_target: bool,
    /// In [`EnemyState::IdleAction`], which of the host's actions.
    pub(super) action: u16,
}

impl Brain {
    /// A new brain is in a wait that is already over, so that its first look makes its first choice.
    pub(super) fn new(at: Vec2, tick: u32) -> Self {
        Self {
            state: EnemyState::Wait,
            reason: Reason::Spawned,
            since: tick,
            until: tick,
            halted_until: 0,
            attacks_from: 0,
            target: None,
            last_known: at,
            known_at: tick,
            sense: Sense::Known,
            seen_at: 0,
            senses_target: false,
            action: 0,
        }
    }

    /// What it is doing.
    pub fn state(&self) -> EnemyState {
        self.state
    }

    /// Why it started doing that.
    pub fn reason(&self) -> Reason {
        self.reason
    }

    /// The tick of the [`SimClock`](crate::SimClock) on which it started.
    pub fn since(&self) -> u32 {
        self.since
    }

    /// Whom it is after or running from. There is none if it has only heard a noise.
    pub fn target(&self) -> Option<Entity> {
        self.target.filter(|_| self.state.is_aware()).map(|target| target.entity)
    }

    #[inline(always)]
    pub(super) fn contact(&self) -> Contact {
        Contact {
            target: self.target,
            is_sensed: self.senses_target,
            last_known: self.last_known,
            known_at: self.known_at,
            seen_at: Some(self.seen_at).filter(|&tick| tick > 0),
            is_aware: self.state.is_aware(),
            is_expecting: self.state.is_aware() || self.state == EnemyState::Search || self.target.is_some(),
            is_in_reach: self.state == EnemyState::Attack,
        }
    }

    #[inline(always)]
    pub(super) fn learn(&mut self, sense: Sense, place: Vec2, tick: u32) {
        (self.sense, self.last_known, self.known_at) = (sense, place, tick);
        self.seen_at = if sense.is_plain() { tick } else { self.seen_at };
    }

    pub(crate) fn is_halted(&self, tick: u32) -> bool {
        tick <= self.halted_until
    }

    #[inline]
    pub(crate) fn sensed_id(&self) -> Option<SimId> {
        self.target.filter(|_| self.senses_target).map(|target| target.id)
    }

    /// Whether it saw or heard that target at its last look, and is not going by memory.
    pub fn senses_target(&self) -> bool {
        self.senses_target
    }
}
