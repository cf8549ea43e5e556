//! Drives play through `App::update`, with keys and a clock but no window.

use std::time::Duration;

use bevy::{
    input::{
        ButtonState, InputPlugin,
        keyboard::{Key, KeyboardInput},
    },
    state::app::StatesPlugin,
    time::TimePlugin,
    time::TimeUpdateStrategy,
    window::{WindowFocused, WindowOccluded},
};

use super::*;
use crate::{
    ai::world::{CellKind, Grid},
    game::{
        replay::{Edit, GamePlugin, Replay},
        rules::PlayerInput,
        settings::SettingsFile,
        view::{
            Launch, input,
            stored::{self, DataFolder},
        },
    },
};

struct Game {
    app: App,
    folder: tempfile::TempDir,
}

impl Game {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("room.map"), "......\n".repeat(6)).unwrap();
        let text = "level = 'room.map'\nplayer.dash_cooldown = 0\nwaves.enabled = false";
        let settings = SettingsFile::parse(text, Some(&folder.path().join("scene.toml"))).unwrap();
        let record = Some(folder.path().join("run.replay"));
        let mut app = App::new();
        app.insert_resource(Launch { settings, skip_title: true, record, replay: None })
            .insert_resource(DataFolder(Ok(folder.path().to_owned())))
            .add_event::<WindowFocused>()
            .add_event::<WindowOccluded>()
            .add_plugins((TimePlugin, StatesPlugin, InputPlugin, GamePlugin, input::plugin, stored::plugin, plugin));
        let mut game = Self { app, folder };
        while *game.app.world().resource::<State<Screen>>() != Screen::Run {
            game.frame(0.0);
        }
        game
    }

    /// Returns the number of dashes begun.
    fn frame(&mut self, seconds: f32) -> usize {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(seconds))).update();
        let mut events = self.app.world_mut().resource_mut::<Events<Happened>>();
        events.drain().filter(|Happened(what)| matches!(what, GameEvent::Dashed { .. })).count()
    }

    /// On a layout on which the key types `text`.
    fn send(&mut self, key_code: KeyCode, text: &str, state: ButtonState) {
        let (logical_key, window) = (Key::Character(text.into()), Entity::PLACEHOLDER);
        self.app.world_mut().send_event(KeyboardInput { key_code, logical_key, state, repeat: false, window });
    }

    fn press(&mut self, key: KeyCode) {
        self.send(key, "", ButtonState::Pressed);
    }

    fn tap(&mut self, key: KeyCode) {
        self.press(key);
        self.send(key, "", ButtonState::Released);
    }

    fn tick(&self) -> u32 {
        self.app.world().resource::<SimClock>().tick
    }
}

#[test]
fn one_tap_is_one_dash_and_a_second_is_sixty_ticks_at_any_frame_rate() {
    for rate in [30, 60, 240] {
        let mut game = Game::new();
        game.tap(KeyCode::Space);
        assert_eq!((0..rate).map(|_| game.frame(1.0 / rate as f32)).sum::<usize>(), 1, "{rate}");
        assert!(game.tick().abs_diff(60) <= 1, "{rate}");
    }
}

#[test]
fn a_stall_does_not_fast_forward() {
    let mut game = Game::new();
    for seconds in [2.0, 0.0, 0.0] {
        game.frame(seconds);
    }
    assert_eq!(game.tick(), 15);
}

#[test]
fn typing_in_the_panel_does_not_move_the_player() {
    let mut game = Game::new();
    game.press(KeyCode::KeyW);
    for (keyboard, movement) in [(true, Vec2::ZERO), (false, Vec2::Y)] {
        game.app.insert_resource(InputCapture { keyboard, ..default() });
        game.frame(0.1);
        assert_eq!(game.app.world().resource::<PlayerInput>().movement, movement);
    }
}

#[test]
fn cards_stop_time_and_ignore_a_key_that_was_already_held() {
    let mut game = Game::new();
    game.press(KeyCode::Digit1);
    game.app.world_mut().resource_mut::<Offers>().owed = 1;
    for _ in 0..3 {
        game.frame(0.1);
    }
    assert_eq!(game.tick(), 1);
    game.tap(KeyCode::Digit2);
    game.frame(0.1);
    assert_eq!(game.app.world().resource::<Offers>().owed, 0);
}

