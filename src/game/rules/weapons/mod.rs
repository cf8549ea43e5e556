//! Weapons use themselves, on the nearest visible enemy, unless the player holds fire.

mod shots;

use std::f32::consts::TAU;

use bevy::prelude::*;

pub(super) use shots::fly_shots;
pub(crate) use shots::{Shooter, Shot, Shots};

use super::{
    Armory, Build, Exposure, GameEvent, Input, PlayerSettings, Stat, Weapon,
    afflictions::Afflictions,
    armory::Action,
    build::Power,
    foe::{Foes, Hit},
    ledger::{self, Ledger},
    player::PlayerBody,
};
use crate::ai::{
    api::*,
    math::{direction_2d, meeting_time, unit_at},
};

/// In centimetres.
const BLADE_RADIUS: f32 = 38.0;
const LIGHTNING_LEAP: f32 = 320.0;
/// The turned count against a charm while they are this near.
const RETINUE: f32 = 1500.0;

pub(super) fn fire(
    mut foes: Foes,
    (mut build, mut shots, mut noises, mut ledger): (ResMut<Build>, ResMut<Shots>, ResMut<Noises>, ResMut<Ledger>),
    (armory, settings, input): (Res<Armory>, Res<PlayerSettings>, Res<Input>),
    player: PlayerBody,
) {
    if !settings.armed || input.hold_fire() {
        return;
    }
    let (from, clock) = (player.position, *foes.clock);
    let fury = if foes.stealth.exposure(&clock) == Exposure::Seen { foes.tricks[Stat::Fury] } else { 0.0 };
    for index in 0..build.weapons.len() {
        let held = &build.weapons[index];
        let Some(weapon) = armory.weapons.get(&held.name).filter(|_| held.ready_at <= clock.tick) else {
            continue;
        };
        let power = build.power(weapon, held.rank, &armory, &settings);
        let used = match weapon.action {
            Action::Shot => shoot(&mut foes, &mut shots, from, weapon, power, index),
            Action::Orbit => cut(&mut foes, from, weapon, power),
            Action::Pulse => pulse(&mut foes, from, weapon, power),
            Action::Chain => chain(&mut foes, from, weapon, power),
            Action::Charm => charm(&mut foes, from, power),
        };
        if used {
            ledger::add(&mut ledger.dealt, &held.name, foes.take_harm());
            noises.make_as(Faction::PLAYER, from, power.loudness);
            foes.stealth.noise = foes.stealth.noise.max(power.loudness);
        }
        // Blades turn all the time; their cooldown is kept on each enemy that they cut.
        if used && weapon.action != Action::Orbit {
            build.weapons[index].ready_at = clock.after(power.cooldown / (1.0 + fury));
        }
    }
}

fn hit_of(weapon: &Weapon, power: Power, from: Vec2, target: &Neighbour) -> Hit {
    let (heading, afflictions) = (direction_2d(from, target.position), Afflictions::of_weapon(weapon));
    Hit { damage: power.damage, heading, knockback: weapon.knockback, afflictions }
}

fn shoot(foes: &mut Foes, shots: &mut Shots, from: Vec2, weapon: &Weapon, power: Power, slot: usize) -> bool {
    let Some(target) = foes.nearest_visible(from, power.range, &[]) else {
        return false;
    };
    let lead = meeting_time(target.position - from, target.velocity, weapon.speed).unwrap_or(0.0);
    let direction = (target.position + target.velocity * lead - from).normalize_or(Vec2::X);
    for index in 0..power.count as i32 {
        // The first goes straight at the target and the rest fan out by turns, so one always aims true.
        let fan = (index + 1) / 2 * if index % 2 == 0 { 1 } else { -1 };
        let velocity = direction.rotate(unit_at((fan as f32 * weapon.spread).to_radians())) * weapon.speed;
        shots.0.push(Shot::friendly(from, velocity, power, weapon, slot));
    }
    foes.game_events.note(GameEvent::Fired { at: from, direction, loudness: power.loudness });
    true
}

/// Where an orbit weapon's blades are, `seconds` into the run.
pub(crate) fn blade_positions(centre: Vec2, weapon: &Weapon, power: Power, seconds: f32) -> impl Iterator<Item = Vec2> {
    let angle = seconds * weapon.speed / weapon.range;
    (0..power.count).map(move |blade| centre + unit_at(angle + blade as f32 * TAU / power.count as f32) * power.range)
}

fn cut(foes: &mut Foes, from: Vec2, weapon: &Weapon, power: Power) -> bool {
    let (clock, mut any) = (*foes.clock, false);
    for blade in blade_positions(from, weapon, power, clock.seconds()) {
        for target in foes.near(blade, BLADE_RADIUS) {
            if foes.grid.has_line_of_fire(from, target.position)
                && let Some(mut foe) = foes.foe_mut(target.entity).filter(|foe| foe.cut_until <= clock.tick)
            {
                foe.cut_until = clock.after(power.cooldown);
                foes.strike(&target, hit_of(weapon, power, from, &target));
                any = true;
            }
        }
    }
    any
}

fn pulse(foes: &mut Foes, from: Vec2, weapon: &Weapon, power: Power) -> bool {
    let mut struck = foes.near(from, power.range);
    struck.retain(|target| foes.grid.has_line_of_fire(from, target.position));
    for target in &struck {
        foes.strike(target, hit_of(weapon, power, from, target));
    }
    if !struck.is_empty() {
        foes.game_events.note(GameEvent::Pulse { at: from, radius: power.range });
    }
    !struck.is_empty()
}

fn chain(foes: &mut Foes, mut from: Vec2, weapon: &Weapon, power: Power) -> bool {
    let (mut struck, mut reach) = (Vec::new(), power.range);
    while struck.len() < power.count as usize
        && let Some(target) = foes.nearest_visible(from, reach, &struck)
    {
        foes.game_events.note(GameEvent::Lightning { from, to: target.position });
        foes.strike(&target, hit_of(weapon, power, from, &target));
        struck.push(target.id);
        (from, reach) = (target.position, LIGHTNING_LEAP);
    }
    !struck.is_empty()
}

fn charm(foes: &mut Foes, from: Vec2, power: Power) -> bool {
    let retinue = foes.allied_to(Faction::PLAYER, from, RETINUE);
    if retinue.iter().filter(|ally| foes.is_turned(ally.entity)).count() >= power.count as usize {
        return false;
    }
    let is_fair = |body: &Neighbour| foes.is_ordinary(body.entity) && foes.grid.sees(from, body.position);
    let target = foes.near(from, power.range).into_iter().find(is_fair);
    target.map(|target| foes.turn(target.entity)).is_some()
}
