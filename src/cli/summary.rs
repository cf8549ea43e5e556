//! What `sim --json` says of a run.

use std::{collections::BTreeMap, time::Instant};

use bevy::prelude::*;
use serde_json::{Map, Value, json};

use crate::{
    ai::{
        locomotion::Body,
        nav::RouteFields,
        sim::{SimClock, Stage, StageTimes, checksum},
        world::{Enemy, Kinds},
    },
    game::rules::{
        Armory, Build, Exposure, Held, Ledger, ObjectiveProgress, Outcome, PlayerSettings, RunStatus, Stealth,
        is_on_screen, player_position,
    },
};

/// The screen and the build are looked at once in so many ticks.
const LOOK: usize = 30;

/// What is measured while a run plays.
#[derive(Default)]
pub(super) struct Measures {
    pub(super) millis: Vec<f64>,
    stage_totals: [f64; Stage::ALL.len()],
    oldest_field: [u32; 2],
    /// Of the looks at the screen, those that found no enemy on it.
    looks: u32,
    empty_looks: u32,
    /// And those at which the horde had no contact.
    hidden_looks: u32,
    /// When every weapon slot first held a weapon at its top rank.
    weapons_topped_at: Option<f32>,
}

impl Measures {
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
        if self.millis.len().is_multiple_of(LOOK) {
            let world = app.world_mut();
            (self.looks, self.empty_looks) = (self.looks + 1, self.empty_looks + u32::from(on_screen(world) == 0));
            self.hidden_looks += u32::from(world.resource::<Stealth>().exposure(world.resource()) == Exposure::Hidden);
            let seconds = world.resource::<RunStatus>().clock(*world.resource()).seconds().round();
            self.weapons_topped_at = self.weapons_topped_at.or(are_weapons_topped(world).then_some(seconds));
        }
    }
}

pub(super) fn summarise(world: &mut World, seed: u32, mut measures: Measures) -> Value {
    let (status, on_screen) = (world.resource::<RunStatus>().clone(), on_screen(world));

    let peak_memory_kb = peak_memory_kb();
    measures.millis.sort_by(f64::total_cmp);
    let ticks = measures.millis.len();
    let tidy = |millis: f64| (millis * 1e4).round() / 1e4;
    let mean = |total: f64| tidy(total / ticks.max(1) as f64);
    let percentile = |share: usize| {
        measures.millis.get((ticks * share / 100).min(ticks.saturating_sub(1))).map_or(0.0, |&millis| tidy(millis))
    };
    let stages: Map<String, Value> = Stage::ALL
        .iter()
        .zip(measures.stage_totals)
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
        "empty_screen": tidy(f64::from(measures.empty_looks) / f64::from(measures.looks.max(1))),
        "time_hidden": tidy(f64::from(measures.hidden_looks) / f64::from(measures.looks.max(1))),
        "weapons_topped_at": measures.weapons_topped_at,
        "objectives_met": status.objectives_met,
        "collected_unseen": world.resource::<ObjectiveProgress>().unseen,
        "kills": status.kills,
        "level": status.level(),
        "damage_taken": amounts(ledger.taken),
        "damage_dealt": amounts(ledger.dealt),
        "killer": killer,
        "build": { "weapons": ranks(build.weapons), "upgrades": ranks(build.upgrades) },
        "checksum": format!("{:016x}", checksum(world)),
        "tick_ms": { "mean": mean(measures.millis.iter().sum()), "p50": percentile(50), "p99": percentile(99), "max": percentile(100) },
        "stage_ms": stages,
        "peak_memory_kb": peak_memory_kb,
        "field_age": { "near": measures.oldest_field[0], "far": measures.oldest_field[1] },
    })
}

fn on_screen(world: &mut World) -> usize {
    let player = player_position(world);
    let mut enemies = world.query_filtered::<&Body, With<Enemy>>();
    enemies.iter(world).filter(|body| is_on_screen(player, body.position, 0.0)).count()
}

fn are_weapons_topped(world: &World) -> bool {
    let (held, armory) = (&world.resource::<Build>().weapons, world.resource::<Armory>());
    let is_topped = |held: &Held| {
        armory.base_of(&held.name) != held.name || armory.weapons.get(&held.name).is_none_or(|it| held.rank >= it.ranks)
    };
    held.len() >= world.resource::<PlayerSettings>().weapon_slots as usize && held.iter().all(is_topped)
}

/// The most memory that this process has held, where the system tells.
fn peak_memory_kb() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes: u64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024 / 1000)
}
