//! Takes each use through its wind-up and, for a charge, its run.

use bevy::{ecs::query::QueryData, prelude::*};

use super::{AbilityEvent, AbilityPhase, AbilityUse, Cooldowns};
use crate::{
    ai::{
        decisions::{Brain, EnemyState, Manoeuvre, Purpose},
        locomotion::{Body, Intent, Walk},
        math::distance_to_segment,
        perception::{Surroundings, TargetIndex, Vicinity},
        sim::{Faction, Health, SimClock, SimId, TargetSnapshot},
        world::{Ability, AbilityAction, Enemy, GridScale},
    },
    platform::engine::{self, Messages, item},
};

/// A charge that mud or a crowd holds up is given up after this many times its clear run.
const LONGEST_CHARGE: f32 = 1.5;
/// The halt is renewed each tick for this many, so a use that ends early leaves nobody standing.
const HALT: u32 = 2;
/// One that repositions has so many seconds to choose where to.
const CHOOSING: f32 = 1.0;

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Performer {
    entity: Entity,
    id: &'static SimId,
    enemy: &'static Enemy,
    side: &'static Faction,
    health: &'static Health,
    cooldowns: Option<&'static mut Cooldowns>,
    using: &'static mut AbilityUse,
    brain: &'static mut Brain,
    body: &'static mut Body,
    intent: &'static mut Intent,
    walk: &'static mut Walk,
}

pub(super) fn perform(
    mut commands: Commands,
    mut performers: Query<Performer>,
    mut messages: ResMut<Messages<AbilityEvent>>,
    surroundings: Surroundings,
    (target_index, scale): (Res<TargetIndex>, Res<GridScale>),
) {
    let (Surroundings { kinds, clock, alliances, mesh, .. }, mut events) = (&surroundings, Vec::new());
    for mut it in &mut performers {
        let at = it.body.position;
        let target = it.using.target.and_then(|id| target_index.get(id));
        let has_turned = target.is_some_and(|target| !alliances.are_hostile(*it.side, target.faction));
        let target = target.filter(|target| mesh.grid().has_line_of_fire(at, target.position));
        let mut phases = Vec::from_iter((it.using.began_at == clock.tick).then_some(AbilityPhase::Began));
        let ability = it.using.ability(&kinds[it.enemy.kind]).filter(|ability| ability.enabled);
        let around = Vicinity::of(Some(&surroundings), it.entity, *it.id, &it.body);
        if !ability.is_some_and(|ability| it.go_on(ability, target, has_turned, &around, &mut phases)) {
            commands.entity(it.entity).remove::<AbilityUse>();
        }
        if phases.contains(&AbilityPhase::Landed) && ability.is_some_and(|it| it.action == AbilityAction::Reposition) {
            commands.entity(it.entity).insert(Manoeuvre::new(Purpose::Reposition, &it.brain, CHOOSING, **clock));
        }
        let event = |phase| AbilityEvent {
            entity: it.entity,
            kind: it.enemy.kind,
            name: it.using.name.clone(),
            phase,
            at: scale.to_world(at),
            aim: scale.to_world(it.using.aim),
            target: target.map(|target| target.handle.entity),
        };
        events.extend(phases.into_iter().filter(|_| ability.is_some()).map(|phase| (*it.id, event(phase))));
    }
    events.sort_by_key(|(id, _)| *id);
    events.into_iter().for_each(|(_, event)| engine::write(&mut messages, event));
}

impl item!(PerformerItem<'_>) {
    /// Returns whether the use goes on after this tick.
    fn go_on(
        &mut self,
        ability: &Ability,
        target: Option<&TargetSnapshot>,
        has_turned: bool,
        around: &Vicinity,
        phases: &mut Vec<AbilityPhase>,
    ) -> bool {
        let (is_winding_up, clock) = (self.using.charges_until.is_none(), around.clock());
        self.stand(clock);
        if self.brain.state == EnemyState::Stunned || self.health.current <= 0.0 || has_turned {
            phases.extend(is_winding_up.then_some(AbilityPhase::Cancelled));
            return false;
        }
        let at = self.body.position;
        self.using.aim = match ability.action {
            AbilityAction::Charge | AbilityAction::Slam => self.using.aim,
            AbilityAction::Shoot => target.map_or(self.using.aim, |target| target.position),
            _ => at,
        };
        self.body.facing = (self.using.aim - at).normalize_or(self.body.facing);
        if clock.tick < self.using.lands_at {
            return true;
        } else if ability.action == AbilityAction::Shoot
            && !ability.is_ring()
            && around.has_ally_in_line(at, self.using.aim, 0.0)
        {
            self.cooldowns.iter_mut().for_each(|cooldowns| cooldowns.forget(&self.using.name));
            phases.push(AbilityPhase::Cancelled);
            return false;
        }
        phases.extend(is_winding_up.then_some(AbilityPhase::Landed));
        if ability.action != AbilityAction::Charge {
            return false;
        }

        let (left, speed) = (at.distance(self.using.aim), ability.charge_speed());
        let until = *self.using.charges_until.get_or_insert(clock.after(LONGEST_CHARGE * left / speed) + 1);
        // Bodies slide round a target, so the step that is about to meet it counts.
        let next = at + self.body.facing * left.min(speed * clock.dt);
        let meets = |target: &TargetSnapshot| {
            distance_to_segment(target.position, at, next) <= self.body.radius + target.radius + Body::TOUCH
        };
        let is_hit = target.is_some_and(meets);
        phases.extend(is_hit.then_some(AbilityPhase::Struck));
        let goes_on = !is_hit && left > Body::TOUCH && clock.tick < until;
        if goes_on {
            *self.intent = Intent::toward(self.using.aim, speed);
        }
        goes_on
    }

    fn stand(&mut self, clock: SimClock) {
        let brain = self.brain.bypass_change_detection();
        brain.halted_until = brain.halted_until.max(clock.tick + HALT);
        (self.walk.replan_at, *self.intent) = (brain.halted_until, Intent::HALTED);
    }
}
