//! LDtk projects.

use bevy::math::{Rect, URect, Vec2};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::ai::files::mangling::{mangled, seeded};

/// Four cells by two, of ten pixels.
fn layer_of(name: &str, kind: &str, contents: Value) -> Value {
    let mut layer = json!({
        "__identifier": name, "__type": kind, "__cWid": 4, "__cHei": 2, "__gridSize": 10, "layerDefUid": 1, "__tilesetDefUid": 9,
    });
    layer.as_object_mut().unwrap().extend(contents.as_object().unwrap().clone());
    layer
}

fn int_grid(name: &str, values: [u32; 8]) -> Value {
    layer_of(name, "IntGrid", json!({ "intGridCsv": values }))
}

fn entities(list: Value) -> Value {
    layer_of("Entities", "Entities", json!({ "entityInstances": list }))
}

fn level(name: &str, layers: Value) -> Value {
    json!({ "identifier": name, "pxWid": 40, "pxHei": 20, "__bgColor": "#102030", "layerInstances": layers })
}

fn project(levels: Value) -> Value {
    let values = json!([
        { "value": 1, "identifier": null, "color": "#000000" },
        { "value": 2, "identifier": "Wall", "color": "#ff0000" },
        { "value": 3, "identifier": "water", "color": "#0000ff" },
        { "value": 7, "identifier": "oak", "color": "#00ff00", "groupUid": 5 },
    ]);
    json!({
        "defs": {
            "layers": [{ "uid": 1, "intGridValues": values, "intGridValuesGroups": [{ "uid": 5, "identifier": "door" }] }],
            "entities": [{ "uid": 3, "fieldDefs": [{ "identifier": "round", "editorDisplayMode": "PointPathLoop" }] }],
            "tilesets": [{
                "uid": 9, "relPath": "stone.png", "pxWid": 20, "tileGridSize": 10,
                "enumTags": [{ "enumValueId": "Rock", "tileIds": [3] }],
            }],
        },
        "levels": levels,
    })
}

fn one_level(layers: Value) -> String {
    project(json!([level("Hall", layers)])).to_string()
}

#[test]
fn an_int_grid_follows_the_names_of_its_layer_and_of_its_values() {
    let values = [1, 2, 3, 7, 0, 0, 0, 0];
    assert_eq!(walls_of(&one_level(json!([int_grid("Collisions", values)]))), "@@=+ ....");
    let plain = one_level(json!([int_grid("Layout", values)]));
    assert_eq!(walls_of(&plain), ".@=+ ....");
    assert_eq!(rows_with(&plain, &["--wall-class 1", "--wall-class water"]), "@.@+ ....");
    assert_eq!(rows_with(&plain, &["--wall-layer layout"]), "@@=+ ....");
    let guessed = open(&one_level(json!([int_grid("Main_collision", [1, 0, 0, 0, 0, 0, 0, 0])])));
    assert_warnings(&guessed, &["the walls are a guess"]);
    assert!(guessed.art.is_none());
}

#[test]
fn the_wall_layer_sets_the_size_of_a_cell() {
    let fine =
        layer_of("Grass", "IntGrid", json!({ "__gridSize": 5, "__cWid": 8, "__cHei": 4, "intGridCsv": vec![1; 32] }));
    let coarse =
        layer_of("Mud", "IntGrid", json!({ "__gridSize": 20, "__cWid": 2, "__cHei": 1, "intGridCsv": [0, 1] }));
    assert_eq!(walls_of(&one_level(json!([fine, coarse, int_grid("Walls", [1, 0, 0, 0, 0, 0, 0, 1])]))), "@.~~ ..~@");
}

