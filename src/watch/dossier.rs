//! What the watchdogs see of one enemy, and what they remember of it.

use bevy::ecs::query::QueryData;

use super::{Watchdog, bodies::Motion, fault::Finding, headway::Quest};
use crate::{
    ai::{Brain, Enemy, Order, Plan},
    engine::item,
    movement::{Body, Intent},
    sim::{Faction, Health, SimId},
};

/// The slower judgements are made this often, in seconds.
pub(super) const ROUND: f32 = 0.5;

#[derive(QueryData)]
pub(super) struct Suspect {
    pub(super) id: &'static SimId,
    pub(super) enemy: &'static Enemy,
    pub(super) faction: &'static Faction,
    pub(super) brain: &'static Brain,
    pub(super) body: &'static Body,
    pub(super) health: &'static Health,
    pub(super) intent: &'static Intent,
    pub(super) plan: &'static Plan,
    pub(super) order: Option<&'static Order>,
}

impl item!(SuspectItem<'_>) {
    /// `seconds` is how long it has gone on.
    pub(super) fn is_guilty_of(&self, rule: Watchdog, seconds: f32) -> Finding {
        Finding { rule, culprit: *self.id, other: None, seconds, at: self.body.position }
    }
}

#[derive(Default)]
pub(super) struct Dossier {
    /// The tick on which it was first seen, and last.
    pub(super) opened_at: u32,
    pub(super) seen_at: u32,
    /// One bit for each [`Watchdog`] that has reported it.
    pub(super) reported: u32,
    pub(super) motion: Motion,
    pub(super) quest: Quest,
    /// The expectations that it has met.
    pub(super) met: Vec<usize>,
}
