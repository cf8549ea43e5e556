//! Sight and hearing.

use bevy::prelude::*;

use super::{Brain, Enemy, EnemyState, Kind, Reason, SenseSettings};
use crate::{
    grid::Grid,
    movement::Body,
    sim::{Noises, Prey},
};

/// Each enemy senses and decides once in this many ticks, on a tick set by its id.
pub(super) const PERIOD: u32 = 4;
/// How far past touching an attack begins, and how much farther it holds, in centimetres.
const REACH: f32 = 15.0;
const REACH_SLACK: f32 = 40.0;

/// Present when enemies can notice the player at all.
#[derive(Resource)]
pub(super) struct SensesOn;

/// All that there is to sense.
pub(super) struct Surroundings<'a> {
    pub(super) grid: &'a Grid,
    pub(super) prey: Prey,
    pub(super) noises: &'a Noises,
    pub(super) settings: &'a SenseSettings,
}

impl Surroundings<'_> {
    /// How the enemy learns of the player now, if it does, and where that puts them.
    #[inline]
    pub(super) fn clue(&self, enemy: Enemy, kind: &Kind, body: &Body, state: EnemyState) -> Option<(Reason, Vec2)> {
        if !self.prey.present {
            return None;
        }
        if enemy.alert {
            return Some((Reason::Alert, self.prey.position));
        }
        let offset = self.prey.position - body.position;
        let distance = offset.length();
        // Keeping the player is easier than finding them, so a range's edge causes no flicker.
        let keen = if state.is_aware() { self.settings.keep_range } else { 1.0 };
        let in_cone = || {
            state.is_aware()
                || offset.dot(body.facing) >= (distance * libm::cosf(kind.view_angle.to_radians() / 2.0)) - 0.01
        };
        if distance < kind.sight * keen && in_cone() && self.grid.sees(body.position, self.prey.position) {
            Some((Reason::SawPlayer, self.prey.position))
        } else if distance < kind.hearing * keen {
            Some((Reason::HeardPlayer, self.prey.position))
        } else {
            self.noises.heard_from(body.position, kind.hearing).map(|at| (Reason::HeardNoise, at))
        }
    }

    #[inline]
    pub(super) fn in_reach(&self, kind: &Kind, body: &Body, brain: &Brain) -> bool {
        let slack = if brain.state == EnemyState::Attack { REACH_SLACK + kind.range * 0.2 } else { 0.0 };
        let reach = (body.radius + self.prey.radius + REACH).max(kind.range) + slack;
        brain.senses_player
            && body.position.distance_squared(self.prey.position) <= reach * reach
            && self.grid.sees(body.position, self.prey.position)
    }
}
