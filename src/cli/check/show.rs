//! Opens the window on a scene's fault.

use super::Case;
use crate::{
    ai::sim::TICKS_PER_SECOND,
    cli::{
        output::{Failure, note},
        window,
    },
    game::{
        lab::LEAD_IN,
        replay::{Recorder, Replay, Scenario, Session, headless_app},
        settings::SettingsFile,
        view::Launch,
    },
};

/// The run goes on for this many ticks past the scene's own end, which is its fault.
const AFTERMATH: u32 = 5 * TICKS_PER_SECOND;

/// The bot plays with no window first, and the window gets its replay.
pub(in crate::cli) fn show_fault(settings: SettingsFile, scenario: Scenario) -> Result<(), Failure> {
    let unwritable = |error| Failure::Message(format!("the bot's run cannot be kept in the temporary folder: {error}"));
    let (file, mut app, mut case) =
        (tempfile::NamedTempFile::new().map_err(unwritable)?.into_temp_path(), headless_app(), Case::of(scenario));
    case.bot().map_err(|fault| settings.error(&fault))?;
    let last_tick = case.ticks;
    case.ticks = case.ticks.saturating_add(AFTERMATH);
    let mut recorder = Some(Recorder::create(&file)?);
    let mut faults = case.play(&mut app, None, |world| {
        recorder.take().into_iter().for_each(|recorder| Session::record_to(world, recorder))
    });
    Session::stop_recording(app.world_mut());

    // The scene's own fault is the last before the aftermath.
    let own = faults.iter().rposition(|fault| fault.tick <= last_tick).unwrap_or(0);
    faults.truncate(own + 1);
    note(faults.last().map_or("The watchdogs find no fault in this scene now.".into(), ToString::to_string));
    let from = faults.last().map_or(0, |fault| fault.tick.saturating_sub(LEAD_IN));
    let launch = Launch { settings, skip_title: true, record: None, replay: Some((Replay::load(&file)?, from)) };
    drop(file);
    window::open_on_faults(launch, faults)
}
