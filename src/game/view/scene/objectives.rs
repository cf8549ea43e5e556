//! The goals of the current objective, and pointers to those that are off screen.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::{Canvas, Moment};
use crate::{
    ai::{sim::SimClock, world::Grid},
    game::{
        rules::{ObjectiveProgress, Objectives, PlayerBody, RunStatus, Task},
        view::{
            atlas::Slot,
            palette::{BLOOD, PAPER, VENOM},
        },
    },
};

/// Pointers keep to an ellipse round the player, of these radii, which is clear of the HUD. In centimetres.
const POINTERS: Vec2 = Vec2::new(880.0, 520.0);
const ARC_SEGMENTS: u32 = 96;

/// The goal itself if it is on the player's storey, and else the nearest way to its storey, or off this one.
pub(in crate::game::view) fn way_to(grid: &Grid, player: Vec2, goal: Vec2) -> Vec2 {
    let is_here = |point| grid.are_on_one_storey(player, point);
    let ways = grid.link_ways().filter(|link| !is_here(goal) && is_here(link.from) && !is_here(link.to));
    let best = ways.min_by_key(|link| (!grid.are_on_one_storey(link.to, goal), link.from.distance(player) as u32));
    best.map_or(goal, |link| link.from)
}

pub(super) fn paint_goals(
    mut canvas: ResMut<Canvas>,
    (objectives, progress, status): (Res<Objectives>, Res<ObjectiveProgress>, Res<RunStatus>),
    (clock, moment): (Res<SimClock>, Res<Moment>),
) {
    let Some(objective) = objectives.current(&status) else { return };
    let (is_sealed, bob) = (progress.is_alarm_ringing(&clock), (moment.seconds * 2.5).sin());
    let colour = if is_sealed { BLOOD } else { VENOM };
    for at in progress.goals(objective).filter(|&at| moment.shows(at, objective.radius + 200.0)) {
        canvas.ring(at, objective.radius, 40.0, colour.with_alpha(0.22));
        canvas.sprite(Slot::named("glow"), at, 340.0, colour.with_alpha(0.25 + 0.06 * bob));
        let picture = if objective.r#do == Some(Task::Collect) { "relic" } else { "flag" };
        canvas.sprite(Slot::named(picture), at + Vec2::Y * (16.0 + 6.0 * bob), 130.0, Color::WHITE);
        if is_sealed {
            canvas.sprite(Slot::named("lock"), at, 76.0, BLOOD);
        }
        let ticks = if progress.spot == Some(at) { progress.ticks_spent } else { 0 };
        let share = (ticks as f32 * clock.dt / objective.seconds.max(clock.dt)).min(1.0);
        let rim = |segment: u32| {
            at + Vec2::from_angle(-(segment as f32) * TAU / ARC_SEGMENTS as f32).perp() * objective.radius
        };
        for segment in 0..(share * ARC_SEGMENTS as f32) as u32 {
            canvas.line(rim(segment), rim(segment + 1), 16.0, [PAPER; 2]);
        }
    }
}

pub(super) fn paint_pointers(
    mut canvas: ResMut<Canvas>,
    (objectives, progress, status): (Res<Objectives>, Res<ObjectiveProgress>, Res<RunStatus>),
    (player, grid, moment): (PlayerBody, Res<Grid>, Res<Moment>),
) {
    let from = moment.place(player.position, player.velocity);
    for goal in objectives.current(&status).into_iter().flat_map(|objective| progress.goals(objective)) {
        let offset = way_to(&grid, player.position, goal) - from;
        let beyond = (offset / POINTERS).length();
        if beyond > 1.3 {
            canvas.turned(
                Slot::named("arrow"),
                from + offset / beyond,
                Vec2::splat(70.0),
                offset.normalize(),
                VENOM.with_alpha(0.75),
            );
        }
    }
}
