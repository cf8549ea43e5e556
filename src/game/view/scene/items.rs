//! Drops, shots and blades.

use bevy::prelude::*;

use super::{Canvas, Moment};
use crate::{
    ai::{
        locomotion::Body,
        sim::{Faction, Player},
        world::CELL,
    },
    game::{
        rules::{Action, Armory, Build, DropKind, Drops, Input, PlayerSettings, Shooter, Shots, blade_positions},
        view::{
            atlas::Slot,
            palette::{BLOOD, GOLD, ICE, VENOM},
        },
    },
};

/// A shot's streak is this much of its flight, in seconds.
const STREAK: f32 = 0.05;
/// In radians a second.
const BLADE_SPIN: f32 = 16.0;

pub(super) fn paint_drops(mut canvas: ResMut<Canvas>, drops: Res<Drops>, moment: Res<Moment>) {
    for drop in drops.0.iter().filter(|drop| moment.shows(drop.at, CELL)) {
        let (name, side, glow) = match (drop.kind, drop.value) {
            (DropKind::Experience, ..3) => ("gem_small", 62.0, None),
            (DropKind::Experience, ..10) => ("gem_medium", 56.0, None),
            (DropKind::Experience, _) => ("gem_large", 62.0, Some(GOLD)),
            (DropKind::Heart, _) => ("heart", 62.0, Some(BLOOD)),
            (DropKind::Chest, _) => ("chest", 92.0, Some(GOLD)),
        };
        let bob = if drop.flying { 0.0 } else { (moment.seconds * 3.0 + drop.at.x * 0.02).sin() };
        if let Some(glow) = glow {
            canvas.sprite(Slot::named("glow"), drop.at, side * 2.2, glow.with_alpha(0.22 + 0.06 * bob));
        }
        canvas.sprite(Slot::named(name), drop.at + Vec2::Y * 4.0 * bob, side, Color::WHITE);
    }
}

pub(super) fn paint_shots(
    mut canvas: ResMut<Canvas>,
    (shots, build, armory, moment): (Res<Shots>, Res<Build>, Res<Armory>, Res<Moment>),
) {
    let is_pellet =
        |slot: usize| build.weapons.get(slot).is_some_and(|held| armory.base_of(&held.name) == "scattergun");
    for shot in shots.0.iter().filter(|shot| moment.shows(shot.position, CELL)) {
        let (name, side, colour) = match shot.shooter {
            Shooter::Player { slot } if is_pellet(slot) => ("pellet", 48.0, ICE),
            Shooter::Player { .. } => ("bolt", 72.0, ICE),
            Shooter::Enemy(_) if shot.side == Faction::PLAYER => ("pellet", 56.0, ICE),
            Shooter::Enemy(_) => ("spit", 68.0, VENOM),
        };
        let at = moment.place(shot.position, shot.velocity);
        let tail = at - (shot.velocity * STREAK).clamp_length_max(CELL);
        canvas.line(tail, at, 9.0, [colour.with_alpha(0.0), colour.with_alpha(0.4)]);
        canvas.sprite(Slot::named("glow"), at, side * 1.5, colour.with_alpha(0.18));
        canvas.turned(Slot::named(name), at, Vec2::splat(side), shot.velocity.normalize_or(Vec2::X), Color::WHITE);
    }
}

pub(super) fn paint_blades(
    mut canvas: ResMut<Canvas>,
    player: Single<&Body, With<Player>>,
    (build, armory, settings): (Res<Build>, Res<Armory>, Res<PlayerSettings>),
    (input, moment): (Res<Input>, Res<Moment>),
) {
    if !settings.armed || moment.seconds_since_end > 0.0 {
        return;
    }
    let centre = moment.place(player.position, player.velocity);
    let tint = Color::WHITE.with_alpha(if input.hold_fire() { 0.15 } else { 1.0 });
    let spin = Vec2::from_angle(moment.seconds * BLADE_SPIN);
    for held in &build.weapons {
        let Some(weapon) = armory.weapons.get(&held.name).filter(|weapon| weapon.action == Action::Orbit) else {
            continue;
        };
        let power = build.power(weapon, held.rank, &armory, &settings);
        for at in blade_positions(centre, weapon, power, moment.seconds) {
            canvas.turned(Slot::named("blade"), at, Vec2::splat(80.0), spin, tint);
        }
    }
}
