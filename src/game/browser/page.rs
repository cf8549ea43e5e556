//! Carries files, notices and requests between the game and its page, on every frame.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use bevy::prelude::*;
use wasm_bindgen::prelude::*;

use super::link::query_of;
use crate::{
    game::{
        replay::Session,
        settings::Tuning,
        view::{Overlay, PageRequest, Platform, Screen, Toast, level_title},
        window::TITLE,
    },
    platform::disk,
};

#[wasm_bindgen(raw_module = "./files.js")]
extern "C" {
    /// A file that was stored, changed by another tab, dropped or picked.
    type Arrival;
    #[wasm_bindgen(method, getter)]
    fn path(this: &Arrival) -> String;
    /// `None` if it has been removed.
    #[wasm_bindgen(method, getter)]
    fn bytes(this: &Arrival) -> Option<Vec<u8>>;
    /// In milliseconds since 1970.
    #[wasm_bindgen(method, getter)]
    fn modified(this: &Arrival) -> f64;

    #[wasm_bindgen(js_name = takeArrivals)]
    fn take_arrivals() -> Vec<Arrival>;
    fn store(path: &str, bytes: Option<Vec<u8>>);
    fn download(name: &str, bytes: Vec<u8>);
    fn pick();
}

#[wasm_bindgen(raw_module = "./page.js")]
extern "C" {
    #[wasm_bindgen(js_name = takeNotices)]
    fn take_notices() -> Vec<String>;
    fn announce(notice: &str);
    #[wasm_bindgen(js_name = showGame)]
    fn show_game(title: &str);
    #[wasm_bindgen(js_name = copyLink)]
    fn copy_link(query: &str);
}

pub(super) fn plugin(app: &mut App) {
    // The stored options must be there before the first frame reads them.
    receive(app.world_mut());
    app.insert_resource(Platform { is_browser: true })
        .add_systems(First, receive)
        .add_systems(Last, (hand_over_files, pass_on_requests, describe));
}

fn is_stored(path: &Path) -> bool {
    disk::data_folder().is_ok_and(|folder| path.starts_with(folder))
}

fn receive(world: &mut World) {
    for arrival in take_arrivals() {
        let path = PathBuf::from(arrival.path());
        disk::adopt(&path, arrival.bytes(), Duration::from_millis(arrival.modified() as u64));
        if !is_stored(&path) {
            world.send_event(FileDragAndDrop::DroppedFile { window: Entity::PLACEHOLDER, path_buf: path });
        }
    }
    world.send_event_batch(take_notices().into_iter().map(Toast));
}

/// What is written outside the data folder is for the user, and so it downloads.
fn hand_over_files() {
    for (path, bytes) in disk::take_changes() {
        if is_stored(&path) {
            store(&path.to_string_lossy(), bytes);
        } else if let Some((name, bytes)) = path.file_name().zip(bytes) {
            download(&name.to_string_lossy(), bytes);
        }
    }
}

fn pass_on_requests(
    mut requests: EventReader<PageRequest>,
    mut toasts: EventWriter<Toast>,
    (session, tuning): (Option<Res<Session>>, Option<Res<Tuning>>),
) {
    for request in requests.read() {
        match (request, session.as_ref().zip(tuning.as_ref())) {
            (PageRequest::PickFile, _) => pick(),
            (PageRequest::CopyLink, Some((session, tuning))) => match query_of(session.scenario.seed(), tuning) {
                Ok(query) => copy_link(&query),
                Err(cause) => _ = toasts.send(Toast(cause)),
            },
            (PageRequest::CopyLink, None) => {}
        }
    }
}

/// A canvas tells a tab bar or a screen reader nothing.
fn describe(
    mut toasts: EventReader<Toast>,
    (screen, overlay, session): (Res<State<Screen>>, Res<Overlay>, Option<Res<Session>>),
) {
    toasts.read().for_each(|Toast(notice)| announce(notice));
    show_game(&match (screen.get(), session) {
        (Screen::Lesson(lesson), _) => format!("Lesson: {lesson:?} · {TITLE}"),
        (Screen::Run, Some(session)) => {
            let pause = if *overlay == Overlay::Paused { "Paused · " } else { "" };
            let replay = if session.is_replay { "Replay · " } else { "" };
            let (level, seed) = (level_title(&session.scenario.level.name), session.scenario.seed());
            format!("{pause}{replay}{level}, seed {seed} · {TITLE}")
        }
        _ => TITLE.into(),
    });
}
