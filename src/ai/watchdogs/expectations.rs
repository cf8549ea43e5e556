//! What a scene or a test says that a kind must do, or must never do.

use super::{
    Watchdog,
    agent::{AgentRecord, WatchedAgentItem},
    fault::Finding,
};
use crate::ai::{decisions::EnemyState, sim::SimClock, world::Kinds};

pub(super) struct Expectation {
    pub(super) kind: String,
    pub(super) state: EnemyState,
    /// The seconds in which to enter the state. With none, it must never be entered.
    pub(super) within: Option<f32>,
}

pub(super) fn judge(
    expectations: &[Expectation],
    agent: &WatchedAgentItem,
    agent_record: &mut AgentRecord,
    kinds: &Kinds,
    clock: SimClock,
) -> Option<Finding> {
    // The enemy appeared before the tick on which it was first seen.
    let age = clock.seconds_since(agent_record.opened_at) + clock.dt;
    let mut own = expectations.iter().enumerate().filter(|(_, expected)| expected.kind == agent.enemy.kind(kinds));
    let is_broken = own.any(|(index, expected)| match (expected.within, agent.brain.state() == expected.state) {
        (None, is_in_state) => is_in_state,
        (Some(_), _) if agent_record.met.contains(&index) => false,
        (Some(_), true) => {
            agent_record.met.push(index);
            false
        }
        (Some(seconds), false) => age + clock.dt / 2.0 >= seconds,
    });
    is_broken.then(|| agent.finding(Watchdog::Expectation, age))
}
