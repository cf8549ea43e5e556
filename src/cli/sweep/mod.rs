//! `sweep`: variants of the settings play the same seeds, to tell whether they differ.

mod args;
mod charts;
mod comparison;
mod csv;
mod page;
mod results;
mod run;
mod statistics;
mod variants;

use std::collections::BTreeSet;

pub(super) use args::SweepArgs;

use results::Results;
use run::Run;
use variants::Variant;

use super::{
    batch::run_batch,
    headless::thread_count,
    output::{Failure, check_outputs, check_writable, note, warn, write_whole},
    records::report,
};

/// Every run's result is held until the end.
const MAX_RUNS: usize = 100_000;

pub(super) fn sweep(args: &SweepArgs) -> Result<(), Failure> {
    refuse_single_run_flags(args)?;
    let variants = Variant::all(args)?;
    let jobs = args.seeds.count() * variants.len();
    if jobs > MAX_RUNS {
        let (seeds, count) = (args.seeds, variants.len());
        let message = format!("--seeds {seeds}: {count} variants make {jobs} runs, and the limit is {MAX_RUNS}");
        return Err(Failure::Message(message));
    }
    let files = [("--report", args.report.as_deref()), ("--csv", args.csv.as_deref())];
    let outputs = [files[0], files[1], ("--json", args.json.then_some("-".as_ref()))];
    check_outputs(&variants.iter().flat_map(Variant::inputs).collect::<Vec<_>>(), &outputs)?;
    files.iter().filter_map(|(_, path)| *path).try_for_each(check_writable)?;
    variants.iter().try_for_each(|variant| variant.check_seeds(args.seeds))?;
    warn(variants.iter().flat_map(Variant::warnings).collect::<BTreeSet<_>>());

    // Seed by seed, so that a sweep that is cut short has played every variant alike.
    let runs = run_batch("Sweeping", jobs, thread_count(args.threads), |app, job| {
        Run::play(app, args, &variants[job % variants.len()], job / variants.len())
    });
    let runs: Vec<Run> = runs.into_iter().collect::<Result<_, _>>()?;
    let seeds_done = runs.len() / variants.len();
    if seeds_done == 0 {
        note("Interrupted before every variant had played one seed, so nothing was written.");
        return Err(Failure::Interrupted);
    }
    let results = Results::new(args, variants, runs);
    let is_partial = seeds_done < args.seeds.count();
    if is_partial {
        note(format_args!("Interrupted. Keeping {seeds_done} of {} seeds.", args.seeds.count()));
    }

    // An output that fails must not cost the others.
    let written = [
        args.report.as_deref().map_or(Ok(()), |path| write_whole(path, &page::render(&results))),
        args.csv.as_deref().map_or(Ok(()), |path| write_whole(path, &csv::render(&results))),
        report(&outputs, args.json.then(|| results.to_json()), results.to_text()),
    ];
    written.into_iter().filter(|result| !matches!(result, Err(Failure::PipeClosed))).collect::<Result<(), _>>()?;
    if is_partial { Err(Failure::Interrupted) } else { Ok(()) }
}

fn refuse_single_run_flags(args: &SweepArgs) -> Result<(), Failure> {
    let message = if args.run.seed.is_some() {
        "--seed: a sweep takes its seeds from --seeds"
    } else if args.run.record.is_some() {
        "--record: a sweep plays many runs; --report and --csv give each one's command, to which it can be added"
    } else {
        return Ok(());
    };
    Err(Failure::Message(message.into()))
}
