//! Keys, links and obstacles in a run and in its replay.

use serde_json::json;

use crate::support::*;

const MAP: &str = "@@@@@@@@@@@@\n@.....@....@\n@.....+....@\n@.....@....@\n@@@@@@@@@@@@";
const LOCKED: &str = "[[lock]]\nat = [650, 250]\nkey = 'iron'\n[[key]]\nat = [150, 250]\nname = 'iron'\n";
const STAIRS: &str = "[[link]]\nfrom = [450, 250]\nto = [850, 250]\n";

fn game_with(fixtures: &str) -> TestGame {
    TestGame::new(Grid::parse(MAP).unwrap(), at(300.0, 250.0), fixtures)
}

fn walk(game: &mut TestGame, way: Vec2, seconds: f32) -> f32 {
    game.input().movement = way;
    game.run_seconds(seconds);
    game.player().position.x
}

#[test]
fn the_player_opens_a_locked_door_only_with_its_key() {
    let mut game = game_with(LOCKED);
    let try_the_door = |game: &mut TestGame| {
        walk(game, Vec2::X, 1.5);
        game.input().door = true;
        walk(game, Vec2::X, 1.0)
    };
    assert!(try_the_door(&mut game) < 600.0);
    walk(&mut game, Vec2::NEG_X, 2.0);
    assert!(try_the_door(&mut game) > 700.0);
}

#[test]
fn the_player_goes_through_a_link_and_back_only_after_stepping_off_it() {
    let mut game = game_with(STAIRS);
    walk(&mut game, Vec2::X, 0.5);
    assert_eq!(walk(&mut game, Vec2::ZERO, 2.0), 850.0);
    walk(&mut game, Vec2::X, 0.5);
    assert!(walk(&mut game, Vec2::NEG_X, 1.2) < 500.0);
}

#[test]
fn a_replay_holds_its_fixtures_and_keys_and_inspect_counts_them() {
    let fence = "[[obstacle]]\npoints = [[950, 100], [950, 260]]\nradius = 5\n";
    let hounds = place("hound", 3, at(1050.0, 150.0), true);
    let folder = Folder::new();
    folder.write("cell.map", MAP);
    folder.write(
        "scene.toml",
        format!("level = 'cell.map'\nplayer.at = [150, 250]\n{HARMLESS}{LOCKED}{STAIRS}{fence}{hounds}"),
    );
    let inspected = folder.json("inspect --settings scene.toml");
    assert_eq!(inspected["enemy_count"], 3);
    assert!(["obstacles", "links", "locks", "keys"].iter().all(|key| inspected[key].as_array().unwrap().len() == 1));
    let played = folder.json("sim --settings scene.toml --ticks 400 --record run.replay");
    assert!(folder.events("--settings scene.toml --ticks 400").iter().any(|event| event["state"] == "attack"));
    let replayed = folder.json("replay run.replay --verify");
    assert_eq!((&replayed["checksum"], &replayed["first_mismatch"]), (&played["checksum"], &json!(null)));
}

#[test]
fn a_fixture_that_is_amiss_is_refused_with_its_line_and_cause() {
    for (entry, cause) in [
        ("[[obstacle]]\npoints = [[1, 1]]", "needs a `radius`"),
        ("[[obstacle]]\npoints = [[1, 1], [9, 9]]\nblocks = ['smell']", "sight"),
        ("[[link]]\nfrom = [150, 150]", "needs a `from` and a `to`"),
        ("[[storey]]\ncorners = [[0, 0]]", "two points"),
        ("[[lock]]\nat = [150, 150]\nkey = 'iron'", "door"),
    ] {
        let folder = Folder::new();
        folder.write("cell.map", MAP).write("scene.toml", format!("level = 'cell.map'\n{entry}"));
        folder.assert_refused("sim --settings scene.toml --ticks 1", &["scene.toml", "line", cause]);
    }
}
