//! `replay`: watch a recording, or check it with no window.

use serde_json::json;

use super::{
    args::ReplayArgs,
    headless::{prepare, thread_count},
    output::{Failure, Progress, check_outputs, note, warn},
    records::{Records, report},
    window,
};
use crate::{
    ai::sim::checksum,
    game::{
        replay::{Replay, Rewind, Session},
        rules::{Moment, RunStatus},
        settings::SettingsFile,
        view::Launch,
    },
    platform::disk,
};

pub(super) fn replay(args: &ReplayArgs) -> Result<(), Failure> {
    let replay = Replay::load(&args.file)?;
    let outputs = args.records.outputs();
    check_outputs(std::slice::from_ref(&args.file), &outputs)?;
    warn(&replay.warnings());
    if !args.verify && outputs.iter().all(|(_, path)| path.is_none()) {
        if window::has_display() {
            // The lock keeps a take-over's new recording from pruning the file being watched.
            let _watched = disk::share(&args.file);
            let settings = SettingsFile::from((*replay.scenario.settings).clone());
            return window::open(Launch {
                settings,
                skip_title: true,
                record: None,
                replay: Some((replay, args.from)),
            });
        }
        note("There is no display, so the replay is checked with no window. To watch it, run this on a desktop.");
    }

    if args.from > replay.ticks() {
        note(format_args!("warning: --from {}: the replay ends at tick {}", args.from, replay.ticks()));
    }
    let mut records = Records::create(&args.records, args.from)?;
    let (ticks, rules, cut_short, seed) = (replay.ticks(), replay.rules, replay.cut_short, replay.scenario.seed());
    let mut app = prepare(&replay.scenario.level.grid, thread_count(args.records.threads));
    Session::start_replay(app.world_mut(), replay, Rewind::FromStart);
    let progress = Progress::new("Replaying");
    records.write_tick(app.world_mut())?;
    for tick in 1..=ticks {
        app.update();
        records.write_tick(app.world_mut())?;
        progress.show(tick as usize, ticks as usize);
    }
    drop(progress);
    records.finish()?;
    warn(&app.world().resource::<Session>().problems.iter().map(ToString::to_string).collect::<Vec<_>>());

    let checksum = format!("{:016x}", checksum(app.world_mut()));
    let mismatch = app.world().resource::<Session>().mismatch.clone();
    let end = Moment::of(app.world_mut());
    let result = json!({
        "seed": seed,
        "ticks": ticks,
        "checksum": checksum,
        "first_mismatch": mismatch.as_ref().map(|mismatch| mismatch.tick),
        "mismatch_in": mismatch.iter().flat_map(|mismatch| &mismatch.parts).map(|part| part.name()).collect::<Vec<_>>(),
        "rules": rules,
        "cut_short": cut_short,
        "followed": mismatch.as_ref().is_some_and(|mismatch| mismatch.is_followed),
        "outcome": app.world().resource::<RunStatus>().outcome,
        "kills": end.kills,
        "level": end.level,
        "build": { "weapons": end.weapons, "upgrades": end.upgrades },
    });
    let verdict = mismatch.as_ref().map_or("the replay matches its checksums".into(), ToString::to_string);
    if args.records.json && mismatch.is_some() {
        note(&verdict);
    }
    let reported = report(
        &outputs,
        args.records.json.then_some(result),
        format!("seed {seed}, {ticks} ticks: {verdict}\nchecksum {checksum}"),
    );
    if mismatch.is_some() { Err(Failure::ReplayDiffers) } else { reported }
}
