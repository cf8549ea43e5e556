//! The headless commands and their files.

use std::{io::Read, process::Stdio};

use serde_json::json;

use crate::support::*;

#[test]
fn the_checksum_is_the_same_across_processes_and_threads() {
    let folder = Folder::new();
    // Enough enemies for every loop to be split between threads.
    let horde: String = ["hound", "bat", "wolf", "seer", "sentry", "thief"]
        .iter()
        .flat_map(|kind| {
            [true, false].map(|alert| format!("[[place]]\nkind = '{kind}'\ncount = 1500\nalert = {alert}\n"))
        })
        .collect();
    folder.write("horde.toml", format!("level = 'moor'\nplayer.invulnerable = true\n{horde}"));
    let run = |flags: &str| {
        folder.json(&format!("sim --settings horde.toml --bot circle --ticks 40 {flags}"))["checksum"].clone()
    };
    let expected = run("--threads 1");
    assert_eq!([run("--threads 1"), run("--threads 2"), run("--threads 3")], [(); 3].map(|()| expected.clone()));
    assert_ne!(run("--seed 1"), expected);
}

#[test]
fn the_smallest_change_of_state_alters_the_checksum() {
    let faults: [fn(&mut TestGame); 4] = [
        |game| game.of_enemy::<Body>(2).position.x = game.enemies()[1].position.x.next_up(),
        |game| game.of_enemy::<Health>(1).current = game.each::<Health>()[0].current.next_down(),
        |game| game.app.world_mut().resource_mut::<RunStatus>().kills += 1,
        |game| {
            _ = rand::RngCore::next_u32(
                &mut *game.of_enemy::<bevy_rand::prelude::EntropyComponent<bevy_rand::prelude::ChaCha8Rng>>(3),
            )
        },
    ];
    let mut game = TestGame { app: Scenario::parse("").unwrap().into_app() };
    game.run_seconds(1.0);
    for fault in faults {
        let before = game.checksum();
        assert_eq!(game.checksum(), before);
        fault(&mut game);
        assert_ne!(game.checksum(), before);
    }
}

#[test]
fn wording_is_no_part_of_the_checksum_even_with_cards_on_the_table() {
    let checksum_with = |settings: &str| {
        let thief = "kinds.thief = { speed = 0, health = 1 }\nplace = [{ kind = 'thief', at = [300, 250] }]";
        let scene = format!("waves.enabled = false\nplayer.at = [250, 250]\n{thief}\n{settings}");
        let mut game = TestGame::with_settings(open_floor(5, 5), &scene);
        game.run_seconds(1.0);
        assert_eq!(game.status().kills, 1);
        game.checksum()
    };
    let reworded =
        "weapons.crossbow.title = 'Bow'\nupgrades.might.description = 'More'\nloadouts.ranger.description = 'Me'";
    assert_eq!(checksum_with(reworded), checksum_with(""));
    assert_ne!(checksum_with("upgrades.might.per_rank = 0.5"), checksum_with(""));
}

fn corridor_scene() -> Folder {
    let folder = Folder::new();
    folder.write(
        "scene/hall.map",
        "type octile\nheight 2\nwidth 30\nmap\n".to_owned() + &"@".repeat(30) + "\n" + &".".repeat(30),
    );
    let player = "player.at = [1050, 50]\nplayer.route = [[1450, 50], [1050, 50]]\n";
    folder.write(
        "scene/hall.toml",
        format!("level = 'hall.map'\n{HARMLESS}{player}{}", hunter("path", 300.0, at(50.0, 50.0))),
    );
    folder
}

#[test]
fn the_trace_and_events_say_what_happened() {
    let folder = corridor_scene();
    let events = folder.events("--settings scene/hall.toml --ticks 240 --trace trace.csv --trace-every 60");
    let trace = folder.read("trace.csv");
    let rows: Vec<&str> = trace.lines().collect();
    assert_eq!(rows.len(), 11);
    assert_eq!(
        rows[..3],
        ["tick,id,kind,state,x,y,goal_x,goal_y", "0,0,player,player,1050,50,,", "0,1,probe,pursue,50,50,1050,50"]
    );
    assert_eq!(rows[4], "60,1,probe,pursue,350,50,1050,50");
    assert_eq!(
        events[0],
        json!({ "tick": 0, "id": 1, "state": "pursue", "reason": "alert", "at": [50.0, 50.0], "goal": [1050.0, 50.0] })
    );
    assert_eq!((&events[1]["state"], &events[1]["reason"], events.len()), (&json!("attack"), &json!("in_reach"), 2));
}

#[test]
fn the_route_bot_walks_its_loop() {
    let folder = corridor_scene();
    folder.json("sim --settings scene/hall.toml --bot route --ticks 180 --trace trace.csv --trace-every 60");
    let trace = folder.read("trace.csv");
    let xs = trace
        .lines()
        .filter(|row| row.contains("player"))
        .map(|row| row.split(',').nth(4).unwrap().parse::<f32>().unwrap().round());
    assert_eq!(xs.collect::<Vec<_>>(), [1050.0, 1450.0, 1050.0, 1450.0]);
}

#[test]
fn sim_reports_the_documented_keys() {
    let result = corridor_scene().json("sim --settings scene/hall.toml --ticks 30");
    assert_eq!(
        json!([result["seed"], result["ticks"], result["outcome"], result["enemies"], result["kills"]]),
        json!([12345, 30, "running", 1, 0])
    );
    assert!(u64::from_str_radix(result["checksum"].as_str().unwrap(), 16).is_ok());
    assert!(["mean", "p50", "p99", "max"].iter().all(|key| result["tick_ms"][key].is_number()));
}

