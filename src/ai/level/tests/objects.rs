//! The start, enemies and their beats, chests and entrances.

use bevy::math::Vec2;

use super::*;
use crate::ai::level::{files::Files, layered, tiled};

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
fn the_first_of_two_starts_is_used_with_a_warning() {
    let starts = objects("things", r#"<object name="player" x="15" y="5"/><object name="player" x="25" y="5"/>"#);
    let level = open(&map(3, 1, &(layer("walls", "1,0,0") + &starts)));
    assert_eq!(level.start, Some(Vec2::new(150.0, 50.0)));
    assert!(level.warnings[0].contains("2 objects are called `player`"));
}

/// Five cells by four, with a wall at the top left.
fn room(things: &str) -> String {
    map(5, 4, &(layer("walls", &format!("1{}", ",0".repeat(19))) + &objects("things", things)))
}

fn points(cells: &[(f32, f32)]) -> Vec<Vec2> {
    cells.iter().map(|&(column, row)| Vec2::new(column * 100.0 + 50.0, 350.0 - row * 100.0)).collect()
}

#[test]
fn a_marker_off_the_floor_is_moved_to_near_floor_or_left_out_with_a_warning() {
    let things = r#"<object id="7" name="bat" x="0" y="0"/><object name="player" x="52" y="35"/>
        <object name="crab" x="200" y="5"/><object name="door" x="-30" y="5"/>"#;
    let level = open(&map(5, 1, &(layer("walls", "1,1,0,0,0") + &objects("things", things))));
    assert_eq!((level.markers.len(), level.markers[0].at), (1, Vec2::new(250.0, 50.0)));
    assert_eq!(level.start, Some(Vec2::new(450.0, 50.0)));
    let expected = [
        "the `player` object at tile 5, 3 is outside the map, so it is moved",
        "the `door` object at tile -3, 0 is outside the map",
        "the `bat` object (id 7) at tile 0, 0 is inside a wall, so it is moved to the nearest floor",
        "the `crab` object at tile 20, 0 is outside the map, so it is left out",
    ];
    assert_warnings(&level, &expected);
}

#[test]
fn objects_place_chests_and_entrances_however_their_names_are_spelt() {
    let things = r#"<object name="Chest" x="15" y="5"/><object name="north gate" type="Wave Entrance" x="25" y="5"/>
        <object name="entrance" x="30" y="0" width="10" height="10"/>"#;
    let level = open(&room(things));
    assert_eq!((level.chests, level.entrances), (points(&[(1.0, 0.0)]), points(&[(2.0, 0.0), (3.0, 0.0)])));
}

#[test]
fn a_users_kind_keeps_a_name_that_the_game_has_a_use_for() {
    let (path, text) =
        ("room.tmx", room(r#"<object name="Chest" x="15" y="5"/><object name="Big Ogre" x="25" y="5"/>"#));
    let (files, request) =
        (Files::Embedded(&[]), LevelRequest { kinds: vec!["big_ogre", "chest"], ..LevelRequest::named(path) });
    let level = layered::to_level(&tiled::read_map(path.as_ref(), &text, files).unwrap(), &request, files).unwrap();
    assert_eq!(Vec::from_iter(level.markers.iter().map(|marker| marker.kind.as_str())), ["chest", "big_ogre"]);
    assert!(level.chests.is_empty());
}

#[test]
fn an_objects_own_class_hides_its_tiles() {
    let hounds = r#"<tileset firstgid="5" tilewidth="10" tileheight="10"><image source="stone.png"/><tile id="0" type="hound"/></tileset>"#;
    let things = r#"<object gid="5" type="statue" x="10" y="10"/><object gid="5" x="20" y="10"/>"#;
    let level = open(&room(things).replace("<objectgroup name", &format!("{hounds}<objectgroup name")));
    assert_eq!(Vec::from_iter(level.markers.iter().map(|marker| marker.at)), points(&[(2.0, 0.0)]));
}

#[test]
fn rotation_is_facing_unless_a_property_says_otherwise() {
    let cases = [
        // The editor turns clockwise.
        (r#"rotation="90">"#.to_owned(), Some(270.0)),
        (r#"rotation="-45" width="4" height="4">"#.to_owned(), Some(45.0)),
        (r#"width="4" height="4">"#.to_owned(), Some(0.0)),
        ("><point/>".to_owned(), None),
        (format!(r#"rotation="90">{}"#, properties("facing=West")), Some(180.0)),
        (format!(">{}", properties("facing=-30")), Some(330.0)),
    ];
    for (rest, facing) in cases {
        let level = open(&room(&format!(r#"<object name="sentry" x="25" y="25" {rest}</object>"#)));
        assert_eq!(level.markers[0].facing, facing, "{rest}");
    }
    let odd = format!(r#"<object name="sentry" x="25" y="25">{}</object>"#, properties("facing=inward alert=true"));
    let level = open(&room(&odd));
    assert_warnings(&level, &["has facing `inward`"]);
    assert!(level.markers[0].alert && !level.markers[0].elite);
}

#[test]
fn a_line_named_after_a_kind_is_walked_there_and_back_or_if_closed_round() {
    let (a, b, c) = ((1.0, 1.0), (3.0, 1.0), (3.0, 3.0));
    let lines = [
        (r#"<polyline points="0,0 20,0"/>"#, vec![a, b]),
        (r#"<polyline points="0,0 20,0 20,20"/>"#, vec![a, b, c, b]),
        (r#"<polyline points="0,0 20,0 20,20 1,1"/>"#, vec![a, b, c]),
        (r#"<polygon points="0,0 20,0 20,20"/>"#, vec![a, b, c]),
    ];
    for (line, stops) in lines {
        let level = open(&room(&format!(r#"<object name="sentry" x="15" y="15">{line}</object>"#)));
        assert_eq!((level.markers[0].at, &level.markers[0].beat), (points(&[a])[0], &points(&stops)), "{line}");
    }
}

#[test]
fn a_guard_walks_the_line_that_it_names_or_stands_on() {
    let line = |labels: &str| format!(r#"<object id="9" {labels} x="5" y="35"><polyline points="0,0 40,0"/></object>"#);
    let guard = |y: u32, pairs: &str| format!(r#"<object name="sentry" x="32" y="{y}">{}</object>"#, properties(pairs));
    let near_end_first = points(&[(4.0, 3.0), (0.0, 3.0)]);
    for things in [
        guard(5, "beat=9") + &line(""),
        guard(5, "beat=Wall_Walk") + &line(r#"name="wall_walk""#),
        line(r#"type="beat""#) + &guard(33, ""),
        line("") + &guard(33, ""),
    ] {
        let level = open(&room(&things));
        assert_eq!(level.markers[0].beat, near_end_first, "{things}");
        assert_warnings(&level, &[]);
    }
    let level = open(&room(&(line(r#"name="beat""#) + &guard(5, "beat=moat"))));
    assert!(level.markers[0].beat.is_empty());
    assert_warnings(&level, &["has the beat `moat`, but no polyline", "(id 9) at tile 0, 3 has no guard"]);
}

#[test]
fn a_stop_in_a_wall_is_moved_out_of_it() {
    let level = open(&room(r#"<object name="sentry" x="35" y="5"><polyline points="0,0 -27,0"/></object>"#));
    assert_eq!(level.markers[0].beat, points(&[(3.0, 0.0), (1.0, 0.0)]));
    assert_warnings(&level, &["has stops that are not on floor"]);
}

#[test]
fn a_name_that_is_nearly_known_earns_one_warning_and_any_other_none() {
    let names = ["huond", "huond", "Door 2", "chset", "lamp", "exit", "wall", "spawn"];
    let level = open(&room(&names.map(|name| format!(r#"<object name="{name}" x="15" y="15"/>"#)).concat()));
    assert_warnings(&level, &["did you mean `hound` for `huond`", "`door` for `Door 2`", "`chest` for `chset`"]);
    assert_eq!((level.ignored["huond"], level.ignored["lamp"], level.markers.len()), (2, 1, 0));
}

#[test]
fn without_markers_objects_place_nothing() {
    let things = ["player", "hound", "huond", "chest", "entrance", "door"]
        .map(|name| format!(r#"<object name="{name}" x="15" y="5"/>"#));
    let level = open_with(&room(&things.concat()), &[], &["--no-markers"]).unwrap();
    assert_eq!((level.start, level.markers.len() + level.chests.len() + level.entrances.len()), (None, 0));
    assert_eq!(level.grid.rows()[0], "@....");
    assert_warnings(&level, &[]);
}

#[test]
fn a_short_name_is_not_taken_for_a_misspelt_kind() {
    let hints = |name: &str| {
        let things = objects("walls", r#"<object width="10" height="10"/>"#)
            + &objects("a", &format!(r#"<object name="{name}"/>"#));
        open(&map(3, 3, &things)).warnings.len()
    };
    assert_eq!(["Warp", "rat", "hund", "sentyr"].map(hints), [0, 0, 1, 1]);
}

#[test]
fn a_map_with_no_player_starts_on_painted_floor_and_not_in_the_void() {
    let rows = |inner: &str| format!("1,1,1,1,1,{0}1,{inner},1,{0}1,{inner},1,{0}1,1,1,1,1,{0}", "0,".repeat(7));
    let walls = layer("walls", rows("0,0,0").trim_end_matches(','));
    let floor = layer("floor", rows("2,2,2").trim_end_matches(','));
    assert!(open(&map(12, 4, &(floor + &walls))).start.is_some_and(|start| start.x < 400.0));
    assert_warnings(&open(&map(12, 4, &walls)), &["may be outside the walls"]);
}

#[test]
fn a_class_has_the_members_that_its_project_gives_it() {
    let project =
        br#"{"propertyTypes": [{"name": "Rock", "members": [{"name": "solid", "type": "bool", "value": true}]}]}"#;
    let rocks = format!(
        r#"<object type="Rock" width="10" height="10"/><object type="Rock" x="10" width="10" height="10">{}</object>"#,
        properties("solid=false")
    );
    let level = open_with(&map(3, 1, &objects("a", &rocks)), &[("game.tiled-project", project)], &[]).unwrap();
    assert_eq!(level.grid.rows(), ["@.."]);
}

#[test]
fn a_nested_member_an_empty_type_and_a_numbered_enum_mislead_nothing() {
    let with = |object: &str| open(&map(3, 3, &(layer("walls", "1,0,0,0,0,0,0,0,0") + &objects("a", object))));
    let nested = format!(r#"<property name="summons" type="class">{}</property>"#, properties("kind=hound"));
    assert_eq!(
        with(&format!(r#"<object name="lever" x="15" y="15"><properties>{nested}</properties></object>"#))
            .markers
            .len(),
        0
    );
    assert_eq!(with(r#"<object type="" class="hound" x="15" y="15"/>"#).markers.len(), 1);
    let facing = r#"<properties><property name="facing" type="int" propertytype="Compass" value="2"/></properties>"#;
    let level = with(&format!(r#"<object name="sentry" x="15" y="15">{facing}</object>"#));
    assert_warnings(&level, &["neither degrees nor a word"]);
}
