//! Weapons, harm, the dash and waves.

use crate::support::*;

const TARGET: &str =
    "stealth.ambush = 1\nkinds.target = { sight = 0, hearing = 0, speed = 0, health = 1000, mass = 1000 }\n";

fn range(map: &str, settings: &str) -> TestGame {
    let (grid, [player, target]) = read_map(map, ['P', 'e']);
    let settings = format!(
        "waves.enabled = false\nplayer.at = {player}\n{TARGET}{settings}\n{}",
        place("target", 1, target, false)
    );
    TestGame::with_settings(grid, &settings)
}

fn damage_dealt(game: &mut TestGame) -> Vec<f32> {
    game.each::<Health>().iter().map(|health| health.max - health.current).collect()
}

#[test]
fn every_weapon_hurts_in_the_open_but_not_through_a_wall_or_when_held() {
    let weapons = [
        "crossbow",
        "ballista",
        "scattergun",
        "thunderclap",
        "blades",
        "whirlwind",
        "nova",
        "supernova",
        "chain",
        "tempest",
        "night-knife",
        "long-rifle",
        "frost-bell",
        "thorn-ring",
    ];
    for weapon in weapons {
        for (map, hold_fire, hurts) in [("P.e", false, true), ("P#e", false, false), ("P.e", true, false)] {
            let mut game = range(map, &format!("loadouts.ranger.weapon = '{weapon}'"));
            game.input().hold_fire = hold_fire;
            game.run_seconds(2.0);
            assert_eq!(damage_dealt(&mut game)[0] > 0.0, hurts, "{weapon} on {map}");
        }
    }
}

#[test]
fn the_weapon_picks_the_nearest_enemy_that_it_can_see() {
    let others = place("target", 1, at(50.0, 50.0), false) + &place("target", 1, at(750.0, 50.0), false);
    let mut game = range("..e..P#.", &format!("weapons.crossbow.pierce = 0\n{others}"));
    game.run_seconds(0.4);
    assert_eq!(damage_dealt(&mut game), [0.0, 0.0, 11.0]);
}

#[test]
fn the_fastest_shot_hits_what_is_in_its_way_and_stops_at_the_wall() {
    let behind_wall = place("target", 1, at(550.0, 50.0), false);
    let mut game = range("P.e.#.", &format!("weapons.crossbow = {{ speed = 100000, pierce = 9 }}\n{behind_wall}"));
    game.run_seconds(0.4);
    assert_eq!(damage_dealt(&mut game), [0.0, 11.0]);
}

#[test]
fn a_shot_is_heard_farther_than_a_footstep() {
    let listener =
        format!("kinds.listener = {{ sight = 0, hearing = 300 }}\n{}", place("listener", 1, at(50.0, 50.0), false));
    let mut game = range(".#....P.e", &listener);
    game.run_seconds(0.2);
    assert_eq!(game.each::<Brain>()[0].reason(), Reason::HeardNoise);
}

#[test]
fn contact_hurts_once_in_each_moment_of_mercy_until_the_player_dies() {
    let settings = format!(
        "waves.enabled = false\nplayer = {{ at = [250, 250], armed = false }}\n{}",
        place("shambler", 5, at(250.0, 250.0), true)
    );
    let mut game = TestGame::with_settings(open_floor(5, 5), &settings);
    game.run_seconds(1.0);
    assert_eq!(game.of_player::<Health>().current, 80.0);
    // The tenth hit comes nine half-seconds after the first, on tick 271.
    assert_eq!(game.run_until(9.0, |game| game.status().outcome == Outcome::Died), Some(211.0 / 60.0));
    let ended = game.checksum();
    game.tick();
    assert_eq!(game.checksum(), ended);
}

#[test]
fn a_dash_passes_enemies_unhurt_stops_at_walls_and_must_cool_down() {
    let mut game = range("Pe...#.", "player.armed = false");
    let mut dash = || {
        game.input().dash = true;
        game.run_seconds(1.0);
        game.player().position.x.round()
    };
    assert_eq!([dash(), dash()], [370.0, 370.0]);
    assert_eq!(game.of_player::<Health>().current, 100.0);
    game.input().dash = true;
    game.run_seconds(0.3);
    assert_eq!(game.player().position.x, 480.0);
}

fn waves(grid: Grid, settings: &str) -> TestGame {
    TestGame::with_settings(
        grid,
        &format!("player.invulnerable = true\nplayer.armed = false\nwaves.camps = 0\n{settings}"),
    )
}

#[test]
fn waves_arrive_off_screen_and_head_for_where_the_player_was() {
    let mut game = waves(open_floor(60, 40), "waves.first_rate = 30");
    let (player, mut seen) = (game.player().position, 0);
    game.run_until(5.0, |game| {
        for (body, brain) in game.enemies().iter().zip(game.each::<Brain>()).skip(seen) {
            let offset = (body.position - player).abs();
            assert!(offset.x > 1650.0 || offset.y > 950.0, "{offset}");
            assert_eq!((brain.state(), brain.reason()), (EnemyState::Search, Reason::Wave));
            seen += 1;
        }
        false
    });
    assert!(seen > 100);
    assert!(game.seconds_to_catch(10.0).is_some());
}

#[test]
fn with_nowhere_to_hide_a_wave_comes_after_a_warning_on_the_farthest_floor() {
    let mut game = waves(Grid::parse("..........#..").unwrap(), "player.at = [50, 50]");
    let first = game.run_until(3.0, |game| game.status().enemies > 0).unwrap();
    assert!((1.5..1.6).contains(&first));
    assert!(game.enemies().iter().all(|enemy| (850.0..1000.0).contains(&enemy.position.x)));
}

#[test]
fn spawns_wait_at_the_limit() {
    let mut game = waves(open_floor(60, 40), "waves.first_rate = 100\nwaves.max_alive = 30");
    game.run_seconds(3.0);
    assert_eq!((game.status().enemies, game.enemies().len()), (30, 30));
}

#[test]
fn outlasting_the_waves_wins_and_a_run_without_waves_never_does() {
    for (enabled, expected) in [(true, Some(2.0)), (false, None)] {
        let mut game = waves(open_floor(9, 9), &format!("waves.duration = 2\nwaves.enabled = {enabled}"));
        assert_eq!(game.run_until(3.0, |game| game.status().outcome == Outcome::Won), expected);
    }
}

#[test]
fn an_unaware_camp_is_in_view_at_the_start() {
    for level in ["keep", "moor", "generated"] {
        let mut game = TestGame { app: Scenario::parse(&format!("level = '{level}'")).unwrap().into_app() };
        game.run_seconds(0.5);
        let offset = (game.enemy().position - game.player().position).abs();
        assert!(offset.x < 1600.0 && offset.y < 900.0 && game.state().is_idle(), "{level}");
    }
}

#[test]
fn the_first_kill_and_the_first_upgrade_come_early() {
    let folder = Folder::new();
    for seed in 1..=5 {
        assert!(folder.json(&format!("sim --bot kite --seed {seed} --ticks 600"))["kills"].as_u64() > Some(0));
        assert!(folder.json(&format!("sim --bot kite --seed {seed} --ticks 1800"))["level"].as_u64() > Some(1));
    }
}

#[test]
fn standing_still_is_fatal_within_two_minutes() {
    let folder = Folder::new();
    for seed in 1..=20 {
        assert_eq!(
            folder.json(&format!("sim --bot still --seed {seed} --ticks 7200"))["outcome"],
            "died",
            "seed {seed}"
        );
    }
}
