//! What each stage of a tick costs, and the whole as a share of the time that a tick stands for.

use bevy::prelude::*;
use bevy_egui::egui::Ui;

use super::kit::{heading, meter, note};
use crate::ai::{
    nav::{NavMesh, RouteFields},
    overlay::palette,
    sim::{SimClock, Stage, StageTimes},
};

/// The share of a frame that AI is usually given.
const BUDGET: f32 = 0.1;
/// The figures are a running mean over about this many frames.
const WINDOW: u32 = 30;

#[derive(Resource, Default)]
pub(super) struct Timing {
    millis: [f32; Stage::ALL.len()],
    samples: u32,
    sampled_at: u32,
}

pub(super) fn share(world: &World) -> f32 {
    world.resource::<Timing>().millis.iter().sum::<f32>() / (1000.0 * world.resource::<SimClock>().dt)
}

pub(super) fn sample(world: &mut World) {
    let tick = world.resource::<SimClock>().tick;
    let took = Stage::ALL.map(|stage| world.resource::<StageTimes>().millis(stage) as f32);
    let timing = &mut *world.resource_mut::<Timing>();
    if std::mem::replace(&mut timing.sampled_at, tick) != tick {
        timing.samples = (timing.samples + 1).min(WINDOW);
        for (mean, took) in timing.millis.iter_mut().zip(took) {
            *mean += (took - *mean) / timing.samples as f32;
        }
    }
}

pub(super) fn show(ui: &mut Ui, world: &World) {
    let timing = world.resource::<Timing>();
    let (share, period) = (share(world), 1000.0 * world.resource::<SimClock>().dt);
    heading(ui, &format!("Share of a {:.0} Hz frame", 1000.0 / period));
    let (full, tint) = (share.max(2.0 * BUDGET), if share <= BUDGET { palette::GOOD } else { palette::BAD });
    meter(ui, "whole tick", share / full, Some(BUDGET / full), &format!("{:.1}%", share * 100.0), tint);
    note(ui, format!("{:.2} ms of {period:.1}. The line is at {:.0}%.", share * period, BUDGET * 100.0));

    heading(ui, "Stages, in order");
    let slowest = timing.millis.into_iter().fold(f32::MIN_POSITIVE, f32::max);
    for (stage, millis) in Stage::ALL.into_iter().zip(timing.millis) {
        meter(ui, stage.name(), millis / slowest, None, &format!("{millis:.3} ms"), palette::MOON);
    }

    heading(ui, "Navigation");
    let [near, far] = world.resource::<RouteFields>().ages(world.resource::<SimClock>().tick);
    ui.label(format!("The navmesh has {} triangles.", world.resource::<NavMesh>().triangle_count()));
    let fields = world.resource::<RouteFields>().len();
    ui.label(format!(
        "Shared route fields: {fields}. The oldest is {near} ticks old near its goal, {far} farther off."
    ));
}
