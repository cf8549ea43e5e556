//! Enemies that do more than touch: shooters, and the boss. Every attack is announced first.

use std::f32::consts::TAU;

use bevy::prelude::*;
use serde::Serialize;

use super::{Foe, Happening, Happenings, Shot, Shots, hero::Wounds};
use crate::{
    ai::{Brain, Course, Enemy, EnemyState, KindId, Kinds, styles::meeting_time},
    level::Grid,
    movement::{Body, Intent},
    sim::{Clock, Prey, SimId, direction_2d, unit_at},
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
pub(crate) enum ThreatShape {
    /// One shot from `at`, led with the intercept maths when it is loosed.
    Spit,
    /// A blow to the circle round `at`.
    Slam { radius: f32 },
    /// A ring of shots from `at`.
    Volley,
}

/// An attack that has been announced.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Threat {
    pub(crate) shape: ThreatShape,
    pub(crate) at: Vec2,
    pub(crate) announced_at: u32,
    pub(crate) lands_at: u32,
    kind: KindId,
}

#[derive(Resource, Clone, Default, Serialize)]
pub(crate) struct Threats {
    pub(crate) announced: Vec<Threat>,
    /// Boss attacks alternate.
    boss_attacks: u32,
}

type Attacker<'a> = (&'a SimId, &'a Enemy, &'a Brain, &'a Body, &'a mut Foe, &'a mut Intent, &'a mut Course);

pub(super) fn attack(
    mut enemies: Query<Attacker>,
    mut threats: ResMut<Threats>,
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
    for (_, enemy, _, body, mut foe, mut intent, mut course) in ready {
        let kind = &kinds[enemy.kind];
        threats.boss_attacks += u32::from(kind.boss);
        let (shape, at, warning) = match (kind.boss, threats.boss_attacks % 2) {
            (false, _) => (ThreatShape::Spit, body.position, SPIT_WARNING),
            (true, 0) => (ThreatShape::Volley, body.position, BOSS_WARNING),
            (true, _) => {
                let ahead = grid.farthest_toward(prey.position, prey.position + prey.velocity * (0.6 * BOSS_WARNING));
                (ThreatShape::Slam { radius: SLAM_RADIUS }, ahead, BOSS_WARNING)
            }
        };
        let lands_at = clock.after(warning);
        threats.announced.push(Threat { shape, at, announced_at: clock.tick, lands_at, kind: enemy.kind });
        foe.ready_at = clock.after(warning + kind.reload_seconds);
        // It stands still while it winds up.
        (*intent, course.replan_at) = (Intent::default(), lands_at);
    }
}

pub(super) fn land_threats(
    mut threats: ResMut<Threats>,
    mut shots: ResMut<Shots>,
    mut wounds: Wounds,
    mut happenings: ResMut<Happenings>,
    (kinds, prey, grid, clock): (Res<Kinds>, Res<Prey>, Res<Grid>, Res<Clock>),
) {
    for Threat { shape, at, kind: by, .. } in threats.announced.extract_if(.., |threat| threat.lands_at <= clock.tick) {
        let kind = &kinds[by];
        let mut loose = |direction: Vec2, damage| {
            shots.0.push(Shot::hostile(at, direction * kind.shot_speed, SHOT_RANGE, damage, by))
        };
        let in_sight = grid.sees(at, prey.position);
        match shape {
            ThreatShape::Spit if in_sight => {
                let lead = meeting_time(prey.position - at, prey.velocity, kind.shot_speed).unwrap_or(0.0);
                loose(direction_2d(at, prey.position + prey.velocity * lead), kind.damage);
            }
            ThreatShape::Spit => {}
            ThreatShape::Volley => {
                (0..VOLLEY_SHOTS)
                    .for_each(|shot| loose(unit_at(shot as f32 * TAU / VOLLEY_SHOTS as f32), kind.damage / 2.0));
            }
            ThreatShape::Slam { radius } => {
                happenings.note(Happening::Slam { at, radius });
                if in_sight && at.distance(prey.position) < radius {
                    wounds.inflict(kind.damage, by, &mut happenings);
                }
            }
        }
    }
}
