//! Asks each tactic in turn what a fighter should do, within a budget of work.

use std::cell::{Cell, OnceCell};

use bevy::{ecs::query::QueryData, prelude::*};

use super::{Manoeuvre, Purpose, Turn, laps::Laps, turns};
use crate::ai::{
    decisions::{AbilityUse, Brain, Cooldowns, GroupSettings, PursuitMemory, Verdict, custom::Verdicts},
    locomotion::{Body, MoveRequest, Walk},
    perception::{PlaceQuery, PlaceSettings, SENSING_PERIOD, Surroundings, TargetIndex, Vicinity},
    sim::{Faction, SimClock, SimId, TargetSnapshot},
    world::{AbilityAction, Enemy, Grid, Kind},
};

/// Once places have cost this much work in a tick, other fighters choose at a later look.
const BUDGET: usize = 1500;

/// The fighters who have looked in this tick, and may need a tactic. It is empty between ticks.
#[derive(Resource, Default)]
pub(in crate::ai::decisions) struct Fighting(pub(in crate::ai::decisions) Vec<(SimId, Entity)>);

pub(in crate::ai::decisions) fn has_tactics(kind: &Kind) -> bool {
    let repositions = || kind.abilities.values().any(|ability| ability.action == AbilityAction::Reposition);
    kind.attackers > 0 || kind.range > 0.0 || kind.pack || repositions()
}

pub(super) fn has_work(fighting: Res<Fighting>) -> bool {
    !fighting.0.is_empty()
}

#[derive(QueryData)]
pub(super) struct Member {
    entity: Entity,
    pub(super) id: &'static SimId,
    enemy: &'static Enemy,
    side: &'static Faction,
    pub(super) body: &'static Body,
    pub(super) brain: &'static Brain,
    pub(super) manoeuvre: Option<&'static Manoeuvre>,
    pub(super) turn: Option<&'static Turn>,
    pub(super) cooldowns: Option<&'static Cooldowns>,
    pub(super) is_busy: Has<AbilityUse>,
    is_asked: Has<MoveRequest>,
}

/// What a tactic has to say.
pub(super) enum Advice {
    /// It has nothing to say, so the next is asked.
    Pass,
    /// Whatever the fighter is doing stands.
    Keep,
    Begin(Manoeuvre),
    /// The fighter's state walks it again.
    End,
}

/// Where an ally with the same target is going, or is.
#[derive(Clone, Copy)]
pub(super) struct Claim {
    target: SimId,
    id: SimId,
    side: Faction,
    pub(super) at: Vec2,
    pub(super) purpose: Option<Purpose>,
}

type Claimant<'a> = (&'a SimId, &'a Faction, &'a Body);
type Claimants<'w, 's> =
    Query<'w, 's, (Claimant<'static>, &'static Brain, Option<&'static Manoeuvre>, &'static mut PursuitMemory)>;

/// One fighter, and all that a tactic may know.
pub(super) struct Fighter<'a> {
    pub(super) id: SimId,
    pub(super) kind: &'a Kind,
    pub(super) body: &'a Body,
    pub(super) brain: &'a Brain,
    pub(super) manoeuvre: Option<&'a Manoeuvre>,
    pub(super) turn: Option<&'a Turn>,
    pub(super) cooldowns: Option<&'a Cooldowns>,
    /// It is using an ability, or is halted.
    pub(super) is_busy: bool,
    pub(super) sensed: Option<&'a TargetSnapshot>,
    /// Where it takes its target to be.
    pub(super) target: Vec2,
    pub(super) around: Vicinity<'a>,
    pub(super) grid: &'a Grid,
    pub(super) places: &'a PlaceSettings,
    pub(super) clock: SimClock,
    pub(super) allies: &'a dyn Fn() -> Vec<Claim>,
    work: &'a Cell<usize>,
}

impl Fighter<'_> {
    pub(super) fn purpose(&self) -> Option<Purpose> {
        self.manoeuvre.map(|manoeuvre| manoeuvre.purpose)
    }

    pub(super) fn distance(&self) -> f32 {
        self.body.position.distance(self.target)
    }

    pub(super) fn speed(&self) -> f32 {
        self.kind.speed * self.body.speed_factor
    }

    /// Whether it may search now, if it tries once in so many looks.
    pub(super) fn may_choose(&self, looks: u32) -> bool {
        self.work.get() < BUDGET && self.speed() > 0.0 && self.clock.is_turn_of(self.id, looks * SENSING_PERIOD)
    }

    pub(super) fn spend(&self, work: usize) {
        self.work.set(self.work.get() + work);
    }

    /// The corners of the way to the best place, last first.
    pub(super) fn choose(&self, query: PlaceQuery, is_fit: impl Fn(Vec2) -> bool) -> Option<Vec<Vec2>> {
        let choice = query.against(self.target).choose(&self.around, &is_fit);
        self.spend(choice.work);
        Some(choice.way).filter(|way| !way.is_empty())
    }

    /// A walk, and then a stay of so many seconds at most.
    pub(super) fn begin(&self, purpose: Purpose, way: Vec<Vec2>, stay: f32) -> Advice {
        let manoeuvre = Manoeuvre::new(purpose, self.brain, stay, self.clock);
        Advice::Begin(manoeuvre.by(way, self.body.position, self.speed(), self.clock))
    }

    fn advice(&self, memory: &mut PursuitMemory, groups: &GroupSettings, laps: &mut Laps) -> Advice {
        let hunts_as_pack = self.kind.pack && groups.surround;
        let advice = self.reposition().or(|| self.use_cover()).or(|| self.wait_for_turn()).or(|| self.clear_line());
        advice.or(|| if hunts_as_pack { self.hunt_as_pack(memory, laps) } else { Advice::Pass })
    }
}

