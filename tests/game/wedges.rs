//! Hunters that the rule of way alone would leave stuck.

use crate::support::*;

#[test]
fn a_hunter_backs_out_of_a_cup_of_fixed_bodies() {
    let cup = [(0.0, -90.0), (40.0, -65.0), (60.0, -22.0), (60.0, 22.0), (40.0, 65.0), (0.0, 90.0)];
    let posts = cup.map(|(x, y)| at(1000.0 + x, 550.0 + y));
    let cast = place("hound", 1, at(250.0, 550.0), true) + &posts.map(|post| place("post", 1, post, true)).concat();
    let mut game = TestGame::new(open_floor(20, 11), at(1750.0, 550.0), &format!("kinds.post.speed = 0\n{cast}"));
    let attacks = game.run_until(12.0, |game| {
        let hound = game.enemies()[0].position;
        assert!(posts.iter().all(|post| post.distance(hound) > 25.0), "it went through, at {hound}");
        hound.distance(at(1750.0, 550.0)) < 55.0
    });
    assert!(attacks.is_some());
    assert!(game.enemies()[1..].iter().map(|post| post.position).eq(posts));
}

#[test]
fn a_fixed_body_that_fills_the_only_door_is_never_passed() {
    let cast = place("hound", 5, at(250.0, 250.0), true) + &place("post", 1, at(550.0, 250.0), true);
    let grid = Grid::from_fn(11, 5, |x, y| x == 5 && y != 2);
    let mut game = TestGame::new(grid, at(950.0, 250.0), &format!("kinds.post = {{ speed = 0, radius = 40 }}\n{cast}"));
    assert_eq!(game.run_until(20.0, |game| game.enemies()[..5].iter().any(|hound| hound.position.x > 550.0)), None);
}

#[test]
fn bodies_that_only_just_fit_a_door_all_get_through_it() {
    for kind in ["brute", "warden", "war-bull"] {
        let grid = Grid::from_fn(30, 15, |x, y| x == 10 && y != 7);
        let mut game = TestGame::new(grid, at(2750.0, 1350.0), &place(kind, 20, at(600.0, 600.0), true));
        let through = game.run_until(60.0, |game| game.enemies().iter().all(|body| body.position.x > 1100.0));
        assert!(through.is_some(), "{kind}");
    }
}

#[test]
fn a_hunter_that_is_led_round_in_circles_cuts_across() {
    let cast = place("shambler", 1, at(450.0, 450.0), true);
    let mut game = TestGame::new(open_floor(9, 9), at(650.0, 450.0), &cast);
    let mut tick = 0.0;
    let attacks = game.run_until(25.0, |game| {
        tick += 1.0;
        let (place, from) = (at(450.0, 450.0) + Vec2::from_angle(tick / 30.0) * 200.0, game.player().position);
        game.input().movement = (place - from).normalize_or_zero();
        game.state() == EnemyState::Attack
    });
    assert!(attacks.is_some());
}

#[test]
fn a_style_that_keeps_its_hunter_at_a_place_is_left_to_it() {
    let mut game = TestGame::new(open_floor(20, 11), at(950.0, 250.0), &place("hound", 1, at(250.0, 550.0), true));
    game.app.add_pursuit_style("above", |chase| Aim::GoTo(chase.prey_position + Vec2::Y * 300.0));
    let mut kinds = game.app.world_mut().resource_mut::<Kinds>();
    let mut hound = kinds[kinds.id("hound").unwrap()].clone();
    hound.pursuit = "above".into();
    kinds.define("hound", hound);
    game.run_seconds(4.0);
    assert_eq!(game.run_until(20.0, |game| game.enemy().position != at(950.0, 550.0)), None);
}
