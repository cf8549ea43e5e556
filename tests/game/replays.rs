//! Recording and verifying, through the binary.

use std::{
    fs,
    io::{BufRead, BufReader, Read},
    process::Stdio,
};

use serde_json::Value;

use crate::support::*;

/// The pin on the rules. `docs/architecture.md` says how to record it again.
const PINNED: &[u8] = include_bytes!("../samples/pinned.replay");
/// Never recorded again: it proves that format 1 still opens.
const FORMAT_1: &[u8] = include_bytes!("../samples/replay-v1.replay");
/// Nor is this, with the end that `sim --json` gave it.
const FORMAT_2: &[u8] = include_bytes!("../samples/replay-v2.replay");
const FORMAT_2_END: &str = include_str!("../samples/replay-v2.json");
const FORMAT_3: &[u8] = include_bytes!("../samples/replay-v3.replay");
const ENDING: [&str; 5] = ["ticks", "outcome", "kills", "level", "build"];

#[test]
fn the_rules_have_not_changed_without_a_new_revision() {
    let (status, stdout, stderr) = Folder::new().write("pinned", PINNED).run("replay pinned --verify");
    assert_eq!((status, stderr.as_str()), (0, ""), "{stdout}");
}

#[test]
fn a_format_1_replay_opens_whole() {
    let (status, stdout, stderr) = Folder::new().write("old", FORMAT_1).run("replay old --verify --json");
    let result: Value = serde_json::from_str(&stdout).unwrap();
    assert_eq!((&result["seed"], &result["ticks"], &result["cut_short"]), (&5.into(), &600.into(), &false.into()));
    assert!(status < 2 && stderr.contains("may play differently") && stderr.contains("2234c5e"), "{stderr}");
}

#[test]
fn a_format_3_replay_opens_whole() {
    let (status, stdout, stderr) = Folder::new().write("old", FORMAT_3).run("replay old --verify --json");
    let result: Value = serde_json::from_str(&stdout).unwrap();
    assert_eq!((&result["seed"], &result["ticks"], &result["cut_short"]), (&3.into(), &900.into(), &false.into()));
    assert!(status < 2, "{stderr}");
}

#[test]
fn a_run_with_sneaking_in_it_verifies() {
    let folder = Folder::new();
    let scene = "waves.enabled = false\nplayer = { at = [1050, 1050], armed = false }\nlevel = 'yard.map'\n\
                 kinds.post = { speed = 0, sight = 0, hearing = 0 }\nplace = [{ kind = 'post', count = 20 }]";
    folder.write("yard.map", vec![".".repeat(40); 40].join("\n")).write("yard.toml", scene);
    let play = |flags: &str| folder.json(&format!("sim --settings yard.toml --bot sneak --ticks 600 {flags}"));
    play("--record run --trace slow.csv");
    play("--set stealth.sneak_pace=1 --trace quick.csv");
    assert!(folder.read("slow.csv") != folder.read("quick.csv"), "it never sneaked");
    assert_eq!(folder.json("replay run --verify")["first_mismatch"], Value::Null);
}

#[test]
fn a_replay_needs_no_other_file_and_gives_the_same_trace_and_events() {
    let folder = Folder::new();
    folder
        .write("yard.map", vec![".".repeat(50); 30].join("\n"))
        .write("yard.toml", "level = 'yard.map'\nidle.wait = 1");
    let played =
        folder.json("sim --settings yard.toml --bot kite --ticks 1000 --record run --trace a.csv --events a.jsonl");
    fs::remove_file(folder.path("yard.map")).and(fs::remove_file(folder.path("yard.toml"))).unwrap();
    let replayed = folder.json("replay run --verify --trace b.csv --events b.jsonl");
    assert_eq!((&replayed["ticks"], &replayed["checksum"]), (&played["ticks"], &played["checksum"]));
    assert_eq!(replayed["first_mismatch"], Value::Null);
    assert!(folder.read("a.csv") == folder.read("b.csv") && folder.read("a.jsonl") == folder.read("b.jsonl"));
}

