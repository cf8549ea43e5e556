//! Scenes that start part-way through a run.

use serde_json::json;

use crate::support::*;

const SAMPLE: &str = include_str!("../samples/settings-v2.toml");

#[test]
fn a_few_keys_start_a_run_at_minute_five_with_a_chosen_build() {
    let scene = "player.invulnerable = true\nwaves.duration = 310\n[moment]\ntime = 300\nlevel = 20\n\
                 weapons = { nova = 3, crossbow = 5 }\nupgrades = { might = 2 }";
    let folder = Folder::new();
    let result = folder.write("late.toml", scene).json("sim --settings late.toml --no-upgrades --trace trace.csv");
    assert_eq!((&result["outcome"], &result["ticks"]), (&json!("won"), &json!(600)));
    assert_eq!(result["build"], json!({ "weapons": { "nova": 3, "crossbow": 5 }, "upgrades": { "might": 2 } }));
    assert!(result["level"].as_u64().unwrap() >= 20);
    // Bats come from minute two, and are in no camp.
    assert!(folder.read("trace.csv").contains(",bat,"));
}

#[test]
fn version_2_reads_whole() {
    let mut game = TestGame { app: Scenario::parse(SAMPLE).unwrap().into_app() };
    assert_eq!(game.each::<SimId>().iter().map(|id| id.get()).collect::<Vec<_>>(), [7, 8, 1490]);
    assert_eq!((game.status().kills, game.of_player::<Health>().current), (1400, 61.5));
    let (health, brain) = (*game.of_enemy::<Health>(1490), *game.of_enemy::<Brain>(1490));
    assert_eq!((health.current, health.max, brain.state()), (150.0, 900.0, EnemyState::Pursue));
    assert_eq!(game.app.world().get::<SimId>(brain.target().unwrap()).unwrap().get(), 7);
    assert_eq!([7, 8].map(|id| game.of_enemy::<Order>(id).state()), [EnemyState::Beat, EnemyState::GoTo]);
    game.run_seconds(1.5);
    assert!(game.each::<SimId>().iter().any(|id| id.get() > 1500));
}

#[test]
fn a_scene_that_the_first_release_saved_starts_afresh_with_no_waves() {
    let saved = "seed = 4\nlevel = \"moor\"\n\n[player]\nat = [4450, 3150]\n\n[waves]\nenabled = false\n\n\
                 [[place]]\nkind = \"hound\"\nat = [4450, 3250]\nalert = true\n";
    let result = Folder::new().write("old.toml", saved).json("sim --settings old.toml --ticks 1");
    assert_eq!((&result["level"], &result["enemies"]), (&json!(1), &json!(1)));
    assert_eq!(result["build"]["weapons"], json!({ "crossbow": 1 }));
}

#[test]
fn a_bad_moment_is_named_with_its_file_line_and_cause() {
    let five = "weapons = { crossbow = 1, nova = 1, blades = 1, chain = 1, scattergun = 1 }";
    let cases: [(&str, &[&str]); 14] = [
        ("time = -1", &["line 2", "moment.time", "from 0"]),
        ("time = 601", &["line 2", "moment.time", "waves.duration"]),
        ("level = 0", &["line 2", "moment.level", "from 1"]),
        ("health = 500", &["line 2", "moment.health", "player.health"]),
        ("[moment.weapons]\nnova = 1\ncrosbow = 2", &["line 4", "did you mean `crossbow`"]),
        ("[moment.upgrades]\nmight = 19", &["line 3", "moment.upgrades.might", "top rank"]),
        ("weapons = { nova = 1.5 }", &["line 2", "moment.weapons.nova", "whole number"]),
        ("weapons = ['nova']", &["line 2", "moment.weapons", "a table"]),
        (five, &["line 2", "up to 4"]),
        ("[[moment.drops]]\nat = [50, 50]", &["line 3", "moment.drops.at", "inside a wall"]),
        ("[[moment.shots]]\nat = [-500, 50]", &["line 3", "moment.shots.at", "outside"]),
        ("[[moment.parties]]\ncount = 2", &["line 2", "needs a `kind`"]),
        ("[[place]]\nkind = 'bat'\nhealth = 9\nmax_health = 5", &["line 4", "place.health", "max_health"]),
        ("[[place]]\nkind = 'bat'\nbusy_for = 1", &["line 4", "place.busy_for", "needs a `state`"]),
    ];
    let folder = Folder::new();
    for (text, words) in cases {
        folder.write("bad.toml", format!("[moment]\n{text}\n"));
        folder.assert_refused("sim --settings bad.toml", &[&["bad.toml"], words].concat());
    }
}

#[test]
fn any_figure_of_a_moment_at_an_extreme_plays_or_is_refused_with_a_line() {
    let is_digit = |at: usize| SAMPLE.as_bytes()[at].is_ascii_digit();
    let from = SAMPLE.find("[moment]").unwrap();
    let mut played = 0;
    for start in (from..SAMPLE.len()).filter(|&at| is_digit(at) && !is_digit(at - 1)) {
        let end = (start..).find(|&at| !is_digit(at)).unwrap();
        for extreme in ["0", "60000", "4294967295"] {
            match Scenario::on_grid(open_floor(46, 34), &format!("{}{extreme}{}", &SAMPLE[..start], &SAMPLE[end..])) {
                Ok(scenario) => {
                    TestGame { app: scenario.into_app() }.run_seconds(0.1);
                    played += 1;
                }
                Err(error) => assert!(error.to_string().starts_with("settings: line "), "{error}"),
            }
        }
    }
    assert!(played > 50);
}

#[test]
fn a_typed_moment_has_the_changes_that_came_before_it() {
    let changes = "moment.time = 10\nchange = [{ time = 5, at = [250, 50], wall = false }, { time = 2, at = [250, 50] }, \
                   { time = 3, at = [350, 50] }, { time = 11, at = [450, 50] }]";
    let game = TestGame::new(open_floor(5, 2), at(50.0, 50.0), changes);
    assert_eq!(game.app.world().resource::<Grid>().changes(), [(IVec2::new(3, 0), CellKind::Wall)]);
}
