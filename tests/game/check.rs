//! `check`, through the binary.

use serde_json::{Value, json};

use crate::support::*;

fn check(folder: &Folder, flags: &str) -> (i32, Value) {
    let (status, stdout, stderr) = folder.run(&format!("check {flags} --json"));
    (status, serde_json::from_str(&stdout).unwrap_or_else(|_| panic!("{stderr}")))
}

/// 30 by 15 cells, with a door one cell wide in a wall at column 10.
fn two_rooms() -> Folder {
    let folder = Folder::new();
    let row = |y| format!("{}{}{}\n", ".".repeat(10), if y == 7 { '.' } else { '#' }, ".".repeat(19));
    folder.write("rooms.map", (0..15).map(row).collect::<String>());
    folder
}

fn scene(rest: &str) -> String {
    format!("level = 'rooms.map'\n{HARMLESS}player.at = [2550, 750]\n{rest}")
}

#[test]
fn a_queue_of_five_hundred_that_drains_into_a_ring_is_healthy() {
    let folder = two_rooms();
    folder.write("queue.toml", scene(&place("hound", 500, at(450.0, 750.0), true)));
    assert_eq!(check(&folder, "--settings queue.toml --ticks 6000"), (0, json!({ "runs": 1, "faults": [] })));
}

#[test]
fn lone_hunters_of_a_runner_are_healthy() {
    let folder = two_rooms();
    for kind in ["hound", "mantis", "wasp", "seer", "bat", "brute"] {
        let route = "player.route = [[250, 250], [2850, 1350], [2850, 150]]\n";
        folder.write("run.toml", scene(&format!("{route}{}", place(kind, 1, at(50.0, 1450.0), true))));
        assert_eq!(check(&folder, "--settings run.toml --bot route --ticks 3600").1["faults"], json!([]), "{kind}");
    }
}

#[test]
fn whole_runs_put_nobody_in_a_wall_and_nothing_out_of_range() {
    let folder = Folder::new();
    for level in ["abbey", "keep", "moor", "crypt", "generated"] {
        let flags = format!("--level {level} --bot kite --ticks 2400 --set waves.duration=60 --set player.health=1e5");
        let (_, result) = check(&folder, &flags);
        let mut rules = result["faults"].as_array().unwrap().iter().map(|fault| &fault["rule"]);
        assert!(rules.all(|rule| rule != "not_finite" && rule != "in_wall"), "{level}: {result}");
    }
}

#[test]
fn an_unmet_expectation_is_shrunk_to_one_enemy_and_its_scene_fails_the_same_way() {
    let folder = two_rooms();
    let cast = "[[place]]\nkind = 'crab'\ncount = 20\n".to_owned()
        + &place("brute", 1, at(150.0, 150.0), true)
        + "[[place]]\nkind = 'bat'\ncount = 9\n";
    let rest = format!(
        "player.route = [[2550, 950], [2550, 550]]\nidle.wait = 2\nkinds.crab.speed = 9\nkinds.bat.speed = 99\n{cast}[[expect]]\nkind = 'brute'\nnever = true"
    );
    folder.write("scene.toml", scene(&rest));
    let (status, result) = check(&folder, "--settings scene.toml --seeds 4-4 --bot route --ticks 1200 --shrink found");
    let fault = result["faults"].as_array().unwrap().iter().find(|fault| fault["rule"] == "expectation").unwrap();
    assert_eq!(json!([status, result["runs"], fault["seed"], fault["ids"]]), json!([1, 1, 4, [21]]));

    let path = fault["scene"].as_str().unwrap();
    let shrunk: toml::Table = folder.read(path).parse().unwrap();
    assert_eq!((shrunk["place"].as_array().unwrap().len(), &shrunk["place"][0]["id"]), (1, &21.into()));
    assert!(!shrunk.contains_key("idle") && !shrunk.contains_key("kinds"), "{shrunk}");
    assert!(!folder.read(&path.replace(".toml", ".map")).contains('#'));
    assert!(folder.read(&path.replace(".toml", ".svg")).contains("<polyline"));
    let (status, again) = check(&folder, &format!("--settings {path} --shrink found"));
    let repeat = &again["faults"][0];
    assert_eq!(json!([status, repeat["rule"], repeat["ids"]]), json!([1, "expectation", [21]]));
    assert!(repeat["tick"].as_u64() < fault["tick"].as_u64() && repeat["scene"] != path);
}

#[test]
fn a_slice_of_the_invented_scenes_has_no_fault() {
    let (status, result) = check(&Folder::new(), "--random 40 --seed 12350");
    assert_eq!(json!([status, result["faults"]]), json!([0, []]));
}

#[test]
fn the_worked_example_has_no_fault() {
    let lair = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/lair/lair.toml");
    let output = Folder::new().command("check --bot kite --ticks 1800 --settings").arg(lair).output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

#[test]
fn no_fault_that_was_found_has_come_back() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/faults")).unwrap();
    let mut scenes: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    scenes.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
    assert!(!scenes.is_empty());
    for scene in scenes {
        let output = Folder::new().command("check --ticks 2700 --settings").arg(&scene).output().unwrap();
        assert!(output.status.success(), "{}: {output:?}", scene.display());
    }
}

#[test]
fn a_random_scene_depends_on_its_seed_alone() {
    let folder = Folder::new();
    // Every scene has some enemy that does one of these, so each gives a fault to compare.
    let kinds = Kinds::default();
    let forbid = |(_, name, _)| {
        ["wait", "attack"].map(|state| format!("[[expect]]\nkind = '{name}'\nstate = '{state}'\nnever = true\n"))
    };
    folder.write("strict.toml", kinds.iter().flat_map(forbid).collect::<String>());
    let faults = |flags: &str| {
        check(&folder, &format!("--settings strict.toml --ticks 600 {flags}")).1["faults"].as_array().unwrap().clone()
    };
    let all = faults("--random 12 --seed 100 --threads 1");
    assert_eq!(faults("--random 12 --seed 100 --threads 3"), all);
    let seed = &all.last().unwrap()["seed"];
    assert!(
        seed.as_u64() > Some(105)
            && faults(&format!("--random 1 --seed {seed}"))
                .iter()
                .eq(all.iter().filter(|fault| fault["seed"] == *seed))
    );
}

#[test]
fn bad_flags_are_refused_before_anything_is_played() {
    let folder = Folder::new();
    folder.assert_refused("check --bot route", &["player.route"]);
    folder.assert_refused("check --random 5 --level keep", &["--random", "--level"]);
    folder.assert_refused("check --record run", &["records nothing"]);
    folder.write("file", "mine").assert_refused("check --shrink file", &["--shrink file", "cannot be written"]);
}
