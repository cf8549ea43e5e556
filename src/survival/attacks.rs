//! Enemies that do more than touch: shooters, and the boss. Every attack is announced first.

use std::f32::consts::TAU;

use bevy::prelude::*;
use serde::Serialize;

use super::{Foe, Happening, Happenings, Shot, Shots, player::Wounds};
use crate::{
    ai::{Brain, Enemy, EnemyState, KindId, Kinds, Plan, styles::meeting_time},
    grid::Grid,
    math::{direction_2d, unit_at},
    movement::{Body, Intent},
    sim::{Clock, Prey, SimId},
};

/// How long each attack is announced for, in seconds.
const SPIT_WARNING: f32 = 0.4;
const BOSS_WARNING: f32 = 1.1;
/// In centimetres.
const SLAM_RADIUS: f32 = 280.0;
const BOSS_RANGE: f32 = 1100.0;
const SHOT_RANGE: f32 = 1400.0;
const VOLLEY_SHOTS: u32 = 20;
/// An attacker looks for its chance once in this many ticks.
const PERIOD: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) enum TelegraphShape {
    /// One shot from `at`, led with the intercept maths when it is loosed.
    Spit,
    /// A blow to the circle round `at`.
    Slam { radius: f32 },
    /// A ring of shots from `at`.
    Volley,
}

/// An attack that has been announced.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Telegraph {
    pub(crate) shape: TelegraphShape,
    pub(crate) at: Vec2,
    pub(crate) announced_at: u32,
    pub(crate) lands_at: u32,
    kind: KindId,
}

#[derive(Resource, Clone, Default, Serialize)]
pub(crate) struct Telegraphs {
    pub(crate) announced: Vec<Telegraph>,
    /// Boss attacks alternate.
    boss_attacks: u32,
}

type Attacker<'a> = (&'a SimId, &'a Enemy, &'a Brain, &'a Body, &'a mut Foe, &'a mut Intent, &'a mut Plan);

pub(super) fn attack(
    mut enemies: Query<Attacker>,
    mut telegraphs: ResMut<Telegraphs>,
    (kinds, prey, grid, clock): (Res<Kinds>, Res<Prey>, Res<Grid>, Res<Clock>),
) {
    if !clock.tick.is_multiple_of(PERIOD) {
        return;
    }
    let is_ready = |enemy: &Enemy, brain: &Brain, body: &Body, foe: &Foe| {
        let kind = &kinds[enemy.kind];
        let in_range = || body.position.distance(prey.position) < BOSS_RANGE && brain.state() != EnemyState::Flee;
        ((kind.boss && in_range()) || (kind.range > 0.0 && brain.state() == EnemyState::Attack))
            && brain.senses_player
            && foe.ready_at <= clock.tick
    };
    let mut ready = Vec::new();
    enemies
        .iter_mut()
        .filter(|(_, enemy, brain, body, foe, ..)| is_ready(enemy, brain, body, foe))
        .for_each(|attacker| ready.push(attacker));
    ready.sort_unstable_by_key(|(id, ..)| **id);
    for (_, enemy, _, body, mut foe, mut intent, mut plan) in ready {
        let kind = &kinds[enemy.kind];
        telegraphs.boss_attacks += u32::from(kind.boss);
        let (shape, at, warning) = match (kind.boss, telegraphs.boss_attacks % 2) {
            (false, _) => (TelegraphShape::Spit, body.position, SPIT_WARNING),
            (true, 0) => (TelegraphShape::Volley, body.position, BOSS_WARNING),
            (true, _) => {
                let ahead = grid.farthest_toward(prey.position, prey.position + prey.velocity * (0.6 * BOSS_WARNING));
                (TelegraphShape::Slam { radius: SLAM_RADIUS }, ahead, BOSS_WARNING)
            }
        };
        let lands_at = clock.after(warning);
        telegraphs.announced.push(Telegraph { shape, at, announced_at: clock.tick, lands_at, kind: enemy.kind });
        foe.ready_at = clock.after(warning + kind.reload_seconds);
        // It stands still while it winds up.
        (*intent, plan.replan_at) = (Intent::default(), lands_at);
    }
}

pub(super) fn land_attacks(
    mut telegraphs: ResMut<Telegraphs>,
    mut shots: ResMut<Shots>,
    mut wounds: Wounds,
    mut happenings: ResMut<Happenings>,
    (kinds, prey, grid, clock): (Res<Kinds>, Res<Prey>, Res<Grid>, Res<Clock>),
) {
    for Telegraph { shape, at, kind: by, .. } in
        telegraphs.announced.extract_if(.., |telegraph| telegraph.lands_at <= clock.tick)
    {
        let kind = &kinds[by];
        let mut loose = |direction: Vec2, damage| {
            shots.0.push(Shot::hostile(at, direction * kind.shot_speed, SHOT_RANGE, damage, by))
        };
        let in_sight = grid.sees(at, prey.position);
        match shape {
            TelegraphShape::Spit if in_sight => {
                let lead = meeting_time(prey.position - at, prey.velocity, kind.shot_speed).unwrap_or(0.0);
                loose(direction_2d(at, prey.position + prey.velocity * lead), kind.damage);
            }
            TelegraphShape::Spit => {}
            TelegraphShape::Volley => {
                (0..VOLLEY_SHOTS)
                    .for_each(|shot| loose(unit_at(shot as f32 * TAU / VOLLEY_SHOTS as f32), kind.damage / 2.0));
            }
            TelegraphShape::Slam { radius } => {
                happenings.note(Happening::Slam { at, radius });
                if in_sight && at.distance(prey.position) < radius {
                    wounds.inflict(kind.damage, by, &mut happenings);
                }
            }
        }
    }
}
