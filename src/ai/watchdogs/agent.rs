//! What the watchdogs see of one enemy, and what they remember of it.

use bevy::{ecs::query::QueryData, prelude::*};

use super::{Watchdog, bodies::Motion, fault::Finding, progress::ProgressTracker};
use crate::{
    ai::{
        decisions::{Brain, Manoeuvre, Order, Plan},
        locomotion::{Body, Crossing, Intent},
        sim::{Faction, Health, SimId},
        world::Enemy,
    },
    platform::engine::item,
};

/// The slower judgements are made this often, in seconds.
pub(super) const ROUND: f32 = 0.5;

#[derive(QueryData)]
pub(super) struct WatchedAgent {
    pub(super) id: &'static SimId,
    pub(super) enemy: &'static Enemy,
    pub(super) faction: &'static Faction,
    pub(super) brain: &'static Brain,
    pub(super) body: &'static Body,
    pub(super) health: &'static Health,
    pub(super) intent: &'static Intent,
    pub(super) plan: &'static Plan,
    pub(super) order: Option<&'static Order>,
    pub(super) manoeuvre: Option<&'static Manoeuvre>,
    pub(super) is_crossing: Has<Crossing>,
}

impl item!(WatchedAgentItem<'_>) {
    /// `seconds` is how long it has gone on.
    pub(super) fn finding(&self, rule: Watchdog, seconds: f32) -> Finding {
        Finding { rule, culprit: *self.id, other: None, seconds, at: self.body.position }
    }
}

#[derive(Default)]
pub(super) struct AgentRecord {
    /// The tick on which it was first seen, and last.
    pub(super) opened_at: u32,
    pub(super) seen_at: u32,
    /// One bit for each [`Watchdog`] that has reported it.
    pub(super) reported: u32,
    pub(super) motion: Motion,
    pub(super) progress: ProgressTracker,
    /// How near to its goal the last order let it stop, in centimetres. That order is gone by the time it has arrived.
    pub(super) near_enough: Option<f32>,
    /// The expectations that it has met.
    pub(super) met: Vec<usize>,
}
