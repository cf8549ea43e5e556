//! Upgrades that change a rule. Those that only scale a blow, a heal or a sense are read where that happens.

use std::ops::Index;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Armory, Build, DropKind, Drops, FoeKind, GameEvent, Input, PlayerBody, PlayerSettings, PlayerTimers, RunStatus,
    Stat,
    afflictions::Afflictions,
    foe::{Foes, Hit},
    stat::STATS,
    stealth::PEAL,
};
use crate::ai::{api::*, math::distance_to_segment};

/// In centimetres: the reach of a blast, how far it throws, an ambush's leap, a dart's flight, and half a dash's width.
const BLAST: f32 = 380.0;
const THROW: f32 = 120.0;
const LEAP: f32 = 400.0;
const DART: f32 = 700.0;
const SWATHE: f32 = 70.0;
/// In seconds.
const DART_COOLDOWN: f32 = 2.0;
/// The share that each of the player's levels adds to a trick's damage, which so keeps up with the waves.
const PER_LEVEL: f32 = 0.1;

/// What the player's upgrades add up to, for each stat. It is worked out before its first use in every tick.
#[derive(Resource, Default)]
pub(super) struct Tricks {
    bonuses: [f32; STATS.len()],
    might: f32,
}

impl Index<Stat> for Tricks {
    type Output = f32;

    fn index(&self, stat: Stat) -> &f32 {
        &self.bonuses[stat as usize]
    }
}

/// What tricks have left about. Times are ticks.
#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Devices {
    pub(super) smoke: Vec<IVec2>,
    pub(super) smoke_ends_at: u32,
    pub(crate) traps: Vec<IVec2>,
    pub(super) dart_ready_at: u32,
}

pub(super) fn add_up(
    mut tricks: ResMut<Tricks>,
    (build, armory, player, status): (Res<Build>, Res<Armory>, Res<PlayerSettings>, Res<RunStatus>),
) {
    tricks.bonuses = default();
    build.bonuses(&armory, &player).for_each(|(stat, bonus)| tricks.bonuses[stat as usize] += bonus);
    tricks.might = (1.0 + tricks[Stat::Damage]) * (1.0 + PER_LEVEL * status.levels_gained as f32);
}

/// Strikes some enemies with a trick's damage, and throws them away from a point.
fn throw_back(foes: &mut Foes, trick: Stat, from: Vec2, targets: Vec<Neighbour>) {
    let damage = foes.tricks[trick] * foes.tricks.might;
    for target in targets {
        if foes.grid.has_line_of_fire(from, target.position) {
            let heading = direction_2d(from, target.position);
            foes.strike(&target, Hit { damage, heading, knockback: THROW, ..default() });
        }
    }
}

fn blast(foes: &mut Foes, trick: Stat, at: Vec2) {
    if foes.tricks[trick] > 0.0 {
        throw_back(foes, trick, at, foes.near(at, BLAST));
        foes.game_events.note(GameEvent::Pulse { at, radius: BLAST });
    }
}

/// A dash strikes all who are in its way as it begins.
pub(super) fn on_dash(
    mut foes: Foes,
    (player, timers, settings): (PlayerBody, Single<&PlayerTimers>, Res<PlayerSettings>),
) {
    if foes.tricks[Stat::DashStrike] > 0.0 && timers.has_just_dashed(&foes.clock) {
        let from = player.position;
        let to = foes.grid.farthest_toward(from, from + timers.dash_heading * settings.dash_distance);
        let mut targets = foes.near(from, settings.dash_distance + SWATHE);
        targets.retain(|body| distance_to_segment(body.position, from, to) < SWATHE + body.radius);
        throw_back(&mut foes, Stat::DashStrike, from, targets);
    }
}

/// There is one cloud at a time, on the plain floor round where the last dash began.
pub(super) fn lay_smoke(
    (mut devices, mut grid): (ResMut<Devices>, ResMut<Grid>),
    (player, timers, tricks, clock): (PlayerBody, Single<&PlayerTimers>, Res<Tricks>, Res<SimClock>),
) {
    let is_laid = tricks[Stat::DashSmoke] > 0.0 && timers.has_just_dashed(&clock);
    if is_laid || clock.tick >= devices.smoke_ends_at {
        for cell in devices.smoke.drain(..) {
            if grid.kind(cell) == CellKind::Smoke {
                grid.set(cell, CellKind::Floor);
            }
        }
    }
    if is_laid {
        let around = (0..9).map(|index| Grid::cell_at(player.position) + IVec2::new(index % 3, index / 3) - 1);
        devices.smoke = around.filter(|&cell| grid.kind(cell) == CellKind::Floor).collect();
        devices.smoke.iter().for_each(|&cell| _ = grid.set(cell, CellKind::Smoke));
        devices.smoke_ends_at = clock.after(tricks[Stat::DashSmoke]);
    }
}

