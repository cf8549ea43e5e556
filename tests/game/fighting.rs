//! What the game's blows do: shields, stuns, sleep, slows, blasts and hazards.

use crate::support::*;

const PLAYER: Vec2 = Vec2::new(1050.0, 1050.0);

/// `player` holds further keys of the player's.
fn scene(player: &str, settings: &str) -> TestGame {
    let player = format!("player = {{ at = {PLAYER}, health = 1000, {player} }}");
    TestGame::with_settings(open_floor(30, 21), &format!("waves.enabled = false\n{player}\n{settings}"))
}

/// The player's one weapon hits for 10 at the start, and then not for a minute. A `dummy` stands 2 m to the east.
fn one_hit(weapon: &str, dummy: &str, facing: f32) -> TestGame {
    let settings = format!(
        "stealth.ambush = 1\nloadouts.test.weapon = 'test'\n\
         weapons.test = {{ damage = 10, cooldown = 60, range = 400, knockback = 0, loudness = 0, {weapon} }}\n\
         kinds.dummy = {{ health = 100, sight = 0, hearing = 0, idle = {{ look_around = 0, short_patrol = 0 }}, {dummy} }}\n\
         place = [{{ kind = 'dummy', at = [1250, 1050], facing = {facing} }}]"
    );
    let mut game = scene("loadout = 'test'", &settings);
    game.run_until(2.0, |game| game.each::<Health>()[0].current < 100.0).unwrap();
    game.tick();
    game
}

fn harm(game: &mut TestGame) -> f32 {
    1000.0 - game.of_player::<Health>().current
}

#[test]
fn a_shield_spares_its_share_from_ahead_and_nothing_from_the_side() {
    for (facing, left) in [(180.0, 98.0), (125.0, 98.0), (115.0, 90.0), (0.0, 90.0)] {
        let mut game = one_hit("action = 'shot'", "shield = { angle = 120, share = 0.8 }", facing);
        assert!((game.each::<Health>()[0].current - left).abs() < 0.01, "{facing}");
    }
}

#[test]
fn any_weapon_stuns_and_slows() {
    for action in ["shot", "pulse", "chain"] {
        let mut game = one_hit(&format!("action = '{action}', stun = 1, slow = 0.5, slow_for = 3"), "speed = 300", 0.0);
        assert_eq!((game.state(), game.enemy().speed_factor), (EnemyState::Stunned, 0.5), "{action}");
        game.run_seconds(1.2);
        assert!(game.state() != EnemyState::Stunned && game.enemy().speed_factor == 0.5);
        game.run_seconds(2.0);
        assert_eq!(game.enemy().speed_factor, 1.0);
    }
}

#[test]
fn a_sleep_outlasts_the_hit_that_brought_it_and_no_other() {
    let mut game = one_hit("sleep = 30", "speed = 300", 0.0);
    game.run_seconds(10.0);
    assert_eq!(game.state(), EnemyState::Stunned);
    game.of_enemy::<Health>(1).current -= 1.0;
    assert!(game.run_until(0.2, |game| game.state() != EnemyState::Stunned).is_some());
}

#[test]
fn an_ability_stuns_and_then_slows_the_player() {
    let frost =
        "abilities.frost = { action = 'slam', windup = 0.1, cooldown = 60, stun = 1, slow = 0.5, slow_for = 2 }";
    let mage = format!("kinds.mage = {{ speed = 0, {frost} }}\n{}", place("mage", 1, PLAYER - Vec2::X * 200.0, true));
    let mut game = scene("armed = false", &mage);
    game.run_until(1.0, |game| harm(game) > 0.0).unwrap();
    game.input().movement = Vec2::X;
    let speeds = [0.5, 1.0, 1.0].map(|seconds| {
        game.run_seconds(seconds);
        game.player().velocity.length().round()
    });
    assert_eq!(speeds, [0.0, 200.0, 400.0]);
}

