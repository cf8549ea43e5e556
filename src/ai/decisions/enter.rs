//! Carries out changes of state, in order of id.

use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    prelude::*,
};

use super::{
    Brain, EnemyState, History, Plan, PursuitMemory, Reason, StateChanged,
    callouts::{Remark, Voices},
    decide::{Change, Pending},
    idle::IdleChooser,
    inquiry::Inquiry,
    machine::Next,
};
use crate::{
    ai::{
        locomotion::{Body, Intent, MoveRequest, Walk},
        nav::Route,
        perception::{Awareness, SenseSettings, Signs},
        sim::{SimClock, SimId},
        world::{Enemy, GridScale, Kinds},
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
    body: &'static mut Body,
    pub(super) brain: &'static mut Brain,
    awareness: &'static mut Awareness,
    inquiry: &'static mut Inquiry,
    intent: &'static mut Intent,
    plan: &'static mut Plan,
    walk: &'static mut Walk,
    route: &'static mut Route,
    memory: &'static mut PursuitMemory,
    history: &'static mut History,
    stream: &'static mut Stream,
    is_asked: Has<MoveRequest>,
}

/// What a change of state needs from the world.
#[derive(SystemParam)]
pub(super) struct Occasion<'w> {
    pub(super) clock: Res<'w, SimClock>,
    pub(super) scale: Res<'w, GridScale>,
    kinds: Res<'w, Kinds>,
    settings: Res<'w, SenseSettings>,
    changes: ResMut<'w, Messages<StateChanged>>,
    voices: Voices<'w>,
}

pub(super) fn enter_states(
    (mut pending, mut signs): (ResMut<Pending>, ResMut<Signs>),
    mut enemies: Query<Entrant>,
    mut idle: IdleChooser,
    mut occasion: Occasion,
) {
    pending.fallen.sort_unstable_by_key(|(id, ..)| *id);
    pending.fallen.drain(..).for_each(|(_, side, at)| signs.add_body(side, at));
    let clock = *occasion.clock;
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
            Next::State(EnemyState::Return) => (EnemyState::Return, enemy.inquiry.post.map(|(post, _)| post)),
            Next::State(state) => (state, first_goal(state, &enemy.brain)),
            Next::Idle if work > PATROL_BUDGET && enemy.brain.state.is_idle() => continue,
            Next::Idle => {
                let choice = idle.choose(enemy.enemy.kind, &enemy.body, &mut enemy.stream, &mut enemy.history);
                work = work.saturating_add(idle.take_work());
                (enemy.brain.until, enemy.brain.action) = (clock.after(choice.seconds), choice.action);
                (choice.state, choice.goal)
            }
        };
        enemy.enter(state, reason, goal, &mut occasion);
    }
}

pub(super) fn first_goal(state: EnemyState, brain: &Brain) -> Option<Vec2> {
    use EnemyState::*;
    matches!(state, Pursue | Attack | Search | Directed | Investigate).then_some(brain.last_known)
}

impl item!(EntrantItem<'_>) {
    pub(super) fn enter(&mut self, to: EnemyState, reason: Reason, goal: Option<Vec2>, occasion: &mut Occasion) {
        let tick = occasion.clock.tick;
        self.turn_mind_to(to, reason, occasion);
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
        let change = StateChanged::of(self.entity, *self.id, from, brain, self.body.position, goal, &occasion.scale);
        engine::write(&mut occasion.changes, change);
    }

    /// What a change does to its inquiry and its awareness, and what it says of that.
    fn turn_mind_to(&mut self, to: EnemyState, reason: Reason, occasion: &mut Occasion) {
        let (from, kind) = (self.brain.state, &occasion.kinds[self.enemy.kind]);
        if let Some((_, facing)) = self.inquiry.post.filter(|_| from == EnemyState::Return && to.is_idle()) {
            self.body.facing = facing;
        }
        *self.inquiry = self.inquiry.on_change(from, to, kind, &self.body);
        let is_roused =
            |state: EnemyState| state.is_aware() || matches!(state, EnemyState::Investigate | EnemyState::Search);
        if is_roused(from) && !is_roused(to) && to != EnemyState::Stunned {
            self.awareness.stand_down(&occasion.clock, &occasion.settings);
        }
        if let Some(remark) = Remark::on_change(from, to, reason).filter(|_| kind.inquires()) {
            occasion.voices.say(self.entity, remark, self.body.position, self.brain.last_known);
        }
    }
}
