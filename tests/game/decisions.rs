//! Scenes that tempt an enemy to dither, and attacks that walls must stop.

use crate::support::*;

#[test]
fn a_wolf_that_loses_sight_on_its_flank_does_not_begin_it_afresh() {
    // Its place in the pack decides how far round it goes. Three have room to attack beside the wall.
    for count in 1..=3 {
        let grid = Grid::from_fn(28, 18, |x, y| x == 14 && y < 10);
        let cast = format!(
            "kinds.wolf = {{ notice_seconds = 0, muffle = 1 }}\nplace = [{{ kind = 'wolf', at = [1250, 150], count = {count} }}]"
        );
        let all_attack = |game: &mut TestGame| game.each::<Brain>().iter().all(|it| it.state() == EnemyState::Attack);
        assert!(TestGame::new(grid, at(1550.0, 150.0), &cast).run_until(20.0, all_attack).is_some(), "{count}");
    }
}

#[test]
fn a_naive_hunter_comes_round_a_wall_that_the_player_paces_behind() {
    for kind in ["shambler", "crab", "sentry"] {
        let grid = Grid::from_fn(20, 26, |x, y| x == 10 && (3..23).contains(&y));
        let mut game = TestGame::new(grid, at(1150.0, 1300.0), &place(kind, 1, at(950.0, 1300.0), true));
        let has_come = game.run_until(18.0, |game| {
            let is_upward = (game.app.world().resource::<SimClock>().tick + 30) % 120 < 60;
            game.input().movement = if is_upward { Vec2::Y } else { Vec2::NEG_Y };
            game.enemy().position.x > 1100.0
        });
        assert!(has_come.is_some(), "{kind}");
    }
}

#[test]
fn a_fleer_keeps_its_distance_and_stands_calmly_when_cornered() {
    let cases = [
        (open_floor(12, 12), at(600.0, 600.0), at(400.0, 400.0)),
        (open_floor(12, 1), at(450.0, 50.0), at(250.0, 50.0)),
        (Grid::from_fn(20, 12, |x, y| x == 4 && y < 3), at(200.0, 400.0), at(150.0, 150.0)),
    ];
    for (grid, player, thief) in cases {
        let mut game = TestGame::new(grid, player, &place("thief", 1, thief, true));
        let gap = |game: &mut TestGame| game.enemy().position.distance(player);
        assert_eq!(game.run_until(10.0, |game| gap(game) < 0.8 * thief.distance(player)), None, "{thief}");
        assert_eq!(game.run_until(3.0, |game| game.enemy().velocity != Vec2::ZERO), None, "{thief}");
        assert!(gap(&mut game) >= thief.distance(player));
    }
}

#[test]
fn a_fleer_takes_a_way_out_that_bends() {
    let mut game =
        TestGame::on_map("####.....\n####.####\n####.####\nP..e.####", "kinds.probe.pursuit = 'evade'", 1, true);
    game.run_seconds(5.0);
    assert!(game.enemy().position.cmpgt(at(700.0, 300.0)).all(), "{}", game.enemy().position);
}

#[test]
fn a_shooter_at_a_bend_keeps_its_spot() {
    let grid = Grid::from_fn(4, 15, |x, y| x < 3 && y > 0);
    let mut game = TestGame::new(grid, at(50.0, 50.0), &place("spitter", 1, at(250.0, 50.0), true));
    game.seconds_to_attack(1.0).unwrap();
    assert_eq!(game.run_until(15.0, |game| game.state() != EnemyState::Attack), None);
    assert_eq!(game.enemy().velocity, Vec2::ZERO);
}

fn exposed(grid: Grid, player: Vec2, cast: &str) -> TestGame {
    TestGame::with_settings(
        grid,
        &format!("waves.enabled = false\nplayer = {{ armed = false, at = {player} }}\n{cast}"),
    )
}

#[test]
fn no_attack_reaches_through_a_wall_or_a_seam() {
    let walls = [Grid::from_fn(8, 8, |x, _| x == 3), Grid::from_fn(8, 8, |x, y| x + y == 7)];
    for grid in walls {
        let cast = ["warden", "spitter", "brute", "bat"].map(|kind| place(kind, 2, at(150.0, 150.0), true)).concat();
        let mut game = exposed(grid, at(420.0, 420.0), &cast);
        game.run_seconds(25.0);
        assert_eq!(game.of_player::<Health>().current, 100.0);
    }
}

#[test]
fn killing_an_attacker_cancels_its_wind_up() {
    for kind in ["warden", "spitter"] {
        let is_hurt = |is_killed: bool| {
            let mut game = exposed(open_floor(12, 5), at(150.0, 250.0), &place(kind, 1, at(750.0, 250.0), true));
            game.run_seconds(0.3);
            if is_killed {
                let world = game.app.world_mut();
                let attacker = world.query_filtered::<Entity, With<Enemy>>().single(world);
                world.despawn(attacker);
            }
            game.run_until(1.5, |game| game.of_player::<Health>().current < 100.0).is_some()
        };
        assert_eq!([false, true].map(is_hurt), [true, false], "{kind}");
    }
}
