//! What each style does.

use std::f32::consts::TAU;

use crate::support::*;

const POCKET: &str = "
    .........
    ..####...
    ..e..#..P
    ..####...
    .........
";

fn style(name: &str) -> String {
    format!("kinds.probe.pursuit = '{name}'")
}

#[test]
fn routed_styles_leave_a_pocket_at_once() {
    for name in ["path", "intercept", "intercept_exact", "intercept_learned", "flock"] {
        let mut game = TestGame::on_map(POCKET, &style(name), 1, true);
        game.tick();
        assert!(game.enemy().velocity.x < 0.0, "{name}");
        assert!(game.seconds_to_catch(3.5).is_some(), "{name}");
    }
}

#[test]
fn naive_styles_press_on_the_wall_for_a_second_and_then_take_the_route() {
    for name in ["direct", "axis", "line"] {
        let mut game = TestGame::on_map(POCKET, &style(name), 1, true);
        game.run_until(2.0, |game| game.enemy().position.x == 480.0).unwrap();
        let pressed = game.run_until(3.0, |game| game.enemy().position.x < 480.0).unwrap();
        assert!((1.0..1.2).contains(&pressed), "{name} pressed for {pressed} s");
        assert!(game.seconds_to_catch(6.0).is_some(), "{name}");
    }
}

#[test]
fn axis_goes_diagonally_and_then_straight() {
    let mut game = TestGame::new(open_floor(12, 6), at(1050.0, 450.0), &hunter("axis", 300.0, at(50.0, 150.0)));
    game.run_seconds(1.0);
    assert!(game.enemy().position.abs_diff_eq(at(50.0, 150.0) + 300.0 / 2.0_f32.sqrt(), 0.1));
    game.run_seconds(1.0);
    assert!((game.enemy().position.y - 450.0).abs() < 5.0);
}

#[test]
fn line_visits_the_centres_of_the_bresenham_cells() {
    let mut game = TestGame::new(open_floor(8, 4), at(750.0, 350.0), &hunter("line", 300.0, at(50.0, 50.0)));
    for cell in [(1, 0), (2, 1), (3, 1), (4, 2), (5, 2), (6, 3)] {
        let centre = Grid::centre(cell.into());
        assert!(game.run_until(0.6, |game| game.enemy().position.distance(centre) < 6.0).is_some(), "{cell:?}");
    }
}

#[test]
fn a_hunter_replans_when_the_player_moves() {
    let grid = Grid::from_fn(60, 9, |x, y| x == 5 && (1..8).contains(&y));
    let mut game = TestGame::new(grid, at(5950.0, 850.0), &hunter("path", 100.0, at(50.0, 450.0)));
    game.tick();
    assert!(game.enemy().velocity.y > 0.0);
    game.teleport(at(650.0, 50.0));
    assert!(game.run_until(1.0, |game| game.enemy().velocity.y < 0.0).is_some());
}

/// Both run at `speed`, and `heading` steers the player from their position.
fn chase(
    name: &str,
    [hunter_speed, speed]: [f32; 2],
    from: Vec2,
    start: Vec2,
    heading: impl Fn(Vec2) -> Vec2,
    extra: &str,
) -> f32 {
    let settings = format!("player.speed = {speed}\n{extra}\n{}", hunter(name, hunter_speed, from));
    let mut game = TestGame::new(open_floor(48, 48), start, &settings);
    let caught = game.run_until(30.0, |game| {
        game.input().movement = heading(game.player().position);
        game.is_caught()
    });
    caught.unwrap_or(30.0)
}

fn against_a_crossing_runner(name: &str) -> f32 {
    chase(name, [400.0, 300.0], at(1500.0, 1500.0), at(500.0, 2500.0), |_| Vec2::X, "")
}

#[test]
fn interceptors_catch_crossing_prey_sooner_than_direct() {
    let [direct, estimate, exact] = ["direct", "intercept", "intercept_exact"].map(against_a_crossing_runner);
    // (300t − 1000)² + 1000² = (400t)² gives t = 2.565 s, less a little for the bodies' size.
    assert!((2.45..2.57).contains(&exact), "{exact}");
    assert!(estimate < direct - 0.3, "{estimate} against {direct}");
}

