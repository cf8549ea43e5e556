//! What a level places, in a run and in its replay.

use serde_json::json;

use crate::support::*;

/// An open field of 60×12 cells whose pixels are centimetres, with y down. The player starts at [250, 650].
fn field(objects: &str) -> String {
    format!(
        r#"<map width="60" height="12" tilewidth="100" tileheight="100">
        <objectgroup name="walls"><object x="4000" width="100" height="1200"/></objectgroup>
        <objectgroup name="things"><object name="player" x="250" y="550"/>{objects}</objectgroup></map>"#
    )
}

fn game_on(folder: &Folder, objects: &str, settings: &str) -> TestGame {
    folder.write("field.tmx", field(objects)).write("scene.toml", format!("level = 'field.tmx'\n{settings}"));
    TestGame { app: Scenario::load(folder.path("scene.toml")).unwrap().into_app() }
}

const BEAT: &str = r#"<object name="watchman" x="2050" y="150"><polyline points="0,0 800,0 800,600"/></object>"#;
const WATCHMAN: &str = "kinds.watchman = { sight = 0, hearing = 0, speed = 400 }\n";
const FEW_WAVES: &str = "waves.camps = 0\nplayer.invulnerable = true\nplayer.armed = false\n";

#[test]
fn a_guard_of_the_users_own_kind_walks_its_line_there_and_back() {
    let mut game = game_on(&Folder::new(), BEAT, &format!("{HARMLESS}{WATCHMAN}"));
    let corner = at(2850.0, 1050.0);
    for stop in [corner, at(2850.0, 450.0), corner, at(2050.0, 1050.0), corner] {
        assert!(game.run_until(3.0, |game| game.enemy().position.distance(stop) < 20.0).is_some(), "{stop}");
    }
}

#[test]
fn a_turned_object_faces_the_way_that_the_editor_shows() {
    let mut game = game_on(&Folder::new(), r#"<object name="sentry" x="3050" y="550" rotation="90"/>"#, HARMLESS);
    assert!(game.enemy().facing.distance(Vec2::NEG_Y) < 1e-3);
}

#[test]
fn waves_come_in_only_at_entrances_that_lead_to_the_player() {
    let entrances = r#"<object name="entrance" x="3550" y="150"/><object name="entrance" x="5550" y="550"/>"#;
    for (settings, expected) in [("", at(3550.0, 1050.0)), ("waves.entrances = [[850, 150]]", at(850.0, 150.0))] {
        let mut game = game_on(&Folder::new(), entrances, &format!("{FEW_WAVES}{settings}"));
        let mut seen = 0;
        game.run_until(12.0, |game| {
            let enemies = game.enemies();
            assert!(enemies[seen..].iter().all(|new| new.position.distance(expected) < 150.0), "{settings}");
            seen = enemies.len();
            false
        });
        assert!(seen > 15, "{seen}");
    }
}

#[test]
fn a_marked_chest_gives_a_pick_unless_a_saved_moment_has_taken_its_place() {
    let folder = Folder::new();
    game_on(&folder, r#"<object name="chest" x="280" y="550"/>"#, HARMLESS);
    let build = |flags: &str| folder.json(&format!("sim --settings scene.toml --ticks 60 {flags}"))["build"].clone();
    let bare = build("--no-markers");
    assert_ne!(build(""), bare);
    assert_eq!(build("--set moment.spawned=0"), bare);
}

#[test]
fn a_replay_holds_all_that_its_level_placed() {
    let things = r#"<object name="chest" x="280" y="550"/><object name="chest" x="3050" y="50"/>
        <object name="entrance" x="5550" y="550"/><object name="door" x="4050" y="550"/>
        <object name="mud" x="2400" width="200" height="1200"/><object name="sentry" x="950" y="550" rotation="180"/>"#;
    let folder = Folder::new();
    game_on(&folder, &format!("{BEAT}{things}"), &format!("{FEW_WAVES}{WATCHMAN}"));
    let played = folder.json("sim --settings scene.toml --ticks 600 --record run.replay");
    std::fs::remove_file(folder.path("field.tmx")).unwrap();
    let replayed = folder.json("replay run.replay --verify");
    assert_eq!((&replayed["checksum"], &replayed["first_mismatch"]), (&played["checksum"], &json!(null)));
}

#[test]
fn inspect_lists_what_is_placed_with_the_kinds_of_the_settings() {
    let things = r#"<object name="door" x="4050" y="550"/><object name="chest" x="350" y="50"/><object name="hund"/>"#;
    let folder = Folder::new();
    game_on(&folder, &format!("{BEAT}{things}"), WATCHMAN);
    let (status, text, warnings) = folder.run("inspect --settings scene.toml");
    for line in
        ["watchman at [2050, 1050], on a beat of [2050, 1050], [2850, 1050],", "1 at [4050, 650]", "`walls` (by"]
    {
        assert!(status == 0 && text.contains(line), "{text}");
    }
    assert!(warnings.contains("did you mean `hound` for `hund`"), "{warnings}");
    let alone = folder.json("inspect --level field.tmx");
    assert_eq!(json!([alone["enemies"], alone["chests"]]), json!([[], [[350.0, 1150.0]]]));
    assert_eq!(alone["ignored"], json!({ "hund": 1, "watchman": 1 }));
}

#[test]
fn wall_flags_and_their_settings_keys_agree() {
    let folder = Folder::new();
    let fence = r#"<object type="fence" width="100" height="100"/><object x="200" width="100" height="100">
        <properties><property name="height" value="2"/></properties></object>"#;
    game_on(&folder, fence, "wall_classes = ['fence']\nwall_properties = ['height=2']");
    for flags in ["--settings scene.toml", "--level field.tmx --wall-class fence --wall-property height=2"] {
        assert_eq!(folder.json(&format!("inspect {flags}"))["rows"][0], format!("@.@{}", ".".repeat(57)));
    }
}

#[test]
fn settings_name_one_level_of_a_project_beside_them() {
    let level =
        |name: &str, width: u32| json!({ "identifier": name, "pxWid": width, "pxHei": 8, "layerInstances": [] });
    let project = json!({ "defaultGridSize": 8, "levels": [level("Hall", 16), level("Cellar", 40)] });
    let folder = Folder::new();
    folder.write("c#/keep.ldtk", project.to_string()).write("c#/scene.toml", "level = 'keep.ldtk#Cellar'");
    let widths = ["--level c#/keep.ldtk", "--settings c#/scene.toml"]
        .map(|flags| folder.json(&format!("inspect {flags}"))["width"].clone());
    assert_eq!(widths, [2, 5]);
}

#[test]
fn a_hunter_rounds_a_corner_at_the_far_end_of_the_longest_level() {
    let grid = Grid::from_fn(2048, 5, |x, y| x == 2043 && y != 4);
    let mut game = TestGame::new(grid, at(204_750.0, 50.0), &hunter("path", 400.0, at(203_850.0, 50.0)));
    assert!(game.seconds_to_catch(5.0).is_some());
    game.assert_clear_of_walls();
}

#[test]
fn queries_for_another_map_earn_a_warning() {
    let folder = Folder::new();
    folder.write("room.map", "..").write("a.scen", "version 1\n0 hall.map 2 1 0 0 1 0 1");
    let warnings = &folder.json("inspect --level room.map --scen a.scen")["warnings"];
    assert!(warnings[0].as_str().unwrap().starts_with("a.scen: line 2: the query names another map, `hall.map`"));
}
