//! Recording, seeking and branching, which need the session's inside.

use std::path::Path;

use bevy::prelude::*;
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::json;

use crate::{
    ai::{
        locomotion::Body,
        sim::{Part, Player, SimClock, checksum},
        world::{CellKind, Grid},
    },
    game::{
        replay::{format::encode_start, session::Mismatch, *},
        rules::Input,
    },
};

const BUSY: &str = "
    player.invulnerable = true
    waves = { first_rate = 6, camps = 2 }
    place = [
        { kind = 'seer', alert = true }, { kind = 'wolf', count = 6 }, { kind = 'bat', count = 9 },
        { kind = 'spitter', alert = true }, { kind = 'warden' }, { kind = 'thief' }, { kind = 'sentry', count = 4 },
        { kind = 'ram', alert = true }, { kind = 'hound', count = 9, go_to = [4450, 2250] },
    ]
    kinds.ram = { radius = 70, doors = 'batter' }
    change = [{ at = [2250, 150], period = 0.4 }, { at = [1350, 850], time = 1, period = 1.3 }]";

fn start(rewind: Rewind) -> App {
    let grid = Grid::from_fn(46, 24, |x, y| x % 9 == 4 && y % 8 > 1);
    let mut app = headless_app();
    Session::start(app.world_mut(), Scenario::on_grid(grid, BUSY).unwrap(), rewind);
    app
}

fn record(world: &mut World, path: &Path) {
    Session::record_to(world, Recorder::create(path).unwrap());
}

fn input(heading: u8, flags: u8) -> PlayerInput {
    let movement = Vec2::from_angle(f32::from(heading) / 40.0);
    PlayerInput {
        movement,
        dash: flags & 1 != 0,
        hold_fire: flags & 6 == 0,
        sneak: flags & 12 == 0,
        pick: Some(flags >> 6),
        lure: flags & 8 != 0,
        door: flags & 16 != 0,
        reroll: flags & 32 != 0,
    }
}

/// Returns the checksum after each tick.
fn play(world: &mut World, ticks: u32) -> Vec<u64> {
    let step = |_| {
        let beat = (world.resource::<SimClock>().tick / 40) as u8;
        assert!(Session::step(world, input(beat.wrapping_mul(97), beat.wrapping_mul(59))));
        checksum(world)
    };
    (0..ticks).map(step).collect()
}

fn verify(replay: Replay) -> (Option<Mismatch>, u64) {
    let mut app = headless_app();
    let world = app.world_mut();
    Session::start_replay(world, replay, Rewind::FromStart);
    assert!(Session::seek(world, u32::MAX, u32::MAX));
    assert!(!Session::step(world, default()));
    (world.resource::<Session>().mismatch.clone(), checksum(world))
}

fn an_edit() -> impl Strategy<Value = Edit> {
    prop_oneof![
        (0.0..9.0_f32).prop_map(|wait| Edit::Settings(json!({ "idle": { "wait": wait } }))),
        (1.0..90.0_f32, -50..900).prop_map(|(radius, speed)| Edit::Settings(
            json!({ "kinds": { "bat": { "radius": radius, "speed": speed } } })
        )),
        Just(Edit::Settings(json!({ "kinds": { "aaa": { "pursuit": "flock" } }, "weapons": { "nova": null } }))),
        (prop::sample::select(&["aaa", "hound", "seer"]), 0.0..4600.0_f32, any::<bool>())
            .prop_map(|(kind, x, alert)| Edit::Spawn { kind: kind.into(), at: Vec2::new(x, 1234.5), alert }),
        (0..46, 0..24, prop::sample::select(&CellKind::ALL))
            .prop_map(|(x, y, kind)| Edit::Cell { cell: IVec2::new(x, y), kind }),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..default() })]

    #[test]
    fn whatever_is_recorded_verifies(script in prop::collection::vec((any::<[u8; 2]>(), 1..40_u32, prop::option::of(an_edit())), 1..25)) {
        let (mut app, file) = (start(Rewind::FromStart), tempfile::NamedTempFile::new().unwrap().into_temp_path());
        let world = app.world_mut();
        record(world, &file);
        for ([heading, flags], ticks, edit) in script {
            // A refused edit must leave no trace.
            let _ = edit.map(|edit| Session::edit(world, edit));
            (0..ticks).for_each(|_| _ = Session::step(world, input(heading, flags)));
        }
        Session::stop_recording(world);
        prop_assert_eq!(verify(Replay::load(&file).unwrap()), (None, checksum(world)));
    }
}

fn recorded(ticks: u32) -> (Vec<u8>, Replay) {
    let (mut app, file) = (start(Rewind::FromStart), tempfile::NamedTempFile::new().unwrap().into_temp_path());
    record(app.world_mut(), &file);
    play(app.world_mut(), ticks);
    Session::stop_recording(app.world_mut());
    (std::fs::read(&file).unwrap(), Replay::load(&file).unwrap())
}

#[test]
fn a_replay_cut_at_any_byte_is_a_prefix_of_the_whole() {
    let (bytes, whole) = recorded(400);
    let header = encode_start(&whole.scenario, &whole.tape).len();
    let mut lengths = Vec::new();
    for cut in 0..bytes.len() {
        match Replay::decode(&bytes[..cut], "cut") {
            Ok(replay) => {
                assert!(replay.cut_short && whole.tape.inputs.starts_with(&replay.tape.inputs));
                if !lengths.contains(&replay.ticks()) {
                    lengths.push(replay.ticks());
                    assert_eq!(verify(replay).0, None);
                }
            }
            Err(error) => assert!(cut < header && error.to_string().contains("cut short"), "{cut}: {error}"),
        }
    }
    assert_eq!(lengths, [0, 120, 240, 360]);
}