#[test]
fn a_faster_hunter_on_the_heels_of_a_runner_catches_them() {
    for name in ["direct", "axis", "line", "path", "intercept", "flock"] {
        // It gains 200 cm a second on a gap of 500, and the runner is far from any wall.
        let seconds = chase(name, [500.0, 300.0], at(50.0, 2350.0), at(550.0, 2450.0), |_| Vec2::X, "");
        assert!(seconds < 2.8, "{name} took {seconds} s");
    }
}

/// The mean over eight starts 800 cm outside the player's circle.
fn against_a_circler(name: &str, extra: &str) -> f32 {
    let centre = at(2400.0, 2400.0);
    let round = |player: Vec2| {
        let outward = direction_2d(centre, player);
        outward.perp() - outward * (player.distance(centre) - 400.0) / 20.0
    };
    let from = |start: u8| centre + Vec2::from_angle(f32::from(start) * TAU / 8.0) * 1200.0;
    (0..8).map(|start| chase(name, [400.0; 2], from(start), centre + Vec2::X * 400.0, round, extra)).sum::<f32>() / 8.0
}

#[test]
fn learning_catches_a_circler_a_quarter_sooner_unless_it_is_switched_off() {
    let exact = against_a_circler("intercept_exact", "");
    let learned = against_a_circler("intercept_learned", "");
    assert!(learned <= exact * 0.75, "{learned} against {exact}");
    assert_eq!(against_a_circler("intercept_learned", "learning.prediction = false"), exact);
}

#[test]
fn learning_costs_nothing_against_a_straight_runner() {
    assert!(against_a_crossing_runner("intercept_learned") <= against_a_crossing_runner("intercept_exact") * 1.05);
}

#[test]
fn an_evader_keeps_out_of_corners_and_out_of_reach() {
    let settings = format!("player.speed = 250\n{}", hunter("evade", 330.0, at(1300.0, 1300.0)));
    let mut game = TestGame::new(open_floor(20, 20), at(900.0, 900.0), &settings);
    let caught = game.run_until(30.0, |game| {
        let evader = game.enemy().position;
        game.input().movement = evader - game.player().position;
        assert!((evader - 1000.0).abs().min_element() < 850.0, "cornered at {evader}");
        game.is_caught()
    });
    assert_eq!((caught, game.state()), (None, EnemyState::Flee));
}

#[test]
fn a_flock_draws_together_and_keeps_more_room_than_bodies_need() {
    let gaps = |name: &str| {
        let column: String = (0..6).map(|row| place("probe", 1, at(150.0, 600.0 + row as f32 * 160.0), true)).collect();
        let mut game = TestGame::new(open_floor(200, 20), at(19_950.0, 1000.0), &format!("{}\n{column}", style(name)));
        game.run_seconds(6.0);
        let bodies = game.enemies();
        let nearest = |body: &Body| {
            bodies
                .iter()
                .map(|other| other.position.distance(body.position))
                .filter(|&gap| gap > 0.0)
                .fold(f32::MAX, f32::min)
        };
        bodies.iter().map(nearest).collect::<Vec<_>>()
    };
    assert!(gaps("path").iter().all(|&gap| gap > 130.0));
    assert!(gaps("flock").iter().all(|gap| (45.0..100.0).contains(gap)), "{:?}", gaps("flock"));
}

#[test]
fn every_style_has_a_built_in_kind() {
    let mut kinds = Kinds::default();
    let names = ["shambler", "crab", "sentry", "hound", "mantis", "wasp", "seer", "thief", "bat"];
    let styles =
        ["direct", "axis", "line", "path", "intercept", "intercept_exact", "intercept_learned", "evade", "flock"];
    assert_eq!(names.map(|name| kinds.get_mut(name).unwrap().pursuit.clone()), styles);
}