#[test]
fn a_stunned_enemy_does_no_harm_until_it_recovers() {
    let mut game =
        scene("armed = false", "place = [{ kind = 'brute', at = [1095, 1050], state = 'stunned', busy_for = 5 }]");
    let first_blow = game.run_until(10.0, |game| harm(game) > 0.0).unwrap();
    assert!(first_blow >= 5.0, "{first_blow}");
}

#[test]
fn a_bull_that_is_turned_in_its_wind_up_gores_nobody() {
    let hex = "moment.weapons = { hex-dart = 1 }\nmoment.player.ready_in = { hex-dart = 0.3 }\n";
    let mut game = scene("armed = true", &format!("{hex}{}", place("war-bull", 1, PLAYER + Vec2::X * 600.0, true)));
    game.run_seconds(4.0);
    assert_eq!((game.each::<Faction>()[0], harm(&mut game)), (Faction::PLAYER, 0.0));
}

#[test]
fn a_blast_reaches_the_edge_of_a_large_body() {
    let kinds = "kinds.bomb = { damage = 0, abilities.burst = { action = 'explode', radius = 150, damage = 100 } }\n\
                 kinds.base = { speed = 0, radius = 150, faction = 'player', health = 50, damage = 0 }\n\
                 place = [{ kind = 'bomb', at = [2050, 350], facing = 0 }, { kind = 'base', at = [2650, 350] }]";
    assert!(scene("armed = false", kinds).run_until(5.0, |game| game.enemies().is_empty()).is_some());
}

#[test]
fn a_hazard_hurts_everyone_in_it_for_its_time() {
    let fire = "hazard = [{ at = [1100, 1050], radius = 300, from = 1, until = 3, damage = 4 }]\n\
                kinds.post = { speed = 0, damage = 0 }\nplace = [{ kind = 'post', at = [1250, 1050] }]";
    let mut game = scene("armed = false", fire);
    game.run_seconds(0.9);
    assert_eq!(harm(&mut game), 0.0);
    game.run_seconds(4.0);
    assert!((harm(&mut game) - 8.0).abs() < 0.01 && (game.each::<Health>()[0].current - 12.0).abs() < 0.01);
}

#[test]
fn the_touch_of_one_that_waits_for_its_turn_does_no_harm() {
    let kind = "kinds.post = { attackers = 1, speed = 0, range = 500, abilities.none.enabled = false }\n";
    let posts: String = [400.0, -400.0].map(|x| place("post", 1, PLAYER + Vec2::X * x, true)).concat();
    let mut game = scene("armed = false", &format!("groups.turn_seconds = 600\n{kind}{posts}"));
    game.run_seconds(0.5);
    let mut posts: Vec<_> = game.each::<Brain>().into_iter().zip(game.enemies()).collect();
    posts.sort_by_key(|(brain, _)| brain.state() == EnemyState::Attack);
    for ((_, body), hurts) in posts.into_iter().zip([false, true]) {
        game.teleport(body.position + Vec2::Y * 40.0);
        game.tick();
        assert_eq!(harm(&mut game) > 0.0, hurts);
    }
}

#[test]
fn places_with_a_formation_march_as_one_squad() {
    let squad = "kinds.fast = { sight = 0, hearing = 0 }\nkinds.slow = { like = 'fast', speed = 100 }\n\
                 place = [{ kind = 'fast', at = [250, 250], go_to = [2750, 250], formation = 'line', squad = 1 },\n\
                          { kind = 'slow', at = [250, 350], go_to = [2750, 250], formation = 'line', squad = 1 }]";
    let mut game = scene("armed = false", squad);
    game.run_seconds(10.0);
    assert!(game.enemies().iter().all(|body| (1050.0..1300.0).contains(&body.position.x)), "{:?}", game.enemies());
}

#[test]
fn a_settings_file_weighs_where_a_fleer_goes() {
    let flight = |weights: &str| {
        let mut game =
            scene("armed = false", &format!("{weights}\n{}", place("thief", 1, PLAYER + Vec2::X * 300.0, true)));
        game.run_seconds(2.0);
        game.enemy().position.distance(PLAYER)
    };
    assert!(flight("") > 800.0 && flight("places.refuge.staying = 100") < 301.0);
}
