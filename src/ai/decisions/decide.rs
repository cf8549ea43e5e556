//! Gathers the facts of each enemy whose turn it is, and asks the state machine.

use bevy::{ecs::query::QueryData, prelude::*};

use super::{
    Brain, EnemyState, Order, Plan, Reason,
    custom::{Behaviours, Verdict, Verdicts},
    due::Due,
    inquiry::{ELSEWHERE, Inquiry},
    machine::{self, Facts, Next},
    search::Searching,
    tactics::{Manoeuvre, Turn},
};
use crate::{
    ai::{
        locomotion::{Body, MoveStatus, Walk},
        nav::NavMesh,
        perception::{Awareness, Perceiver, Percept, Sense, Senses, Stimulus, Trace},
        sim::{Faction, Handle, Health, SimId},
        world::{Enemy, Kind},
    },
    platform::engine::item,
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

impl Change {
    pub(super) fn is_to(&self, test: impl Fn(EnemyState) -> bool) -> bool {
        matches!(self.next, Next::State(state) if test(state))
    }
}

/// The changes decided in this tick. It is empty between ticks.
#[derive(Resource, Default)]
pub(super) struct Pending {
    changes: Vec<Change>,
    /// Those who were found to have no health left.
    pub(super) fallen: Vec<(SimId, Faction, Vec2)>,
}

impl Pending {
    pub(super) fn in_id_order(&mut self) -> &mut Vec<Change> {
        self.changes.sort_unstable_by_key(|change| change.id);
        &mut self.changes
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
    plan: &'static mut Plan,
    walk: &'static mut Walk,
    manoeuvre: Option<&'static Manoeuvre>,
    turn: Option<&'static Turn>,
    order: Option<&'static Order>,
    brain: &'static mut Brain,
    awareness: &'static mut Awareness,
    inquiry: &'static Inquiry,
}

pub(super) fn decide(
    mut enemies: Query<Decider>,
    (mut pending, mut searching, mut due): (ResMut<Pending>, ResMut<Searching>, ResMut<Due>),
    senses: Senses,
    (behaviours, verdicts, mesh): (Res<Behaviours>, Res<Verdicts>, Res<NavMesh>),
) {
    let (kinds, clock) = (&*senses.kinds, *senses.clock);
    let timid: Vec<bool> = kinds.iter().map(|(.., kind)| behaviours.style_of(kind).flees).collect();
    let mut think = |mut enemy: DeciderItem| {
        let (kind, before, verdict) = (&kinds[enemy.enemy.kind], *enemy.brain, verdicts.of(*enemy.id));
        let mut facts = circumstances(&before, enemy.health, enemy.order, verdict, clock.tick);
        if verdict != Some(Verdict::Fight) {
            (facts.timid, facts.hurt) = (timid[enemy.enemy.kind.index()], is_hurt(kind, enemy.health));
        }
        let who = perceiver(enemy.entity, (enemy.id, enemy.enemy, enemy.faction), kind, enemy.body, &before);
        let is_sensing = !facts.stunned && facts.heedless.is_none();
        let look = if is_sensing { senses.look(who, &mut enemy.awareness) } else { Percept::default() };
        if facts.heedless.is_some() {
            enemy.awareness.drop_report();
        }
        let is_down = enemy.health.current <= 0.0;
        if !std::mem::replace(&mut enemy.awareness.has_fallen, is_down) && is_down {
            pending.fallen.push((*enemy.id, *enemy.faction, enemy.body.position));
        }
        if before.state == EnemyState::Search {
            searching.0.push((*enemy.id, enemy.entity));
        }

        match (look.clue, look.hint) {
            (Some(clue), _) => enemy.learn(clue.sense, clue.at, clock.tick),
            (None, Some(hint)) => enemy.attend_to(hint.stimulus, clock.tick),
            (None, None) => {}
        }
        // What it remembers is private, so keeping that up is no change that a host could see.
        let brain = enemy.brain.bypass_change_detection();
        if let Some(Verdict::GoTo(point)) = verdict {
            brain.last_known = point;
        }
        if !facts.stunned {
            (brain.target, brain.senses_target) = (look.target.map(|target| target.handle), look.sensed().is_some());
        } else if before.state != EnemyState::Stunned {
            // It has no health left, and recovers as soon as it has some.
            brain.until = clock.tick;
        }

        facts.clue = look.clue.map(|clue| Reason::of(clue.sense));
        facts.hint = look.hint.map(|hint| Reason::of(hint.stimulus.sense));
        facts.alarm = facts.hint.filter(|_| look.hint.is_some_and(|hint| hint.level >= Trace::SURE));
        facts.has_post = enemy.inquiry.post.is_some();
        facts.new_target = before.target.zip(brain.target).is_some_and(|(old, new)| old.id != new.id);
        let is_closing_again = before.state == EnemyState::Pursue && clock.tick < before.attacks_from;
        // A shooter that has lost its line once gets clear of the corner, or a nudge would put it behind that again.
        let needs_room = kind.range > 0.0
            && (before.state, before.reason) == (EnemyState::Pursue, Reason::OutOfReach)
            && matches!(enemy.walk.status(), MoveStatus::Moving | MoveStatus::Waiting);
        let has_room = |target: Vec2| {
            let (grid, from) = (mesh.grid(), enemy.body.position);
            !needs_room || grid.can_walk(from, target) || !grid.is_open_to_feet(from, target)
        };
        facts.waits = brain.target.is_some_and(|target| !Turn::allows(enemy.turn, kind, target.id));
        facts.in_reach = !is_closing_again
            && !facts.waits
            && look.sensed().is_some_and(|target| senses.in_reach(who, target) && has_room(target.position));
        facts.lost = brain.state.is_aware()
            && senses.has_forgotten(brain.known_at)
            && !enemy.manoeuvre.is_some_and(Manoeuvre::keeps_target);
        if brain.state == EnemyState::Suspicious && clock.seconds_since(brain.since) >= senses.settings.stare_seconds {
            let peak = enemy.awareness.peak(&clock, &senses.settings);
            facts.curious = peak >= Trace::CURIOUS && kind.speed > 0.0 && !facts.timid && !facts.hurt;
            facts.done = peak < Trace::SUSPICIOUS;
        } else {
            facts.done = look.hint.is_none() && enemy.is_done(kind, &senses);
        }

        let brain = enemy.brain.bypass_change_detection();
        if let Some((next, reason)) = machine::next(brain.state, &facts) {
            if matches!(reason, Reason::OutOfReach | Reason::NewTarget | Reason::LostPlayer | Reason::TurnOver)
                && matches!(next, Next::State(EnemyState::Pursue | EnemyState::Search))
            {
                brain.attacks_from = clock.after(CLOSING_AGAIN);
            }
            pending.changes.push(Change { id: *enemy.id, entity: enemy.entity, next, reason });
        }
        if (brain.target, brain.senses_target) != (before.target, before.senses_target) {
            enemy.brain.set_changed();
        }
    };
    due.0.drain(..).for_each(|entity| enemies.get_mut(entity).into_iter().for_each(&mut think));
}

#[inline(always)]
pub(super) fn perceiver<'a>(
    entity: Entity,
    (&id, &enemy, &faction): (&SimId, &Enemy, &Faction),
    kind: &'a Kind,
    body: &'a Body,
    brain: &Brain,
) -> Perceiver<'a> {
    Perceiver { handle: Handle { id, entity }, enemy, faction, kind, body, contact: brain.contact() }
}

