//! Windows, pits and smoke, which stop feet or sight but not both.

use super::host::*;

const WEST: Vec2 = Vec2::new(650.0, 250.0);
const EAST: Vec2 = Vec2::new(1350.0, 250.0);

/// A strip of one kind from the south edge, with a way round at the north.
fn strip_of(kind: CellKind) -> Grid {
    Grid::from_kinds(20, 20, |x, y| if x == 10 && y < 18 { kind } else { CellKind::Floor })
}

#[test]
fn each_stops_only_what_it_should() {
    let stops = |kind| {
        let grid = strip_of(kind);
        [grid.can_walk(WEST, EAST), grid.sees(WEST, EAST), grid.has_line_of_fire(WEST, EAST)].map(|passes| !passes)
    };
    assert_eq!(stops(CellKind::Wall), [true, true, true]);
    assert_eq!(stops(CellKind::Window), [true, false, false]);
    assert_eq!(stops(CellKind::Pit), [true, false, false]);
    assert_eq!(stops(CellKind::Smoke), [false, true, false]);
}

#[test]
fn only_a_flier_crosses_and_only_a_pit() {
    for (cell, flies, crosses) in
        [(CellKind::Pit, true, true), (CellKind::Pit, false, false), (CellKind::Window, true, false)]
    {
        let mut host = Host::fighting(strip_of(cell));
        host.define("hunter", |kind| (kind.speed, kind.flies) = (400.0, flies));
        let (player, hunter) = (host.player(EAST), host.hunter("hunter", WEST));
        let seconds = host.seconds_until(12.0, |host| host.is_attacking(hunter, player));
        assert!(if crosses { seconds < 2.0 } else { seconds > 7.0 }, "{cell:?}, {flies}: {seconds}");
        host.assert_no_faults();
    }
}

#[test]
fn a_shooter_fires_across_a_pit_rather_than_walk_round() {
    let mut host = Host::fighting(strip_of(CellKind::Pit)).with_archers();
    host.player(EAST);
    let archer = host.hunter("archer", at(150.0, 250.0));
    host.seconds_until(4.0, |host| !host.landed().is_empty());
    assert!(!host.run_until(8.0, |host| host.position(archer).y > 700.0));
    host.assert_no_faults();
}

#[test]
fn a_guard_sees_through_a_window_and_not_through_smoke() {
    for (cell, notices) in [(CellKind::Window, true), (CellKind::Smoke, false)] {
        let mut host = Host::on(strip_of(cell)).with_guards();
        let (player, guard) = (host.player(EAST), host.guard(WEST, Vec2::X));
        assert_eq!(host.run_until(3.0, |host| host.awareness(guard, player).is_some()), notices);
    }
}
