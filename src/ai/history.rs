//! The record of what enemies decided.

use bevy::prelude::*;
use serde::Serialize;

use super::{EnemyState, Reason};
use crate::{math::Roll, sim::SimId};

/// An enemy entering, or re-entering, a state. It is also a line of `--events`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Transition {
    pub(crate) tick: u32,
    pub(crate) id: SimId,
    pub(crate) state: EnemyState,
    pub(crate) reason: Reason,
    pub(crate) at: Vec2,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) goal: Option<Vec2>,
}

/// Insert this to be told of every transition, and drain it as you go.
#[derive(Resource, Default)]
pub(crate) struct TransitionLog(pub(crate) Vec<Transition>);

/// One enemy's past. It is part of the state, so it rewinds with the rest.
#[derive(Component, Clone, Debug, Default, Serialize)]
pub(crate) struct History {
    /// The tick, state and reason of its last transitions, newest first.
    pub(crate) recent: [Option<(u32, EnemyState, Reason)>; 8],
    /// Its first idle choices, oldest first.
    pub(crate) first_choices: [Option<EnemyState>; 5],
    /// How often it has chosen each of [`EnemyState::IDLE`].
    pub(crate) choice_counts: [u32; 3],
    /// Its last idle roll, with the weights that it was rolled against.
    pub(crate) last_roll: Option<(Roll, [f32; 3])>,
}

impl History {
    pub(super) fn note(&mut self, transition: &Transition) {
        self.recent.rotate_right(1);
        self.recent[0] = Some((transition.tick, transition.state, transition.reason));
    }

    pub(super) fn note_roll(&mut self, roll: Roll, weights: [f32; 3]) {
        if let Some(free) = self.first_choices.iter_mut().find(|choice| choice.is_none()) {
            *free = Some(EnemyState::IDLE[roll.index]);
        }
        self.choice_counts[roll.index] += 1;
        self.last_roll = Some((roll, weights));
    }
}
