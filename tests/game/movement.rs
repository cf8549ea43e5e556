//! One or two bodies: speed, walls and coming to rest.

use crate::support::*;

#[test]
fn two_keys_are_no_faster_than_one() {
    for movement in [at(1.0, 0.0), at(1.0, 1.0), at(-0.1, 0.1)] {
        let mut game = TestGame::new(open_floor(20, 20), at(1000.0, 1000.0), "");
        game.input().movement = movement;
        game.run_seconds(1.0);
        assert!((game.player().position.distance(at(1000.0, 1000.0)) - 400.0).abs() < 0.1);
    }
}

#[test]
fn every_style_keeps_its_speed_on_any_heading() {
    for style in ["direct", "axis", "line", "path", "intercept", "intercept_exact", "intercept_learned", "flock"] {
        for start in [at(150.0, 150.0), at(150.0, 1250.0), at(150.0, 2050.0)] {
            let mut game = TestGame::new(open_floor(24, 24), at(2050.0, 2050.0), &hunter(style, 300.0, start));
            game.run_until(4.0, |game| {
                let speed = game.enemy().velocity.length();
                assert!((speed - 300.0).abs() < 0.1, "{style} from {start} moves at {speed}");
                false
            });
        }
    }
}

#[test]
fn the_player_slides_along_a_wall() {
    let mut game = TestGame::new(open_floor(20, 5), at(100.0, 50.0), "");
    game.input().movement = at(1.0, -1.0);
    game.run_seconds(1.0);
    assert!(game.player().position.abs_diff_eq(at(100.0 + 400.0 / 2.0_f32.sqrt(), 20.0), 0.1));
}

#[test]
fn no_speed_carries_a_body_through_a_thin_wall() {
    let mut game = TestGame::on_map("e..#..P", "kinds.probe = { pursuit = 'direct', speed = 10000 }", 1, true);
    game.run_until(2.0, |game| {
        assert!(game.enemy().position.x <= 280.0);
        false
    });
    assert_eq!(game.enemy().position.x, 280.0);
}

#[test]
fn bodies_on_one_point_separate_and_stay_finite() {
    let centre = at(500.0, 500.0);
    let mut game = TestGame::new(open_floor(10, 10), centre, &place("hound", 2, centre, true));
    game.run_seconds(1.0);
    game.assert_clear_of_walls();
    let (enemies, player) = (game.enemies(), game.player());
    assert_eq!(player.position, centre);
    assert!(enemies[0].position.distance(enemies[1].position) > 39.0);
    assert!(enemies.iter().all(|enemy| enemy.position.distance(centre) > 39.0));
}

#[test]
fn a_hunter_comes_to_rest_against_the_player_and_keeps_facing_them() {
    let mut game = TestGame::on_map("e....P.", "kinds.probe.pursuit = 'direct'", 1, true);
    game.run_seconds(3.0);
    game.run_until(1.0, |game| {
        assert_eq!((game.enemy().velocity, game.enemy().facing), (Vec2::ZERO, Vec2::X));
        false
    });
    assert!(game.is_caught());
}
