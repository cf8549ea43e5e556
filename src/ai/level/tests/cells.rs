//! Doors, weak walls, mud and water.

use super::*;

#[test]
fn objects_set_doors_and_weak_walls_into_a_wall_whichever_layer_is_on_top() {
    let things = objects(
        "things",
        &format!(
            r#"<object name="door" x="5" y="5"><point/></object><object type="Breakable wall" x="10" width="20" height="10"/>
            <object name="door" gid="1" x="30" y="10">{}</object>"#,
            properties("open=true")
        ),
    );
    let walls = layer("walls", "1,1,1,1,1,0");
    for body in [walls.clone() + &things, things + &walls] {
        assert_eq!(walls_of(&map(6, 1, &body)), "+%%/@.");
    }
}

#[test]
fn a_layers_name_or_a_property_of_anything_marks_terrain() {
    let marked = |pairs: &str| properties(pairs);
    let tiles = format!(
        r#"<tileset firstgid="5" tilewidth="10" tileheight="10"><tile id="0">{}</tile><tile id="1" type="Water"/></tileset>"#,
        marked("terrain=mud")
    );
    let bodies = [
        layer("Mud", "1,0,0") + &objects("water", r#"<object x="10" width="10" height="10"/>"#),
        format!(r#"<group name="mud">{}</group>"#, layer("a", "1,1,0"))
            + &layer("b", "0,1,0").replace("<data", &(marked("water=true") + "<data")),
        tiles + &layer("ground", "5,6,1"),
        objects(
            "things",
            &format!(
                r#"<object name="mud" x="5" y="5"/><object x="10" width="10" height="10">{}</object>"#,
                marked("terrain=Water")
            ),
        ),
    ];
    for body in bodies {
        assert_eq!(walls_of(&map(3, 1, &body)), "~=.", "{body}");
    }
}

#[test]
fn walls_stand_on_terrain_and_a_bridge_crosses_it() {
    let layers = [layer("walls", "1,0,0,0"), layer("water", "1,1,1,0"), layer("bridges", "1,0,1,0")];
    assert_eq!(walls_of(&map(4, 1, &layers.concat())), "@=..");
    let moat = objects("collisions", r#"<object name="water" width="10" height="10"/>"#);
    assert_eq!(walls_of(&map(2, 1, &moat)), "@.");
    assert_eq!(rows_with(&map(4, 1, &layers.concat()), &["--wall-layer water"]), "@@@.");
}

#[test]
fn a_sea_beneath_the_whole_map_is_only_a_backdrop() {
    let level = open(&map(3, 1, &[layer("Water", "1,1,1"), layer("grass", "0,2,2"), layer("walls", "1,0,0")].concat()));
    assert_eq!(level.grid.rows(), ["@.."]);
    assert_warnings(&level, &["the layer `Water` fills the map beneath other tiles"]);
}

#[test]
fn the_art_shows_only_terrain_that_is_painted_with_visible_tiles() {
    let hidden = layer("mud", "0,1,0,0").replace("<layer", r#"<layer visible="0""#);
    let shape = objects("mud", r#"<object x="20" width="10" height="10"/>"#);
    let level = open(&map(4, 1, &[layer("water", "1,0,0,0"), hidden, shape].concat()));
    assert_eq!(level.grid.rows(), ["=~~."]);
    assert_eq!(level.art.unwrap().shows_terrain, [true, false, false, false]);
}

#[test]
fn tall_grass_needs_its_marker_and_a_bare_name_gets_a_hint() {
    let bare = layer("Grass", "1,0,1") + &layer("walls", "0,0,1");
    let marked = bare.replacen("<data", &(properties("marker=tall_grass") + "<data"), 1);
    let [bare, marked] = [bare, marked].map(|body| open(&map(3, 1, &body)));
    assert_eq!((bare.grid.rows(), marked.grid.rows()), (vec!["..@".to_owned()], vec!["\".@".to_owned()]));
    assert!(bare.hints[0].contains("marker = tall_grass") && bare.warnings.is_empty() && marked.hints.is_empty());
}
