//! What the page can start: the game, or a check of a replay.

use bevy::prelude::*;
use serde_json::json;

use super::{
    link::{Destination, destination_of},
    page,
};
use crate::{
    ai::{files::InputError, sim::checksum},
    game::{
        replay::{Replay, Rewind, Session, headless_app},
        rules::RunStatus,
        view::{Launch, Screen, Toast},
        window::windowed_app,
    },
};

/// Starts the game on the canvas `#game`, at what the query of the page's address names.
pub fn play_in_page(query: &str) {
    let destination = destination_of(query);
    let (settings, skip_title) = match &destination {
        Ok(Destination::Run(settings)) => ((**settings).clone().into(), true),
        _ => default(),
    };
    // The page chooses which keys the browser keeps.
    let window = Window {
        canvas: Some("#game".into()),
        fit_canvas_to_parent: true,
        prevent_default_event_handling: false,
        ..default()
    };
    let mut app = windowed_app(Launch { settings, skip_title, record: None, replay: None }, window);
    let world = app.add_plugins(page::plugin).world_mut();
    match destination {
        Ok(Destination::Lesson(lesson)) => world.resource_mut::<NextState<Screen>>().set(Screen::Lesson(lesson)),
        Ok(_) => {}
        Err(error) => _ = world.send_event(Toast(error.to_string())),
    }
    app.run();
}

/// Plays a replay with no window, and gives the chief keys of `replay --json`.
pub fn verify_in_page(replay: &[u8]) -> Result<String, InputError> {
    let (replay, mut app) = (Replay::decode(replay, "the replay")?, headless_app());
    let ticks = replay.ticks();
    Session::start_replay(app.world_mut(), replay, Rewind::FromStart);
    (0..ticks).for_each(|_| app.update());
    let world = app.world_mut();
    let result = json!({
        "ticks": ticks,
        "checksum": format!("{:016x}", checksum(world)),
        "first_mismatch": world.resource::<Session>().mismatch.as_ref().map(|mismatch| mismatch.tick),
        "outcome": world.resource::<RunStatus>().outcome,
    });
    Ok(result.to_string())
}
