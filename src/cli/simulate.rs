//! `sim`: a bot plays with no window.

use std::{io::ErrorKind, path::PathBuf};

use bevy::prelude::World;

use super::{
    args::{RunArgs, SimArgs},
    bots::Bot,
    headless::{prepare, thread_count},
    output::{Failure, Progress, check_outputs, warn},
    records::{Records, report},
    summary::{Measures, summarise},
};
use crate::game::{
    replay::{Recorder, Rewind, Scenario, Session},
    rules::{Outcome, RunStatus},
};

/// The files that a run reads, which no output may replace.
pub(super) fn inputs_of(args: &RunArgs, scenario: &Scenario) -> Vec<PathBuf> {
    let pictures = scenario.settings.pictures().map(|(_, path)| path);
    args.settings.iter().chain(&scenario.level.files).cloned().chain(pictures).collect()
}

/// A recording that was asked for and is lost fails the command, unless its reader has only seen enough.
fn check_recording(world: &mut World) -> Result<(), Failure> {
    for problem in world.resource_mut::<Session>().problems.drain(..) {
        if problem.kind() != ErrorKind::BrokenPipe {
            return Err(Failure::Message(problem.to_string()));
        }
        warn([&problem.to_string()]);
    }
    Ok(())
}

pub(super) fn simulate(args: &SimArgs) -> Result<(), Failure> {
    let file = args.run.settings()?;
    let scenario = Scenario::open(&file)?;
    let mut outputs = args.records.outputs();
    outputs.push(("--record", args.run.record.as_deref()));
    check_outputs(&inputs_of(&args.run, &scenario), &outputs)?;
    let mut bot = Bot::new(args.play.bot, !args.play.no_upgrades, &scenario).map_err(|fault| file.error(&fault))?;
    let recorder = args.run.record.as_deref().map(Recorder::create).transpose()?;
    let mut records = Records::create(&args.records, 0)?;
    warn(&scenario.level.warnings);

    let (seed, ticks) = (scenario.seed(), args.play.ticks_for(&scenario) as usize);
    let mut app = prepare(&scenario.level.grid, thread_count(args.records.threads));
    Session::start(app.world_mut(), scenario, Rewind::FromStart);
    if let Some(recorder) = recorder {
        Session::record_to(app.world_mut(), recorder);
    }
    let (mut measures, progress) = (Measures::default(), Progress::new("Simulating"));
    records.write_tick(app.world_mut())?;
    while measures.millis.len() < ticks && app.world().resource::<RunStatus>().outcome == Outcome::Running {
        let input = bot.play(app.world_mut());
        app.insert_resource(input);
        measures.time_update(&mut app);
        records.write_tick(app.world_mut())?;
        check_recording(app.world_mut())?;
        progress.show(measures.millis.len(), ticks);
    }
    drop(progress);
    Session::stop_recording(app.world_mut());
    check_recording(app.world_mut())?;
    records.finish()?;

    let result = summarise(app.world_mut(), seed, measures);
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
