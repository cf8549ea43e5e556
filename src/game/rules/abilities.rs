//! What enemies' abilities do in this game. The AI has chosen and timed them.

use std::{collections::BTreeMap, sync::LazyLock};

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    FoeKind, GameEvent, Shot, Shots,
    foe::Foes,
    player::{PlayerBody, Wounds},
    summons::{Call, summon},
};
use crate::ai::{api::*, math::meeting_time};

/// A shot flies at least this far, and this many times its shooter's distance from the target. In centimetres.
const SHOT_RANGE: f32 = 1400.0;
const SHOT_CARRY: f32 = 1.25;

/// None, the spitter's and the warden's.
static STOCK: LazyLock<[BTreeMap<String, Ability>; 3]> = LazyLock::new(|| {
    let kinds = Kinds::default();
    ["", "spitter", "warden"].map(|name| kinds.id(name).map(|id| kinds[id].abilities.clone()).unwrap_or_default())
});

/// A kind with no abilities of its own making has the warden's if it is a `boss`, or the spitter's if it has a `range`.
pub(super) fn follow_range_and_boss(mut kinds: ResMut<Kinds>) {
    let implied = |kind: &Kind| &STOCK[if FoeKind::of(kind).boss { 2 } else { usize::from(kind.range > 0.0) }];
    let stale = kinds.iter().filter(|(.., kind)| STOCK.contains(&kind.abilities) && kind.abilities != *implied(kind));
    for name in stale.map(|(_, name, _)| name.to_owned()).collect::<Vec<_>>() {
        kinds.get_mut(&name).into_iter().for_each(|kind| kind.abilities = implied(kind).clone());
    }
}

pub(super) fn land(mut events: EventReader<AbilityEvent>, mut field: Field, kinds: Res<Kinds>) {
    let mut calls = Vec::new();
    for event in events.read() {
        let kind = &kinds[event.kind];
        let Some((ability, side)) = kind.abilities.get(&event.name).zip(field.foes.side_of(event.entity)) else {
            continue;
        };
        let foe_kind = FoeKind::of(kind);
        let blow = Blow { event, side, damage: ability.damage.unwrap_or(foe_kind.damage) * ability.power };
        match (event.phase, ability.action) {
            (AbilityPhase::Began, _) => field.foes.game_events.note(GameEvent::WindUp { at: event.at }),
            (AbilityPhase::Struck, _) => event.target.into_iter().for_each(|target| field.hurt(target, blow)),
            (AbilityPhase::Landed, AbilityAction::Shoot) => field.shoot(ability, foe_kind.shot_speed, blow),
            (AbilityPhase::Landed, AbilityAction::Slam) => field.blast(ability.radius, blow),
            (AbilityPhase::Landed, AbilityAction::Explode) => {
                field.blast(ability.radius, blow);
                field.foes.remove(event.entity);
            }
            (AbilityPhase::Landed, AbilityAction::Heal) => field.heal(ability, blow),
            (AbilityPhase::Landed, AbilityAction::Summon) => {
                let called = ability.kind.as_ref().map_or(Some(event.kind), |name| kinds.id(name));
                calls.extend(called.map(|kind| Call { event: event.clone(), kind, count: ability.count, side }));
            }
            _ => {}
        }
    }
    if !calls.is_empty() {
        field.commands.queue(move |world: &mut World| summon(world, &calls));
    }
}

#[derive(Clone, Copy)]
struct Blow<'a> {
    event: &'a AbilityEvent,
    side: Faction,
    damage: f32,
}

/// All that an ability can act on.
#[derive(SystemParam)]
pub(super) struct Field<'w, 's> {
    commands: Commands<'w, 's>,
    foes: Foes<'w, 's>,
    wounds: Wounds<'w>,
    shots: ResMut<'w, Shots>,
    player: PlayerBody<'w>,
    bodies: Query<'w, 's, (&'static SimId, &'static Body)>,
}

impl Field<'_, '_> {
    fn hurt(&mut self, victim: Entity, blow: Blow) {
        if self.bodies.get(victim).is_ok_and(|(&id, _)| id == SimId::PLAYER) {
            self.wounds.inflict(blow.damage, blow.event.kind, &mut self.foes.game_events);
        } else {
            self.foes.hit(victim, blow.event.at, blow.damage, Vec2::ZERO);
        }
    }

    /// The middle of a fan is led with the exact intercept.
    fn shoot(&mut self, ability: &Ability, usual_speed: f32, Blow { event, side, damage }: Blow) {
        let (speed, offset) = (ability.speed.unwrap_or(usual_speed), event.aim - event.at);
        let target = event.target.and_then(|target| self.bodies.get(target).ok());
        let velocity = target.map_or(Vec2::ZERO, |(_, body)| body.velocity);
        let middle = (offset + velocity * meeting_time(offset, velocity, speed).unwrap_or(0.0)).normalize_or(Vec2::X);
        let range = SHOT_RANGE.max(SHOT_CARRY * offset.length());
        let shot = |heading: Vec2| Shot::hostile(event.at, heading * speed, range, damage, event.kind, side);
        self.shots.0.extend(ability.headings(middle).map(shot));
        self.foes.game_events.note(GameEvent::Spat { at: event.at });
    }

    /// It needs a clear line from both the attacker and the middle of the circle.
    fn blast(&mut self, radius: f32, blow: Blow) {
        let AbilityEvent { at, aim, .. } = *blow.event;
        self.foes.game_events.note(GameEvent::Slam { at: aim, radius });
        let is_caught = |place: Vec2| {
            aim.distance(place) < radius && [at, aim].into_iter().all(|from| self.foes.grid.sees(from, place))
        };
        let catches_player = self.foes.are_hostile(blow.side, Faction::PLAYER) && is_caught(self.player.position);
        let mut caught = self.foes.hostile_to(blow.side, aim, radius);
        caught.retain(|body| is_caught(body.position));
        caught.into_iter().for_each(|body| self.hurt(body.entity, blow));
        if catches_player {
            self.wounds.inflict(blow.damage, blow.event.kind, &mut self.foes.game_events);
        }
    }

    fn heal(&mut self, ability: &Ability, Blow { event, side, .. }: Blow) {
        for ally in self.foes.allied_to(side, event.at, ability.radius) {
            if ally.entity != event.entity && self.foes.grid.sees(event.at, ally.position) {
                self.foes.heal(ally.entity, ability.amount);
            }
        }
    }
}
