//! The record of what enemies decided.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Brain, EnemyState, Reason};
use crate::ai::math::Roll;

/// One enemy's past. It is part of the state, so it rewinds with the rest.
#[derive(Component, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct History {
    /// The tick, state and reason of its last transitions, newest first.
    pub(crate) recent: [Option<(u32, EnemyState, Reason)>; 8],
    /// The enemy's first idle choices, oldest first.
    pub(crate) first_choices: [Option<EnemyState>; 5],
    /// How often it has chosen each of [`EnemyState::IDLE`].
    pub(crate) choice_counts: [u32; 3],
    /// The last roll that chose one of those, and the weights that it was rolled against.
    pub(crate) last_roll: Option<(Roll, [f32; 3])>,
}

impl History {
    pub(super) fn note(&mut self, brain: &Brain) {
        self.recent.rotate_right(1);
        self.recent[0] = Some((brain.since, brain.state, brain.reason));
    }

    pub(super) fn note_roll(&mut self, state: EnemyState, roll: Roll, weights: [f32; 3]) {
        if let Some(free) = self.first_choices.iter_mut().find(|choice| choice.is_none()) {
            *free = Some(state);
        }
        if let Some(count) = self.choice_counts.get_mut(roll.index) {
            *count += 1;
            self.last_roll = Some((roll, weights));
        }
    }
}