fn busy_project() -> String {
    let field = |name: &str, value: Value| json!({ "__identifier": name, "__value": value });
    let stops = json!([{ "cx": 3, "cy": 1 }, { "cx": 3, "cy": 0 }]);
    let things = entities(json!([
        { "__identifier": "PlayerStart", "px": [5, 20], "__pivot": [0.5, 1], "width": 10, "height": 10 },
        { "__identifier": "Sentry", "px": [10, 10], "fieldInstances": [field("patrol", stops.clone()), field("facing", "North".into())] },
        { "__identifier": "Mob", "defUid": 3, "px": [20, 10], "fieldInstances": [field("type", "Hound".into()), field("round", stops)] },
        { "__identifier": "Gate", "__tags": ["door"], "px": [10, 0], "width": 20, "height": 10 },
        { "__identifier": "Barrel", "px": [30, 10], "__tile": { "tilesetUid": 9, "x": 0, "y": 10, "w": 10, "h": 10 } },
    ]));
    let shadows = json!([{ "px": [0, 0], "src": [10, 0], "f": 1 }, { "px": [0, 10], "src": [0, 0], "f": 2, "a": 0.5 }]);
    let walls =
        layer_of("Walls", "IntGrid", json!({ "intGridCsv": [1, 0, 0, 0, 0, 0, 0, 0], "autoLayerTiles": shadows }));
    let floor = layer_of(
        "Floor",
        "Tiles",
        json!({ "__pxTotalOffsetX": 10, "gridTiles": [{ "px": [20, 0], "src": [10, 10] }] }),
    );
    one_level(json!([things, walls, floor]))
}

#[test]
fn entities_are_markers_and_a_list_of_points_is_a_beat() {
    let level = open(&busy_project());
    assert_eq!((level.grid.rows().join(" "), level.start), ("@++. ....".to_owned(), Some(Vec2::splat(50.0))));
    let [sentry, hound] = &level.markers[..] else { panic!("{:?}", level.markers) };
    let (below, above) = (Vec2::new(350.0, 50.0), Vec2::new(350.0, 150.0));
    assert_eq!((sentry.facing, &sentry.beat[..]), (Some(90.0), &[Vec2::new(150.0, 50.0), below, above, below][..]));
    assert_eq!(
        (&*hound.kind, hound.facing, &hound.beat[..]),
        ("hound", None, &[Vec2::new(250.0, 50.0), below, above][..])
    );
    assert_warnings(&level, &[]);
    assert_eq!(rows_with(&busy_project(), &["--wall-class rock", "--wall-class barrel"]), ".++@ ...@");
}

#[test]
fn the_art_runs_from_the_background_up_to_the_first_layer() {
    let art = open(&busy_project()).art.unwrap();
    let tiles: Vec<_> = art.layers.iter().flat_map(|layer| &layer.tiles).collect();
    let seen =
        Vec::from_iter(tiles.iter().map(|tile| (tile.area, tile.source, tile.flip_h, tile.flip_v, tile.opacity)));
    let cell = |x: f32, y: f32| Rect::new(x, y, x + 100.0, y + 100.0);
    let picture = |x: u32, y: u32| URect::new(x, y, x + 10, y + 10);
    let expected = [
        (Rect::new(0.0, 0.0, 400.0, 200.0), URect::new(0, 0, 1, 1), false, false, 1.0),
        (cell(300.0, 100.0), picture(10, 10), false, false, 1.0),
        (cell(0.0, 100.0), picture(10, 0), true, false, 1.0),
        (cell(0.0, 0.0), picture(0, 0), false, true, 0.5),
        (cell(300.0, 0.0), picture(0, 10), false, false, 1.0),
    ];
    assert_eq!(seen, expected);
    assert_eq!(art.images[tiles[0].image as usize][(0, 0)].0, [0x10, 0x20, 0x30, 0xFF]);
}

#[test]
fn the_first_level_opens_unless_another_is_named_wherever_it_is_kept() {
    let walled = |name: &str, at: usize| {
        level(name, json!([int_grid("Walls", std::array::from_fn(|cell| u32::from(cell == at)))]))
    };
    let apart = json!({ "identifier": "Tower", "layerInstances": null, "externalRelPath": "room/Tower.ldtkl" });
    let (levels, tower) = (json!([walled("Hall", 0), walled("Cellar", 1), apart]), walled("Tower", 2).to_string());
    let mut worlds = project(json!([]));
    worlds["worlds"] = json!([{ "identifier": "Keep", "levels": levels }]);
    for text in [project(levels).to_string(), worlds.to_string()] {
        let open = |flags: &[&str]| open_with(&text, &[("room/Tower.ldtkl", tower.as_bytes())], flags);
        let tops = [&[][..], &["#cellar"], &["#Tower"]].map(|flags| open(flags).unwrap().grid.rows().remove(0));
        assert_eq!(tops, ["@...", ".@..", "..@."]);
        assert_refused(open(&["#Attic"]), "there is no level `Attic`; the levels are `");
        assert_refused(open_with(&text, &[], &["#Tower"]), "Tower.ldtkl: cannot be read");
    }
    assert_refused(open_with(&tower, &[], &[]), "is one level of an LDtk project");
    assert_refused(open_with(&map(1, 1, ""), &[], &["#Hall"]), "holds one level, so leave out `#Hall`");
}

