//! Which ability an enemy begins: of those that are ready and triggered, the one that has waited longest.

use std::cell::OnceCell;

use bevy::prelude::*;

use super::{AbilityUse, Cooldowns};
use crate::ai::{
    decisions::{Behaviours, Brain, EnemyState, Manoeuvre, Turn},
    locomotion::Body,
    perception::{Cost, PointTree, Seeker, Surroundings, TargetIndex, Vicinity},
    sim::{Faction, Health, SimClock, SimId, TargetSnapshot},
    world::{Ability, AbilityAction, Enemy, Grid, Kind},
};

/// Enemies look for their chance once in this many ticks.
const PERIOD: u32 = 4;
/// A slam falls where its target will be after this share of the wind-up, so running straight on just escapes it.
const LEAD: f32 = 0.6;
/// How far past its target a charge runs, in centimetres.
const OVERSHOOT: f32 = 200.0;

pub(super) fn is_due(clock: Res<SimClock>) -> bool {
    clock.tick.is_multiple_of(PERIOD)
}

/// An ability that an enemy is about to begin, for [`AddBehaviour::add_ability_veto`](crate::AddBehaviour::add_ability_veto).
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Intention<'a> {
    /// The enemy.
    pub enemy: Entity,
    /// The name of its kind.
    pub kind: &'a str,
    /// The ability's key in [`Kind::abilities`].
    pub name: &'a str,
    /// The ability.
    pub ability: &'a Ability,
    /// The enemy's target.
    pub target: Entity,
    /// For reading your own components and resources.
    pub world: &'a World,
}

type Free<'w, 's> = Query<'w, 's, (Entity, &'static Enemy), Without<AbilityUse>>;
type Able<'a> = (&'a SimId, &'a Brain, &'a Body, &'a Health, &'a Faction, Option<&'a Cooldowns>, Tactics<'a>);
type Tactics<'a> = (Option<&'a Turn>, Option<&'a Manoeuvre>);
type Patients<'w, 's> = Query<'w, 's, (&'static SimId, &'static Body, &'static Health, &'static Faction), With<Enemy>>;

pub(super) fn choose(
    mut commands: Commands,
    world: &World,
    (enemies, users, patients): (Free, Query<Able>, Patients),
    surroundings: Surroundings,
    (behaviours, target_index): (Res<Behaviours>, Res<TargetIndex>),
) {
    let (kinds, clock, unused) = (&*surroundings.kinds, *surroundings.clock, Cooldowns::default());
    let is_able: Vec<bool> = kinds.iter().map(|(.., kind)| !kind.abilities.is_empty()).collect();
    let scene =
        Scene { grid: surroundings.mesh.grid(), surroundings: &surroundings, patients: &patients, hurt: default() };
    for (entity, enemy) in enemies.iter().filter(|(_, enemy)| is_able[enemy.kind.index()]) {
        let Ok((&id, brain, body, health, &faction, cooldowns, (turn, manoeuvre))) = users.get(entity) else {
            continue;
        };
        let is_free = !brain.is_halted(clock.tick)
            && health.current > 0.0
            && brain.state.is_aware()
            && !manoeuvre.is_some_and(Manoeuvre::is_urgent);
        let target = brain.sensed_id().filter(|_| is_free).and_then(|id| target_index.get(id));
        let Some(target) = target.filter(|target| surroundings.alliances.are_hostile(faction, target.faction)) else {
            continue;
        };
        let (kind, waits) = (&kinds[enemy.kind], cooldowns.unwrap_or(&unused));
        let has_turn = Turn::allows(turn, kind, target.handle.id);
        let user = User { entity, id, kind, state: brain.state, body, health, faction, target, has_turn };
        let is_allowed = |&(name, ability, _): &(&String, &Ability, Vec2)| {
            let (kind, target) = (enemy.kind(kinds), target.handle.entity);
            let intention = Intention { enemy: entity, kind, name, ability, target, world };
            !behaviours.ability_vetoes.iter().any(|(_, forbids)| forbids(&intention))
        };
        let ready = kind.abilities.iter().filter(|(name, _)| waits.ready_at(name, kind) <= clock.tick);
        let triggered = ready.filter(|(_, ability)| user.is_triggered(ability));
        let aimed = triggered.filter_map(|(name, ability)| Some((name, ability, scene.aim(&user, ability)?)));
        // A fighter does not move on before it has done anything.
        let order = |&(name, ability, _): &(&String, &Ability, Vec2)| {
            (waits.own(name), ability.action == AbilityAction::Reposition)
        };
        let Some((name, ability, aim)) = aimed.filter(is_allowed).min_by_key(order) else {
            continue;
        };
        let mut cooldowns = waits.clone();
        cooldowns.0.insert(name.clone(), clock.after(ability.period(kind)));
        let (name, target, began_at, lands_at) =
            (name.clone(), Some(target.handle.id), clock.tick, clock.after(ability.windup));
        commands
            .entity(entity)
            .insert((cooldowns, AbilityUse { name, aim, target, began_at, lands_at, charges_until: None }));
    }
}

