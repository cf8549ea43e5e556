//! Walls, doors and slow floor bind fleers, flankers and summons as they do any walker.

use crate::support::*;

fn map(rows: &str) -> Grid {
    Grid::parse(&rows.split_whitespace().collect::<Vec<_>>().join("\n")).unwrap()
}

#[test]
fn a_cornered_fleer_gets_out_by_a_door_only_if_it_can_open_doors() {
    let room = "....#...........
                ....+...........
                ....#...........";
    for (doors, escapes) in [("open", true), ("stop", false)] {
        let cast = format!("kinds.probe.doors = '{doors}'\n{}", hunter("evade", 300.0, at(250.0, 150.0)));
        let mut game = TestGame::new(map(room), at(50.0, 150.0), &cast);
        assert_eq!(game.run_until(8.0, |game| game.enemy().position.x > 1000.0).is_some(), escapes, "{doors}");
    }
}

#[test]
fn a_flanker_keeps_to_a_causeway() {
    let marsh = Grid::from_kinds(22, 11, |x, y| if (5..17).contains(&x) && y != 5 { CellKind::Mud } else { default() });
    let seconds = [true, false].map(|surround| {
        let cast = format!("groups.surround = {surround}\n{}", place("wolf", 1, at(150.0, 550.0), true));
        TestGame::new(marsh.clone(), at(1950.0, 550.0), &cast).seconds_to_attack(20.0).unwrap()
    });
    assert!(seconds[0] < 1.15 * seconds[1], "{seconds:?}");
}

#[test]
fn a_summons_brings_only_those_that_fit() {
    for (radius, comers) in [(20, 2), (80, 0)] {
        let kinds = format!(
            "kinds.minion.radius = {radius}\nkinds.probe.range = 900\n\
             kinds.probe.abilities.a = {{ action = 'summon', kind = 'minion', count = 2, cooldown = 60 }}\n"
        );
        let cast = kinds + &place("probe", 1, at(950.0, 50.0), true);
        let mut game = TestGame::new(open_floor(18, 1), at(150.0, 50.0), &cast);
        game.run_seconds(4.0);
        assert_eq!(game.enemies().len(), 1 + comers, "{radius}");
    }
}

#[test]
fn a_door_that_is_shut_in_the_middle_of_a_tick_leaves_nobody_inside_it() {
    let cast = format!("kinds.probe.speed = 0\n{}", place("probe", 1, at(240.0, 50.0), false));
    let mut game = TestGame::new(map("../.."), at(450.0, 50.0), &cast);
    game.tick();
    let shut = |mut grid: ResMut<Grid>| _ = grid.set(IVec2::new(2, 0), CellKind::Door);
    game.app.add_systems(SimTick, shut.in_set(SimStage::Act));
    game.tick();
    game.assert_clear_of_walls();
}
