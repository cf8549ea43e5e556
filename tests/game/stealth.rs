//! Outwitting the horde: contact, ambushes, chests, lures, doors and turned enemies.

use crate::support::*;

/// An armed player with one weapon that deals 10 once, and a `dummy` that never moves or dies.
const ONE_SHOT: &str = "waves.enabled = false\nplayer.at = [550, 550]\nplayer.invulnerable = true\n\
    weapons.crossbow = { damage = 10, cooldown = 60, knockback = 0 }\n";

fn lost_by_first(game: &mut TestGame) -> f32 {
    let health = game.each::<Health>()[0];
    health.max - health.current
}

#[test]
fn a_hit_on_the_unaware_does_three_times_the_harm_and_turns_its_head() {
    for (facing, lost) in [(0, 30.0), (180, 10.0)] {
        let dummy =
            "kinds.dummy = { speed = 0, health = 1000, hearing = 0, idle = { look_around = 0, short_patrol = 0 } }";
        let scene = format!("{ONE_SHOT}{dummy}\nplace = [{{ kind = 'dummy', at = [1250, 550], facing = {facing} }}]");
        let mut game = TestGame::with_settings(open_floor(20, 10), &scene);
        game.run_seconds(1.0);
        assert_eq!(lost_by_first(&mut game), lost);
        assert!(!game.each::<Brain>()[0].state().is_idle());
    }
}

#[test]
fn a_chest_holds_one_more_pick_unless_somebody_sees_it_taken() {
    for (sight, picks) in [(0, 2), (900, 1)] {
        let scene = format!(
            "waves.enabled = false\nplayer = {{ at = [550, 550], armed = false }}\n\
             kinds.eye = {{ speed = 0, sight = {sight}, view_angle = 360, hearing = 900 }}\n\
             place = [{{ kind = 'eye', at = [550, 950] }}]\nmoment.drops = [{{ kind = 'chest', at = [950, 550] }}]\n\
             moment.upgrades = {{}}\nupgrades.gift = {{ stat = 'health', per_rank = 100, weight = 1e9 }}"
        );
        let mut game = TestGame::with_settings(open_floor(20, 12), &scene);
        game.input().movement = Vec2::X;
        game.run_until(2.0, |game| game.input().pick.replace(0).is_some());
        assert_eq!(game.of_player::<Health>().max, 100.0 + 100.0 * picks as f32);
    }
}

/// Where the waves' next hounds set out for.
fn goals_of_waves(game: &mut TestGame, seconds: f32) -> Vec<Vec2> {
    let mut goals = Vec::new();
    game.run_until(seconds, |game| {
        let mut changes = game.app.world_mut().resource_mut::<Events<StateChanged>>();
        goals.extend(changes.drain().filter(|change| change.reason == Reason::Wave).filter_map(|change| change.goal));
        false
    });
    goals
}

const NUMB_WAVES: &str = "player = { at = [3050, 3050], armed = false, invulnerable = true }\nwaves.camps = 0\n\
    waves.first_rate = 20\nwaves.groups.shamblers.from = 0\nkinds.shambler = { sight = 0, hearing = 0 }\n";

#[test]
fn waves_head_for_the_last_contact_and_then_search_ever_wider() {
    let (mut game, contact) = (TestGame::with_settings(open_floor(120, 60), NUMB_WAVES), at(3050.0, 3050.0));
    game.teleport(at(11_000.0, 3050.0));
    let farthest = |goals: Vec<Vec2>| goals.iter().map(|goal| goal.distance(contact)).reduce(f32::max).unwrap();
    // The search spreads at 100 cm/s, and a goal is the middle of a cell.
    assert!(farthest(goals_of_waves(&mut game, 3.0)) < 300.0 + 71.0);
    assert!((1000.0..2000.0 + 71.0).contains(&farthest(goals_of_waves(&mut game, 17.0))));
}

#[test]
fn waves_slacken_once_the_horde_has_had_contact_and_lost_it() {
    let sent_in_four_seconds = |moment: &str| {
        let waves = "waves = { camps = 0, first_rate = 50, last_rate = 50 }\nlearning.director = false\n";
        let settings = format!("{waves}player.armed = false\nkinds.shambler.speed = 0\n{moment}");
        let mut game = TestGame::with_settings(open_floor(60, 40), &settings);
        game.run_seconds(4.0);
        game.enemies().len()
    };
    // They come in fours, and the first four are extra.
    assert!(sent_in_four_seconds("").abs_diff(200) <= 8);
    assert!(sent_in_four_seconds("moment = { time = 10, stealth.contact_age = 3 }").abs_diff(60) <= 4);
}