struct User<'a> {
    entity: Entity,
    id: SimId,
    kind: &'a Kind,
    state: EnemyState,
    body: &'a Body,
    health: &'a Health,
    faction: Faction,
    target: &'a TargetSnapshot,
    has_turn: bool,
}

impl User<'_> {
    fn is_triggered(&self, ability: &Ability) -> bool {
        let distance = self.body.position.distance(self.target.position);
        let within = ability.trigger_distance(self.kind.range);
        ability.enabled
            && (self.has_turn || !ability.action.is_attack())
            && self.health.fraction() <= ability.health_below
            && self.health.fraction() > ability.health_above
            && distance >= ability.beyond
            // An enemy that touches its target can get no nearer.
            && within.map_or(self.state == EnemyState::Attack, |within| distance <= within.max(self.contact()))
    }

    fn contact(&self) -> f32 {
        self.body.radius + self.target.radius + Body::TOUCH
    }
}

/// A hurt enemy.
type Patient = (SimId, Vec2, f32, Faction);

struct Scene<'a> {
    grid: &'a Grid,
    surroundings: &'a Surroundings<'a, 'a>,
    patients: &'a Patients<'a, 'a>,
    /// Found once for all healers, with the largest radius among them. A look round by each would cost a crowd's square.
    hurt: OnceCell<(Vec<Patient>, PointTree, f32)>,
}

impl Scene<'_> {
    /// Where it would aim, if the ability would be of any use.
    fn aim(&self, user: &User, ability: &Ability) -> Option<Vec2> {
        let (from, target) = (user.body.position, user.target);
        match ability.action {
            AbilityAction::Summon => Some(from),
            AbilityAction::Heal => self.has_hurt_ally(user, ability.radius).then_some(from),
            AbilityAction::Reposition => (user.kind.speed > 0.0 && user.state.is_hunting()).then_some(from),
            _ if !self.grid.has_line_of_fire(from, target.position) => None,
            AbilityAction::Shoot => {
                let around = Vicinity::of(Some(self.surroundings), user.entity, user.id, user.body);
                Some(target.position).filter(|&aim| ability.is_ring() || !around.has_ally_in_line(from, aim, 0.0))
            }
            AbilityAction::Explode => Some(from),
            AbilityAction::Slam => {
                let ahead = target.position + target.velocity * (LEAD * ability.windup);
                Some(self.grid.farthest_toward(target.position, ahead))
            }
            AbilityAction::Charge => self.end_of_charge(user, ability),
        }
    }

    /// There is no charge through too small a gap, from contact, or in flight.
    fn end_of_charge(&self, user: &User, ability: &Ability) -> Option<Vec2> {
        let (from, offset) = (user.body.position, user.target.position - user.body.position);
        let (gap, length) = (offset.length() - user.contact(), ability.distance.unwrap_or(offset.length() + OVERSHOOT));
        let floor = self.grid.floor_for(user.body.size_class());
        let end = floor.farthest_toward(from, from + offset.try_normalize()? * length);
        (user.state != EnemyState::Flee && gap > 0.0 && from.distance(end) + Body::TOUCH >= gap.min(length))
            .then_some(end)
    }

    fn has_hurt_ally(&self, user: &User, reach: f32) -> bool {
        let (hurt, tree, largest) = self.hurt.get_or_init(|| {
            let hurt = self.patients.iter().filter(|(_, _, health, _)| health.current < health.max);
            let mut hurt: Vec<Patient> =
                hurt.map(|(&id, body, _, &side)| (id, body.position, body.radius, side)).collect();
            hurt.sort_unstable_by_key(|(id, ..)| *id);
            let tree = PointTree::of((0..).zip(&hurt).map(|(index, patient)| (index, patient.1, None)));
            let largest = hurt.iter().fold(0.0, |largest, patient| patient.2.max(largest));
            (hurt, tree, largest)
        });
        let (from, Surroundings { alliances, clock, .. }) = (user.body.position, self.surroundings);
        let rank = |index: u32| {
            let (id, at, radius, side) = hurt[index as usize];
            let is_ally = id != user.id && !alliances.are_hostile(side, user.faction);
            (is_ally && from.distance(at) <= reach + radius && self.grid.has_line_of_fire(from, at)).then_some(0)
        };
        let lot = clock.tick.wrapping_add(user.id.get());
        tree.best(&Seeker { from, range: reach + largest, lot, least_rank: |_| 0, rank }, Cost::WORST).is_some()
    }
}
