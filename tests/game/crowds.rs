//! Many bodies: doors, corners, crushes and streams.

use crate::support::*;

const PROBE: &str = "kinds.probe = { pursuit = 'path', speed = 300, radius = 20 }\n";

fn spread(count: u32) -> String {
    format!("{PROBE}[[place]]\nkind = 'probe'\ncount = {count}\nalert = true\n")
}

fn mean_speed(bodies: &[Body]) -> f32 {
    bodies.iter().map(|body| body.velocity.length()).sum::<f32>() / bodies.len() as f32
}

/// Runs until every enemy is past a line, checking walls all the way.
fn all_pass(game: &mut TestGame, seconds: f32, has_passed: impl Fn(Vec2) -> bool) -> bool {
    let done = game.run_until(seconds, |game| {
        game.assert_clear_of_walls();
        game.enemies().iter().all(|enemy| has_passed(enemy.position))
    });
    done.is_some()
}

#[test]
fn one_or_fifty_get_round_an_l_shaped_corridor() {
    let grid = Grid::from_fn(12, 30, |x, y| y > 0 && x < 11);
    for count in [1, 50] {
        let mut game = TestGame::new(
            grid.clone(),
            at(1150.0, 2950.0),
            &format!("{PROBE}{}", place("probe", count, at(350.0, 50.0), true)),
        );
        assert!(all_pass(&mut game, 25.0, |at| at.y > 200.0), "{count} did not");
    }
}

#[test]
fn two_hundred_drain_through_a_door_one_cell_wide() {
    let grid = Grid::from_fn(30, 15, |x, y| x == 10 && y != 7);
    let mut game =
        TestGame::new(grid, at(2550.0, 750.0), &format!("{PROBE}{}", place("probe", 200, at(450.0, 450.0), true)));
    assert!(all_pass(&mut game, 40.0, |at| at.x > 1100.0));
}

#[test]
fn two_thousand_settle_round_a_still_player_and_set_off_again() {
    let centre = at(2500.0, 2500.0);
    let mut game = TestGame::new(open_floor(50, 50), centre, &spread(2000));
    game.run_seconds(20.0);
    let bodies = game.enemies();
    let is_crushed =
        |body: &&Body| bodies.iter().filter(|other| other.position.distance(body.position) < 20.0).count() > 1;
    let crushed = bodies.iter().filter(is_crushed).count();
    assert!(crushed < 100, "{crushed} are crushed");
    assert!(mean_speed(&bodies) < 15.0, "they move at {}", mean_speed(&bodies));
    assert!(game.is_caught());
    assert_eq!(game.player().position, centre);

    game.teleport(at(4950.0, 4950.0));
    let mut has_left = vec![false; bodies.len()];
    let all_left = game.run_until(8.0, |game| {
        for ((left, now), then) in has_left.iter_mut().zip(game.enemies()).zip(&bodies) {
            *left |= now.position.distance(then.position) > 100.0;
        }
        has_left.iter().all(|&left| left)
    });
    assert!(all_left.is_some());
}

#[test]
fn every_hunter_is_under_way_on_its_first_tick() {
    let grid = Grid::from_fn(90, 90, |x, y| x % 9 == 4 && y % 9 > 1);
    let mut game = TestGame::new(grid, at(50.0, 50.0), &spread(100));
    game.tick();
    assert!(game.enemies().iter().all(|enemy| enemy.velocity.length() > 100.0));
}

#[test]
fn hunters_settle_when_the_player_is_sealed_off() {
    for style in ["path", "direct", "axis", "line", "intercept", "flock"] {
        let mut game =
            TestGame::on_map("......#.\n..e...#P\n......#.", &format!("kinds.probe.pursuit = '{style}'"), 20, true);
        game.run_seconds(10.0);
        game.run_until(1.0, |game| {
            assert!(mean_speed(&game.enemies()) < 1.0, "{style} jitters");
            false
        });
    }
}

#[test]
fn ten_thousand_on_one_point_spread_out() {
    let pile = at(1500.0, 1500.0);
    let mut game = TestGame::new(
        open_floor(60, 60),
        at(5900.0, 5900.0),
        &format!("{PROBE}{}", place("probe", 10_000, pile, true)),
    );
    game.run_seconds(1.0);
    game.assert_clear_of_walls();
    let mut cells: Vec<[i32; 2]> =
        game.enemies().iter().map(|body| (body.position / 20.0).as_ivec2().to_array()).collect();
    cells.sort_unstable();
    cells.dedup();
    assert!(cells.len() > 500, "they cover {} squares", cells.len());
}

#[test]
fn opposing_streams_pass_each_other_in_a_corridor() {
    let mut game = TestGame::new(open_floor(70, 3), at(50.0, 50.0), "");
    let mut walkers = Vec::new();
    for index in 0..120 {
        let (side, rank, lane) = (if index % 2 == 0 { 1.0 } else { -1.0 }, (index / 10) as f32, (index / 2 % 5) as f32);
        let start = at(3500.0 - side * (300.0 + rank * 55.0), 50.0 + lane * 50.0);
        let intent = Intent::toward(start + Vec2::X * side * 3000.0, 300.0);
        walkers.push((game.app.world_mut().spawn((Body::new(start, 20.0), intent)).id(), side));
    }
    let has_crossed = |game: &mut TestGame| {
        walkers
            .iter()
            .all(|&(walker, side)| (game.app.world().get::<Body>(walker).unwrap().position.x - 3500.0) * side > 1000.0)
    };
    assert!(game.run_until(20.0, has_crossed).is_some());
}
