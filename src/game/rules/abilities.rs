//! What enemies' abilities do in this game. The AI has chosen and timed them.

use std::{collections::BTreeMap, sync::LazyLock};

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    CAST_DEFAULTS, FoeKind, GameEvent, Shot, Shots,
    afflictions::Afflictions,
    foe::{Foes, Hit},
    player::{PlayerBody, Wounds},
    summons::{Call, summon},
};
use crate::ai::{api::*, math::meeting_time, schema::embedded};

/// A shot flies at least this far, and this many times its shooter's distance from the target. In centimetres.
const SHOT_RANGE: f32 = 1400.0;
const SHOT_CARRY: f32 = 1.25;
/// While so many shots are in flight, enemies loose no more.
const MOST_SHOTS: usize = 5000;
/// One healing reaches so many at most.
const MOST_HEALED: usize = 200;

type Abilities = BTreeMap<String, Ability>;

/// The sets of abilities that a kind may have without having chosen them.
struct Stock {
    none: Abilities,
    shooter: Abilities,
    boss: Abilities,
    /// With the phases that the game's cast adds.
    phased_boss: Abilities,
}

static STOCK: LazyLock<Stock> = LazyLock::new(|| {
    let (kinds, cast) = (Kinds::default(), embedded::<BTreeMap<String, Kind>>(CAST_DEFAULTS, "kinds"));
    let stock = |name| kinds.id(name).map(|id| kinds[id].abilities.clone()).unwrap_or_default();
    let phased_boss = stock("warden").into_iter().chain(cast["warden"].abilities.clone()).collect();
    Stock { none: default(), shooter: stock("spitter"), boss: stock("warden"), phased_boss }
});

/// A kind with no abilities of its own making has the warden's if it is a `boss`, or the spitter's if it has a `range`.
pub(super) fn follow_range_and_boss(mut kinds: ResMut<Kinds>) {
    let Stock { none, shooter, boss, phased_boss } = &*STOCK;
    let implied = |kind: &Kind| match FoeKind::of(kind).boss {
        true if kind.abilities == *phased_boss => phased_boss,
        true => boss,
        false if kind.range > 0.0 => shooter,
        false => none,
    };
    let is_stock = |kind: &Kind| [none, shooter, boss, phased_boss].contains(&&kind.abilities);
    let stale = kinds.iter().filter(|(.., kind)| is_stock(kind) && kind.abilities != *implied(kind));
    for name in stale.map(|(_, name, _)| name.to_owned()).collect::<Vec<_>>() {
        kinds.get_mut(&name).into_iter().for_each(|kind| kind.abilities = implied(kind).clone());
    }
}

