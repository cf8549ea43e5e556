//! Gathers the facts of each enemy whose turn it is, and asks the state machine.

use bevy::{ecs::query::QueryData, prelude::*};

use super::{
    Brain, EnemyState, Order, Plan, PursuitMemory, Reason,
    custom::{Behaviours, Verdict, Verdicts},
    machine::{self, Facts, Next},
};
use crate::ai::{
    locomotion::{Body, MoveStatus, Walk},
    nav::NavMesh,
    perception::{Perceiver, Percept, SENSING_PERIOD, Senses},
    sim::{Faction, Health, SimId},
    world::{Enemy, Kind, Kinds},
};

/// Seconds with no attack after a target leaves reach or is lost. This hysteresis stops flicker at the edge of either.
const CLOSING_AGAIN: f32 = 0.6;

/// A distant hunter replans at once when its target has jumped this many centimetres.
const LEAP: f32 = 1000.0;

pub(super) struct Change {
    pub(super) id: SimId,
    pub(super) entity: Entity,
    pub(super) next: Next,
    pub(super) reason: Reason,
}

/// The changes decided in this tick. It is empty between ticks.
#[derive(Resource, Default)]
pub(super) struct Pending(Vec<Change>);

impl Pending {
    pub(super) fn in_id_order(&mut self) -> &mut Vec<Change> {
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
    faction: &'static Faction,
    body: &'static Body,
    health: &'static Health,
    plan: &'static Plan,
    walk: &'static mut Walk,
    memory: &'static PursuitMemory,
    order: Option<&'static Order>,
    brain: &'static mut Brain,
}

pub(super) fn decide(
    mut enemies: Query<Decider>,
    mut pending: ResMut<Pending>,
    senses: Senses,
    (kinds, behaviours, verdicts, mesh): (Res<Kinds>, Res<Behaviours>, Res<Verdicts>, Res<NavMesh>),
) {
    let (kinds, clock) = (&*kinds, *senses.clock);
    let timid: Vec<bool> = kinds.iter().map(|(.., kind)| behaviours.style_of(kind).flees).collect();
    let only_target = senses.only_target();
    // Most of a horde is in plain pursuit, which is far quicker to see than every fact is to gather.
    let follows_trail = |enemy: &mut DeciderItem| {
        let (kind, brain) = (&kinds[enemy.enemy.kind], &*enemy.brain);
        let is_afraid = || timid[enemy.enemy.kind.index()] || is_hurt(kind, enemy.health);
        let is_bidden = || enemy.order.is_some() || verdicts.of(*enemy.id).is_some();
        let who = Perceiver {
            enemy: *enemy.enemy,
            faction: *enemy.faction,
            kind,
            body: enemy.body,
            contact: brain.contact(),
        };
        let is_plain = brain.state == EnemyState::Pursue && enemy.health.current > 0.0 && !is_afraid() && !is_bidden();
        let Some(target) = only_target.filter(|target| is_plain && senses.is_on_trail(who, target)) else {
            return false;
        };
        learn(enemy.brain.bypass_change_detection(), &mut enemy.walk, target.position, clock.tick);
        true
    };
    let mut think = |mut enemy: DeciderItem| {
        let (kind, before, verdict) = (&kinds[enemy.enemy.kind], *enemy.brain, verdicts.of(*enemy.id));
        let mut facts = circumstances(&before, enemy.health, enemy.order, verdict, clock.tick);
        if verdict != Some(Verdict::Fight) {
            (facts.timid, facts.hurt) = (timid[enemy.enemy.kind.index()], is_hurt(kind, enemy.health));
        }
        let who = Perceiver {
            enemy: *enemy.enemy,
            faction: *enemy.faction,
            kind,
            body: enemy.body,
            contact: before.contact(),
        };
        let look = if facts.stunned || facts.heedless.is_some() { Percept::default() } else { senses.look(who) };

        // What it remembers is private, so keeping that up is no change that a host could see.
        let brain = enemy.brain.bypass_change_detection();
        if let Some((_, at)) = look.clue {
            learn(brain, &mut enemy.walk, at, clock.tick);
        }
        if let Some(Verdict::GoTo(point)) = verdict {
            brain.last_known = point;
        }
        if !facts.stunned {
            (brain.target, brain.senses_target) = (look.target.map(|target| target.handle), look.sensed().is_some());
        } else if before.state != EnemyState::Stunned {
            // It has no health left, and recovers as soon as it has some.
            brain.until = clock.tick;
        }

        facts.clue = look.clue.map(|(stimulus, _)| Reason::of(stimulus));
        facts.new_target = before.target.zip(brain.target).is_some_and(|(old, new)| old.id != new.id);
        let is_closing_again = before.state == EnemyState::Pursue && clock.tick < before.attacks_from;
        // A shooter that has lost its line once gets clear of the corner, or a nudge would put it behind that again.
        let needs_room = kind.range > 0.0
            && (before.state, before.reason) == (EnemyState::Pursue, Reason::OutOfReach)
            && matches!(enemy.walk.status(), MoveStatus::Moving | MoveStatus::Waiting);
        let has_room = |target: Vec2| !needs_room || mesh.grid().can_walk(enemy.body.position, target);
        facts.in_reach = !is_closing_again
            && look.sensed().is_some_and(|target| senses.in_reach(who, target) && has_room(target.position));
        // A flanker expects to lose sight of its target on the way round.
        facts.lost =
            brain.state.is_aware() && senses.has_forgotten(brain.known_at) && !enemy.memory.is_flanking(clock.tick);
        facts.done = match brain.state {
            EnemyState::Search => {
                enemy.plan.arrived_at.is_some_and(|at| clock.seconds_since(at) >= senses.settings.search_seconds)
            }
            EnemyState::IdleAction => enemy.plan.is_over(),
            state => state.is_idle() && (enemy.plan.arrived_at.is_some() || clock.tick >= brain.until),
        };
        if let Some((next, reason)) = machine::next(brain.state, &facts) {
            if matches!(reason, Reason::OutOfReach | Reason::NewTarget | Reason::LostPlayer)
                && matches!(next, Next::State(EnemyState::Pursue | EnemyState::Search))
            {
                brain.attacks_from = clock.after(CLOSING_AGAIN);
            }
            pending.0.push(Change { id: *enemy.id, entity: enemy.entity, next, reason });
        }
        if (brain.target, brain.senses_target) != (before.target, before.senses_target) {
            enemy.brain.set_changed();
        }
    };
    enemies.iter_mut().for_each(|mut enemy| {
        if clock.is_turn_of(*enemy.id, SENSING_PERIOD) && !follows_trail(&mut enemy) {
            think(enemy);
        }
    });
}

#[inline(always)]
fn learn(brain: &mut Brain, walk: &mut Mut<Walk>, place: Vec2, tick: u32) {
    if brain.last_known.distance_squared(place) > LEAP * LEAP && brain.state == EnemyState::Pursue {
        walk.replan_at = brain.halted_until;
    }
    (brain.last_known, brain.known_at) = (place, tick);
}

/// The facts that come from the host, and not from the senses.
#[inline]
pub(super) fn circumstances(
    brain: &Brain,
    health: &Health,
    order: Option<&Order>,
    verdict: Option<Verdict>,
    tick: u32,
) -> Facts {
    let (forced, heedless) = match verdict {
        Some(Verdict::Flee) => (Some(EnemyState::Flee), None),
        Some(Verdict::GoTo(_)) => (Some(EnemyState::Directed), Some(Reason::Decided)),
        Some(Verdict::Ignore) => (None, Some(Reason::Decided)),
        _ => (None, order.filter(|order| order.ignores_targets()).map(|_| Reason::Ordered)),
    };
    Facts {
        order: order.map(Order::state),
        new_order: order.is_some_and(|order| order.came_after(brain.since)),
        forced,
        heedless,
        stunned: health.current <= 0.0 || (brain.state == EnemyState::Stunned && tick < brain.until),
        was_hunting: brain.target.is_some(),
        ..default()
    }
}

#[inline]
pub(super) fn is_hurt(kind: &Kind, health: &Health) -> bool {
    kind.flee_below > 0.0 && health.fraction() < kind.flee_below
}