impl Advice {
    fn or(self, next: impl FnOnce() -> Self) -> Self {
        if matches!(self, Self::Pass) { next() } else { self }
    }
}

pub(super) fn plan(
    mut commands: Commands,
    (mut fighting, mut laps): (ResMut<Fighting>, ResMut<Laps>),
    (members, mut claimants, mut walks): (Query<Member>, Claimants, Query<&mut Walk>),
    surroundings: Surroundings,
    (target_index, groups, verdicts): (Res<TargetIndex>, Res<GroupSettings>, Res<Verdicts>),
) {
    let (clock, work, mut claims) = (*surroundings.clock, Cell::new(0), OnceCell::<Vec<Claim>>::new());
    fighting.0.sort_unstable_by_key(|(id, _)| *id);
    clock.rotate(&mut fighting.0);
    for (id, entity) in fighting.0.drain(..) {
        let Some((it, mut memory)) =
            members.get(entity).ok().zip(claimants.get(entity).ok().map(|(.., memory)| *memory))
        else {
            continue;
        };
        let (kind, target) = (&surroundings.kinds[it.enemy.kind], it.brain.target.map(|target| target.id));
        let allies = || {
            let all = claims.get_or_init(|| gather_claims(&claimants));
            let first = all.partition_point(|claim| Some(claim.target) < target);
            let same = all[first..].iter().take_while(|claim| Some(claim.target) == target);
            let is_ally = |claim: &&Claim| claim.id != id && !surroundings.alliances.are_hostile(claim.side, *it.side);
            same.filter(is_ally).copied().collect()
        };
        let sensed = it.brain.sensed_id().and_then(|target| target_index.get(target));
        let fighter = Fighter {
            id,
            kind,
            body: it.body,
            brain: it.brain,
            manoeuvre: it.manoeuvre.filter(|manoeuvre| !manoeuvre.is_over(it.brain, clock.tick)),
            turn: it.turn,
            cooldowns: it.cooldowns,
            is_busy: it.is_busy || it.brain.is_halted(clock.tick),
            sensed,
            target: sensed.map_or(it.brain.last_known, |target| target.position),
            around: Vicinity::of(Some(&surroundings), entity, id, it.body),
            grid: surroundings.mesh.grid(),
            places: &surroundings.places,
            clock,
            allies: &allies,
            work: &work,
        };
        let is_hunting = it.brain.state.is_hunting() && target.is_some();
        turns::join_or_leave(&fighter, is_hunting, &mut commands.entity(entity));
        let has_flanked = memory.has_flanked;
        let advice = match verdicts.of(id) {
            _ if it.is_asked || fighter.purpose().is_some_and(Purpose::is_about_hazard) => Advice::Keep,
            Some(Verdict::MoveTo(spot)) => fighter.as_directed(Some(spot), None),
            Some(Verdict::Face(point)) => fighter.as_directed(None, Some(point)),
            _ if is_hunting => fighter.advice(&mut memory, &groups, &mut laps),
            _ => Advice::Keep,
        };
        let manoeuvre = match advice {
            Advice::Begin(manoeuvre) => Some(manoeuvre),
            Advice::End => it.manoeuvre.map(|old| Manoeuvre { until: clock.tick, ..old.clone() }),
            Advice::Pass | Advice::Keep => None,
        };
        if let Some((claims, target)) = claims.get_mut().zip(target)
            && (manoeuvre.is_some() || memory.has_flanked != has_flanked)
        {
            let claim = Claim::of(target, (it.id, it.side, it.body), manoeuvre.as_ref());
            match claims.binary_search_by_key(&claim.key(), Claim::key) {
                Ok(index) => claims[index] = claim,
                Err(index) => claims.insert(index, claim),
            }
        }
        if let Some((manoeuvre, mut walk)) = manoeuvre.zip(walks.get_mut(entity).ok()) {
            walk.replan_at = clock.tick.max(it.brain.halted_until);
            commands.entity(entity).insert(manoeuvre);
        }
        claimants.get_mut(entity).into_iter().for_each(|(.., mut old)| *old = memory);
    }
}

impl Claim {
    /// By target, and then by id.
    fn key(&self) -> u64 {
        u64::from(self.target.get()) << 32 | u64::from(self.id.get())
    }

    fn of(target: SimId, (&id, &side, body): Claimant, manoeuvre: Option<&Manoeuvre>) -> Self {
        let (at, purpose) = (manoeuvre.and_then(Manoeuvre::spot), manoeuvre.map(|manoeuvre| manoeuvre.purpose));
        Self { target, id, side, at: at.unwrap_or(body.position), purpose }
    }
}

/// Of all who have a manoeuvre or have flanked, in order.
fn gather_claims(claimants: &Claimants) -> Vec<Claim> {
    let mut claims = Vec::new();
    for (claimant, brain, manoeuvre, memory) in claimants {
        if (manoeuvre.is_some() || memory.has_flanked) && brain.state.is_hunting() {
            claims.extend(brain.target.map(|target| Claim::of(target.id, claimant, manoeuvre)));
        }
    }
    claims.sort_unstable_by_key(Claim::key);
    claims
}