#[test]
fn a_group_that_needs_a_long_chase_comes_only_while_contact_is_unbroken() {
    let waves = "waves = { camps = 0, first_rate = 40, groups.shamblers.after_chase = 2 }\n\
                 player = { at = [3050, 2050], armed = false, invulnerable = true }\nmoment.time = 1\n\
                 kinds = { shambler.speed = 0, ear = { speed = 0, sight = 0, hearing = 300 } }\n";
    let settings = format!("{waves}{}", place("ear", 1, at(3250.0, 2050.0), false));
    let mut game = TestGame::with_settings(open_floor(60, 40), &settings);
    assert!(game.run_until(3.0, |game| game.status().enemies > 1).is_some_and(|seconds| seconds > 2.0));
    game.teleport(at(3050.0, 2650.0));
    game.run_seconds(2.0);
    let newest = game.each::<SimId>().into_iter().max();
    game.run_seconds(2.0);
    assert!(game.each::<SimId>().into_iter().max() <= newest);
}

#[test]
fn one_enemy_that_hears_the_player_brings_the_waves_there() {
    let ear = "kinds.ear = { speed = 0, sight = 0, hearing = 400 }\nplace = [{ kind = 'ear', at = [9050, 3050] }]";
    let mut game = TestGame::with_settings(open_floor(120, 60), &format!("{NUMB_WAVES}{ear}"));
    game.teleport(at(9250.0, 3050.0));
    goals_of_waves(&mut game, 0.5);
    let goals = goals_of_waves(&mut game, 2.0);
    assert!(!goals.is_empty() && goals.iter().all(|&goal| goal == at(9250.0, 3050.0)), "{goals:?}");
}

#[test]
fn a_lure_draws_a_listener_past_a_hidden_player_and_then_must_cool_down() {
    let listener = format!("kinds.ear = {{ sight = 0, hearing = 200 }}\n{}", place("ear", 1, at(2250.0, 550.0), false));
    let mut game = TestGame::new(open_floor(30, 12), at(550.0, 550.0), &listener);
    game.input().lure = true;
    game.run_seconds(4.0);
    assert!(game.enemy().position.distance(at(1450.0, 550.0)) < 60.0);
    game.teleport(at(550.0, 1050.0));
    game.input().lure = true;
    game.run_seconds(2.0);
    assert!(game.enemy().position.distance(at(1450.0, 550.0)) < 60.0);
}

const GATE: &str = "....#....\n..../....\n..../....\n....#....";

#[test]
fn a_wide_door_shuts_whole_and_holds_a_hound_until_it_is_battered_down() {
    let mut game =
        TestGame::new(Grid::parse(GATE).unwrap(), at(320.0, 150.0), &place("hound", 1, at(850.0, 150.0), true));
    game.input().door = true;
    game.tick();
    assert_eq!(game.app.world().resource::<Grid>().count(CellKind::Door), 2);
    // About a second to reach it, and four to batter it.
    assert!((5.0..6.5).contains(&game.seconds_to_catch(10.0).unwrap()));
}

#[test]
fn no_door_shuts_on_the_player_or_from_afar() {
    for player in [at(450.0, 150.0), at(150.0, 150.0)] {
        let mut game = TestGame::new(Grid::parse(GATE).unwrap(), player, "");
        game.input().door = true;
        game.tick();
        assert_eq!(game.app.world().resource::<Grid>().count(CellKind::Door), 0);
    }
}

#[test]
fn a_hex_turns_one_enemy_which_kills_the_other_and_never_a_boss() {
    let hex =
        "waves.enabled = false\nplayer = { at = [550, 550], invulnerable = true }\nmoment.weapons = { hex-dart = 1 }\n";
    let mut game =
        TestGame::with_settings(open_floor(20, 12), &format!("{hex}{}", place("hound", 2, at(1100.0, 550.0), true)));
    game.run_seconds(5.0);
    assert_eq!((game.each::<Faction>(), game.status().kills), (vec![Faction::PLAYER], 1));
    let mut game =
        TestGame::with_settings(open_floor(20, 12), &format!("{hex}{}", place("warden", 1, at(900.0, 550.0), true)));
    game.run_seconds(1.0);
    assert_eq!(game.each::<Faction>(), [Faction::HORDE]);
}

#[test]
fn the_first_camp_is_on_screen_below_the_gauges_and_out_of_range_on_every_level() {
    for level in ["abbey", "keep", "moor", "crypt", "generated"] {
        let mut game =
            TestGame { app: Scenario::parse(&format!("level = '{level}'\nwaves.camps = 1")).unwrap().into_app() };
        let (player, enemies) = (game.player().position, game.enemies());
        for offset in enemies[enemies.len() - 5..].iter().map(|member| member.position - player) {
            assert!(offset.length() > 900.0 && offset.x.abs() < 1550.0, "{level} {offset}");
            assert!((-850.0..400.0).contains(&offset.y), "{level} {offset}");
        }
    }
}

