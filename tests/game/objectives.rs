//! Runs that are won by objectives, from settings and from maps.

use std::collections::BTreeSet;

use crate::support::*;

const CORNERS: &str = "points = [[550, 550], [950, 550], [550, 950], [950, 950]]";

fn game(settings: &str) -> TestGame {
    TestGame::new(open_floor(20, 20), at(150.0, 150.0), settings)
}

fn visit(game: &mut TestGame, place: Vec2, seconds: f32) {
    game.teleport(place);
    game.run_seconds(seconds);
}

fn seconds_to_end(game: &mut TestGame, limit: f32) -> Option<f32> {
    game.run_until(limit, |game| game.status().outcome != Outcome::Running)
}

#[test]
fn the_seed_chooses_which_points_to_collect_and_they_count_in_any_order() {
    let corners = [at(550.0, 550.0), at(950.0, 550.0), at(550.0, 950.0), at(950.0, 950.0)];
    let spare_corner = |seed| {
        let is_spare = |&left_out: &usize| {
            let mut game = game(&format!("seed = {seed}\n[[objective]]\ndo = 'collect'\ncount = 3\n{CORNERS}"));
            (1..4).for_each(|step| visit(&mut game, corners[(left_out + step) % 4], 0.1));
            game.status().outcome == Outcome::Won
        };
        let [spare] = (0..4).filter(is_spare).collect::<Vec<_>>()[..] else { panic!("seed {seed}") };
        spare
    };
    assert!((1..=6).map(spare_corner).collect::<BTreeSet<_>>().len() > 1);
}

#[test]
fn objectives_are_met_in_file_order() {
    let mut game = game(
        "objective = [{ do = 'reach', at = [950, 950] }, { do = 'survive', seconds = 2 }, { do = 'reach', at = [550, 550] }]",
    );
    visit(&mut game, at(550.0, 550.0), 3.0);
    assert_eq!(game.status().objectives_met, 0);
    visit(&mut game, at(950.0, 950.0), 0.5);
    game.teleport(at(550.0, 550.0));
    assert!((seconds_to_end(&mut game, 5.0).unwrap() - 1.5).abs() < 0.06);
    assert_eq!((game.status().outcome, game.status().objectives_met), (Outcome::Won, 3));
}

#[test]
fn lasting_wins_nothing_and_a_later_objectives_limit_loses_the_run() {
    let mut game = TestGame::with_settings(
        open_floor(20, 20),
        "waves.duration = 1\nplayer = { at = [150, 150], invulnerable = true }\n\
         objective = [{ do = 'reach', at = [950, 950] }, { do = 'survive', seconds = 1, within = 3 }]",
    );
    assert_eq!((seconds_to_end(&mut game, 5.0), game.status().outcome), (Some(3.0), Outcome::Lost));
}

#[test]
fn only_the_kind_that_is_named_counts_as_a_kill() {
    for (kind, outcome) in [("prey", Outcome::Won), ("hound", Outcome::Running)] {
        let scene = format!(
            "waves.enabled = false\nplayer.at = [150, 150]\nkinds.prey = {{ speed = 0, health = 1, damage = 0 }}\n\
             objective = [{{ do = 'kill', kind = '{kind}', count = 2 }}]\n{}",
            place("prey", 2, at(550.0, 150.0), false)
        );
        let mut game = TestGame::with_settings(open_floor(9, 9), &scene);
        game.run_seconds(3.0);
        assert_eq!((game.status().kills, game.status().outcome), (2, outcome));
    }
}

#[test]
fn visits_add_up_and_an_alarm_draws_guards_and_seals_what_is_left() {
    let mut game = game(&format!(
        "objective = [{{ do = 'collect', points = [[550, 550], [550, 1550]], seconds = 2, alarm = 5 }}]\n\
         kinds.ear = {{ sight = 0, hearing = 150, speed = 0 }}\n{}",
        place("ear", 1, at(1850.0, 550.0), false)
    ));
    visit(&mut game, at(550.0, 550.0), 1.5);
    visit(&mut game, at(150.0, 150.0), 1.0);
    assert!(game.state().is_idle());
    visit(&mut game, at(550.0, 550.0), 1.0);
    assert!(!game.state().is_idle());
    game.teleport(at(550.0, 1550.0));
    assert!((seconds_to_end(&mut game, 10.0).unwrap() - (4.5 + 2.0)).abs() < 0.06);
}

#[test]
fn a_moment_goes_on_from_the_objective_that_it_had_got_to() {
    let mut game = game(
        "objective = [{ do = 'kill' }, { do = 'survive', seconds = 900 }]\n\
         moment = { time = 900, objectives = { met = 1, spent = 899 } }",
    );
    assert_eq!((seconds_to_end(&mut game, 5.0), game.status().outcome), (Some(1.0), Outcome::Won));
}