#[test]
fn ten_minutes_take_under_200_kb() {
    let folder = Folder::new();
    // The circle bot turns on every tick, which is the worst case for size.
    folder.write("calm.toml", HARMLESS).json("sim --settings calm.toml --bot circle --record run");
    assert!(fs::metadata(folder.path("run")).unwrap().len() < 200_000);
}

#[test]
fn a_replay_that_was_cut_short_says_so_and_plays() {
    let (status, stdout, stderr) =
        Folder::new().write("cut", &FORMAT_1[..FORMAT_1.len() - 40]).run("replay cut --verify");
    assert!(status < 2 && stderr.contains("cut short") && stdout.contains("480 ticks"), "{stdout}{stderr}");
}

#[test]
fn damaged_newer_and_foreign_files_are_refused() {
    let folder = Folder::new();
    let changed = |at: usize| [&FORMAT_1[..at], &[FORMAT_1[at] ^ 8], &FORMAT_1[at + 1..]].concat();
    folder.write("bad", changed(FORMAT_1.len() - 5)).assert_refused("replay bad --verify", &["bad: byte ", "damaged"]);
    folder.write("new", changed(10)).assert_refused("replay new --verify", &["format 9", "update the game"]);
    folder.write("notes", "shopping list").assert_refused("replay notes --verify", &["notes", "not a replay"]);
}

#[test]
fn recording_replaces_a_replay_and_nothing_else() {
    let folder = Folder::new();
    folder.write("notes", "shopping list").assert_refused("sim --record notes", &["notes", "not a replay"]);
    assert_eq!(folder.read("notes"), "shopping list");
    folder.write("old", FORMAT_1).json("sim --ticks 7 --record old");
    assert_eq!(folder.json("replay old --verify")["ticks"], 7);
}

#[test]
fn a_format_2_replay_ends_as_it_was_recorded_under_any_rules() {
    let (status, stdout, stderr) = Folder::new().write("old", FORMAT_2).run("replay old --verify --json");
    let result: Value = serde_json::from_str(&stdout).unwrap();
    assert!(status < 2 && !stderr.contains("passed over") && result["cut_short"] == false, "{stderr}");
    let recorded: Value = serde_json::from_str(FORMAT_2_END).unwrap();
    assert_eq!(ENDING.map(|key| &result[key]), ENDING.map(|key| &recorded[key]));
}

/// The replay as another revision would have recorded it, in which `path` had another value.
fn from_other_rules(replay: &[u8], path: &str, value: Value) -> Vec<u8> {
    let end = 26 + u32::from_le_bytes(replay[14..18].try_into().unwrap()) as usize;
    let mut header: Value = serde_json::from_reader(flate2::read::DeflateDecoder::new(&replay[26..end])).unwrap();
    header["rules"] = 99.into();
    *header.pointer_mut(path).unwrap() = value;
    let (text, mut packed) = (header.to_string(), Vec::new());
    flate2::read::DeflateEncoder::new(text.as_bytes(), default()).read_to_end(&mut packed).unwrap();
    let length = (packed.len() as u32).to_le_bytes();
    let [length_crc, crc] = [&length[..], &packed].map(|bytes| crc32fast::hash(bytes).to_le_bytes());
    [&replay[..14], &length, &length_crc, &crc, &packed, &replay[end..]].concat()
}

#[test]
fn under_other_rules_a_replay_says_so_and_follows_the_player() {
    let folder = Folder::new();
    let played = folder.json("sim --bot kite --ticks 1600 --record run --trace a.csv --trace-every 300");
    folder
        .write("other", from_other_rules(&fs::read(folder.path("run")).unwrap(), "/settings/player/speed", 90.into()));
    let (status, stdout, stderr) = folder.run("replay other --verify --json --trace b.csv --trace-every 300");
    assert!(status == 1 && stderr.contains("revision 99") && stderr.contains("follows the recorded run"), "{stderr}");
    let result: Value = serde_json::from_str(&stdout).unwrap();
    assert_eq!(result["followed"], true);
    assert_eq!(ENDING.map(|key| &result[key]), ENDING.map(|key| &played[key]));
    let [recorded, followed] = ["a.csv", "b.csv"]
        .map(|name| Vec::from_iter(folder.read(name).lines().filter(|line| line.contains("player")).map(String::from)));
    assert!(recorded.len() == 6 && followed == recorded, "{followed:?}");
}

