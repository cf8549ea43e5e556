//! Crowds that use every door, and come on as a front.

use crate::support::*;

/// A wall at column 20, with openings in these rows.
fn wall(doors: &[u32]) -> Grid {
    Grid::from_fn(50, 31, |x, y| x == 20 && !doors.contains(&y))
}

/// Hounds in line with row 15, and the player beyond the wall.
fn rush(doors: &[u32], count: u32) -> TestGame {
    TestGame::new(wall(doors), at(4550.0, 1550.0), &place("hound", count, at(800.0, 1550.0), true))
}

fn are_through(game: &mut TestGame) -> bool {
    game.enemies().iter().all(|hound| hound.position.x > 2100.0)
}

fn seconds(doors: &[u32], count: u32) -> f32 {
    rush(doors, count).run_until(90.0, are_through).unwrap()
}

#[test]
fn five_hundred_use_a_second_door_and_nobody_shuttles() {
    let mut game = rush(&[15, 22], 500);
    // The door that each was last within 2 m of, and how often that has changed.
    let mut visits = vec![(None, 0); 500];
    let two = game.run_until(60.0, |game| {
        for ((last, changes), hound) in visits.iter_mut().zip(game.enemies()) {
            let near = [1550.0, 2250.0].into_iter().position(|y| hound.position.distance(at(2050.0, y)) < 200.0);
            *changes += u32::from(near.is_some() && last.is_some() && near != *last);
            *last = near.or(*last);
        }
        are_through(game)
    });
    let (one, two) = (seconds(&[15], 500), two.unwrap());
    assert!(two <= 0.7 * one, "{two} s against {one} s");
    assert!(visits.iter().all(|&(_, changes)| changes <= 1));
}

#[test]
fn another_opening_never_slows_a_crowd() {
    let wide = [19, 20, 21];
    for (first, extra, count) in
        [(&wide[..], 15, 300), (&[15], 29, 200), (&[15], 17, 100), (&[15], 22, 30), (&[9], 15, 150)]
    {
        let (before, after) = (seconds(first, count), seconds(&[first, &[extra]].concat(), count));
        assert!(after <= 1.05 * before, "{first:?} and {extra}: {after} s against {before} s");
    }
}

#[test]
fn a_hunter_goes_round_by_another_door_when_a_fixed_body_plugs_its_own() {
    for is_alert in [false, true] {
        let cast = format!(
            "kinds.post = {{ speed = 0, radius = 40 }}\n{}{}",
            place("hound", 1, at(1500.0, 1550.0), true),
            place("post", 1, at(2050.0, 1550.0), is_alert)
        );
        // The way round is about 38 m.
        assert!(TestGame::new(wall(&[15, 22]), at(4550.0, 1550.0), &cast).seconds_to_attack(16.0).is_some());
    }
}

#[test]
fn a_crowd_that_is_changing_doors_is_saved_and_loaded_exactly() {
    let [mut game, mut copy] = [200, 1].map(|count| rush(&[15, 22], count));
    [&mut game, &mut copy].into_iter().for_each(|game| game.run_seconds(8.0));
    SavedAi::take(game.app.world_mut()).unwrap().load(copy.app.world_mut()).unwrap();
    [&mut game, &mut copy].into_iter().for_each(|game| game.run_seconds(6.0));
    assert!(game.enemies().iter().any(|hound| hound.position.x > 2100.0 && hound.position.y > 2000.0));
    assert_eq!(game.checksum(), copy.checksum());
}

#[test]
fn a_file_spreads_into_a_front_and_a_lone_hunter_walks_straight() {
    let breadth = |kind: &str, count: u32| {
        let file = (0..count).map(|rank| place(kind, 1, at(1000.0 - 55.0 * rank as f32, 1500.0), true));
        let mut game = TestGame::new(open_floor(30, 30), at(2800.0, 1500.0), &file.collect::<String>());
        game.run_until(20.0, |game| game.enemy().position.x > 2100.0);
        let across: Vec<f32> = game.enemies().iter().map(|body| body.position.y).collect();
        across.iter().fold(1500.0_f32, |a, &b| a.max(b)) - across.iter().fold(1500.0_f32, |a, &b| a.min(b))
    };
    for kind in ["hound", "shambler"] {
        assert!(breadth(kind, 12) > 200.0, "{kind}: {}", breadth(kind, 12));
        assert!(breadth(kind, 1) < 0.1);
    }
}
