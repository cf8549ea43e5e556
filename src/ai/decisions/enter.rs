//! Carries out changes of state, in order of id.

use bevy::{ecs::query::QueryData, prelude::*};

use super::{
    Brain, EnemyState, History, Plan, PursuitMemory, Reason, StateChanged,
    decide::{Change, Pending},
    idle::IdleChooser,
    machine::Next,
};
use crate::{
    ai::{
        locomotion::{Body, Intent, MoveRequest, Walk},
        nav::Route,
        sim::{SimClock, SimId},
        world::{Enemy, GridScale},
    },
    platform::engine::{self, Messages, Stream, item},
};

/// Once patrol points have cost this much searching in a tick, other idlers choose at their next look.
const PATROL_BUDGET: u32 = 6000;

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Entrant {
    entity: Entity,
    id: &'static SimId,
    enemy: &'static Enemy,
    body: &'static Body,
    pub(super) brain: &'static mut Brain,
    intent: &'static mut Intent,
    plan: &'static mut Plan,
    walk: &'static mut Walk,
    route: &'static mut Route,
    memory: &'static mut PursuitMemory,
    history: &'static mut History,
    stream: &'static mut Stream,
    is_asked: Has<MoveRequest>,
}

pub(super) fn enter_states(
    mut pending: ResMut<Pending>,
    mut enemies: Query<Entrant>,
    mut idle: IdleChooser,
    mut changes: ResMut<Messages<StateChanged>>,
    (clock, scale): (Res<SimClock>, Res<GridScale>),
) {
    // What a host's idle actions have searched is not counted.
    idle.take_work();
    let mut work: u32 = 0;
    for Change { entity, next, mut reason, .. } in pending.in_id_order().drain(..) {
        let Ok(mut enemy) = enemies.get_mut(entity) else {
            continue;
        };
        if enemy.history.recent[0].is_none() && reason == Reason::Finished {
            reason = Reason::Spawned;
        }
        let (state, goal) = match next {
            Next::State(state) => (state, first_goal(state, &enemy.brain)),
            Next::Idle if work > PATROL_BUDGET && enemy.brain.state.is_idle() => continue,
            Next::Idle => {
                let choice = idle.choose(enemy.enemy.kind, enemy.body, &mut enemy.stream, &mut enemy.history);
                work = work.saturating_add(idle.take_work());
                (enemy.brain.until, enemy.brain.action) = (clock.after(choice.seconds), choice.action);
                (choice.state, choice.goal)
            }
        };
        engine::write(&mut changes, enemy.enter(state, reason, goal, clock.tick, &scale));
    }
}

pub(super) fn first_goal(state: EnemyState, brain: &Brain) -> Option<Vec2> {
    use EnemyState::*;
    matches!(state, Pursue | Attack | Search | Directed).then_some(brain.last_known)
}

impl item!(EntrantItem<'_>) {
    pub(super) fn enter(
        &mut self,
        to: EnemyState,
        reason: Reason,
        goal: Option<Vec2>,
        tick: u32,
        scale: &GridScale,
    ) -> StateChanged {
        // Only a stun interrupts a host's request.
        if !self.is_asked || to == EnemyState::Stunned {
            *self.intent = Intent::default();
            self.walk.call_off(tick.max(self.brain.halted_until));
            // A searcher is going where it was going as a hunter, so its route still serves.
            if to != EnemyState::Search {
                self.route.cancel();
            }
        }
        let brain = &mut *self.brain;
        let from = std::mem::replace(&mut brain.state, to);
        (brain.reason, brain.since) = (reason, tick);
        if !to.is_aware() {
            // A stunned enemy remembers that it had a target.
            (brain.target, brain.senses_target) = (brain.target.filter(|_| to == EnemyState::Stunned), false);
        }
        *self.plan = Plan::toward(goal);
        *self.memory = self.memory.on_entering(to);
        self.history.note(brain);
        StateChanged::of(self.entity, *self.id, from, brain, self.body.position, goal, scale)
    }
}
