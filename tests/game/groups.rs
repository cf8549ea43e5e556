//! Enemies that work together.

use std::collections::BTreeSet;

use crate::support::*;

#[test]
fn a_spotter_alerts_those_near_it_and_they_pass_nothing_on() {
    let states = |radius: u32| {
        let settings = format!(
            "groups.alert_radius = {radius}\nkinds.lookout.view_angle = 360\nkinds.blind = {{ sight = 0, hearing = 50 }}\n{}{}{}",
            place("lookout", 1, at(850.0, 150.0), false),
            place("blind", 1, at(1200.0, 150.0), false),
            place("blind", 1, at(1550.0, 150.0), false),
        );
        let mut game = TestGame::new(open_floor(20, 3), at(50.0, 150.0), &settings);
        game.run_seconds(0.2);
        game.each::<Brain>()
            .iter()
            .map(|brain| (!brain.state().is_idle()).then_some(brain.reason()))
            .collect::<Vec<_>>()
    };
    assert_eq!(states(450), [Some(Reason::SawPlayer), Some(Reason::Called), None]);
    assert_eq!(states(0), [Some(Reason::SawPlayer), None, None]);
}

/// The eighths of the compass from which six wolves first come within `ring` of the player.
fn approaches(grid: Grid, ring: f32, surround: bool) -> usize {
    let player = at(1550.0, 1550.0);
    let mut game = TestGame::new(
        grid,
        player,
        &format!("groups.surround = {surround}\n{}", place("wolf", 6, at(150.0, 1550.0), true)),
    );
    let mut bearings = [None; 6];
    let all_came = game.run_until(25.0, |game| {
        for (bearing, wolf) in bearings.iter_mut().zip(game.enemies()) {
            let offset = wolf.position - player;
            if offset.length() < ring {
                bearing.get_or_insert((offset.to_angle().to_degrees() / 45.0).round().rem_euclid(8.0) as u8);
            }
        }
        bearings.iter().all(Option::is_some)
    });
    assert!(all_came.is_some());
    bearings.into_iter().collect::<BTreeSet<_>>().len()
}

#[test]
fn a_pack_covers_more_directions_when_it_surrounds() {
    // A plain front is no wider than the three eighths that face it.
    assert!(approaches(open_floor(31, 31), 250.0, false) <= 3);
    assert!(approaches(open_floor(31, 31), 250.0, true) >= 5);
}

#[test]
fn a_pack_takes_different_doors() {
    let room = Grid::from_fn(31, 31, |x, y| x.abs_diff(15).max(y.abs_diff(15)) == 5 && x != 15 && y != 15);
    assert_eq!(approaches(room.clone(), 440.0, false), 1);
    assert!(approaches(room, 440.0, true) >= 3);
}

fn shooter(player: Vec2, from: Vec2) -> TestGame {
    let settings = format!(
        "waves.enabled = false\nplayer = {{ at = {player}, armed = false, speed = 200 }}\n{}",
        place("spitter", 1, from, true)
    );
    TestGame::with_settings(open_floor(40, 24), &settings)
}

#[test]
fn a_shooter_keeps_its_distance() {
    for from in [at(2150.0, 1200.0), at(3500.0, 1200.0)] {
        let mut game = shooter(at(2000.0, 1200.0), from);
        game.run_seconds(8.0);
        let gap = game.enemy().position.distance(game.player().position);
        assert!((400.0..=700.0).contains(&gap), "{gap}");
    }
}

#[test]
fn a_shooter_leads_a_runner() {
    // The shot flies for a second, in which the runner moves five body widths.
    let mut game = shooter(at(500.0, 1200.0), at(600.0, 600.0));
    game.input().movement = Vec2::X;
    game.run_seconds(2.0);
    assert_eq!(game.of_player::<Health>().current, 91.0);
}
