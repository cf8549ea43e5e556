//! Crowds of mixed sizes, speeds, masses and intentions.

use crate::support::*;

/// Two rooms, and between them a passage one cell wide and twelve long.
fn passage() -> Grid {
    Grid::from_fn(40, 11, |x, y| (14..26).contains(&x) && y != 5)
}

/// The least gap between two centres, as a share of the two radii.
fn tightest(bodies: &[Body]) -> f32 {
    let pairs = bodies.iter().enumerate().flat_map(|(index, a)| bodies[..index].iter().map(move |b| (a, b)));
    pairs.map(|(a, b)| a.position.distance(b.position) / (a.radius + b.radius)).fold(f32::MAX, f32::min)
}

#[test]
fn a_giant_far_off_changes_nothing_for_a_swarm() {
    let swarm = |giant: &str| {
        let cast = format!(
            "kinds.giant = {{ radius = 300, speed = 0 }}\n[[place]]\nkind = 'bat'\ncount = 300\nalert = true\n{giant}"
        );
        let mut game = TestGame::new(Grid::from_fn(60, 30, |x, _| x == 30), at(2050.0, 2050.0), &cast);
        game.run_seconds(12.0);
        game.enemies()[..300].to_vec()
    };
    let (alone, watched) = (swarm(""), swarm(&place("giant", 1, at(5500.0, 450.0), false)));
    assert!(alone.iter().zip(&watched).all(|(alone, watched)| alone.position == watched.position));
    assert!(tightest(&alone) > 0.7);
}

#[test]
fn bodies_of_every_size_keep_apart() {
    let kinds = [(8, 120), (14, 120), (30, 60), (48, 20), (130, 6), (200, 2)];
    let define = kinds.map(|(radius, _)| format!("kinds.r{radius}.radius = {radius}\n")).concat();
    let cast =
        kinds.map(|(radius, count)| format!("[[place]]\nkind = 'r{radius}'\ncount = {count}\nalert = true\n")).concat();
    let mut game = TestGame::new(open_floor(40, 40), at(2050.0, 2050.0), &(define + &cast));
    game.run_seconds(20.0);
    assert!(tightest(&game.enemies()) > 0.6, "{}", tightest(&game.enemies()));
}

#[test]
fn hunters_get_through_a_passage_that_fleers_or_idlers_fill() {
    let blockers = [place("thief", 3, at(2300.0, 550.0), true), place("sleeper", 30, at(2000.0, 550.0), false)];
    for blockers in blockers {
        let cast = format!(
            "kinds.sleeper = {{ sight = 0, hearing = 0 }}\n{}{blockers}",
            place("hound", 20, at(500.0, 550.0), true)
        );
        let mut game = TestGame::new(passage(), at(3750.0, 550.0), &cast);
        let are_through = |game: &mut TestGame| game.enemies()[..20].iter().all(|hound| hound.position.x > 2600.0);
        assert!(game.run_until(18.0, are_through).is_some(), "{blockers}");
    }
}

#[test]
fn a_body_of_speed_zero_is_stepped_round_and_never_moved() {
    let post = at(1500.0, 550.0);
    let cast =
        format!("kinds.post.speed = 0\n{}{}", place("hound", 1, at(2500.0, 550.0), true), place("post", 1, post, true));
    let mut game = TestGame::new(open_floor(30, 11), at(150.0, 550.0), &cast);
    // The walk alone is 2,295 cm, at 300 cm/s.
    assert!(game.seconds_to_attack(8.2).is_some());
    game.teleport(post + 5.0);
    game.run_seconds(8.0);
    assert_eq!(game.enemies()[1].position, post);
}

#[test]
fn the_fast_overtake_along_a_wall_on_either_hand() {
    for flip in [|y: f32| y, |y: f32| 1200.0 - y] {
        let seconds = |ahead: &str| {
            let grid = Grid::from_fn(40, 12, |x, y| (3..37).contains(&x) && flip(y as f32 * 100.0 + 50.0) > 400.0);
            let cast = place("wasp", 1, at(3850.0, flip(800.0)), true) + ahead;
            TestGame::new(grid, at(150.0, flip(800.0)), &cast).seconds_to_attack(30.0).unwrap()
        };
        let slow = ["brute", "shambler"].map(|kind| seconds(&place(kind, 1, at(3400.0, flip(360.0)), true)));
        assert!(slow.iter().all(|&behind| behind < seconds("") + 1.0), "{slow:?}");
    }
}

#[test]
fn shooters_make_room_for_a_boss() {
    let seconds = |shooters: u32| {
        let cast = place("warden", 1, at(2400.0, 100.0), true) + &place("spitter", shooters, at(900.0, 100.0), true);
        TestGame::new(open_floor(30, 2), at(50.0, 100.0), &cast).seconds_to_attack(40.0).unwrap()
    };
    assert!(seconds(30) < 1.5 * seconds(0));
}

#[test]
fn a_crowd_of_any_style_comes_to_rest() {
    for kind in ["crab", "sentry", "shambler", "mantis", "bat"] {
        let cast = format!("[[place]]\nkind = '{kind}'\ncount = 80\nalert = true");
        let mut game = TestGame::new(open_floor(20, 20), at(1030.0, 970.0), &cast);
        game.run_seconds(30.0);
        let mut walked = vec![0.0; 80];
        game.run_until(2.0, |game| {
            walked.iter_mut().zip(game.enemies()).for_each(|(walked, body)| *walked += body.velocity.length() / 60.0);
            false
        });
        assert!(walked.iter().all(|&walked| walked < 60.0), "{kind}: {walked:?}");
    }
}

#[test]
fn four_times_the_mass_has_the_way_over_those_who_are_ahead() {
    let cast = "kinds.ram.mass = 4\nkinds.snail.speed = 40\n".to_owned()
        + &place("ram", 1, at(3500.0, 100.0), true)
        + &place("snail", 40, at(2500.0, 100.0), true);
    // The walk alone takes 11.4 s, and the snails' a minute.
    assert!(TestGame::new(open_floor(40, 2), at(50.0, 100.0), &cast).seconds_to_attack(13.0).is_some());
}

#[test]
fn a_settled_crowd_of_mixed_kinds_does_not_creep() {
    let cast = [("hound", 60), ("bat", 60), ("brute", 15), ("crab", 40)]
        .map(|(kind, count)| format!("[[place]]\nkind = '{kind}'\ncount = {count}\nalert = true\n"));
    let speed_from = |seed: u32| {
        let mut game =
            TestGame::new(open_floor(20, 20), at(1030.0, 970.0), &format!("seed = {seed}\n{}", cast.concat()));
        game.run_seconds(25.0);
        game.enemies().iter().map(|body| body.velocity.length()).sum::<f32>() / 175.0
    };
    let mut speeds = [1, 2, 3, 4, 5].map(speed_from);
    speeds.sort_by(f32::total_cmp);
    assert!(speeds[2] < 0.5, "{speeds:?}");
}
