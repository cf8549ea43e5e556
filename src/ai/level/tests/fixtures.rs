//! What `marker` properties and `--exact-shapes` place.

use bevy::math::Vec2;

use super::*;
use crate::ai::world::{Blocks, Fixture, Link, Lock, Obstacle, RouteCost, Storey};

fn object(attributes: &str, pairs: &str, shape: &str) -> String {
    format!("<object {attributes}>{}{shape}</object>", properties(pairs))
}

/// Ten cells by five.
fn with(list: &[String]) -> Level {
    open(&map(
        10,
        5,
        &(objects("walls", r#"<object x="90" width="10" height="10"/>"#) + &objects("things", &list.concat())),
    ))
}

fn at(x: f32, y: f32) -> Vec2 {
    Vec2::new(x, y)
}

#[test]
fn a_marker_makes_cells_and_a_bare_name_does_not() {
    let marked = |name: &str, pairs: &str, csv: &str| layer(name, csv).replace("<data", &(properties(pairs) + "<data"));
    let layers = [
        marked("a", "marker=window", "1,0,0,0,0"),
        marked("b", "marker=pit", "0,1,0,0,0"),
        marked("c", "marker=smoke", "0,0,1,0,0"),
        marked("Windows", "", "0,0,0,1,0"),
    ];
    assert_eq!(walls_of(&map(5, 1, &layers.concat())), "|_*..");
}

#[test]
fn each_marked_object_is_its_fixture() {
    let level = with(&[
        object(r#"x="10" y="10""#, "marker=obstacle blocks=feet radius=5", r#"<polyline points="0,0 20,10"/>"#),
        object(r#"x="15" y="45""#, "marker=link one_way=true seconds=2", r#"<polyline points="0,0 60,0"/>"#),
        object(r#"width="50" height="50""#, "marker=storey", ""),
        object(r#"name="door" x="50" y="20" width="10" height="10""#, "", ""),
        object(r#"x="55" y="25""#, "marker=lock key=iron", "<point/>"),
        object(r#"x="60" width="20" height="30""#, "marker=route_cost factor=4", ""),
        object(r#"name="iron" x="85" y="35""#, "marker=key", "<point/>"),
    ]);
    let expected: [Fixture; 5] = [
        Obstacle::wall(at(100.0, 400.0), at(300.0, 300.0), 10.0).blocking(Blocks::Feet).into(),
        Link::new(at(150.0, 50.0), at(750.0, 50.0)).one_way().taking(2.0).into(),
        Storey::new(Vec2::ZERO, at(500.0, 500.0)).into(),
        Lock::new(at(550.0, 250.0), "iron").into(),
        RouteCost::new(at(600.0, 200.0), at(800.0, 500.0), 4.0).into(),
    ];
    assert_eq!(level.grid.fixtures().cloned().collect::<Vec<_>>(), expected);
    assert_eq!(level.keys, [("iron".to_owned(), at(850.0, 150.0))]);
    assert_warnings(&level, &[]);
}

#[test]
fn one_that_is_amiss_is_left_out_with_its_place_and_cause() {
    for (pairs, cause) in [
        ("marker=obstacle", "needs a `radius`"),
        ("marker=obstacle radius=wide", "not a number"),
        ("marker=obstacle radius=5 blocks=smell", "say feet, sight"),
        ("marker=link", "leads nowhere"),
        ("marker=link to=attic", "no object has the name or id `attic`"),
        ("marker=lock key=iron", "no door"),
        ("marker=storey", "no size"),
    ] {
        let level = with(&[object(r#"id="7" x="25" y="15""#, pairs, "<point/>")]);
        assert_warnings(&level, &[cause]);
        assert!(level.warnings[0].contains("(id 7) at tile 2, 1") && level.grid.fixtures().count() == 0);
    }
}

#[test]
fn exact_shapes_leave_open_a_gap_that_cells_seal() {
    let posts = r#"<object x="40" width="20" height="16"/><object x="40" y="24" width="20" height="26"/>"#;
    let (room, [west, east]) = (map(10, 5, &objects("walls", posts)), [at(150.0, 300.0), at(850.0, 300.0)]);
    let exact = open_with(&room, &[], &["--exact-shapes"]).unwrap().grid;
    assert!(exact.can_walk(west, east) && !exact.can_walk(west + Vec2::Y * 50.0, east + Vec2::Y * 50.0));
    assert!(open(&room).grid.fixtures().count() == 0 && !open(&room).grid.can_walk(west, east));
}

#[test]
fn exact_shapes_keep_a_tiles_collision_shape() {
    let grid = open_with(&map(3, 1, &layer("props", "0,4,0")), &[], &["--exact-shapes"]).unwrap().grid;
    assert_eq!(grid.rows(), ["..."]);
    assert!(!grid.sees(at(50.0, 80.0), at(250.0, 80.0)) && grid.sees(at(50.0, 60.0), at(250.0, 60.0)));
}
