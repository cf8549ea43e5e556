//! What unaware enemies choose, and do.

use crate::support::*;

const BLIND: &str = "kinds.probe = { sight = 0, hearing = 0 }\n";

fn idle_choices(settings: &str, ticks: u32) -> Vec<(u64, String)> {
    let folder = Folder::new();
    folder.write("idle.toml", format!("{HARMLESS}{BLIND}{settings}"));
    let events = folder.events(&format!("--settings idle.toml --ticks {ticks}"));
    events.iter().map(|event| (event["id"].as_u64().unwrap(), event["state"].as_str().unwrap().to_owned())).collect()
}

fn of_enemy(id: u64, choices: Vec<(u64, String)>) -> Vec<String> {
    choices.into_iter().filter(|choice| choice.0 == id).map(|choice| choice.1).collect()
}

#[test]
fn ten_thousand_choices_split_sixty_thirty_ten() {
    let choices = idle_choices("[[place]]\nkind = 'probe'\ncount = 1000", 1300);
    assert!(choices.len() >= 10_000);
    for (state, expected) in [("wait", 60.0), ("look_around", 30.0), ("short_patrol", 10.0)] {
        let share = 100.0 * choices.iter().filter(|choice| choice.1 == state).count() as f32 / choices.len() as f32;
        assert!((share - expected).abs() < 2.0, "{state}: {share}%");
    }
}

#[test]
fn the_first_five_choices_follow_the_seed() {
    let first_five =
        |seed: u32| of_enemy(1, idle_choices(&format!("seed = {seed}\n[[place]]\nkind = 'probe'"), 1200))[..5].to_vec();
    assert_eq!(first_five(12345), first_five(12345));
    assert_ne!(first_five(12345), first_five(7));
}

#[test]
fn one_enemys_draws_shift_nobody_elses() {
    // The second enemy's company changes from one that never draws to three that keep drawing.
    let probe = place("probe", 1, at(4050.0, 2950.0), false);
    let alone = format!("kinds.statue.speed = 0\n{}{probe}", place("statue", 1, at(4350.0, 2950.0), true));
    let crowded = format!("[[place]]\nkind = 'probe'\n{probe}[[place]]\nkind = 'probe'\ncount = 2");
    let grid = open_floor(81, 59);
    let trail = |settings: &str| {
        let mut game =
            TestGame::new(grid.clone(), at(50.0, 50.0), &format!("{BLIND}idle.short_patrol = 9\n{settings}"));
        game.run_seconds(20.0);
        game.enemies()[1].position
    };
    assert_eq!(trail(&alone), trail(&crowded));
    assert_ne!(trail(&alone), at(4050.0, 2950.0));
}

#[test]
fn an_enemy_that_keeps_its_id_keeps_its_stream_when_earlier_ones_are_removed() {
    let rest = "[[place]]\nkind = 'probe'\nat = [4050, 2950]\n";
    let choices =
        |settings: &str| of_enemy(4, idle_choices(&format!("level = 'moor'\nidle.short_patrol = 0\n{settings}"), 1800));
    let alone = choices(&format!("{rest}id = 4"));
    assert!(alone.len() > 8);
    assert_eq!(alone, choices(&format!("[[place]]\nkind = 'probe'\ncount = 3\n{rest}")));
}

#[test]
fn with_no_usable_weight_an_enemy_waits() {
    let choices = of_enemy(
        1,
        idle_choices("idle = { wait = 0, look_around = -1, short_patrol = 0 }\n[[place]]\nkind = 'probe'", 600),
    );
    assert!(choices.len() > 2 && choices.iter().all(|state| state == "wait"));
}

#[test]
fn looking_around_finds_a_player_who_stands_behind() {
    for (weights, finds) in [("look_around = 0", false), ("wait = 0", true)] {
        let mut game = TestGame::on_map(
            "P....e",
            &format!("kinds.probe.hearing = 0\nidle = {{ {weights}, short_patrol = 0 }}"),
            1,
            false,
        );
        game.of_enemy::<Body>(1).facing = Vec2::X;
        assert_eq!(game.run_until(3.0, |game| game.state() == EnemyState::Pursue).is_some(), finds);
    }
}

#[test]
fn a_patrol_walks_to_its_point_within_the_radius() {
    let folder = Folder::new();
    folder.write(
        "idle.toml",
        format!("{HARMLESS}{BLIND}idle = {{ wait = 0, look_around = 0 }}\n[[place]]\nkind = 'probe'"),
    );
    let events = folder.events("--settings idle.toml --ticks 6000");
    let point = |value: &serde_json::Value| serde_json::from_value::<Vec2>(value.clone()).unwrap();
    assert!(events.len() > 20);
    for pair in events.windows(2) {
        assert!(point(&pair[0]["at"]).distance(point(&pair[0]["goal"])) <= 400.0);
        assert!(point(&pair[1]["at"]).distance(point(&pair[0]["goal"])) <= 1.0, "{pair:?}");
    }
}

#[test]
fn with_no_patrol_point_it_stays_where_it_is() {
    let mut game =
        TestGame::on_map("P#e", &format!("{BLIND}idle = {{ wait = 0, look_around = 0, patrol_radius = 0 }}"), 1, false);
    game.run_seconds(5.0);
    assert_eq!((game.state(), game.enemy().position), (EnemyState::ShortPatrol, at(250.0, 50.0)));
}