#[test]
fn each_fault_in_a_project_names_its_place_and_cause() {
    let good = one_level(json!([int_grid("Walls", [1, 0, 0, 0, 0, 0, 0, 0])]));
    let faults = [
        (project(json!([])).to_string(), "the project has no levels"),
        (good.replace("[1,0,", "[1,"), "level `Hall`: layer `Walls`: `intGridCsv` has 7 values, but 4×2 needs 8"),
        (good.replace(r#""pxWid":40"#, r#""pxWid":20481"#), "level `Hall`: 2049×2 cells is outside the limit"),
        (good.replace(r#""__gridSize":10"#, r#""__gridSize":0"#), "`0` is not a whole number from 1"),
        (busy_project().replace(r#""uid":9"#, r#""uid":8"#), "layer `Floor`: its tiles belong to no tileset"),
    ];
    for (text, expected) in faults {
        assert_refused(open_with(&text, &[], &[]), expected);
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_mangled_project_is_playable_or_refused(text in mangled(&busy_project())) {
        assert_sound(open_with(&text, &[], &[]));
    }
}

/// A level of these layers, in a project with one of its lists of `defs` replaced.
fn with_defs(list: &str, defs: Value, layers: Value) -> String {
    let mut project = project(json!([level("Hall", layers)]));
    project["defs"][list] = defs;
    project.to_string()
}

fn tiles(name: &str, list: &str, size: u32, places: &[[u32; 2]]) -> Value {
    let tiles: Vec<_> = places.iter().map(|px| json!({ "px": px, "src": [10, 10] })).collect();
    layer_of(name, "Tiles", json!({ list: tiles, "__gridSize": size, "__cWid": 40 / size, "__cHei": 20 / size }))
}

#[test]
fn an_entity_has_its_own_size_and_shape_and_not_its_icons() {
    let icon = json!({ "tilesetUid": 9, "x": 0, "y": 0, "w": 10, "h": 10 });
    let door = |def: Value, own: Value| {
        let mut door = json!({ "__identifier": "Door", "defUid": 3, "px": [0, 0], "__pivot": [0, 0] });
        door.as_object_mut().unwrap().extend(own.as_object().unwrap().clone());
        walls_of(&with_defs("entities", json!([def]), json!([entities(json!([door]))])))
    };
    let fitted = json!({ "uid": 3, "renderMode": "Tile", "tileRenderMode": "FitInside" });
    assert_eq!(door(fitted, json!({ "width": 30, "height": 10, "__tile": icon })), "+++. ....");
    assert_eq!(door(json!({ "uid": 3, "width": 20, "height": 10 }), json!({})), "++.. ....");
    assert_eq!(door(json!({ "uid": 3, "renderMode": "Ellipse" }), json!({ "width": 80, "height": 80 })), "..++ .+++");
}

#[test]
fn a_tile_of_a_deleted_tileset_is_left_out() {
    let lost = json!({ "gridTiles": [{ "px": [0, 0], "src": [-1, -1] }], "__tilesetDefUid": null });
    let layers = json!([layer_of("Trim", "Tiles", lost), int_grid("Walls", [0, 1, 0, 0, 0, 0, 0, 0])]);
    assert_eq!(walls_of(&one_level(layers)), ".@.. ....");
}

#[test]
fn a_finer_layer_neither_sets_the_size_of_a_cell_nor_passes_for_a_backdrop() {
    let lamps = layer_of(
        "Lamps",
        "IntGrid",
        json!({ "layerDefUid": 2,  "__gridSize": 5, "__cWid": 8, "__cHei": 4, "intGridCsv": vec![1; 32] }),
    );
    let pond = tiles("Water", "gridTiles", 5, &[[0, 0], [5, 0], [0, 5], [5, 5], [10, 0], [15, 0], [10, 5], [15, 5]]);
    let layers =
        json!([lamps, tiles("Trim", "gridTiles", 5, &[[30, 10]]), int_grid("Plan", [0, 0, 0, 2, 0, 0, 0, 0]), pond]);
    let small = json!([{ "uid": 9, "relPath": "stone.png", "pxWid": 20, "tileGridSize": 5 }]);
    assert_eq!(walls_of(&with_defs("tilesets", small, layers)), "==.@ ....");
}

#[test]
fn a_tag_or_custom_data_tells_of_a_painted_tile_and_an_automatic_one_is_a_picture() {
    let tileset = json!([{
        "uid": 9, "relPath": "stone.png", "pxWid": 20, "tileGridSize": 10,
        "enumTags": [{ "enumValueId": "Water", "tileIds": [3] }], "customData": [{ "tileId": 3, "data": "hard" }],
    }]);
    let with = |list: &str| {
        let mut layer = tiles("Trim", list, 10, &[[10, 0]]);
        layer["__type"] = if list == "gridTiles" { "Tiles" } else { "AutoLayer" }.into();
        with_defs("tilesets", tileset.clone(), json!([layer]))
    };
    assert_eq!(walls_of(&with("gridTiles")), ".=.. ....");
    assert_eq!(walls_of(&with("autoLayerTiles")), ".... ....");
    assert_eq!(rows_with(&with("gridTiles"), &["--wall-property hard"]), ".@.. ....");
}

#[test]
fn the_empty_cells_of_an_int_grid_may_be_the_walls() {
    let values = json!([{ "uid": 1, "intGridValues": [{ "value": 1, "identifier": "floor", "color": "#808080" }] }]);
    let floor = with_defs("layers", values, json!([int_grid("Plan", [0, 1, 1, 0, 0, 1, 1, 1])]));
    assert_eq!(rows_with(&floor, &["--wall-class 0"]), "@..@ @...");
    assert_warnings(&open(&floor), &["--wall-class 0"]);
}

#[test]
fn a_large_tile_hangs_from_its_layers_pivot() {
    let mut project: Value =
        serde_json::from_str(&one_level(json!([tiles("Walls", "gridTiles", 10, &[[20, 10]])]))).unwrap();
    project["defs"]["layers"] = json!([{ "uid": 1, "tilePivotX": 1, "tilePivotY": 1 }]);
    project["defs"]["tilesets"][0]["tileGridSize"] = 20.into();
    assert_eq!(walls_of(&project.to_string()), ".@@. .@@.");
}

#[test]
fn a_beat_may_be_an_entity_of_its_own() {
    let stops = json!([{ "__identifier": "points", "__value": [{ "cx": 3, "cy": 0 }, { "cx": 3, "cy": 1 }] }]);
    let reference = json!([{ "__identifier": "beat", "__value": { "entityIid": "way" } }]);
    for (name, fields) in [("Patrol", json!([])), ("Route", reference)] {
        let things = entities(json!([
            { "__identifier": "Sentry", "px": [0, 0], "fieldInstances": fields },
            { "__identifier": name, "iid": "way", "px": [0, 0], "fieldInstances": stops },
        ]));
        assert!(open(&one_level(json!([things]))).markers[0].beat.contains(&Vec2::new(350.0, 50.0)), "{name}");
    }
}

#[test]
fn marked_entities_and_values_place_links_and_pits() {
    let field = |name: &str, value: Value| json!({ "__identifier": name, "__value": value });
    let stairs = |iid: &str, px: [u32; 2], to: &str| {
        let fields = [field("marker", "Link".into()), field("to", json!({ "entityIid": to }))];
        json!({ "__identifier": "Stairs", "iid": iid, "px": px, "fieldInstances": fields })
    };
    let values = json!([{ "uid": 1, "intGridValues": [{ "value": 1, "identifier": "marker_pit" }, { "value": 2, "identifier": "pit" }] }]);
    let things = entities(json!([stairs("up", [0, 0], "down"), stairs("down", [30, 10], "up")]));
    let grid = open(&with_defs("layers", values, json!([things, int_grid("Plan", [0, 1, 2, 0, 0, 0, 0, 0])]))).grid;
    assert_eq!(grid.rows().join(" "), "._.. ....");
    assert_eq!(grid.links(), [crate::ai::world::Link::new(Vec2::new(50.0, 150.0), Vec2::new(350.0, 50.0))]);
}
