//! The state machine: every transition that an enemy can make is in [`next`].

use super::{EnemyState, Reason};

/// What an enemy can tell about its situation.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Facts {
    /// How it has just learnt where the player is, if it has.
    pub(super) clue: Option<Reason>,
    pub(super) in_reach: bool,
    /// It has had no clue for longer than its memory.
    pub(super) lost: bool,
    /// Its idle action or its search is over.
    pub(super) done: bool,
    pub(super) timid: bool,
    pub(super) hurt: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Next {
    /// Whichever idle state the enemy's roll picks.
    Idle,
    State(EnemyState),
}

pub(super) fn next(state: EnemyState, facts: &Facts) -> Option<(Next, Reason)> {
    use EnemyState::*;
    let afraid = facts.timid || facts.hurt;
    let to = |state, reason| Some((Next::State(state), reason));
    match (state, facts.clue) {
        (Wait | LookAround | ShortPatrol | Search, Some(clue)) => to(if afraid { Flee } else { Pursue }, clue),
        (Wait | LookAround | ShortPatrol, None) if facts.done => Some((Next::Idle, Reason::Finished)),
        (Search, None) if facts.done => Some((Next::Idle, Reason::GaveUp)),

        (Pursue | Attack, _) if facts.hurt => to(Flee, Reason::Hurt),
        (Pursue | Attack, Some(clue)) if facts.timid => to(Flee, clue),
        (Pursue, _) if facts.in_reach => to(Attack, Reason::InReach),
        (Pursue, _) if facts.lost => to(Search, Reason::LostPlayer),
        (Attack, _) if !facts.in_reach => to(Pursue, Reason::OutOfReach),

        (Flee, _) if facts.lost => Some((Next::Idle, Reason::LostPlayer)),
        (Flee, _) if !afraid => to(Pursue, Reason::Rallied),
        _ => None,
    }
}