#[test]
fn a_minute_of_the_last_horde_takes_under_a_tenth_of_2_mb() {
    let folder = Folder::new();
    let scene = "player.invulnerable = true\nwaves.first_rate = 200\nmoment.time = 480";
    let result = folder.write("late.toml", scene).json("sim --settings late.toml --bot kite --ticks 3600 --record run");
    assert!(result["enemies"].as_u64().unwrap() > 800);
    assert!(fs::metadata(folder.path("run")).unwrap().len() < 200_000);
}

#[test]
fn a_format_1_tail_zeroed_by_a_power_cut_loses_only_itself() {
    let zeroed = [&FORMAT_1[..FORMAT_1.len() - 40], &[0; 40]].concat();
    let (status, stdout, stderr) = Folder::new().write("cut", zeroed).run("replay cut --verify");
    assert!(status < 2 && stderr.contains("cut short") && stdout.contains("480 ticks"), "{stdout}{stderr}");
}

#[test]
fn a_refused_run_leaves_the_record_file_as_it_was() {
    let folder = Folder::new();
    // Only opening this trace finds that it cannot be written.
    let trace = "x".repeat(300);
    for name in ["old", "new"] {
        folder
            .write("old", FORMAT_1)
            .assert_refused(&format!("sim --record {name} --trace {trace}"), &["cannot be written"]);
        assert!(fs::read(folder.path("old")).unwrap() == FORMAT_1 && !folder.path("new").exists());
    }
}

#[test]
fn a_second_run_on_one_path_is_refused_and_the_first_stays_whole() {
    let folder = Folder::new();
    // The first waits for its trace to be read, and so cannot finish early.
    let mut first = folder.command("sim --ticks 300 --record run --trace -");
    let mut first = first.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    first.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    for command in ["sim --record", "sim --trace", "sim --events", "sweep --seeds 1 --csv", "sweep --seeds 1 --report"]
    {
        folder.assert_refused(&format!("{command} run --ticks 9"), &["run", "another run"]);
    }
    folder.assert_refused("duel --trails run", &["run", "another run"]);
    assert!(first.wait_with_output().unwrap().status.success());
    let result = folder.json("replay run --verify");
    assert_eq!((&result["ticks"], &result["cut_short"]), (&300.into(), &false.into()));
}

#[test]
fn a_replay_opens_while_it_is_being_recorded() {
    let folder = Folder::new();
    let mut first = folder.command("sim --bot kite --record run --trace -");
    let mut first = first.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut trace = BufReader::new(first.stdout.take().unwrap()).lines();
    trace.find(|row| row.as_ref().unwrap().starts_with("300,")).unwrap().unwrap();
    let result = folder.json("replay run --verify");
    assert!(result["ticks"].as_u64() >= Some(240) && result["cut_short"] == true, "{result}");
    drop(trace);
    first.wait().unwrap();
}

#[test]
fn a_trace_and_events_from_a_tick_are_the_tail_of_the_whole_ones() {
    let folder = Folder::new();
    let played = folder.json("sim --bot kite --ticks 600 --record run --trace a.csv --events a.jsonl");
    let replayed = folder.json("replay run --verify --from 400 --trace b.csv --events b.jsonl");
    assert_eq!(replayed["checksum"], played["checksum"]);
    let tick_of = |line: &&str| line.split(',').next()?.trim_start_matches("{\"tick\":").parse::<u32>().ok();
    for extension in ["csv", "jsonl"] {
        let [whole, tail] = ["a", "b"].map(|name| folder.read(&format!("{name}.{extension}")));
        let expected = Vec::from_iter(whole.lines().filter(|line| tick_of(line).is_none_or(|tick| tick >= 400)));
        assert!(expected.len() > 1 && expected.len() < whole.lines().count() && tail.lines().eq(expected));
    }
}
