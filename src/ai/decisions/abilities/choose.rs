//! Which ability an enemy begins: of those that are ready and triggered, the one that has waited longest.

use std::ops::ControlFlow;

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{AbilityUse, Cooldowns};
use crate::ai::{
    decisions::{Brain, EnemyState},
    locomotion::{Body, Crowd},
    perception::TargetIndex,
    sim::{Alliances, Faction, Health, SimClock, TargetSnapshot},
    world::{Ability, AbilityAction, Enemy, Grid, Kind, Kinds},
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

pub(super) fn choose(
    mut commands: Commands,
    enemies: Query<(Entity, &Enemy), Without<AbilityUse>>,
    mut users: Query<(&Brain, &Body, &Health, &Faction, Option<&mut Cooldowns>)>,
    scene: Scene,
    (kinds, target_index, clock): (Res<Kinds>, Res<TargetIndex>, Res<SimClock>),
) {
    let (is_able, unused): (Vec<bool>, _) =
        (kinds.iter().map(|(.., kind)| !kind.abilities.is_empty()).collect(), Cooldowns::default());
    for (entity, enemy) in enemies.iter().filter(|(_, enemy)| is_able[enemy.kind.index()]) {
        let Ok((brain, body, health, &faction, cooldowns)) = users.get_mut(entity) else {
            continue;
        };
        let is_free = !brain.is_halted(clock.tick) && health.current > 0.0 && brain.state.is_aware();
        let Some(target) = brain.sensed_id().filter(|_| is_free).and_then(|id| target_index.get(id)) else {
            continue;
        };
        let (kind, waits) = (&kinds[enemy.kind], cooldowns.as_deref().unwrap_or(&unused));
        let user = User { entity, kind, state: brain.state, body, health, faction, target };
        let ready = kind.abilities.iter().filter(|(name, _)| waits.ready_at(name, kind) <= clock.tick);
        let triggered = ready.filter(|(_, ability)| user.is_triggered(ability));
        let aimed = triggered.filter_map(|(name, ability)| Some((name, ability, scene.aim(&user, ability)?)));
        let Some((name, ability, aim)) = aimed.min_by_key(|(name, ..)| waits.own(name)) else {
            continue;
        };
        let ready_at = clock.after(ability.period(kind));
        match cooldowns {
            Some(mut cooldowns) => _ = cooldowns.0.insert(name.clone(), ready_at),
            None => _ = commands.entity(entity).insert(Cooldowns([(name.clone(), ready_at)].into())),
        }
        let (name, target, began_at, lands_at) =
            (name.clone(), Some(target.handle.id), clock.tick, clock.after(ability.windup));
        commands.entity(entity).insert(AbilityUse { name, aim, target, began_at, lands_at, charges_until: None });
    }
}

struct User<'a> {
    entity: Entity,
    kind: &'a Kind,
    state: EnemyState,
    body: &'a Body,
    health: &'a Health,
    faction: Faction,
    target: &'a TargetSnapshot,
}

impl User<'_> {
    fn is_triggered(&self, ability: &Ability) -> bool {
        let distance = self.body.position.distance(self.target.position);
        let within = ability.trigger_distance(self.kind.range);
        ability.enabled
            && self.health.fraction() <= ability.health_below
            && distance >= ability.beyond
            // An enemy that touches its target can get no nearer.
            && within.map_or(self.state == EnemyState::Attack, |within| distance <= within.max(self.contact()))
    }

    fn contact(&self) -> f32 {
        self.body.radius + self.target.radius + Body::TOUCH
    }
}

#[derive(SystemParam)]
pub(super) struct Scene<'w, 's> {
    grid: Res<'w, Grid>,
    crowd: Res<'w, Crowd>,
    alliances: Res<'w, Alliances>,
    patients: Query<'w, 's, (&'static Health, &'static Faction), With<Enemy>>,
}

impl Scene<'_, '_> {
    /// Where it would aim, if the ability would be of any use.
    fn aim(&self, user: &User, ability: &Ability) -> Option<Vec2> {
        let (from, target) = (user.body.position, user.target);
        match ability.action {
            AbilityAction::Summon => Some(from),
            AbilityAction::Heal => self.has_hurt_ally(user, ability.radius).then_some(from),
            _ if !self.grid.sees(from, target.position) => None,
            AbilityAction::Shoot => Some(target.position),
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

    fn has_hurt_ally(&self, user: &User, radius: f32) -> bool {
        let (from, mut is_found) = (user.body.position, false);
        self.crowd.visit_near(from, radius, |other| {
            let is_hurt_ally = |(health, &faction): (&Health, &Faction)| {
                health.current < health.max && !self.alliances.are_hostile(faction, user.faction)
            };
            is_found = other.entity != user.entity
                && self.patients.get(other.entity).is_ok_and(is_hurt_ally)
                && self.grid.sees(from, other.position);
            if is_found { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        is_found
    }
}
