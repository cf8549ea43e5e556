//! Replays under rules that are changed on purpose.

use bevy::prelude::*;

use crate::{
    ai::{
        sim::{Health, SimClock, SimStage, SimTick, checksum},
        world::Grid,
    },
    game::{
        replay::*,
        rules::{Offers, Outcome, PlayerTimers, RunStatus},
    },
};

const WON: &str = "player.health = 3000\nwaves = { duration = 21.5, first_rate = 9, camps = 1 }\nmoment.picks = 6";
const DIED: &str = "player.health = 200\nplayer.armed = false\nwaves = { first_rate = 25, camps = 1 }";

type Rules = fn(&mut World);

/// The player cannot last a second.
fn deadly(world: &mut World) {
    world.query_filtered::<&mut Health, With<PlayerTimers>>().single_mut(world).current = 0.0;
    world.resource_mut::<RunStatus>().outcome = Outcome::Died;
}

/// Nothing hurts, and the same picks take other cards.
fn gentle(world: &mut World) {
    world.query::<&mut PlayerTimers>().single_mut(world).safe_until = u32::MAX;
    world.resource_mut::<Offers>().cards.reverse();
}

fn step(world: &mut World) -> bool {
    let tick = world.resource::<SimClock>().tick;
    let movement = Vec2::from_angle(tick as f32 / 50.0);
    Session::step(world, PlayerInput { movement, pick: (tick % 100 == 9).then_some(0), ..default() })
}

/// Plays to the end, and returns the replay with the moment after each tick.
fn record(settings: &str) -> (Replay, Vec<Keyframe>) {
    let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    let grid = Grid::from_fn(40, 24, |x, y| x % 9 == 4 && y % 8 > 4);
    let mut app = Scenario::on_grid(grid, settings).unwrap().into_app();
    let world = app.world_mut();
    Session::record_to(world, Recorder::create(&file).unwrap());
    let mut moments = vec![Keyframe::of(world)];
    while step(world) {
        moments.push(Keyframe::of(world));
    }
    Session::stop_recording(world);
    (Replay::load(&file).unwrap(), moments)
}

fn watch(replay: Replay, rules: Rules) -> App {
    let mut app = headless_app();
    app.add_systems(SimTick, rules.after(SimStage::Finish));
    Session::start_replay(app.world_mut(), replay, Rewind::FromSnapshots);
    app
}

#[test]
fn under_other_rules_a_replay_meets_each_moment_and_ends_as_it_did() {
    for (settings, outcome, rules) in
        [(WON, Outcome::Won, deadly as Rules), (WON, Outcome::Won, gentle), (DIED, Outcome::Died, gentle)]
    {
        let (replay, recorded) = record(settings);
        let (end, mut app) = (replay.ticks(), watch(replay, rules));
        let world = app.world_mut();
        assert!(end > 300 && recorded[end as usize].outcome == outcome);
        for tick in 1..=end {
            assert!(step(world));
            assert_eq!(world.resource::<RunStatus>().outcome != Outcome::Running, tick == end, "tick {tick}");
            if tick % 300 == 0 || tick == end {
                assert_eq!(Keyframe::of(world), recorded[tick as usize], "tick {tick}");
            }
        }
        let session = world.resource::<Session>();
        assert!(session.mismatch.as_ref().unwrap().is_followed && session.problems.is_empty());
    }
}

#[test]
fn a_seek_in_a_followed_replay_gives_what_playing_straight_there_does() {
    let mut app = watch(record(WON).0, gentle);
    let world = app.world_mut();
    let mut straight = vec![checksum(world)];
    while step(world) {
        straight.push(checksum(world));
    }
    for target in [30, 1290, 601, 600, 299, 0, 900] {
        Session::seek(world, target, u32::MAX);
        assert_eq!(checksum(world), straight[target as usize], "tick {target}");
    }
}

#[test]
fn a_branch_from_a_followed_replay_is_live_and_plays_back_exactly() {
    let replay = record(WON).0;
    for (from, more) in [(600, 400), (700, 0), (701, 130)] {
        let (mut app, file) = (watch(replay.clone(), gentle), tempfile::NamedTempFile::new().unwrap().into_temp_path());
        let world = app.world_mut();
        Session::seek(world, from, u32::MAX);
        Session::take_over(world);
        Session::record_to(world, Recorder::create(&file).unwrap());
        (0..more).for_each(|_| assert!(Session::step(world, default())));
        Session::stop_recording(world);

        let mut again = watch(Replay::load(&file).unwrap(), gentle);
        Session::seek(again.world_mut(), u32::MAX, u32::MAX);
        assert_eq!(again.world().resource::<Session>().mismatch, None);
        assert_eq!(checksum(again.world_mut()), checksum(world));
    }
}

#[test]
fn a_moment_that_cannot_be_read_is_reported_and_the_next_one_is_met() {
    let (mut replay, recorded) = record(WON);
    replay.tape.keyframes[0].1.truncate(9);
    let mut app = watch(replay, gentle);
    Session::seek(app.world_mut(), 600, u32::MAX);
    assert!(app.world().resource::<Session>().problems[0].to_string().contains("tick 300"));
    assert_eq!(Keyframe::of(app.world_mut()), recorded[600]);
}
