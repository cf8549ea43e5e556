//! Enemies that are made of data alone.

use crate::support::*;

const PLAYER: Vec2 = Vec2::new(1050.0, 1050.0);

/// An unarmed player who can be hurt on every tick, and an alert `probe` that is `gap` centimetres to the east.
fn face(kind: &str, gap: f32) -> TestGame {
    face_on(open_floor(30, 21), kind, gap)
}

fn face_on(grid: Grid, kind: &str, gap: f32) -> TestGame {
    let probe = place("probe", 1, PLAYER + Vec2::X * gap, true);
    let player = format!("player = {{ at = {PLAYER}, armed = false, health = 1000, mercy_seconds = 0 }}");
    TestGame::with_settings(grid, &format!("waves.enabled = false\n{player}\n{probe}[kinds.probe]\n{kind}"))
}

fn harm(game: &mut TestGame) -> f32 {
    1000.0 - game.of_player::<Health>().current
}

fn in_use(game: &mut TestGame) -> Option<String> {
    let world = game.app.world_mut();
    world.query::<&AbilityUse>().iter(world).next().map(|using| using.name().to_owned())
}

/// The name of each use that begins, and when.
fn uses(game: &mut TestGame, seconds: f32) -> Vec<(String, f32)> {
    let (mut found, mut last, mut ticks) = (Vec::new(), None, 0.0);
    game.run_until(seconds, |game| {
        let now = in_use(game);
        ticks += 1.0;
        found.extend(now.clone().filter(|_| last.is_none()).map(|name| (name, ticks / 60.0)));
        last = now;
        false
    });
    found
}

const RUSH: &str =
    "like = 'brute'\nabilities.rush = { action = 'charge', within = 800, windup = 1, cooldown = 5, speed = 900 }\n";

#[test]
fn a_charger_stands_through_its_wind_up_and_then_runs_a_fixed_line() {
    let mut game = face(RUSH, 1000.0);
    game.run_until(2.0, |game| in_use(game).is_some()).unwrap();
    let from = game.enemy().position;
    assert!((785.0..=800.0).contains(&from.distance(PLAYER)), "{from}");
    game.teleport(PLAYER + Vec2::Y * 300.0);
    let stood = game.run_until(2.0, |game| game.enemy().position != from).unwrap();
    assert!((stood - 1.0).abs() < 0.02 && (game.enemy().velocity - at(-900.0, 0.0)).length() < 1.0, "{stood}");
    game.run_until(2.0, |game| in_use(game).is_none()).unwrap();
    assert!(game.enemy().position.distance(PLAYER - Vec2::X * 200.0) < 3.0 && harm(&mut game) == 0.0);
    assert!(game.seconds_to_attack(3.0).is_some());
}

#[test]
fn a_charge_at_any_speed_hits_once_with_its_own_damage() {
    for speed in [300, 900, 10_000] {
        let mut game =
            face(&format!("damage = 0\nabilities.a = {{ action = 'charge', speed = {speed}, damage = 70 }}"), 500.0);
        game.run_seconds(3.0);
        assert_eq!(harm(&mut game), 70.0, "{speed}");
    }
}

#[test]
fn nothing_charges_at_a_gap_that_it_cannot_pass() {
    let grid = Grid::from_fn(30, 21, |x, y| x == 13 && y != 10);
    assert!(uses(&mut face_on(grid.clone(), &format!("{RUSH}radius = 90"), 600.0), 2.0).is_empty());
    assert_eq!(uses(&mut face_on(grid, RUSH, 600.0), 2.0).len(), 1);
}

#[test]
fn a_cooldown_runs_from_start_to_start() {
    let found = uses(&mut face("speed = 0\nabilities.a = { windup = 1, cooldown = 2 }", 500.0), 7.0);
    assert_eq!(found.len(), 4);
    assert!(found.windows(2).all(|pair| (pair[1].1 - pair[0].1 - 2.0).abs() < 0.001), "{found:?}");
}

#[test]
fn triggers_hold_an_ability_back() {
    let count = |trigger: &str| uses(&mut face(&format!("speed = 0\nabilities.a = {{ {trigger} }}"), 500.0), 1.0).len();
    assert_eq!(["within = 499", "beyond = 501", "health_below = 0.5", "enabled = false"].map(count), [0; 4]);
    assert_eq!(count("within = 501, beyond = 499"), 1);
    let mut game = face("speed = 0\nabilities.a.health_below = 0.5", 500.0);
    game.of_enemy::<Health>(1).current = 9.0;
    assert_eq!(uses(&mut game, 1.0).len(), 1);
}

