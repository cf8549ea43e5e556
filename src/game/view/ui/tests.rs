//! Works every menu, and plays, with the events that a gamepad sends.

use std::time::Duration;

use bevy::{
    input::{InputPlugin, gamepad::*},
    state::app::StatesPlugin,
    time::{TimePlugin, TimeUpdateStrategy},
    window::{CursorMoved, FileDragAndDrop, WindowFocused, WindowOccluded},
};

use super::{menu::Item, pages::Page, *};
use crate::{
    ai::sim::SimClock,
    game::{
        replay::{GamePlugin, Session},
        rules::{Offers, Outcome, PlayerTimers, RunStatus, Stealth, player_position},
        settings::SettingsFile,
        view::{
            Launch, Looks, PageRequest, Platform, Screen, input,
            play::{self, Overlay},
            sound,
            stored::{self, DataFolder},
        },
    },
};

use GamepadButton::*;

struct Couch {
    app: App,
    pad: Entity,
    folder: tempfile::TempDir,
}

impl Couch {
    fn at_title() -> Self {
        let (mut app, folder) = (App::new(), tempfile::tempdir().unwrap());
        app.insert_resource(Launch {
            settings: SettingsFile::default(),
            skip_title: false,
            record: None,
            replay: None,
        })
        .insert_resource(DataFolder(Ok(folder.path().to_owned())))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(20)))
        .init_resource::<Looks>()
        .init_resource::<UiScale>()
        .init_resource::<Assets<Image>>()
        .init_resource::<bevy::text::FontAtlasSets>()
        .add_event::<WindowFocused>()
        .add_event::<WindowOccluded>()
        .add_event::<CursorMoved>()
        .add_event::<FileDragAndDrop>()
        .add_plugins((TimePlugin, StatesPlugin, InputPlugin, GamePlugin))
        .add_plugins((input::plugin, stored::plugin, play::plugin, sound::plugin, plugin));
        app.world_mut().spawn((crate::game::view::WorldCamera, Camera::default()));
        let pad = app.world_mut().spawn_empty().id();
        let connection = GamepadConnection::Connected { name: "pad".into(), vendor_id: None, product_id: None };
        app.world_mut().send_event(GamepadConnectionEvent::new(pad, connection));
        let mut couch = Self { app, pad, folder };
        couch.wait(3);
        couch
    }

    fn wait(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.app.update());
    }

    fn press(&mut self, buttons: &[GamepadButton]) {
        for (&button, value) in buttons.iter().flat_map(|button| [(button, 1.0), (button, 0.0)]) {
            let event = RawGamepadButtonChangedEvent::new(self.pad, button, value);
            self.app.world_mut().send_event(RawGamepadEvent::Button(event));
            self.wait(2);
        }
    }

    fn tilt(&mut self, axis: GamepadAxis, value: f32) {
        self.app.world_mut().send_event(RawGamepadEvent::Axis(RawGamepadAxisChangedEvent::new(self.pad, axis, value)));
        self.wait(10);
    }

    /// Steps down to the item that shows this text, and confirms.
    fn choose(&mut self, label: &str) {
        for _ in 0..20 {
            let world = self.app.world_mut();
            let mut items = world.query_filtered::<(&BorderColor, &Children), With<Item>>();
            let (_, parts) =
                items.iter(world).find(|(border, _)| border.0 == crate::game::view::palette::GOLD).unwrap();
            if world.get::<Text>(parts[0]).is_some_and(|text| text.starts_with(label)) {
                return self.press(&[South]);
            }
            self.press(&[DPadDown]);
        }
        panic!("no item is called {label}");
    }

    fn get<R: Resource>(&self) -> &R {
        self.app.world().resource()
    }

    fn await_run(&mut self) {
        while *self.get::<State<Screen>>() != Screen::Run {
            self.wait(1);
        }
        self.wait(2);
    }
}

