//! Recording and verifying, through the binary.

use std::fs;

use serde_json::Value;

use crate::support::*;

/// Format 1, and the pin on the rules. `docs/architecture.md` says how to record it again.
const PINNED: &[u8] = include_bytes!("../samples/pinned.replay");
/// Never recorded again: it proves that format 1 still opens.
const FORMAT_1: &[u8] = include_bytes!("../samples/replay-v1.replay");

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
    let changed = |at: usize| [&FORMAT_1[..at], &[FORMAT_1[at] ^ 2], &FORMAT_1[at + 1..]].concat();
    folder.write("bad", changed(FORMAT_1.len() - 5)).assert_refused("replay bad --verify", &["bad: byte ", "damaged"]);
    folder.write("new", changed(10)).assert_refused("replay new --verify", &["format 3", "update the game"]);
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