#[test]
fn a_fan_covers_its_spread_and_a_ring_goes_all_round() {
    // The player steps to a bearing from the shooter once the shots are loosed.
    let is_hit = |shots: &str, degrees: f32| {
        let mut game = face(&format!("speed = 0\nabilities.a = {{ windup = 0, {shots} }}"), 500.0);
        game.run_seconds(0.2);
        game.teleport(PLAYER + Vec2::X * 500.0 + Vec2::from_angle((180.0 + degrees).to_radians()) * 500.0);
        game.run_seconds(1.5);
        harm(&mut game) > 0.0
    };
    assert_eq!(
        [0.0, 15.0, 30.0, -30.0, 60.0].map(|at| is_hit("count = 3, spread = 60", at)),
        [true, false, true, true, false]
    );
    assert_eq!([0.0, 45.0, 90.0, 180.0].map(|at| is_hit("count = 4, spread = 360", at)), [true, false, true, true]);
}

#[test]
fn an_explosion_hurts_once_ends_its_maker_and_is_no_kill() {
    let mut game = face("damage = 0\nabilities.a = { action = 'explode', damage = 40 }", 500.0);
    game.run_seconds(4.0);
    assert_eq!((harm(&mut game), game.enemies().len(), game.status().kills), (40.0, 0, 0));
}

#[test]
fn a_healer_waits_for_a_hurt_ally_and_spares_itself_and_its_foes() {
    let others = "[kinds.post]\nspeed = 0\nsight = 0\nhearing = 0\n[kinds.foe]\nlike = 'post'\nfaction = 'player'\n";
    let cast = place("post", 1, at(1650.0, 1050.0), false) + &place("foe", 1, at(1550.0, 1200.0), false);
    let mut game = face(&format!("speed = 0\nabilities.a = {{ action = 'heal', amount = 7 }}\n{others}{cast}"), 500.0);
    [1, 3].into_iter().for_each(|id| game.of_enemy::<Health>(id).current = 5.0);
    assert!(uses(&mut game, 1.0).is_empty());
    game.of_enemy::<Health>(2).current = 5.0;
    game.run_seconds(1.0);
    assert_eq!(game.each::<Health>().iter().map(|health| health.current).collect::<Vec<_>>(), [5.0, 12.0, 5.0]);
}

#[test]
fn summons_join_their_summoner_and_stop_at_the_limit() {
    let kind =
        "faction = 'coven'\nrange = 600\nabilities.a = { action = 'summon', kind = 'bat', count = 3, cooldown = 9 }";
    let mut game = face(kind, 500.0);
    game.run_seconds(4.0);
    assert_eq!(game.each::<Faction>(), [Faction::named("coven"); 4]);
    assert!(game.is_caught() || harm(&mut game) > 0.0);

    let breeder =
        "waves.max_alive = 25\nkinds.probe.abilities.a = { action = 'summon', count = 7, windup = 0, cooldown = 0 }";
    let mut game = TestGame::new(
        open_floor(30, 21),
        PLAYER,
        &format!("{breeder}\n{}", place("probe", 2, at(1550.0, 1050.0), true)),
    );
    game.run_seconds(3.0);
    assert_eq!(game.enemies().len(), 25);
}

#[test]
fn shots_and_slams_hurt_a_hostile_kind_and_spare_an_allied_player() {
    for action in ["shoot", "slam", "charge", "explode"] {
        let dummy = format!("[kinds.dummy]\nspeed = 0\ndamage = 0\n{}", place("dummy", 1, at(950.0, 1050.0), false));
        let kind =
            format!("faction = 'player'\ndamage = 0\nabilities.a = {{ action = '{action}', damage = 6 }}\n{dummy}");
        let mut game = face(&kind, if action == "charge" { -500.0 } else { 100.0 });
        game.run_seconds(2.5);
        assert_eq!((harm(&mut game), game.of_enemy::<Health>(2).current), (0.0, 14.0), "{action}");
    }
}

