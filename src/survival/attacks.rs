//! How enemies do harm. A shot or a boss's attack is announced first.

use std::{collections::BTreeMap, f32::consts::TAU};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Foe, FoeKind, Happening, Happenings, PlayerTimers, Shot, Shots,
    foe::Foes,
    player::{PlayerBody, Wounds},
};
use crate::{
    api::*,
    math::{direction_2d, meeting_time, unit_at},
};

/// How long each attack is announced for, in seconds.
const SPIT_WARNING: f32 = 0.4;
const BOSS_WARNING: f32 = 1.1;
/// In centimetres.
pub(super) const SLAM_RADIUS: f32 = 280.0;
const BOSS_RANGE: f32 = 1100.0;
const SHOT_RANGE: f32 = 1400.0;
const VOLLEY_SHOTS: u32 = 20;
/// The time between one enemy's blows on another, unless it shoots.
const BLOW_SECONDS: f32 = 0.5;
/// An attacker looks for its chance once in this many ticks.
const PERIOD: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum TelegraphShape {
    /// One shot from `at`, led with the intercept maths when it is loosed.
    Spit,
    /// A blow to the circle round `at`.
    Slam { radius: f32 },
    /// A ring of shots from `at`.
    Volley,
}

/// An attack that has been announced.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Telegraph {
    pub(crate) shape: TelegraphShape,
    pub(crate) at: Vec2,
    pub(crate) announced_at: u32,
    pub(crate) lands_at: u32,
    pub(super) kind: KindId,
    /// The number of the attacker's id. The attack dies with it.
    pub(super) attacker: Option<u32>,
}

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Telegraphs {
    pub(crate) announced: Vec<Telegraph>,
    /// Boss attacks alternate.
    pub(super) boss_attacks: u32,
}

pub(super) fn attack(
    mut commands: Commands,
    mut enemies: Query<(Entity, &SimId, &Enemy, &Brain, &Body, &mut Foe)>,
    mut telegraphs: ResMut<Telegraphs>,
    player: Single<(Entity, &Body), With<PlayerTimers>>,
    (kinds, grid, clock): (Res<Kinds>, Res<Grid>, Res<SimClock>),
) {
    if !clock.tick.is_multiple_of(PERIOD) {
        return;
    }
    let (foe_kinds, (player_entity, player)) = (FoeKind::table(&kinds), *player);
    let is_ready = |kind: KindId, brain: &Brain, body: &Body, foe: &Foe| {
        let in_range = || body.position.distance(player.position) < BOSS_RANGE && brain.state() != EnemyState::Flee;
        ((foe_kinds[kind.index()].boss && in_range())
            || (kinds[kind].range > 0.0 && brain.state() == EnemyState::Attack))
            && brain.senses_target()
            && brain.target() == Some(player_entity)
            && foe.ready_at <= clock.tick
            && grid.sees(body.position, player.position)
    };
    let mut ready = Vec::new();
    enemies
        .iter_mut()
        .filter(|(_, _, enemy, brain, body, foe)| is_ready(enemy.kind_id(), brain, body, foe))
        .for_each(|attacker| ready.push(attacker));
    ready.sort_unstable_by_key(|(_, id, ..)| **id);
    for (entity, id, enemy, _, body, mut foe) in ready {
        let kind = foe_kinds[enemy.kind_id().index()];
        telegraphs.boss_attacks += u32::from(kind.boss);
        let (shape, at, warning) = match (kind.boss, telegraphs.boss_attacks % 2) {
            (false, _) => (TelegraphShape::Spit, body.position, SPIT_WARNING),
            (true, 0) => (TelegraphShape::Volley, body.position, BOSS_WARNING),
            (true, _) => {
                let ahead =
                    grid.farthest_toward(player.position, player.position + player.velocity * (0.6 * BOSS_WARNING));
                (TelegraphShape::Slam { radius: SLAM_RADIUS }, ahead, BOSS_WARNING)
            }
        };
        let lands_at = clock.after(warning);
        let (by, attacker) = (enemy.kind_id(), Some(id.get()));
        telegraphs.announced.push(Telegraph { shape, at, announced_at: clock.tick, lands_at, kind: by, attacker });
        foe.ready_at = clock.after(warning + kind.reload_seconds);
        commands.entity(entity).halt(warning);
    }
}

