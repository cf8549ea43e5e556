//! Runs the state machine: gathers each enemy's facts, then carries out the changes in id order.

use std::ops::ControlFlow;

use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    prelude::*,
};

use super::{
    Brain, Enemy, EnemyState, GroupSettings, History, Kind, Kinds, Plan, PursuitMemory, Reason, SenseSettings,
    Transition, TransitionLog,
    idle::IdleChooser,
    machine::{self, Facts, Next},
    senses::{self, SensesOn, Surroundings},
};
use crate::{
    grid::Grid,
    movement::{Body, Crowd, Intent},
    nav::Route,
    sim::{Clock, Health, Noises, Prey, SimId, Stream},
};

/// The most bodies that one call reaches, so that a pile-up does not cost its square.
const MAX_CALLED: usize = 48;

struct Change {
    id: SimId,
    entity: Entity,
    next: Next,
    reason: Reason,
}

/// The changes decided in this tick. It is empty between ticks.
#[derive(Resource, Default)]
pub(super) struct Pending(Vec<Change>);

impl Pending {
    fn in_id_order(&mut self) -> &mut Vec<Change> {
        self.0.sort_unstable_by_key(|change| change.id);
        &mut self.0
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Decider {
    entity: Entity,
    id: &'static SimId,
    enemy: &'static Enemy,
    body: &'static Body,
    health: &'static Health,
    plan: &'static Plan,
    memory: &'static PursuitMemory,
    brain: &'static mut Brain,
}

#[derive(SystemParam)]
pub(super) struct Senses<'w> {
    on: Option<Res<'w, SensesOn>>,
    grid: Res<'w, Grid>,
    prey: Res<'w, Prey>,
    noises: ResMut<'w, Noises>,
    settings: Res<'w, SenseSettings>,
}

pub(super) fn decide(
    mut enemies: Query<Decider>,
    mut senses: Senses,
    mut pending: ResMut<Pending>,
    (kinds, clock): (Res<Kinds>, Res<Clock>),
) {
    let (kinds, clock) = (&*kinds, *clock);
    senses.noises.forget_before(clock.tick.saturating_sub(senses::PERIOD));
    let world = Surroundings {
        grid: &senses.grid,
        prey: Prey { present: senses.prey.present && senses.on.is_some(), ..*senses.prey },
        noises: &senses.noises,
        settings: &senses.settings,
    };
    let due = enemies.iter_mut().filter(|enemy| clock.is_turn_of(*enemy.id, senses::PERIOD));
    due.for_each(|mut enemy| {
        let (kind, brain) = (&kinds[enemy.enemy.kind], &mut *enemy.brain);
        let clue = world.clue(*enemy.enemy, kind, enemy.body, brain.state);
        brain.senses_player = clue.is_some_and(|(reason, _)| reason != Reason::HeardNoise);
        if let Some((_, at)) = clue {
            (brain.last_known, brain.known_at) = (at, clock.tick);
        }
        let done = || match (brain.state, enemy.plan.arrived_at) {
            (EnemyState::Search, arrival) => {
                arrival.is_some_and(|at| clock.seconds_since(at) >= world.settings.search_seconds)
            }
            (_, arrival) => arrival.is_some() || clock.tick >= brain.until,
        };
        let facts = Facts {
            clue: clue.map(|(reason, _)| reason),
            in_reach: world.in_reach(kind, enemy.body, brain),
            // A flanker expects to lose sight of the player on its way round.
            lost: clock.seconds_since(brain.known_at) > world.settings.memory_seconds
                && !enemy.memory.is_flanking(clock.tick),
            done: !brain.state.is_aware() && done(),
            ..fear(kind, enemy.health)
        };
        if let Some((next, reason)) = machine::next(brain.state, &facts) {
            pending.0.push(Change { id: *enemy.id, entity: enemy.entity, next, reason });
        }
    });
}

#[inline]
pub(super) fn fear(kind: &Kind, health: &Health) -> Facts {
    Facts { timid: kind.is_timid(), hurt: kind.flee_below > 0.0 && health.fraction() < kind.flee_below, ..default() }
}

/// An enemy that has just spotted the player tells the unaware ones near it. They pass nothing on.
pub(super) fn call_allies(
    mut pending: ResMut<Pending>,
    mut enemies: Query<(&Enemy, &Body, &Health, &mut Brain)>,
    (crowd, kinds, groups, prey): (Res<Crowd>, Res<Kinds>, Res<GroupSettings>, Res<Prey>),
    clock: Res<Clock>,
) {
    let changes = pending.in_id_order();
    for index in 0..changes.len() {
        if changes[index].reason != Reason::SawPlayer || groups.alert_radius <= 0.0 {
            continue;
        }
        let Ok(caller) = enemies.get(changes[index].entity).map(|(_, body, ..)| body.position) else {
            continue;
        };
        let mut reached = 0;
        crowd.visit_near(caller, groups.alert_radius, |ally| {
            if let Ok((enemy, _, health, mut brain)) = enemies.get_mut(ally.entity)
                && kinds[enemy.kind].hearing > 0.0
                && !brain.state.is_aware()
                && brain.known_at != clock.tick
            {
                (brain.last_known, brain.known_at) = (prey.position, clock.tick);
                let facts = Facts { clue: Some(Reason::Called), ..fear(&kinds[enemy.kind], health) };
                let change = machine::next(brain.state, &facts);
                changes.extend(change.map(|(next, reason)| Change { id: ally.id, entity: ally.entity, next, reason }));
            }
            reached += 1;
            if reached < MAX_CALLED { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
    }
    // A call outranks the idle choice that the same enemy was about to make.
    changes.sort_unstable_by_key(|change| (change.id, change.reason != Reason::Called));
    changes.dedup_by_key(|change| change.id);
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Entrant {
    body: &'static Body,
    brain: &'static mut Brain,
    intent: &'static mut Intent,
    plan: &'static mut Plan,
    route: &'static mut Route,
    memory: &'static mut PursuitMemory,
    history: &'static mut History,
    stream: &'static mut Stream,
}

pub(super) fn enter_states(
    mut pending: ResMut<Pending>,
    mut enemies: Query<Entrant>,
    mut idle: IdleChooser,
    mut log: Option<ResMut<TransitionLog>>,
    clock: Res<Clock>,
) {
    for Change { id, entity, next, mut reason } in pending.in_id_order().drain(..) {
        let Ok(mut enemy) = enemies.get_mut(entity) else {
            continue;
        };
        if enemy.history.recent[0].is_none() && reason == Reason::Finished {
            reason = Reason::Spawned;
        }
        let at = enemy.body.position;
        let (state, goal) = match next {
            Next::State(state) => (state, (state != EnemyState::Flee).then_some(enemy.brain.last_known)),
            Next::Idle => {
                let choice = idle.choose(at, &mut enemy.stream, &mut enemy.history);
                enemy.brain.until = clock.after(choice.seconds);
                (choice.state, choice.goal)
            }
        };
        // A searcher is going where it was going as a hunter, so its route still serves.
        if state != EnemyState::Search {
            enemy.route.cancel();
        }
        (enemy.brain.state, enemy.brain.reason, enemy.brain.since) = (state, reason, clock.tick);
        *enemy.intent = Intent::default();
        *enemy.plan = Plan::toward(goal, clock.tick);
        *enemy.memory = PursuitMemory::default();

        let transition = Transition { tick: clock.tick, id, state, reason, at, goal };
        enemy.history.note(&transition);
        if let Some(log) = &mut log {
            log.0.push(transition);
        }
    }
}
