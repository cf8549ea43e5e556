//! The start and placed enemies.

use bevy::math::Vec2;

use super::*;

#[test]
fn objects_place_the_player_and_enemies_by_name_or_class() {
    let things = r#"<object name="HOUND" x="0" y="0" width="10" height="10"/>
        <object name="me" class="Player" x="25" y="15"><point/></object>
        <object name="chest" x="5" y="5"/>
        <object name="Fred" type="bat" gid="1" x="10" y="20" width="10" height="10"/>"#;
    // On the wall layer by mistake, which must not bury them.
    let level = open(&map(3, 2, &objects("walls", things)));
    assert_eq!(level.start, Some(Vec2::new(250.0, 50.0)));
    let placed: Vec<_> = level.markers.iter().map(|marker| (marker.kind.as_str(), marker.at)).collect();
    assert_eq!(placed, [("hound", Vec2::new(50.0, 150.0)), ("bat", Vec2::new(150.0, 50.0))]);
}

#[test]
fn a_point_snapped_to_the_grid_is_in_the_tile_that_tiled_shows() {
    let start = objects("things", r#"<object name="player" x="10" y="10"><point/></object>"#);
    let start = open(&map(2, 2, &(layer("walls", "1,1,1,0") + &start))).start.unwrap();
    assert!(start.distance(Vec2::splat(100.0)) < 1.0, "{start}");
}

#[test]
fn an_object_off_the_floor_is_refused_with_its_line() {
    let with =
        |object: &str| open_with(&map(2, 1, &(layer("walls", "1,0") + "\n" + &objects("things", object))), &[], &[]);
    assert_refused(
        with(r#"<object name="player" x="5" y="5"/>"#),
        "line 3: the `player` object at tile 0, 0 is inside a wall",
    );
    assert_refused(
        with(r#"<object name="crab" x="25" y="5"/>"#),
        "line 3: the `crab` object at tile 2, 0 is outside the map",
    );
}

#[test]
fn the_first_of_two_starts_is_used_with_a_warning() {
    let starts = objects("things", r#"<object name="player" x="15" y="5"/><object name="player" x="25" y="5"/>"#);
    let level = open(&map(3, 1, &(layer("walls", "1,0,0") + &starts)));
    assert_eq!(level.start, Some(Vec2::new(150.0, 50.0)));
    assert!(level.warnings[0].contains("2 objects are called `player`"));
}
