//! `--set`, and `sweep` with its outputs.

use serde_json::{Value, json};

use crate::support::*;

/// An ogre walks down a hall to an unarmed player, who wins by lasting 4 s. It starts at a place that the seed picks.
fn hall() -> Folder {
    let folder = Folder::new();
    folder.write("hall.map", ".".repeat(12)).write(
        "hall.toml",
        "level = 'hall.map'\nplayer = { at = [50, 50], armed = false }\nkinds.ogre = { speed = 600, damage = 100 }\n\
         waves = { duration = 4, first_rate = 0, last_rate = 0, camps = 0 }\nplace = [{ kind = 'ogre', alert = true }]",
    );
    folder
}

const HARMLESS_OR_NOT: &str = "sweep --settings hall.toml --seeds 1-8 --vary kinds.ogre.damage=0,100";

fn without_timings(run: &Value) -> Value {
    let mut run = run.clone();
    run.as_object_mut().unwrap().retain(|key, _| !["tick_ms", "stage_ms", "peak_memory_kb"].contains(&key.as_str()));
    run
}

fn runs(variant: &Value) -> Vec<Value> {
    variant["runs"].as_array().unwrap().iter().map(without_timings).collect()
}

#[test]
fn set_means_what_the_same_key_means_in_a_file() {
    let folder = hall();
    let edited =
        folder.read("hall.toml").replace("600", "50, pursuit = 'intercept'").replace("true", "true, count = 2");
    folder.write("edited.toml", edited.replace("[50, 50]", "[250, 50]"));
    let checksum = |flags: &str| folder.json(&format!("sim --ticks 30 --settings {flags}"))["checksum"].clone();
    let flags =
        "--set kinds.ogre.speed=50 --set kinds.ogre.pursuit=intercept --set place.0.count=2 --set player.at=[250,50]";
    assert_eq!(checksum(&format!("hall.toml {flags}")), checksum("edited.toml"));
    assert_ne!(checksum("hall.toml"), checksum("edited.toml"));
}

#[test]
fn a_bad_set_is_refused_with_its_flag_and_cause() {
    let folder = hall();
    for (assignment, cause) in [
        ("player.sped=1", "did you mean `speed`"),
        ("player.speed=fast", "must be a number"),
        ("player.speed=nan", "finite"),
        ("player.speed", "KEY=VALUE"),
        ("player.at=[1,", "not valid TOML"),
        ("player.at=[5000,50]", "outside hall.map"),
        ("place.1.count=2", "list of 1"),
        ("level=nowhere.map", "nowhere.map"),
    ] {
        let command = format!("sim --settings hall.toml --set idle.wait=1 --set {assignment} --set idle.wait=2");
        folder.assert_refused(&command, &["--set", assignment, cause]);
    }
}

#[test]
fn a_sweep_tells_a_deadly_variant_from_a_harmless_one() {
    let folder = hall();
    let result = folder.json(HARMLESS_OR_NOT);
    let [harmless, deadly] = [0, 1].map(|index| &result["variants"][index]);
    assert_eq!(
        json!([harmless["name"], harmless["wins"], harmless["mean_seconds"], harmless.get("difference")]),
        json!(["kinds.ogre.damage=0", 8, 4.0, null])
    );
    let number = |value: &Value| value.as_f64().unwrap();
    // Wilson's interval for none of n ends at z²/(n + z²).
    assert!(deadly["wins"] == 0 && (number(&deadly["win_interval"][1]) - 3.8415 / 11.8415).abs() < 1e-4);

    let gaps: Vec<f64> = runs(deadly).iter().map(|run| number(&run["ticks"]) / 60.0 - 4.0).collect();
    let mean = gaps.iter().sum::<f64>() / 8.0;
    let margin = 2.3646 * (gaps.iter().map(|gap| (gap - mean).powi(2)).sum::<f64>() / 7.0 / 8.0).sqrt();
    let difference = &deadly["difference"];
    assert!((number(&difference["mean_seconds"]) - mean).abs() < 1e-9);
    assert!((number(&difference["interval"][1]) - (mean + margin)).abs() < 1e-4, "{difference}");
    assert!(difference["win_share"] == -1.0 && number(&difference["win_interval"][1]) < 0.0);
    assert!(folder.run(HARMLESS_OR_NOT).1.contains("They differ: the player lasts less time and wins less often."));
}

#[test]
fn a_sweep_does_not_claim_what_it_cannot_know() {
    let folder = hall();
    assert!(folder.run(&HARMLESS_OR_NOT.replace("1-8", "1")).1.contains("more seeds are needed"));
    assert!(folder.run("sweep --settings hall.toml --against hall.toml --seeds 1-3").1.contains("exactly the same"));
}

