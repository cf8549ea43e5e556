//! `duel`: how long each pursuit style takes to catch each kind of prey.

mod bout;
mod trails;

use serde_json::json;

use bout::{Arena, Bout, Runner, SEEDS, TIME_LIMIT};

use super::{
    args::DuelArgs,
    output::{Failure, Output, Progress, check_outputs},
    records::report,
};
use crate::{ai::decisions::BUILT_IN_STYLES, game::replay::headless_app};

/// `evade` is prey, and catches nothing.
fn hunters() -> impl Iterator<Item = &'static str> {
    BUILT_IN_STYLES.into_iter().filter(|&style| style != "evade")
}

pub(super) fn duel(args: &DuelArgs) -> Result<(), Failure> {
    let outputs = [("--trails", args.trails.as_deref()), ("--json", args.json.then_some("-".as_ref()))];
    check_outputs(&[], &outputs)?;
    let mut app = headless_app();
    if let Some(path) = &args.trails {
        let mut picture = Output::create(path)?;
        picture.write(&trails::draw(&mut app))?;
        picture.finish()?;
    }

    let (progress, total) = (Progress::new("Duelling"), Arena::ALL.len() * hunters().count() * Runner::ALL.len());
    let mut results = Vec::new();
    let mut text = format!(
        "Mean seconds to catch over {SEEDS} seeds. An escape counts as {TIME_LIMIT} s; escapes are in brackets."
    );
    for arena in Arena::ALL {
        text += &format!("\n\n{:<18}", arena.name());
        text.extend(Runner::ALL.map(|prey| format!("{:>11}", prey.name())));
        for style in hunters() {
            text += &format!("\n{style:<18}");
            for prey in Runner::ALL {
                let times: Vec<Option<f32>> =
                    (0..SEEDS).map(|seed| Bout { arena, style, prey, seed }.fight(&mut app, |_, _| {})).collect();
                let mean =
                    times.iter().map(|time| f64::from(time.unwrap_or(TIME_LIMIT))).sum::<f64>() / f64::from(SEEDS);
                let escapes = times.iter().filter(|time| time.is_none()).count();
                text += &format!(
                    "{:>11}",
                    if escapes > 0 { format!("({escapes}) {mean:.1}") } else { format!("{mean:.1}") }
                );
                let mean = (mean * 100.0).round() / 100.0;
                results.push(json!({ "arena": arena.name(), "style": style, "prey": prey.name(), "mean_seconds": mean, "escapes": escapes }));
                progress.show(results.len(), total);
            }
        }
    }
    drop(progress);
    report(&outputs, args.json.then(|| json!({ "seeds": SEEDS, "time_limit": TIME_LIMIT, "results": results })), text)
}