pub(super) fn land(mut events: EventReader<AbilityEvent>, mut field: Field, kinds: Res<Kinds>) {
    let (mut calls, mut wounded) = (Vec::new(), None);
    for event in events.read() {
        let kind = &kinds[event.kind];
        // A weapon may have stunned or turned it earlier in this tick.
        let side = field.foes.side_of(event.entity).filter(|_| field.foes.can_strike(event.entity));
        let side = side.filter(|&side| event.target.is_none_or(|target| field.is_hostile(side, target)));
        let Some((ability, side)) = kind.abilities.get(&event.name).zip(side) else {
            continue;
        };
        let foe_kind = FoeKind::of(kind);
        let damage = ability.damage.unwrap_or(foe_kind.damage) * ability.power;
        let blow = Blow { event, side, damage, afflictions: Afflictions::of_ability(ability) };
        match (event.phase, ability.action) {
            (AbilityPhase::Began, _) => field.foes.game_events.note(GameEvent::WindUp { at: event.at }),
            (AbilityPhase::Struck, _) => event.target.into_iter().for_each(|target| field.hurt(target, blow)),
            (AbilityPhase::Landed, AbilityAction::Shoot) => field.shoot(ability, foe_kind.shot_speed, blow),
            (AbilityPhase::Landed, AbilityAction::Slam) => field.blast(ability.radius, blow),
            (AbilityPhase::Landed, AbilityAction::Explode) => {
                field.blast(ability.radius, blow);
                field.foes.remove(event.entity);
            }
            (AbilityPhase::Landed, AbilityAction::Heal) => {
                let wounded = wounded.get_or_insert_with(|| field.foes.wounded());
                field.heal(ability, wounded, blow);
            }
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
    afflictions: Afflictions,
}

/// All that an ability can act on.
#[derive(SystemParam)]
pub(super) struct Field<'w, 's> {
    commands: Commands<'w, 's>,
    foes: Foes<'w, 's>,
    wounds: Wounds<'w, 's>,
    shots: ResMut<'w, Shots>,
    player: PlayerBody<'w>,
    bodies: Query<'w, 's, (&'static SimId, &'static Body)>,
}

impl Field<'_, '_> {
    fn is_hostile(&self, side: Faction, target: Entity) -> bool {
        let is_player = self.bodies.get(target).is_ok_and(|(&id, _)| id == SimId::PLAYER);
        let theirs = self.foes.side_of(target).or(is_player.then_some(Faction::PLAYER));
        theirs.is_none_or(|theirs| self.foes.are_hostile(side, theirs))
    }

    fn hurt(&mut self, victim: Entity, Blow { event, damage, afflictions, .. }: Blow) {
        match self.bodies.get(victim) {
            Ok((&SimId::PLAYER, _)) => self.wounds.inflict(damage, afflictions, event.kind, &mut self.foes.game_events),
            Ok((_, body)) => {
                let heading = direction_2d(event.at, body.position);
                self.foes.hit(victim, event.at, Hit { damage, heading, knockback: 0.0, afflictions });
            }
            Err(_) => {}
        }
    }

    /// The middle of a fan is led with the exact intercept.
    fn shoot(&mut self, ability: &Ability, usual_speed: f32, Blow { event, side, damage, afflictions }: Blow) {
        let (speed, offset) = (ability.speed.unwrap_or(usual_speed), event.aim - event.at);
        let target = event.target.and_then(|target| self.bodies.get(target).ok());
        let velocity = target.map_or(Vec2::ZERO, |(_, body)| body.velocity);
        let middle = (offset + velocity * meeting_time(offset, velocity, speed).unwrap_or(0.0)).normalize_or(Vec2::X);
        let range = SHOT_RANGE.max(SHOT_CARRY * offset.length());
        let shot = |heading: Vec2| Shot {
            afflictions,
            ..Shot::hostile(event.at, heading * speed, range, damage, event.kind, side)
        };
        let room = MOST_SHOTS.saturating_sub(self.shots.0.len());
        self.shots.0.extend(ability.headings(middle).map(shot).take(room));
        self.foes.game_events.note(GameEvent::Spat { at: event.at });
    }

    /// It reaches a body's edge, and needs a clear line from both the attacker and the middle of the circle.
    fn blast(&mut self, radius: f32, blow: Blow) {
        let AbilityEvent { at, aim, .. } = *blow.event;
        self.foes.game_events.note(GameEvent::Slam { at: aim, radius });
        let is_caught = |place: Vec2, size: f32| {
            aim.distance(place) < radius + size
                && [at, aim].into_iter().all(|from| self.foes.grid.has_line_of_fire(from, place))
        };
        let catches_player =
            self.foes.are_hostile(blow.side, Faction::PLAYER) && is_caught(self.player.position, self.player.radius);
        let mut caught = self.foes.hostile_to(blow.side, aim, radius);
        caught.retain(|body| is_caught(body.position, body.radius));
        caught.into_iter().for_each(|body| self.hurt(body.entity, blow));
        if catches_player {
            self.wounds.inflict(blow.damage, blow.afflictions, blow.event.kind, &mut self.foes.game_events);
        }
    }

    fn heal(&mut self, ability: &Ability, wounded: &[(Entity, Faction, Vec2, f32)], Blow { event, side, .. }: Blow) {
        let is_reached = |&&(patient, theirs, at, size): &&(Entity, Faction, Vec2, f32)| {
            at.distance(event.at) <= ability.radius + size
                && patient != event.entity
                && !self.foes.are_hostile(side, theirs)
                && self.foes.grid.has_line_of_fire(event.at, at)
        };
        for &(patient, ..) in wounded.iter().filter(is_reached).take(MOST_HEALED).collect::<Vec<_>>() {
            self.foes.heal(patient, ability.amount);
        }
    }
}