pub(super) fn blow_dart(mut foes: Foes, mut devices: ResMut<Devices>, (player, input): (PlayerBody, Res<Input>)) {
    let (sleep, from) = (foes.tricks[Stat::SleepDart], player.position);
    if sleep <= 0.0 || !input.sneak() || foes.clock.tick < devices.dart_ready_at {
        return;
    }
    let is_fair =
        |it: &Neighbour| foes.is_roused(it.entity) && foes.is_ordinary(it.entity) && foes.grid.sees(from, it.position);
    if let Some(target) = foes.near(from, DART).into_iter().find(is_fair) {
        foes.afflict(target.entity, Afflictions { sleep, ..default() });
        foes.game_events.note(GameEvent::Dart { from, to: target.position });
        devices.dart_ready_at = foes.clock.after(DART_COOLDOWN);
    }
}

/// Each peal may stun those who have come, and the last may be a blast.
pub(super) fn work_lure(mut foes: Foes) {
    let Some(at) = foes.stealth.lure(&foes.clock) else { return };
    let (ticks_left, stun) = (foes.stealth.lure_ends_at - foes.clock.tick, foes.tricks[Stat::LureStun]);
    if ticks_left == 1 {
        blast(&mut foes, Stat::LureBlast, at);
    } else if stun > 0.0 && ticks_left.is_multiple_of(PEAL) {
        for target in foes.near(at, BLAST) {
            if foes.grid.has_line_of_fire(at, target.position) {
                foes.afflict(target.entity, Afflictions { stun, ..default() });
            }
        }
    }
}

/// The player disarms a door by opening it, so one that is no longer shut has been breached.
pub(super) fn spring_traps(mut foes: Foes, mut devices: ResMut<Devices>) {
    while let Some(&sprung) = devices.traps.iter().find(|&&cell| foes.grid.kind(cell) != CellKind::Door) {
        devices.traps.retain(|&cell| Grid::centre(cell).distance(Grid::centre(sprung)) > BLAST);
        blast(&mut foes, Stat::DoorTrap, Grid::centre(sprung));
    }
}

/// This comes before hazards hurt, so only a blow sets it off.
pub(super) fn retaliate(mut foes: Foes, (player, timers): (PlayerBody, Single<&PlayerTimers>)) {
    if timers.hurt_at == Some(foes.clock.tick) {
        blast(&mut foes, Stat::Retaliation, player.position);
    }
}

/// What comes of each kill by ambush. It leaps on for as long as it kills.
pub(super) fn follow_ambushes(mut foes: Foes, mut drops: ResMut<Drops>, mut timers: Single<&mut PlayerTimers>) {
    for (mut at, _, hit) in foes.ambushed.0.clone() {
        for _ in 0..foes.tricks[Stat::AmbushChain] as u32 {
            let is_fair =
                |it: &Neighbour| !foes.is_after_player(it.entity) && foes.grid.has_line_of_fire(at, it.position);
            let Some(next) = foes.near(at, LEAP).into_iter().find(is_fair) else { break };
            foes.game_events.note(GameEvent::Dart { from: at, to: next.position });
            foes.strike(&next, Hit { heading: direction_2d(at, next.position), ..hit });
            if foes.side_of(next.entity).is_some() {
                break;
            }
            at = next.position;
        }
    }
    for (at, kind, _) in std::mem::take(&mut foes.ambushed.0) {
        let (loot, regained) = (foes.tricks[Stat::AmbushLoot], foes.tricks[Stat::AmbushDash].min(1.0));
        if loot > 0.0 {
            drops.add(
                DropKind::Experience,
                at,
                (FoeKind::of(&foes.kinds[kind]).experience as f32 * loot).round() as u32,
            );
        }
        let wait = timers.dash_ready_at.saturating_sub(foes.clock.tick);
        timers.dash_ready_at -= (wait as f32 * regained) as u32;
    }
}