#[test]
fn waves_leave_six_seconds_to_watch_the_first_camp() {
    let mut game = TestGame::with_settings(open_floor(60, 40), "");
    let has_wave = |game: &mut TestGame| game.each::<Brain>().iter().any(|brain| brain.reason() == Reason::Wave);
    assert!(game.run_until(7.0, has_wave).is_some_and(|seconds| seconds > 5.5));
}

#[test]
fn a_tier_adds_a_fifth_to_health_and_an_endless_run_goes_on_with_its_events() {
    let scene = "player = { armed = false, invulnerable = true }\n\
        waves = { camps = 0, duration = 2, first_rate = 0, last_rate = 0, health_growth = 0, tier = 2, endless = true }\n\
        kinds.omen.health = 10\n";
    let scene = scene.replace(
        "endless = true }",
        "endless = true, groups.shamblers.weight = 0, events.omen = { at = 1, kind = 'omen' } }",
    );
    let mut game = TestGame::with_settings(open_floor(60, 40), &scene);
    game.run_seconds(6.0);
    assert_eq!(game.status().outcome, Outcome::Running);
    assert_eq!(game.each::<Health>().iter().map(|health| health.max).collect::<Vec<_>>(), [12.0; 3]);
}

#[test]
fn a_later_built_in_takes_no_name_that_a_user_could_have_had() {
    let folder = Folder::new();
    folder.write("abbey", "P..\n").write("scene.toml", "level = 'abbey'").write("name.toml", "kinds.my-own.speed = 1");
    assert_eq!(folder.json("inspect --level abbey")["width"], 3);
    assert_eq!(folder.json("inspect --settings scene.toml")["width"], 3);
    folder.assert_refused("sim --settings name.toml", &["my-own", "is not a name"]);
}

#[test]
fn the_all_hearing_settings_leave_no_kind_out() {
    let app = Scenario::parse(include_str!("../../examples/all-hearing.toml")).unwrap().into_app();
    for (_, name, kind) in app.world().resource::<Kinds>().iter() {
        assert_eq!(kind.hearing, 200_000.0, "{name}");
    }
}

#[test]
fn a_run_of_the_sneak_bot_replays() {
    let folder = Folder::new();
    folder
        .json("sim --level abbey --bot sneak --set moment.time=420 --set player.health=900 --ticks 1200 --record run");
    assert!(folder.json("replay run --verify")["first_mismatch"].is_null());
}

#[test]
fn sneaking_is_slow_and_goes_unheard_where_running_is_heard() {
    for (sneak, speed, is_heard) in [(false, 400.0, true), (true, 240.0, false)] {
        let cast = "player.speed = 400\nkinds.shambler.sight = 0\nkinds.shambler.idle = { short_patrol = 0 }\n\
                    place = [{ kind = 'shambler', at = [550, 750] }]";
        let mut game = TestGame::new(open_floor(20, 10), at(150.0, 550.0), cast);
        (game.input().movement, game.input().sneak) = (Vec2::X, sneak);
        assert_eq!(game.run_until(2.0, |game| !game.state().is_idle()).is_some(), is_heard);
        assert!((game.player().velocity.length() - speed).abs() < 1.0);
    }
}

#[test]
fn a_lure_draws_a_guard_without_giving_its_thrower_away() {
    let cast = "kinds.shambler.idle = { look_around = 0, short_patrol = 0 }\nmoment.player.facing = 0\n\
                place = [{ kind = 'shambler', at = [1050, 850], facing = 0 }]";
    let mut game = TestGame::new(open_floor(30, 12), at(350.0, 350.0), cast);
    game.input().lure = true;
    assert_eq!(game.run_until(6.0, |game| game.state().is_aware()), None);
    assert!(game.enemy().position.distance(at(1250.0, 350.0)) < 100.0);
}

#[test]
fn an_enemys_shot_raises_the_alarm_as_the_players_does() {
    let cast = "place = [{ kind = 'night-guard', at = [1550, 550], facing = 0, beat = [[1550, 550]] },\n\
                { kind = 'spitter', faction = 'player', at = [850, 550], facing = 0 }]";
    let mut game = TestGame::new(open_floor(20, 30), at(50.0, 2950.0), cast);
    assert!(game.run_until(5.0, |game| lost_by_first(game) > 0.0).is_some());
    assert!(game.run_until(0.1, |game| game.each::<Brain>()[0].reason() == Reason::WasHit).is_some());
}