#[test]
fn sim_reports_who_did_the_harm() {
    let cast = "kinds.dummy = { speed = 0, sight = 0, hearing = 0, health = 15 }\nkinds.ogre = { health = 1e9, damage = 60, mass = 1000 }\n\
                place = [{ kind = 'dummy', at = [150, 50] }, { kind = 'ogre', at = [2950, 50], alert = true }]";
    let folder = Folder::new();
    folder.write("hall.map", ".".repeat(30));
    let scene =
        format!("level = 'hall.map'\nwaves.enabled = false\nplayer.at = [50, 50]\nweapons.crossbow.pierce = 0\n{cast}");
    let early = folder.write("scene.toml", scene).json("sim --settings scene.toml --ticks 180");
    // Two bolts of 11 take only the 15 that the dummy has.
    assert_eq!(
        json!([early["damage_dealt"], early["damage_taken"], early["killer"]]),
        json!([{ "crossbow": 15.0 }, {}, null])
    );
    let end = folder.json("sim --settings scene.toml");
    assert_eq!(
        json!([end["damage_taken"], end["killer"], end["build"]["weapons"]]),
        json!([{ "ogre": 100.0 }, "ogre", { "crossbow": 1 }])
    );
}

#[test]
fn the_route_field_stays_fresh() {
    let folder = Folder::new();
    folder.write(
        "calm.toml",
        format!(
            "{HARMLESS}place = [{{ kind = 'shambler', count = 9, alert = true }}, {{ kind = 'hound', alert = true }}]"
        ),
    );
    let ages = &folder.json("sim --settings calm.toml --bot circle --ticks 600")["field_age"];
    assert!(
        (1..=6).contains(&ages["near"].as_u64().unwrap()) && (7..=60).contains(&ages["far"].as_u64().unwrap()),
        "{ages}"
    );
}

#[test]
fn inspect_describes_a_level_and_routes_its_queries() {
    let folder = Folder::new();
    folder.write("room.map", ".#.#.\n...#.\n");
    folder.write("room.scen", "version 1\n0\troom.map\t5\t2\t0\t0\t2\t0\t4\n0\troom.map\t5\t2\t0\t0\t4\t0\t0\n");
    let result = folder.json("inspect --level room.map --scen room.scen");
    assert_eq!(
        json!([result["width"], result["height"], result["regions"], result["floor_cells"]]),
        json!([5, 2, 2, 7])
    );
    assert_eq!(result["rows"], json!([".@.@.", "...@."]));
    assert_eq!(result["routes"], json!([[[50.0, 150.0], [80.0, 80.0], [220.0, 80.0], [250.0, 150.0]], null]));
}

#[test]
fn outputs_that_clash_are_refused_before_anything_is_written() {
    let folder = corridor_scene();
    let map = folder.read("scene/hall.map");
    let sim = |flags: &str| format!("sim --settings scene/hall.toml --events new.jsonl {flags}");
    folder.assert_refused(&sim("--trace scene/../scene/hall.map"), &["--trace", "also an input"]);
    folder.assert_refused(&sim("--record scene/hall.toml"), &["--record", "also an input"]);
    folder.assert_refused(&sim("--trace ./new.jsonl"), &["same file"]);
    folder.assert_refused(&sim("--trace - --json"), &["stdout"]);
    folder.assert_refused(&sim("--trace nowhere/trace.csv"), &["folder does not exist"]);
    assert!(!folder.path("new.jsonl").exists());
    assert_eq!(folder.read("scene/hall.map"), map);
}

#[test]
fn an_output_that_cannot_be_opened_leaves_the_other_as_it_was() {
    let (folder, too_long) = (corridor_scene(), "x".repeat(300));
    folder.write("old", "kept");
    for flags in [format!("--trace old --events {too_long}"), format!("--trace {too_long} --events old")] {
        folder.assert_refused(&format!("sim --settings scene/hall.toml {flags}"), &["cannot be written"]);
        assert_eq!(folder.read("old"), "kept");
    }
}

#[test]
fn a_stream_on_stdout_is_not_mixed_with_the_summary() {
    let (status, stdout, stderr) = corridor_scene().run("sim --settings scene/hall.toml --ticks 1 --trace -");
    assert_eq!((status, stdout.lines().count()), (0, 5));
    assert!(stderr.contains("checksum"));
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::new();
    let mut child = folder.command("sim --trace -").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_fails_a_trace_and_a_recording() {
    let folder = Folder::new();
    folder.assert_refused("sim --ticks 10 --trace /dev/full", &["/dev/full", "No space"]);
    for ticks in [0, 300] {
        folder.assert_refused(&format!("sim --ticks {ticks} --record /dev/full"), &["/dev/full", "No space"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_a_bot_plays() {
    let folder = Folder::new();
    let (status, stdout, stderr) = folder.write("short.toml", "waves.duration = 2").run("--settings short.toml");
    assert!(status == 0 && stderr.contains("no display") && stdout.contains("won after 120 ticks"), "{stdout}{stderr}");
}

#[test]
fn help_has_examples_and_version_works() {
    let folder = Folder::new();
    assert!(folder.run("--help").1.contains("Examples:"));
    assert_eq!(folder.run("--version").1, format!("topdown-survival {}\n", env!("CARGO_PKG_VERSION")));
}
