//! What `sim --json` says of a run.

use std::{collections::BTreeMap, time::Instant};

use bevy::prelude::*;
use serde_json::{Map, Value, json};

use crate::{
    ai::{
        locomotion::Body,
        nav::RouteFields,
        sim::{SimClock, Stage, StageTimes, checksum},
        world::Kinds,
    },
    game::rules::{Build, Held, Ledger, Outcome, RunStatus, is_on_screen, player_position},
};

#[derive(Default)]
pub(super) struct Timing {
    pub(super) millis: Vec<f64>,
    stage_totals: [f64; Stage::ALL.len()],
    oldest_field: [u32; 2],
}

impl Timing {
    pub(super) fn time_update(&mut self, app: &mut App) {
        let began = Instant::now();
        app.update();
        self.millis.push(began.elapsed().as_secs_f64() * 1000.0);
        let world = app.world();
        for (total, stage) in self.stage_totals.iter_mut().zip(Stage::ALL) {
            *total += world.resource::<StageTimes>().millis(stage);
        }
        let ages = world.resource::<RouteFields>().ages(world.resource::<SimClock>().tick);
        self.oldest_field = [0, 1].map(|layer| self.oldest_field[layer].max(ages[layer]));
    }
}

pub(super) fn summarise(world: &mut World, seed: u32, mut timing: Timing) -> Value {
    let (status, player) = (world.resource::<RunStatus>().clone(), player_position(world));
    let in_view = |body: &&Body| is_on_screen(player, body.position, 0.0);
    let on_screen = world.query_filtered::<&Body, With<crate::ai::world::Enemy>>().iter(world).filter(in_view).count();

    let peak_memory_kb = peak_memory_kb();
    timing.millis.sort_by(f64::total_cmp);
    let ticks = timing.millis.len();
    let tidy = |millis: f64| (millis * 1e4).round() / 1e4;
    let mean = |total: f64| tidy(total / ticks.max(1) as f64);
    let percentile = |share: usize| {
        timing.millis.get((ticks * share / 100).min(ticks.saturating_sub(1))).map_or(0.0, |&millis| tidy(millis))
    };
    let stages: Map<String, Value> = Stage::ALL
        .iter()
        .zip(timing.stage_totals)
        .map(|(stage, total)| (stage.name().into(), mean(total).into()))
        .collect();
    let (ledger, build) = (world.resource::<Ledger>().clone(), world.resource::<Build>().clone());
    let killer = status.last_hurt_by.filter(|_| status.outcome == Outcome::Died);
    let killer = killer.map(|kind| world.resource::<Kinds>().name(kind).to_owned());
    let amounts = |column: BTreeMap<String, f32>| -> Map<_, _> {
        column.into_iter().map(|(name, amount)| (name, ((f64::from(amount) * 100.0).round() / 100.0).into())).collect()
    };
    let ranks = |list: Vec<Held>| -> Map<_, _> { list.into_iter().map(|held| (held.name, held.rank.into())).collect() };
    json!({
        "seed": seed,
        "ticks": ticks,
        "outcome": status.outcome,
        "enemies": status.enemies,
        "enemies_on_screen": on_screen,
        "kills": status.kills,
        "level": status.level(),
        "damage_taken": amounts(ledger.taken),
        "damage_dealt": amounts(ledger.dealt),
        "killer": killer,
        "build": { "weapons": ranks(build.weapons), "upgrades": ranks(build.upgrades) },
        "checksum": format!("{:016x}", checksum(world)),
        "tick_ms": { "mean": mean(timing.millis.iter().sum()), "p50": percentile(50), "p99": percentile(99), "max": percentile(100) },
        "stage_ms": stages,
        "peak_memory_kb": peak_memory_kb,
        "field_age": { "near": timing.oldest_field[0], "far": timing.oldest_field[1] },
    })
}

/// The most memory that this process has held, where the system tells.
fn peak_memory_kb() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes: u64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024 / 1000)
}