#[inline(always)]
pub(super) fn learn(brain: &mut Mut<Brain>, walk: &mut Mut<Walk>, sense: Sense, place: Vec2, tick: u32) {
    let brain = brain.bypass_change_detection();
    if brain.last_known.distance_squared(place) > LEAP * LEAP && brain.state == EnemyState::Pursue {
        walk.replan_at = brain.halted_until;
    }
    brain.learn(sense, place, tick);
}

impl item!(DeciderItem<'_>) {
    fn learn(&mut self, sense: Sense, place: Vec2, tick: u32) {
        learn(&mut self.brain, &mut self.walk, sense, place, tick);
    }

    /// A hint tells an enemy where to look. It does not keep a hunt going, nor does each step of a target change a walk.
    fn attend_to(&mut self, hint: Stimulus, tick: u32) {
        let Brain { state, last_known, known_at, halted_until, .. } = *self.brain;
        let is_on_its_way = matches!(state, EnemyState::Investigate | EnemyState::Search);
        let is_elsewhere = hint.at.distance(last_known) > ELSEWHERE;
        let place = if is_on_its_way && !is_elsewhere { last_known } else { hint.at };
        self.learn(hint.sense, place, if state.is_aware() { known_at } else { tick });
        if is_elsewhere {
            self.awareness.target_velocity = Vec2::ZERO;
        }
        if is_on_its_way && is_elsewhere {
            (*self.plan, self.walk.replan_at) = (Plan::toward(Some(place)), tick.max(halted_until));
        }
    }

    /// Whether its idle action, its search or its walk is over.
    #[inline]
    fn is_done(&self, kind: &Kind, senses: &Senses) -> bool {
        let (brain, plan, clock) = (&*self.brain, &*self.plan, &*senses.clock);
        match brain.state {
            EnemyState::Search if kind.search_for > 0.0 => {
                self.inquiry.is_combing && clock.seconds_since(brain.since.max(brain.known_at)) >= kind.search_for
            }
            EnemyState::Search | EnemyState::Investigate => {
                plan.arrived_at.is_some_and(|at| clock.seconds_since(at) >= senses.settings.search_seconds)
            }
            EnemyState::Return => plan.arrived_at.is_some(),
            EnemyState::IdleAction => plan.is_over(),
            state => state.is_idle() && (plan.arrived_at.is_some() || clock.tick >= brain.until),
        }
    }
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