#[test]
fn a_gamepad_opens_every_page_and_its_options_are_saved() {
    let mut couch = Couch::at_title();
    for page in ["Replays", "Best runs", "Your levels", "Goals", "Options"] {
        couch.choose(page);
        assert_ne!(*couch.get::<Page>(), Page::Closed, "{page}");
        couch.press(&[East]);
        assert_eq!(*couch.get::<Page>(), Page::Closed, "{page}");
    }
    couch.choose("Options");
    // A stick that is held counts once.
    couch.tilt(GamepadAxis::LeftStickX, -1.0);
    couch.tilt(GamepadAxis::LeftStickX, 0.0);
    couch.choose("Screen shake");
    let saved: serde_json::Value =
        serde_json::from_slice(&std::fs::read(couch.folder.path().join("options.json")).unwrap()).unwrap();
    assert_eq!((&saved["volume"], &saved["shake"]), (&60.into(), &false.into()));
}

#[test]
fn a_gamepad_plays_a_run_from_the_title_to_its_replay() {
    let mut couch = Couch::at_title();
    couch.press(&[South]);
    couch.await_run();
    assert_eq!(couch.get::<Session>().scenario.level.name, "citadel");
    let start = player_position(couch.app.world_mut());
    couch.tilt(GamepadAxis::LeftStickX, 0.1);
    assert_eq!(player_position(couch.app.world_mut()), start);
    couch.tilt(GamepadAxis::LeftStickX, -1.0);
    couch.tilt(GamepadAxis::LeftStickX, 0.0);
    assert!(player_position(couch.app.world_mut()).x < start.x - 50.0);
    couch.press(&[West, RightTrigger2]);
    let world = couch.app.world_mut();
    assert!(
        world.query::<&PlayerTimers>().single(world).dash_ready_at > 100
            && world.resource::<Stealth>().lure_ready_at > 0
    );

    world.resource_mut::<Offers>().owed = 1;
    couch.wait(3);
    couch.press(&[North, DPadRight, South]);
    assert_eq!((couch.get::<Offers>().owed, couch.get::<Offers>().rerolls_left(couch.get())), (0, 2));

    couch.press(&[Start]);
    let tick = couch.get::<SimClock>().tick;
    couch.choose("Options");
    couch.press(&[East]);
    assert_eq!((*couch.get::<Overlay>(), couch.get::<SimClock>().tick), (Overlay::Paused, tick));
    couch.press(&[East]);
    assert_eq!(*couch.get::<Overlay>(), Overlay::None);

    couch.app.world_mut().resource_mut::<RunStatus>().outcome = Outcome::Died;
    couch.wait(3);
    ["Title screen", "Replays", "Seed"].into_iter().for_each(|label| couch.choose(label));
    couch.await_run();
    assert!(couch.get::<Session>().is_replay);
}

#[test]
fn in_a_browser_the_title_asks_for_a_file_and_opens_the_settings_among_those_dropped() {
    let mut couch = Couch::at_title();
    couch.app.insert_resource(Platform { is_browser: true });
    let (sender, requests) = std::sync::mpsc::channel();
    couch.app.add_systems(Last, move |mut asked: EventReader<PageRequest>| {
        asked.read().for_each(|&request| sender.send(request).unwrap());
    });
    couch.choose("Replays");
    couch.choose("Open a file");
    assert_eq!(Vec::from_iter(requests.try_iter()), [PageRequest::PickFile]);

    for (name, text) in [("a.map", "...."), ("b.toml", "level = 'a.map'\nseed = 77"), ("c.png", "")] {
        let path_buf = couch.folder.path().join(name);
        std::fs::write(&path_buf, text).unwrap();
        couch.app.world_mut().send_event(FileDragAndDrop::DroppedFile { window: Entity::PLACEHOLDER, path_buf });
    }
    couch.await_run();
    assert_eq!(couch.get::<Session>().scenario.seed(), 77);
}
