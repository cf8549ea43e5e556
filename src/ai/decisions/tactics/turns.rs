//! Only so many of a kind attack one target at once, and the rest wait round it: attack tokens, as in Dawe, "Beyond the
//! Kung-Fu Circle" (Game AI Pro, 2013).

use bevy::{ecs::query::QueryData, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    Manoeuvre, Purpose,
    planner::{Advice, Fighter},
};
use crate::ai::{
    decisions::{AbilityUse, Brain, EnemyState, GroupSettings},
    perception::PlaceQuery,
    sim::{Health, SimClock, SimId},
    world::{Enemy, Kind, Kinds},
};

/// Waiters stand this far out of reach, or up to two rows farther. They join the queue from `JOIN` beyond the first row,
/// and leave it at twice that. In centimetres.
const GAP: f32 = 150.0;
const JOIN: f32 = 250.0;
const WAYS: u16 = 16;
/// A waiter looks for a better spot once in so many looks.
const PERIOD: u32 = 8;
/// Its spot is good for so many seconds.
const STAY: f32 = 30.0;

/// A place in the queue for one target.
#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Turn {
    target: SimId,
    pub(crate) is_held: bool,
    /// When it began to wait, or got the turn.
    pub(crate) since: u32,
    /// When it began to attack in this turn.
    attacked_at: Option<u32>,
}

impl Turn {
    /// Whether an enemy of this kind, with this place in a queue, may attack a target.
    #[inline]
    pub(crate) fn allows(turn: Option<&Self>, kind: &Kind, target: SimId) -> bool {
        kind.attackers == 0 || turn.is_some_and(|turn| turn.is_held && turn.target == target)
    }

    fn waiting(target: SimId, tick: u32) -> Self {
        Self { target, is_held: false, since: tick, attacked_at: None }
    }

