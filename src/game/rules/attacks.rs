//! The harm that enemies do by touch.

use bevy::prelude::*;

use super::{
    Action, Armory, Build, FoeKind, PlayerSettings,
    foe::{Foes, Hit},
    ledger::{self, Ledger},
    player::{PlayerBody, Wounds},
};
use crate::ai::api::*;

/// The time between one enemy's blows on another.
const BLOW_SECONDS: f32 = 0.5;
/// They look for their chance once in this many ticks.
const PERIOD: u32 = 4;

/// Of all the enemies touching the player, the hardest hitter counts, and the nearest of those.
pub(super) fn touch(mut wounds: Wounds, mut foes: Foes, player: PlayerBody) {
    if !wounds.can_be_hurt() {
        return;
    }
    let touching = foes.near(player.position, player.radius + Body::TOUCH);
    let in_sight = touching
        .iter()
        .filter(|body| foes.hurts_by_touch(body.entity) && foes.grid.has_line_of_fire(body.position, player.position));
    let blows =
        in_sight.filter_map(|body| foes.kind_of(body.entity)).map(|kind| (FoeKind::of(&foes.kinds[kind]).damage, kind));
    if let Some((damage, kind)) = blows.min_by(|a, b| b.0.total_cmp(&a.0)) {
        wounds.inflict(damage, default(), kind, &mut foes.game_events);
    }
}

/// Enemies of hostile factions strike each other once they are within reach, unless they keep at a range.
/// The turned strike with the power of the player's charm.
pub(super) fn brawl(
    mut foes: Foes,
    brains: Query<(Entity, &SimId, &Brain, &Body)>,
    sides: Query<&Faction, With<Brain>>,
    (mut ledger, build, armory, settings): (ResMut<Ledger>, Res<Build>, Res<Armory>, Res<PlayerSettings>),
) {
    let (clock, first) = (*foes.clock, sides.iter().next());
    let is_mixed = || sides.iter().fold(false, |is_mixed, side| is_mixed | (Some(side) != first));
    if !clock.tick.is_multiple_of(PERIOD) || !is_mixed() {
        return;
    }
    let mut blows = Vec::new();
    for (entity, &id, brain, body) in brains.iter().filter(|(_, _, brain, _)| brain.state() == EnemyState::Attack) {
        let victim = brain.target().and_then(|victim| Some((victim, brains.get(victim).ok()?.3.position)));
        let is_fair = |&(victim, at): &(Entity, Vec2)| {
            let sides = foes.side_of(entity).zip(foes.side_of(victim));
            sides.is_some_and(|(own, theirs)| foes.are_hostile(own, theirs))
                && foes.grid.has_line_of_fire(body.position, at)
        };
        blows.extend(victim.filter(is_fair).map(|victim| (id, entity, body.position, victim)));
    }
    blows.sort_unstable_by_key(|(id, ..)| *id);
    let charm = build.weapons.iter().find_map(|held| {
        let weapon = armory.weapons.get(&held.name).filter(|weapon| weapon.action == Action::Charm)?;
        Some((&held.name, build.power(weapon, held.rank, &armory, &settings).damage))
    });
    for (_, attacker, from, (victim, at)) in blows {
        let charm = charm.filter(|_| foes.is_turned(attacker));
        let kind = foes.kind_of(victim).and(foes.kind_of(attacker)).map(|kind| &foes.kinds[kind]);
        let damage = kind.filter(|kind| kind.range <= 0.0).map_or(0.0, |kind| FoeKind::of(kind).damage);
        if let Some(mut foe) = foes.foe_mut(attacker).filter(|foe| foe.ready_at <= clock.tick && damage > 0.0) {
            foe.ready_at = clock.after(BLOW_SECONDS);
            let damage = charm.map_or(damage, |(_, damage)| damage);
            foes.hit(victim, from, Hit { damage, heading: direction_2d(from, at), ..default() });
            let harm = foes.take_harm();
            charm.into_iter().for_each(|(weapon, _)| ledger::add(&mut ledger.dealt, weapon, harm));
        }
    }
}
