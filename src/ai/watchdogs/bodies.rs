//! Faults that show in one body: where it is, and how it moves and changes state.

use std::ops::ControlFlow;

use bevy::prelude::*;

use super::{
    Watchdog,
    agent::{ROUND, WatchedAgentItem},
    fault::Finding,
};
use crate::ai::{
    decisions::EnemyState,
    locomotion::{Body, Crowd},
    sim::{Neighbour, SimId},
    world::{Blocks, Clearance, Grid, cells_in},
};

/// A centre is nearer a wall than its clearance by less than this, in centimetres.
const WALL_SLACK: f32 = 0.5;
/// This many changes of state within `FLICKER_SECONDS` are a flicker.
const FLICKER_CHANGES: usize = 10;
const FLICKER_SECONDS: f32 = 2.5;
/// A body shakes once it has reversed `SHAKE_TURNS` times, by steps of at least `SHAKE_STEP` centimetres, without
/// leaving `SHAKE_SPOT`. Some reversals a second are forgiven, as jostling.
const SHAKE_TURNS: f32 = 120.0;
const SHAKE_FORGIVEN: f32 = 4.0;
const SHAKE_STEP: f32 = 1.0;
const SHAKE_SPOT: f32 = 30.0;
/// Within this many centimetres of a moving target, a hunter that reverses is only keeping up.
const ON_ITS_HEELS: f32 = 150.0;
/// Bodies that are put on one point get this long to come apart, in seconds.
const CRUSH_SECONDS: f32 = 8.0;
/// A fleer may press toward its threat from within `PRESS_GAP` centimetres for this long, in seconds.
const PRESS_SECONDS: f32 = 1.5;
const PRESS_GAP: f32 = 15.0;

/// For any body, an enemy or not.
pub(super) fn misplaced(id: SimId, body: &Body, grid: &Grid) -> Option<Finding> {
    let is_within = |clearance: Clearance| {
        let reach = clearance.cm() - WALL_SLACK;
        cells_in(body.position - reach, body.position + reach)
            .any(|cell| grid.kind(cell).stops(body.size_class().flies()))
            || grid.has_shape_across(body.position, body.position, reach, Blocks::Feet)
    };
    // A body in a room too small for it has nowhere better to be.
    let has_room = || grid.floor_for(body.size_class()).settled(body.position, body.position) != body.position;
    let rule = if !(body.position.is_finite() && body.velocity.is_finite() && body.facing.is_finite()) {
        Watchdog::NotFinite
    } else if is_within(body.size_class()) && (is_within(Clearance::SMALL) || has_room()) {
        Watchdog::InWall
    } else {
        return None;
    };
    Some(Finding { rule, culprit: id, other: None, seconds: 0.0, at: body.position })
}

#[derive(Default)]
pub(super) struct Motion {
    /// Its position, step and state at the last tick.
    last: Option<(Vec2, Vec2, EnemyState)>,
    /// When it lately changed state, in seconds.
    changes: Vec<f32>,
    /// How often it has turned back in this round.
    turns: u32,
    shakes: f32,
    shaking_at: Vec2,
    shaking_for: f32,
    crushed_for: f32,
    pressing_for: f32,
}

impl Motion {
    /// For every tick.
    pub(super) fn follow(&mut self, agent: &WatchedAgentItem, now: f32) -> Option<Finding> {
        let (at, state) = (agent.body.position, agent.brain.state());
        let (last_at, last_step, last_state) = self.last.unwrap_or((at, Vec2::ZERO, state));
        let step = at - last_at;
        let is_stride = step.length_squared() >= SHAKE_STEP * SHAKE_STEP;
        self.turns += u32::from(is_stride && step.dot(last_step) < 0.0);
        self.last = Some((at, if is_stride { step } else { last_step }, state));
        // Settings may make idle actions as short as they like.
        if state == last_state || (state.is_idle() && last_state.is_idle()) {
            return None;
        }
        self.changes.retain(|&time| now - time < FLICKER_SECONDS);
        self.changes.push(now);
        (self.changes.len() >= FLICKER_CHANGES).then(|| agent.finding(Watchdog::Flicker, FLICKER_SECONDS))
    }

    /// For every round, as are the two below.
    pub(super) fn shaking(&mut self, agent: &WatchedAgentItem, target: Option<Neighbour>) -> Option<Finding> {
        let (at, turns) = (agent.body.position, std::mem::take(&mut self.turns));
        let keeps_up =
            target.is_some_and(|target| target.velocity != Vec2::ZERO && target.position.distance(at) < ON_ITS_HEELS);
        self.shakes += turns as f32 - SHAKE_FORGIVEN * ROUND;
        self.shaking_for += ROUND;
        if self.shakes <= 0.0 || keeps_up || at.distance(self.shaking_at) > SHAKE_SPOT {
            (self.shaking_at, self.shaking_for, self.shakes) = (at, 0.0, 0.0);
        }
        (self.shakes >= SHAKE_TURNS).then(|| agent.finding(Watchdog::Shaking, self.shaking_for))
    }

    /// A body is crushed when it is three quarters inside another. `can_part` says if either could move.
    pub(super) fn crushed(
        &mut self,
        agent: &WatchedAgentItem,
        crowd: &Crowd,
        can_part: impl Fn(&Neighbour) -> bool,
    ) -> Option<Finding> {
        let (Body { position, radius, .. }, mut inside) = (*agent.body, None);
        crowd.visit_near(position, 0.0, |other| {
            let is_deep = position.distance(other.position) < other.radius - radius / 2.0;
            inside = (other.id != *agent.id && is_deep && can_part(other)).then_some(other.id);
            if inside.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        self.crushed_for = if inside.is_some() { self.crushed_for + ROUND } else { 0.0 };
        (self.crushed_for >= CRUSH_SECONDS)
            .then(|| Finding { other: inside, ..agent.finding(Watchdog::Crushed, self.crushed_for) })
    }

    pub(super) fn fleeing_into(&mut self, agent: &WatchedAgentItem, threat: Option<Neighbour>) -> Option<Finding> {
        let body = agent.body;
        let presses = |threat: &Neighbour| {
            let offset = threat.position - body.position;
            offset.length() <= body.radius + threat.radius + PRESS_GAP
                && offset.normalize_or_zero().dot(body.facing) > 0.7
        };
        if agent.brain.state() != EnemyState::Flee {
            self.pressing_for = 0.0;
        } else if agent.intent.speed > 0.0 && threat.as_ref().is_some_and(presses) {
            self.pressing_for += ROUND;
        } else {
            // Brushing past now and then is forgotten.
            self.pressing_for = (self.pressing_for - ROUND / 4.0).max(0.0);
        }
        (self.pressing_for > PRESS_SECONDS).then(|| agent.finding(Watchdog::FleesIntoThreat, self.pressing_for))
    }
}
