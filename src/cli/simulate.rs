//! `sim`: a bot plays with no window.

use std::{path::PathBuf, time::Instant};

use bevy::prelude::*;
use serde_json::{Map, Value, json};

use super::{
    args::{RunArgs, SimArgs},
    bots::Bot,
    headless::{prepare, thread_count},
    output::{Failure, Progress, check_outputs, warn},
    records::{Records, report},
};
use crate::{
    movement::Body,
    nav::RouteFields,
    replay::{Recorder, Rewind, Scenario, Session},
    sim::{SimClock, Stage, StageTimes, checksum},
    survival::{Outcome, RunStatus, is_on_screen, player_position},
};

/// The files that a run reads, which no output may replace.
pub(super) fn inputs_of(args: &RunArgs, scenario: &Scenario) -> Vec<PathBuf> {
    args.settings.iter().chain(&scenario.level.files).cloned().collect()
}

pub(super) fn simulate(args: &SimArgs) -> Result<(), Failure> {
    let file = args.run.settings()?;
    let scenario = Scenario::open(&file)?;
    let mut outputs = args.records.outputs();
    outputs.push(("--record", args.run.record.as_deref()));
    check_outputs(&inputs_of(&args.run, &scenario), &outputs)?;
    let mut bot = Bot::new(args.bot, !args.no_upgrades, &scenario).map_err(|fault| file.error(&fault))?;
    let recorder = args.run.record.as_deref().map(Recorder::create).transpose()?;
    let mut records = Records::create(&args.records)?;
    warn(&scenario.level.warnings);

    let seed = scenario.seed();
    let mut app = prepare(&scenario.level.grid, thread_count(args.records.threads));
    Session::start(app.world_mut(), scenario, Rewind::FromStart);
    if let Some(recorder) = recorder {
        Session::record_to(app.world_mut(), recorder);
    }
    let (mut timing, progress) = (Timing::default(), Progress::new("Simulating"));
    records.write_tick(app.world_mut())?;
    while timing.millis.len() < args.ticks as usize && app.world().resource::<RunStatus>().outcome == Outcome::Running {
        let input = bot.play(app.world_mut());
        app.insert_resource(input);
        timing.time_update(&mut app);
        records.write_tick(app.world_mut())?;
        warn(&std::mem::take(&mut app.world_mut().resource_mut::<Session>().problems));
        progress.show(timing.millis.len(), args.ticks as usize);
    }
    drop(progress);
    Session::stop_recording(app.world_mut());
    warn(&app.world().resource::<Session>().problems);
    records.finish()?;

    let result = summarise(app.world_mut(), seed, timing);
    let text = format!(
        "seed {seed}: {} after {} ticks, at level {} with {} kills and {} enemies alive\nchecksum {}\ntick: mean {} ms, p99 {} ms, max {} ms",
        result["outcome"].as_str().unwrap_or_default(),
        result["ticks"],
        result["level"],
        result["kills"],
        result["enemies"],
        result["checksum"].as_str().unwrap_or_default(),
        result["tick_ms"]["mean"],
        result["tick_ms"]["p99"],
        result["tick_ms"]["max"],
    );
    report(&outputs, args.records.json.then_some(result), text)
}

#[derive(Default)]
struct Timing {
    millis: Vec<f64>,
    stage_totals: [f64; Stage::ALL.len()],
    oldest_field: [u32; 2],
}

impl Timing {
    fn time_update(&mut self, app: &mut App) {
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

fn summarise(world: &mut World, seed: u32, mut timing: Timing) -> Value {
    let (status, player) = (world.resource::<RunStatus>().clone(), player_position(world));
    let in_view = |body: &&Body| is_on_screen(player, body.position, 0.0);
    let on_screen = world.query_filtered::<&Body, With<crate::ai::Enemy>>().iter(world).filter(in_view).count();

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
    json!({
        "seed": seed,
        "ticks": ticks,
        "outcome": status.outcome,
        "enemies": status.enemies,
        "enemies_on_screen": on_screen,
        "kills": status.kills,
        "level": status.level(),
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