#[test]
fn range_and_boss_still_give_and_take_the_stock_attacks() {
    let names = |kind: &str| {
        Vec::from_iter(uses(&mut face(&format!("{kind}\nspeed = 0"), 500.0), 7.5).into_iter().map(|it| it.0))
    };
    assert_eq!(names("range = 600"), ["spit"; 3]);
    assert_eq!(names("like = 'spitter'\nreload_seconds = 1.6"), ["spit"; 4]);
    assert_eq!(names("boss = true"), ["slam", "volley"]);
    assert_eq!(names("like = 'warden'"), ["slam", "volley", "slam"]);
    assert!(names("like = 'spitter'\nrange = 0").is_empty() && names("like = 'warden'\nboss = false").is_empty());
    assert_eq!(names("like = 'warden'\nabilities.slam.enabled = false"), ["volley"; 3]);
}

#[test]
fn a_scene_takes_up_a_wind_up_and_a_cooldown() {
    let kind = "[kinds.probe]\nspeed = 0\nabilities.a = { action = 'slam', within = 900, cooldown = 9 }";
    let doing = "state = 'pursue'\nusing = 'a'\naim = [1050, 1050]\nlands_in = 0.5\ncooldowns.a = 2";
    let scene = format!(
        "waves.enabled = false\nplayer = {{ at = {PLAYER}, armed = false, health = 1000 }}\n{}{doing}\n{kind}",
        place("probe", 1, at(1550.0, 1050.0), true)
    );
    let mut game = TestGame::with_settings(open_floor(30, 21), &scene);
    assert_eq!(game.run_until(1.0, |game| harm(game) > 0.0), Some(0.5));
    assert_eq!(uses(&mut game, 3.0), [("a".to_owned(), 1.5)]);
}

#[test]
fn a_group_stops_coming_at_its_until() {
    let groups = "waves.camps = 0\nwaves.first_rate = 20\nwaves.groups.shamblers.until = 2\nplayer = { armed = false, invulnerable = true }";
    let mut game = TestGame::with_settings(open_floor(90, 90), groups);
    game.run_seconds(3.6);
    let before = game.enemies().len();
    game.run_seconds(3.0);
    assert!((36..=48).contains(&before) && game.enemies().len() <= before, "{before}");
}

#[test]
fn a_look_changes_no_run_and_a_replay_plays_without_its_picture() {
    let (folder, cast) = (Folder::new(), place("bull", 2, at(4450.0, 3250.0), true));
    let scene = |look: &str| format!("level = 'moor'\n{cast}[kinds.bull]\n{RUSH}{look}");
    folder.write("mine/plain.toml", scene("")).write("mine/own.toml", scene("sprite = 'bull.png'\ntint = '#f00'"));
    image::RgbaImage::new(8, 8).save(folder.path("mine/bull.png")).unwrap();
    let (status, _, stderr) = folder.run("sim --settings mine/own.toml --ticks 300 --record run.replay");
    assert!(status == 0 && !stderr.contains("bull.png"), "{stderr}");
    folder.assert_refused("sim --settings mine/own.toml --trace mine/bull.png", &["bull.png"]);

    folder.write("mine/bull.png", "no picture");
    let (_, _, stderr) = folder.run("sim --settings mine/own.toml --ticks 1");
    assert!(
        ["own.toml: line 10", "bull.png", "not a readable PNG"].iter().all(|word| stderr.contains(word)),
        "{stderr}"
    );
    std::fs::remove_file(folder.path("mine/bull.png")).unwrap();
    let plain = folder.json("sim --settings mine/plain.toml --ticks 300");
    assert_eq!(folder.json("replay run.replay --verify")["checksum"], plain["checksum"]);
}

#[test]
fn a_bad_kind_is_named_with_its_line_and_cause() {
    for (text, words) in [
        ("color = 'red'", &["kinds.a.color", "choose from like, sprite, tint"][..]),
        ("tint = 'reddish'", &["kinds.a.tint", "#c04030"]),
        ("sprite = 'brut'", &["did you mean `brute`"]),
        ("sprite = 'a.gif'", &["no .png file", "choose from shambler"]),
        ("abilities.b.action = 'jump'", &["kinds.a.abilities.b.action", "charge, shoot"]),
        ("abilities.b.kind = 'dragon'", &["not in [kinds]"]),
    ] {
        let folder = Folder::new();
        folder.write("bad.toml", format!("[kinds.a]\n{text}"));
        folder.assert_refused("sim --settings bad.toml", &[&["bad.toml: line 2"], words].concat());
    }
}