#[test]
fn an_objective_that_cannot_be_met_is_refused_at_its_line() {
    for (keys, told) in [
        ("count = 2", "needs a `do`"),
        ("do = 'steal'", "line 3"),
        ("do = 'collect'", "needs `points`"),
        ("do = 'reach'", "needs `at`"),
        ("do = 'survive'", "needs `seconds`"),
        ("do = 'kill'\nkind = 'hund'", "did you mean `hound`"),
        ("do = 'kill'\nat = [50, 50]", "cannot go with do = \"kill\""),
        ("do = 'reach'\nat = [5000, 50]", "outside the grid"),
        (&format!("do = 'collect'\ncount = 5\n{CORNERS}"), "is 5, but `points` has only 4"),
    ] {
        let error = Scenario::on_grid(open_floor(20, 20), &format!("\n[[objective]]\n{keys}")).err().unwrap();
        assert!(error.to_string().contains(told), "{error}");
    }
}

/// A corridor with the player at its left end, and an object for each cell and list of properties.
fn on_map(objects: &[(u32, &str, &str)], settings: &str) -> Result<TestGame, InputError> {
    let object = |(cell, name, properties): &(u32, &str, &str)| {
        let pairs = properties.split_whitespace().filter_map(|pair| pair.split_once('='));
        let list: String = pairs.map(|(key, value)| format!(r#"<property name="{key}" value="{value}"/>"#)).collect();
        format!(r#"<object name="{name}" x="{cell}5" y="15"><properties>{list}</properties><point/></object>"#)
    };
    let map = format!(
        r#"<map width="20" height="3" tilewidth="10" tileheight="10"><objectgroup name="walls">
        <object x="0" y="0" width="200" height="10"/></objectgroup><objectgroup name="things">{}</objectgroup></map>"#,
        [(1, "player", "")].iter().chain(objects).map(object).collect::<String>()
    );
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("hall.tmx");
    std::fs::write(&path, map).unwrap();
    Ok(TestGame { app: Scenario::parse(&format!("level = '{}'\n{HARMLESS}{settings}", path.display()))?.into_app() })
}

#[test]
fn a_map_marks_objectives_and_settings_replace_them() {
    let objects = [
        (3, "exit", "marker=objective do=reach order=2"),
        (8, "cup", "marker=objective do=collect order=1"),
        (12, "cup", "marker=objective do=Collect order=1"),
    ];
    let mut game = on_map(&objects, "").unwrap();
    game.input().movement = Vec2::X;
    game.run_seconds(4.0);
    assert_eq!((game.status().objectives_met, game.status().outcome), (1, Outcome::Running));
    game.input().movement = Vec2::NEG_X;
    game.run_seconds(4.0);
    assert_eq!(game.status().outcome, Outcome::Won);
    let mut replaced = on_map(&objects, "objective = [{ do = 'survive', seconds = 1 }]").unwrap();
    assert_eq!(seconds_to_end(&mut replaced, 2.0), Some(1.0));
    let error = on_map(&[(3, "cup", "marker=objective do=collect count=many")], "").err().unwrap().to_string();
    assert!(error.contains("hall.tmx") && error.contains("count"), "{error}");
}

#[test]
fn the_seed_places_one_of_the_enemies_that_share_a_name() {
    let objects = [(5, "crab", "one_of=door"), (15, "crab", "one_of=door"), (18, "hound", "")];
    let place_for = |seed| {
        let enemies = on_map(&objects, &format!("seed = {seed}")).unwrap().enemies();
        assert_eq!(enemies.len(), 2);
        Grid::cell_at(enemies[0].position).x
    };
    assert_eq!((1..=8).map(place_for).collect::<BTreeSet<_>>(), [5, 15].into());
}

#[test]
fn each_relic_of_the_citadel_can_be_reached_with_no_key_and_the_gate_cannot() {
    let level = LevelFile::new("citadel").load(&Kinds::default()).unwrap();
    let text = include_str!("../../assets/levels/citadel.tmx");
    let number =
        |line: &str, key: &str| line.split_once(key).unwrap().1.split('"').next().unwrap().parse::<f32>().unwrap();
    let goals: Vec<Vec2> = text
        .lines()
        .filter(|line| line.contains(r#"value="objective""#))
        .map(|line| at(number(line, " x=\"") / 0.32, level.grid().extent().y - number(line, " y=\"") / 0.32))
        .collect();
    let (mesh, start) = (NavMesh::bake(level.grid()), level.start(&GridScale::default()));
    let routes = mesh.routes_to(Mobility::default().through_doors(0.0), start, f32::INFINITY);
    assert_eq!(goals.iter().filter(|&&goal| routes.distance(goal).is_some()).count(), goals.len() - 1);
}