#[test]
fn damage_to_any_byte_is_noticed() {
    let (bytes, _) = recorded(130);
    for at in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[at] ^= 1 << (at % 8);
        assert!(Replay::decode(&damaged, "damaged").is_err(), "byte {at}");
    }
}

#[test]
fn a_difference_is_named_by_tick_and_part() {
    let (_, mut replay) = recorded(200);
    replay.tape.inputs[70] = Input::default();
    let mismatch = verify(replay.clone()).0.unwrap();
    assert_eq!(mismatch.tick, 120);
    assert!(mismatch.parts.contains(&Part::Bodies) && !mismatch.parts.contains(&Part::Settings));

    replay.rules = 0;
    assert!(replay.warnings()[0].contains("older rules"));
}

#[test]
fn seeking_gives_the_checksum_of_playing_straight_there() {
    let mut app = start(Rewind::FromSnapshots);
    let world = app.world_mut();
    let mut straight = vec![checksum(world)];
    straight.extend(play(world, 700));
    Session::edit(world, Edit::Settings(json!({ "kinds": { "extra": {}, "wolf": { "speed": 99 } } }))).unwrap();
    straight.extend(play(world, 1200));
    for target in [1899, 1250, 0, 1800, 599, 600, 701, 700, 1900] {
        while !Session::seek(world, target, 250) {}
        assert_eq!(checksum(world), straight[target as usize], "tick {target}");
    }
    let session = world.resource::<Session>();
    assert!(session.tampered && session.mismatch.is_none() && session.is_live(1900));
}

#[test]
fn taking_over_branches_and_leaves_the_first_recording_whole() {
    let (mut app, folder) = (start(Rewind::FromSnapshots), tempfile::tempdir().unwrap());
    let (world, [first, branch]) = (app.world_mut(), ["first", "branch"].map(|name| folder.path().join(name)));
    record(world, &first);
    let first_end = *play(world, 700).last().unwrap();
    Session::seek(world, 650, u32::MAX);
    let edit = Edit::Settings(json!({ "player": { "speed": 123 } }));
    assert!(Session::edit(world, edit.clone()).is_err());

    Session::take_over(world);
    record(world, &branch);
    Session::edit(world, edit).unwrap();
    let branch_end = *play(world, 100).last().unwrap();
    Session::stop_recording(world);
    assert_eq!(verify(Replay::load(&first).unwrap()), (None, first_end));
    assert_eq!(verify(Replay::load(&branch).unwrap()), (None, branch_end));
}

#[test]
fn a_restart_leaves_nothing_of_the_run_before() {
    let mut app = start(Rewind::FromSnapshots);
    let world = app.world_mut();
    let (scenario, entities) = (world.resource::<Session>().scenario.clone(), world.entities().len());
    let first = play(world, 300);
    for _ in 0..3 {
        Session::start(world, scenario.clone(), Rewind::FromSnapshots);
        assert_eq!(world.entities().len(), entities);
        assert_eq!(world.query_filtered::<&Body, With<Player>>().iter(world).count(), 1);
        assert_eq!(play(world, 300), first);
    }
}

#[test]
fn a_tail_zeroed_from_any_byte_loses_no_more_than_one_cut_there() {
    let (bytes, _) = recorded(250);
    for from in 0..bytes.len() {
        let zeroed = [&bytes[..from], &vec![0; bytes.len() - from]].concat();
        match (Replay::decode(&zeroed, "zeroed"), Replay::decode(&bytes[..from], "cut")) {
            (Ok(zeroed), Ok(cut)) => assert!(zeroed.cut_short && zeroed.tape == cut.tape, "byte {from}"),
            (Err(error), Err(_)) => assert!(error.to_string().contains("cut short"), "byte {from}: {error}"),
            _ => panic!("only one of them opens at byte {from}"),
        }
    }
}

#[test]
fn a_run_restarted_with_settings_omitted_is_recorded_without_them() {
    let omissions = [
        json!({ "weapons": { "crossbow": { "evolves_to": null } } }),
        json!({ "loadouts": { "ranger": { "weapon": null } } }),
        json!({ "waves": { "groups": { "shamblers": null } } }),
    ];
    for patch in omissions {
        let (mut app, file) = (start(Rewind::FromStart), tempfile::NamedTempFile::new().unwrap().into_temp_path());
        let world = app.world_mut();
        let old = world.resource::<Session>().scenario.clone();
        let scenario = Scenario { settings: old.settings.patched(&patch).unwrap().into(), ..old };
        Session::start(world, scenario, Rewind::FromStart);
        record(world, &file);
        let end = play(world, 70)[69];
        Session::stop_recording(world);
        assert_eq!(verify(Replay::load(&file).unwrap()), (None, end), "{patch}");
    }
}

#[test]
fn a_recording_closed_while_rewound_still_ends_in_a_moment() {
    let (mut app, file) = (start(Rewind::FromSnapshots), tempfile::NamedTempFile::new().unwrap().into_temp_path());
    let world = app.world_mut();
    record(world, &file);
    play(world, 350);
    Session::seek(world, 10, u32::MAX);
    Session::stop_recording(world);
    let keyframes = Replay::load(&file).unwrap().tape.keyframes;
    assert_eq!(keyframes.iter().map(|(tick, _)| *tick).collect::<Vec<_>>(), [300, 350]);
}