#[test]
fn each_run_is_the_one_that_sim_plays_on_any_number_of_threads() {
    let folder = Folder::new();
    folder.write("other.toml", "level = 'generated'\nkinds.aaa.speed = 500\nplace = [{ kind = 'aaa', count = 9 }]");
    let alone = ["--settings other.toml", ""].map(|settings| {
        [4, 5]
            .map(|seed| without_timings(&folder.json(&format!("sim --bot kite --ticks 240 --seed {seed} {settings}"))))
    });
    folder.write("empty.toml", "");
    for threads in [1, 3] {
        let flags = "--bot kite --ticks 240 --seeds 4-5 --settings other.toml --against empty.toml";
        let result = folder.json(&format!("sweep {flags} --threads {threads}"));
        assert_eq!([0, 1].map(|index| runs(&result["variants"][index])), alone.clone().map(Vec::from));
    }
}

#[test]
fn the_report_maps_each_death_and_needs_no_other_file() {
    let folder = hall();
    folder.json(&format!("{HARMLESS_OR_NOT} --report page.html"));
    let page = folder.read("page.html");
    assert_eq!([r#"class="curve""#, r#"class="death""#].map(|mark| page.matches(mark).count()), [2, 8]);
    assert!(page.contains(r#"class="hurt" cx="0.5" cy="0.5""#) && page.contains("up to 100.0 hit points a run"));
    assert!(["<script", "src=", "href=", "url("].iter().all(|link| !page.contains(link)));
}

#[cfg(unix)]
#[test]
fn odd_names_stay_text_and_the_reports_commands_replay_their_runs() {
    let (folder, name) = (hall(), "-=<b>it's \"$HOME\", a&b.toml");
    folder.write(name, folder.read("hall.toml"));
    let mut sweep =
        folder.command("sweep --seeds 7 --bot circle --no-upgrades --report page.html --csv runs.csv --json");
    sweep.arg(format!("--settings={name}")).args(["--against", "hall.toml", "--vary", "player.at=[50, 50],[950, 50]"]);
    let output = sweep.args(["--set", "weapons.crossbow.title=<b> `x` $y"]).output().unwrap();
    let result: Value = serde_json::from_slice(&output.stdout).unwrap();

    let row = "\n\"'-=<b>it's \"\"$HOME\"\", a&b.toml, player.at=[50, 50]\",7,";
    assert!(folder.read("runs.csv").contains(row), "{}", folder.read("runs.csv"));
    let page = folder.read("page.html");
    assert!(page.contains("-=&lt;b&gt;it's &quot;$HOME&quot;, a&amp;b.toml") && !page.contains("<b>it"));

    let commands: Vec<&str> =
        page.split("<code>topdown-survival").skip(1).map(|rest| rest.split_once("</code>").unwrap().0).collect();
    assert_eq!(commands.len(), 4);
    for (index, command) in commands.into_iter().enumerate() {
        let command = command.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&amp;", "&");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &format!("\"$0\" {command} --json"), env!("CARGO_BIN_EXE_topdown-survival")]);
        let again: Value =
            serde_json::from_slice(&shell.current_dir(folder.path("")).output().unwrap().stdout).unwrap();
        assert_eq!(again["checksum"], result["variants"][index]["runs"][0]["checksum"], "{command}");
    }
}

#[test]
fn a_refused_sweep_leaves_files_alone() {
    let folder = hall();
    folder.write("old.html", "old").write("other.toml", "");
    for (flags, words) in [
        ("--seeds 0-4294967295", ["--seeds", "up to 100000"]),
        ("--seeds 1-60000 --vary idle.wait=1,2", ["--seeds", "120000 runs"]),
        ("--seeds 9-1", ["--seeds", "backward"]),
        ("--seeds 1 --seed 2", ["--seed:", "--seeds"]),
        ("--seeds 1 --record a.replay", ["--record", "many runs"]),
        ("--seeds 1 --vary seed=1,2", ["`seed`", "--seeds"]),
        ("--seeds 1 --vary player.speed=1,-1", ["--vary player.speed=-1", "from 0"]),
        ("--seeds 1 --vary player.speed=1,", ["--vary", "missing"]),
        ("--seeds 1 --bot route", ["hall.toml", "`player.route`"]),
        ("--seeds 1 --against other.toml --csv other.toml", ["--csv", "also an input"]),
        ("--seeds 1 --csv hall.map", ["--csv", "also an input"]),
        ("--seeds 1 --csv - --json", ["--csv", "stdout"]),
    ] {
        folder.assert_refused(&format!("sweep --settings hall.toml --report old.html {flags}"), &words);
    }
    assert_eq!([folder.read("old.html"), folder.read("other.toml")], ["old", ""]);
}

#[cfg(target_os = "linux")]
#[test]
fn an_output_that_fails_does_not_cost_the_others() {
    let folder = hall();
    let (status, stdout, stderr) = folder.run(&format!("{HARMLESS_OR_NOT} --report /dev/full --csv runs.csv"));
    assert!(status == 2 && stderr.contains("/dev/full") && stdout.contains("They differ"), "{stderr}");
    assert_eq!(folder.read("runs.csv").lines().count(), 17);
}
