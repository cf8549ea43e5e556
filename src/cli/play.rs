//! The bare command.

use clap::Parser;

use super::{
    args::{RunArgs, SimArgs},
    check::show_fault,
    output::{Failure, check_outputs, note, warn},
    simulate::{inputs_of, simulate},
    window,
};
use crate::game::{
    replay::{Recorder, Scenario},
    view::Launch,
};

pub(super) fn play(args: &RunArgs) -> Result<(), Failure> {
    // Bad input is refused here, before a window opens.
    let settings = args.settings()?;
    let scenario = Scenario::open(&settings)?;
    if !window::has_display() {
        note(
            "There is no display, so the `kite` bot plays a run with no window. To play, run this on a desktop with Wayland or X11.",
        );
        return simulate(&SimArgs { run: args.clone(), ..SimArgs::parse_from(["sim", "--bot", "kite"]) });
    }
    if settings.settings.check.shows_fault && args.record.is_none() {
        return show_fault(settings, scenario);
    }
    check_outputs(&inputs_of(args, &scenario), &[("--record", args.record.as_deref())])?;
    args.record.as_deref().map_or(Ok(()), Recorder::check_target)?;
    warn(&scenario.level.warnings);
    let skip_title = args.seed.is_some() || args.level.is_some() || args.settings.is_some() || !args.set.is_empty();
    window::open(Launch { settings, skip_title, record: args.record.clone(), replay: None })
}
