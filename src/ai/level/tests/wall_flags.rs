//! Choosing the walls by class or property, and the advice that leads there.

use super::*;
use crate::ai::files::quoted;

/// Tiles of three meanings on one layer, and objects of three on another.
fn mixed() -> String {
    let tiles = format!(
        r#"<tileset firstgid="5" tilewidth="10" tileheight="10"><tile id="0">{}</tile><tile id="1" type="Rock">{}</tile>
        <tile id="2">{}</tile></tileset>"#,
        properties("blocks_all=true"),
        properties("blocks_all=false height=2.0"),
        properties("door=true height=1"),
    );
    let things = r#"<object name="a" type="barrier" y="10" width="10" height="10"/>
        <object name="exit" type="portal" x="10" y="10" width="10" height="10"/>
        <object name="rock" x="20" y="10" width="10" height="10"/>"#;
    map(
        3,
        2,
        &(tiles
            + &layer("meta", "5,6,7,0,0,0").replace("<layer", r#"<layer visible="0""#)
            + &objects("things", things)),
    )
}

#[test]
fn a_class_or_a_property_picks_out_tiles_and_objects() {
    let cases: [(&[&str], &str); 6] = [
        (&["--wall-class rock"], ".@. ..@"),
        (&["--wall-class Barrier", "--wall-class exit"], "... @@."),
        (&["--wall-property blocks_all"], "@.. ..."),
        (&["--wall-property height"], ".@@ ..."),
        (&["--wall-property Height=2"], ".@. ..."),
        (&["--wall-property blocks_all", "--wall-layer things"], "@.. @@@"),
    ];
    for (flags, rows) in cases {
        assert_eq!(rows_with(&mixed(), flags), rows, "{flags:?}");
    }
}

#[test]
fn what_is_chosen_replaces_the_usual_walls_and_is_no_marker() {
    let things =
        r#"<object name="door" x="10" width="10" height="10"/><object name="bat" x="20" width="10" height="10"/>"#;
    let text = map(4, 1, &(layer("walls", "1,0,0,3") + &objects("things", things)));
    let level = open_with(&text, &[], &["--wall-class door", "--wall-class bat"]).unwrap();
    assert_eq!((level.grid.rows(), level.markers.len()), (vec![".@@.".to_owned()], 0));
}

#[test]
fn a_flag_that_matches_nothing_is_a_warning_or_if_alone_an_error() {
    let level = open_with(&mixed(), &[], &["--wall-class rock", "--wall-property heigth"]).unwrap();
    assert_warnings(&level, &["--wall-property `heigth` matches nothing"]);
    assert_refused(open_with(&mixed(), &[], &["--wall-class rok"]), "`rok` matches nothing; to choose the walls, try");
}

#[test]
fn with_no_walls_the_likeliest_flags_come_first() {
    let level = open(&mixed());
    assert_warnings(&level, &["nothing marks a wall"]);
    for advice in [
        "try --wall-layer meta, --wall-layer things;",
        "or --wall-class Rock, --wall-class barrier,",
        "or --wall-property blocks_all,",
    ] {
        assert!(level.warnings[0].contains(advice), "{}", level.warnings[0]);
    }
}

#[test]
fn collision_in_a_layers_name_is_a_last_resort_and_is_owned_up_to() {
    let layers =
        [layer("Collision Layer", "1,0,0,0"), layer("treeCollisions", "0,1,0,0"), layer("no-collision", "0,0,1,0")]
            .concat();
    let level = open(&map(4, 1, &layers));
    assert_eq!(level.grid.rows(), ["@@.."]);
    assert_warnings(
        &level,
        &["the walls are a guess, from `Collision Layer` (by `collision` in its name), `treeCollisions`"],
    );
    assert!(level.warnings[0].contains(&format!("--wall-layer {}", quoted("Collision Layer"))));
    assert_eq!(walls_of(&map(4, 1, &(layers + &layer("ground", "0,0,0,3")))), "...@");
}

#[test]
fn tiles_that_say_otherwise_than_the_walls_that_were_found_are_worth_advice() {
    let with = |pairs: &str, layers: &str| {
        open(
            &map(5, 1, layers)
                .replace(r#"<tile id="2">"#, &format!(r#"<tile id="0">{}</tile><tile id="2">"#, properties(pairs))),
        )
    };
    assert_warnings(&with("my_collide=true", &layer("ground", "1,1,1,4,2")), &["try --wall-property my_collide"]);
    assert_warnings(&with("collides=false", &layer("walls", "3,1,1,3,0")), &["try --wall-property collides"]);
}