pub(super) fn land_attacks(
    mut telegraphs: ResMut<Telegraphs>,
    mut shots: ResMut<Shots>,
    mut wounds: Wounds,
    mut happenings: ResMut<Happenings>,
    enemies: Query<(&SimId, &Body, &Health), Without<PlayerTimers>>,
    (kinds, player, grid, clock): (Res<Kinds>, PlayerBody, Res<Grid>, Res<SimClock>),
) {
    if telegraphs.announced.is_empty() {
        return;
    }
    let mut attackers: BTreeMap<u32, Option<Vec2>> =
        telegraphs.announced.iter().filter_map(|telegraph| Some((telegraph.attacker?, None))).collect();
    for (id, body, health) in &enemies {
        attackers.entry(id.get()).and_modify(|place| *place = (health.current > 0.0).then_some(body.position));
    }
    let place_of = |telegraph: &Telegraph| telegraph.attacker.map_or(Some(telegraph.at), |id| attackers[&id]);
    telegraphs.announced.retain(|telegraph| place_of(telegraph).is_some());
    for telegraph in telegraphs.announced.extract_if(.., |telegraph| telegraph.lands_at <= clock.tick) {
        let Telegraph { shape, at, kind: by, .. } = telegraph;
        let kind = FoeKind::of(&kinds[by]);
        let mut loose = |direction: Vec2, damage| {
            shots.0.push(Shot::hostile(at, direction * kind.shot_speed, SHOT_RANGE, damage, by))
        };
        let in_sight =
            [Some(at), place_of(&telegraph)].into_iter().flatten().all(|from| grid.sees(from, player.position));
        match shape {
            TelegraphShape::Spit if in_sight => {
                let lead = meeting_time(player.position - at, player.velocity, kind.shot_speed).unwrap_or(0.0);
                loose(direction_2d(at, player.position + player.velocity * lead), kind.damage);
            }
            TelegraphShape::Spit => {}
            TelegraphShape::Volley => {
                (0..VOLLEY_SHOTS)
                    .for_each(|shot| loose(unit_at(shot as f32 * TAU / VOLLEY_SHOTS as f32), kind.damage / 2.0));
            }
            TelegraphShape::Slam { radius } => {
                happenings.note(Happening::Slam { at, radius });
                if in_sight && at.distance(player.position) < radius {
                    wounds.inflict(kind.damage, by, &mut happenings);
                }
            }
        }
    }
}

/// Of all the enemies touching the player, the hardest hitter counts, and the nearest of those.
pub(super) fn touch(mut wounds: Wounds, mut foes: Foes, player: PlayerBody) {
    if !wounds.can_be_hurt() {
        return;
    }
    let touching = foes.near(player.position, player.radius + Body::TOUCH);
    let in_sight = touching.iter().filter(|body| foes.grid.sees(body.position, player.position));
    let blows =
        in_sight.filter_map(|body| foes.kind_of(body.entity)).map(|kind| (FoeKind::of(&foes.kinds[kind]).damage, kind));
    if let Some((damage, kind)) = blows.min_by(|a, b| b.0.total_cmp(&a.0)) {
        wounds.inflict(damage, kind, &mut foes.happenings);
    }
}

/// Enemies of hostile factions strike each other once they are within reach.
pub(super) fn brawl(
    mut foes: Foes,
    brains: Query<(Entity, &SimId, &Brain, &Body)>,
    sides: Query<&Faction, With<Brain>>,
) {
    let (clock, first) = (*foes.clock, sides.iter().next());
    let is_mixed = || sides.iter().fold(false, |is_mixed, side| is_mixed | (Some(side) != first));
    if !clock.tick.is_multiple_of(PERIOD) || !is_mixed() {
        return;
    }
    let mut blows = Vec::new();
    for (entity, &id, brain, body) in brains.iter().filter(|(_, _, brain, _)| brain.state() == EnemyState::Attack) {
        let is_in_sight =
            |&victim: &Entity| brains.get(victim).is_ok_and(|it| foes.grid.sees(body.position, it.3.position));
        blows.extend(brain.target().filter(is_in_sight).map(|victim| (id, entity, victim)));
    }
    blows.sort_unstable_by_key(|(id, ..)| *id);
    for (_, attacker, victim) in blows {
        let Some(kind) = foes.kind_of(victim).and(foes.kind_of(attacker)) else {
            continue;
        };
        let (FoeKind { damage, reload_seconds, .. }, shoots) =
            (FoeKind::of(&foes.kinds[kind]), foes.kinds[kind].range > 0.0);
        if let Some(mut foe) = foes.foe_mut(attacker).filter(|foe| foe.ready_at <= clock.tick && damage > 0.0) {
            foe.ready_at = clock.after(if shoots { reload_seconds } else { BLOW_SECONDS });
            foes.hit(victim, damage, Vec2::ZERO);
        }
    }
}