    /// A holder that cannot get at its target keeps the turn for twice as long as one attacks.
    fn is_used_up(&self, seconds: f32, clock: &SimClock) -> bool {
        self.attacked_at.map_or(clock.seconds_since(self.since) / 2.0, |tick| clock.seconds_since(tick)) >= seconds
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Queuer {
    entity: Entity,
    id: &'static SimId,
    enemy: &'static Enemy,
    brain: &'static Brain,
    health: &'static Health,
    manoeuvre: Option<&'static Manoeuvre>,
    is_busy: Has<AbilityUse>,
    turn: &'static mut Turn,
}

pub(super) fn take_turns(
    mut commands: Commands,
    mut queuers: Query<Queuer>,
    (kinds, groups, clock): (Res<Kinds>, Res<GroupSettings>, Res<SimClock>),
) {
    let mut queued = Vec::new();
    for mut it in &mut queuers {
        let is_hunting = it.brain.state.is_hunting() && it.brain.target.is_some_and(|own| own.id == it.turn.target);
        if !is_hunting || it.health.current <= 0.0 || kinds[it.enemy.kind].attackers == 0 {
            it.turn.is_held = false;
            commands.entity(it.entity).remove::<Turn>();
            continue;
        }
        let is_able = it.brain.senses_target || it.manoeuvre.is_some_and(Manoeuvre::keeps_target);
        if it.turn.is_held && !is_able {
            *it.turn = Turn::waiting(it.turn.target, clock.tick);
        }
        let is_attacking = it.brain.state == EnemyState::Attack || it.is_busy;
        if it.turn.is_held && is_attacking {
            it.turn.attacked_at.get_or_insert(clock.tick);
        }
        queued.push((it, is_able, is_attacking));
    }
    let queue_of = |it: &QueuerItem| (it.turn.target, it.enemy.kind);
    queued.sort_unstable_by_key(|(it, ..)| (queue_of(it), !it.turn.is_held, it.turn.since, *it.id));
    for queue in queued.chunk_by_mut(|(a, ..), (b, ..)| queue_of(a) == queue_of(b)) {
        let most = kinds[queue[0].0.enemy.kind].attackers as usize;
        // One whose turn is over counts until its next look takes it out of the attack.
        let mut taken = queue.iter().filter(|(it, _, is_attacking)| it.turn.is_held || *is_attacking).count();
        let mut wanted = queue.iter().filter(|(it, is_able, _)| !it.turn.is_held && *is_able).count();
        for (rank, (it, is_able, is_attacking)) in queue.iter_mut().enumerate() {
            let has_had_enough = wanted > 0 && !it.is_busy && it.turn.is_used_up(groups.turn_seconds, &clock);
            if it.turn.is_held && (has_had_enough || rank >= most) {
                (*it.turn, wanted) = (Turn::waiting(it.turn.target, clock.tick), wanted.saturating_sub(1));
            } else if !it.turn.is_held && *is_able && !*is_attacking && taken < most {
                (it.turn.is_held, it.turn.since, taken) = (true, clock.tick, taken + 1);
            }
        }
    }
}

/// A fighter queues while it is near enough to attack soon.
pub(super) fn join_or_leave(fighter: &Fighter, is_hunting: bool, enemy: &mut EntityCommands) {
    let Some(target) = fighter.sensed.filter(|_| is_hunting && fighter.kind.attackers > 0) else {
        return;
    };
    let blows = fighter.kind.abilities.values().filter(|ability| ability.enabled && ability.action.is_attack());
    let reach = blows.filter_map(|blow| blow.trigger_distance(fighter.kind.range)).fold(fighter.ring(), f32::max);
    let is_queued = fighter.turn.is_some_and(|turn| turn.target == target.handle.id);
    if is_queued && fighter.distance() > reach + 2.0 * JOIN {
        enemy.remove::<Turn>();
    } else if !is_queued
        && fighter.distance() < reach + JOIN
        && fighter.grid.has_line_of_fire(fighter.body.position, fighter.target)
    {
        enemy.insert(Turn::waiting(target.handle.id, fighter.clock.tick));
    }
}

impl Fighter<'_> {
    pub(super) fn may_attack(&self) -> bool {
        self.brain.target.is_some_and(|target| Turn::allows(self.turn, self.kind, target.id))
    }

    /// How far from its target it waits, in centimetres.
    fn ring(&self) -> f32 {
        (self.body.radius + self.sensed.map_or(0.0, |target| target.radius) + GAP).max(0.9 * self.kind.range)
    }

    pub(super) fn wait_for_turn(&self) -> Advice {
        let (is_waiting, ring) = (matches!(self.purpose(), Some(Purpose::WaitForTurn { .. })), self.ring());
        let is_near = self.distance() < ring + if is_waiting { 2.0 * JOIN } else { JOIN };
        if self.turn.is_none()
            || self.may_attack()
            || !is_near
            || !self.grid.has_line_of_fire(self.body.position, self.target)
        {
            return if is_waiting { Advice::End } else { Advice::Pass };
        }
        let purpose = Purpose::WaitForTurn { anchor: self.target };
        if !self.may_choose(if is_waiting { PERIOD } else { 1 }) {
            return if is_waiting { Advice::Keep } else { self.begin(purpose, Vec::new(), STAY) };
        }
        let row = 3.0 * self.body.radius;
        let spots = PlaceQuery::rings(self.target, [ring, ring + row, ring + 2.0 * row], WAYS).named("waiting");
        let round = spots.weighed_by(self.places.waiting).at_range(ring).between(0.5 * ring, f32::INFINITY);
        let claims = self.claims(|purpose| matches!(purpose, Purpose::WaitForTurn { .. }));
        let query = round.straight().keeping_clear(0.7 * ring.min(self.distance())).apart_from(claims, 2.0 * ring);
        self.begin(purpose, self.choose(query.or_staying().trying(8), |_| true).unwrap_or_default(), STAY)
    }
}
