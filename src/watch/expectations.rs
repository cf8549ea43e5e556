//! What a scene or a test says that a kind must do, or must never do.

use super::{
    Watchdog,
    dossier::{Dossier, SuspectItem},
    fault::Finding,
};
use crate::{
    ai::{EnemyState, Kinds},
    sim::SimClock,
};

pub(super) struct Expectation {
    pub(super) kind: String,
    pub(super) state: EnemyState,
    /// The seconds in which to enter the state. With none, it must never be entered.
    pub(super) within: Option<f32>,
}

pub(super) fn judge(
    expectations: &[Expectation],
    suspect: &SuspectItem,
    dossier: &mut Dossier,
    kinds: &Kinds,
    clock: SimClock,
) -> Option<Finding> {
    // It appeared before the tick on which it was first seen.
    let age = clock.seconds_since(dossier.opened_at) + clock.dt;
    let mut own = expectations.iter().enumerate().filter(|(_, expected)| expected.kind == suspect.enemy.kind(kinds));
    let is_broken = own.any(|(index, expected)| match (expected.within, suspect.brain.state() == expected.state) {
        (None, is_in_state) => is_in_state,
        (Some(_), _) if dossier.met.contains(&index) => false,
        (Some(_), true) => {
            dossier.met.push(index);
            false
        }
        (Some(seconds), false) => age + clock.dt / 2.0 >= seconds,
    });
    is_broken.then(|| suspect.is_guilty_of(Watchdog::Expectation, age))
}