#[test]
fn losing_focus_pauses_and_a_restart_records_to_the_next_free_name() {
    let mut game = Game::new();
    let folder = game.folder.path().to_owned();
    std::fs::write(folder.join("run-2.replay"), "notes").unwrap();
    for (focused, overlay) in [(false, Overlay::None), (true, Overlay::None), (false, Overlay::Paused)] {
        game.app.world_mut().send_event(WindowFocused { window: Entity::PLACEHOLDER, focused });
        game.frame(0.0);
        assert_eq!(*game.app.world().resource::<Overlay>(), overlay);
    }
    game.frame(0.1);
    assert_eq!(game.tick(), 0);

    game.tap(KeyCode::KeyR);
    game.frame(0.0);
    game.frame(0.1);
    game.app.world_mut().send_event(AppExit::Success);
    game.frame(0.0);
    let [first, second] = ["run.replay", "run-3.replay"].map(|name| Replay::load(&folder.join(name)).unwrap());
    assert!(!first.cut_short && !second.cut_short && second.ticks() > 0);
    assert_eq!(first.scenario.seed(), second.scenario.seed());
    assert_eq!(std::fs::read_to_string(folder.join("run-2.replay")).unwrap(), "notes");
}

#[test]
fn a_window_that_was_hidden_pauses_even_with_the_lab_open() {
    let mut game = Game::new();
    game.app.insert_resource(InputCapture { panel_open: true, ..default() });
    let hide_and_show = [true, false].map(|occluded| WindowOccluded { window: Entity::PLACEHOLDER, occluded });
    game.app.world_mut().send_event_batch(hide_and_show);
    game.frame(0.2);
    assert_eq!((*game.app.world().resource::<Overlay>(), game.tick()), (Overlay::Paused, 0));
}

#[test]
fn c_holds_fire_too_until_it_is_given_to_another_control() {
    let mut game = Game::new();
    game.press(KeyCode::KeyC);
    for (holds_fire, label) in [(true, "Shift or C"), (false, "Shift")] {
        game.frame(0.1);
        let world = game.app.world_mut();
        assert_eq!(world.resource::<PlayerInput>().hold_fire, holds_fire);
        assert_eq!(input::label_of(input::Control::HoldFire, world), label);
        world.resource_mut::<stored::Options>().keys.bind(input::Control::Lure, KeyCode::KeyC);
    }
}

#[test]
fn a_restart_keeps_what_was_painted_and_forgets_what_play_did() {
    let mut game = Game::new();
    Session::edit(game.app.world_mut(), Edit::Cell { cell: IVec2::ZERO, kind: CellKind::Door }).unwrap();
    for _ in 0..2 {
        game.frame(0.1);
        game.app.world_mut().resource_mut::<Grid>().set(IVec2::ZERO, CellKind::OpenDoor);
        game.app.world_mut().send_event(Restart { seed: Some(3) });
        game.frame(0.0);
        while game.app.world().contains_resource::<Baking>() {
            game.frame(0.0);
        }
        game.frame(0.0);
        assert_eq!(game.app.world().resource::<Grid>().rows()[5], "+.....");
        assert!(game.tick() <= 1 && game.app.world().resource::<Session>().tampered);
    }
}

#[test]
fn on_dvorak_p_pauses_and_resumes_and_the_keys_of_wasd_still_move() {
    let mut game = Game::new();
    for overlay in [Overlay::Paused, Overlay::None] {
        game.send(KeyCode::KeyR, "p", ButtonState::Pressed);
        game.send(KeyCode::KeyR, "p", ButtonState::Released);
        game.frame(0.0);
        assert_eq!(*game.app.world().resource::<Overlay>(), overlay);
        assert!(game.app.world().resource::<Events<Restart>>().is_empty());
    }
    game.send(KeyCode::KeyW, ",", ButtonState::Pressed);
    game.frame(0.1);
    assert_eq!(game.app.world().resource::<PlayerInput>().movement, Vec2::Y);
    assert_eq!(input::label_of(input::Control::Up, game.app.world()), ",");
}

#[test]
fn a_reroll_deals_other_cards_three_times_and_no_more() {
    let mut game = Game::new();
    game.app.world_mut().resource_mut::<Offers>().owed = 1;
    game.frame(0.1);
    for is_left in [true, true, true, false] {
        let before = game.app.world().resource::<Offers>().cards.clone();
        game.tap(KeyCode::KeyR);
        game.frame(0.1);
        let after = &game.app.world().resource::<Offers>().cards;
        assert_eq!(after.iter().filter(|card| before.contains(card)).count(), if is_left { 0 } else { 3 });
    }
}

#[test]
fn a_standard_win_opens_the_next_tier_and_a_met_goal_its_weapon() {
    let mut game = Game::new();
    start_run(game.app.world_mut(), SettingsFile::parse("level = 'moor'", None).unwrap());
    while game.app.world().resource::<Session>().scenario.level.name != "moor" {
        game.frame(0.0);
    }
    game.frame(0.0);
    game.app.world_mut().resource_mut::<crate::game::rules::Stealth>().unseen_chests = 5;
    game.app.world_mut().resource_mut::<RunStatus>().outcome = Outcome::Won;
    game.frame(0.0);
    let opened = vec!["Hard".into(), "Frost bell".into()];
    assert_eq!(*game.app.world().resource::<Standing>(), Standing::Counted { place: Some(1), opened });
    assert!(std::fs::read_to_string(game.folder.path().join("progress.json")).unwrap().contains("frost-bell"));
}
