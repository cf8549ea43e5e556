//! Tiled's JSON, which must read like its XML.

use base64::{Engine, engine::general_purpose::STANDARD};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::ai::files::mangling::{mangled, seeded};

fn tileset() -> Value {
    json!({
        "type": "tileset", "tilewidth": 10, "tileheight": 10, "columns": 2, "image": "stone.png",
        "tiles": [
            { "id": 2, "properties": [{ "name": "Collides", "type": "bool", "value": true }] },
            { "id": 3, "objectgroup": { "objects": [{ "x": 1, "y": 1, "width": 2, "height": 2 }] } },
        ],
    })
}

fn json_map(layers: Value) -> Value {
    let mut tileset = tileset();
    tileset["firstgid"] = 1.into();
    json!({
        "type": "map", "orientation": "orthogonal", "infinite": false, "width": 4, "height": 3,
        "tilewidth": 10, "tileheight": 10, "tilesets": [tileset], "layers": layers,
    })
}

fn busy_json() -> Value {
    let bytes: Vec<u8> = [0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0u32].iter().flat_map(|tile| tile.to_le_bytes()).collect();
    let packed = STANDARD.encode(zstd_of(&bytes));
    let physics = json!({ "name": "physics", "type": "class", "value": { "solid": true } });
    json_map(json!([
        { "type": "tilelayer", "name": "ground", "data": [3, 4, 1, 2, 1, 0x8000_0002u32, 1, 1, 1, 1, 1, 1] },
        { "type": "group", "name": "mud", "offsetx": 10, "opacity": 0.5, "tintcolor": "#80ff00", "layers": [
            { "type": "tilelayer", "name": "deep", "encoding": "base64", "compression": "zstd", "data": packed },
        ] },
        { "type": "imagelayer", "name": "sky", "image": "stone.png", "transparentcolor": "#c86432", "visible": true },
        { "type": "objectgroup", "name": "things", "objects": [
            { "id": 1, "name": "player", "type": "", "point": true, "x": 5, "y": 15, "rotation": 0 },
            { "id": 2, "name": "", "type": "sentry", "x": 15, "y": 15, "polyline": [{ "x": 0, "y": 0 }, { "x": 20.5, "y": 0 }] },
            { "id": 3, "class": "hound", "gid": 2, "x": 20, "y": 20, "width": 10, "height": 10, "rotation": 90 },
            { "id": 4, "ellipse": true, "x": 30, "y": 0, "width": 10, "height": 10, "properties": [physics] },
            { "id": 5, "name": "door", "x": 20, "y": 0, "width": 10, "height": 10 },
            { "id": 6, "name": "chets", "x": 1, "y": 21, "text": { "text": "a" } },
        ] },
    ]))
}

fn busy_xml() -> String {
    let things = r#"<object id="1" name="player" x="5" y="15"><point/></object>
        <object id="2" type="sentry" x="15" y="15"><polyline points="0,0 20.5,0"/></object>
        <object id="3" class="hound" gid="2" x="20" y="20" width="10" height="10" rotation="90"/>
        <object id="4" x="30" width="10" height="10"><ellipse/><properties><property name="physics" type="class">
            <properties><property name="solid" type="bool" value="true"/></properties></property></properties></object>
        <object id="5" name="door" x="20" width="10" height="10"/><object id="6" name="chets" x="1" y="21"><text>a</text></object>"#;
    let layers = [
        layer("ground", "3,4,1,2,1,2147483650,1,1,1,1,1,1"),
        format!(
            r##"<group name="mud" offsetx="10" opacity="0.5" tintcolor="#80ff00">{}</group>"##,
            layer("deep", "0,0,0,0,0,0,0,0,1,0,0,0")
        ),
        r#"<imagelayer name="sky"><image source="stone.png" trans="c86432"/></imagelayer>"#.to_owned(),
        objects("things", things),
    ];
    map(4, 3, &layers.concat())
}

#[test]
fn a_json_map_reads_exactly_like_its_xml() {
    let [from_json, from_xml] = [busy_json().to_string(), busy_xml()].map(|text| open(&text));
    assert_eq!((from_json.grid.rows().join(" "), from_json.markers.len()), ("@@+@ .... .~..".to_owned(), 2));
    let in_full = |level: Level| {
        format!("{:?}", Level { files: Vec::new(), ..level.clone() })
            .replace(level.name.escape_debug().to_string().as_str(), "")
    };
    assert_eq!(in_full(from_json), in_full(from_xml));
}

#[test]
fn a_map_of_either_kind_takes_tilesets_and_templates_of_either_kind() {
    let set = tileset().to_string().replace("stone.png", "../stone.png");
    let guard = json!({ "type": "template", "tileset": { "firstgid": 1, "source": "set.tsj" }, "object": {
        "name": "sentry", "gid": 1, "width": 10, "height": 10, "properties": [{ "name": "facing", "value": 90 }, { "name": "elite", "value": true }],
    } })
    .to_string();
    let block = r#"<template><object name="weak_wall" width="20" height="10"/></template>"#;
    let files =
        [("art/set.tsj", set.as_bytes()), ("art/guard.tj", guard.as_bytes()), ("art/block.tx", block.as_bytes())];
    let mut as_json = json_map(json!([
        { "type": "tilelayer", "name": "ground", "data": [7, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0] },
        { "type": "objectgroup", "objects": [
            { "template": "art/guard.tj", "x": 0, "y": 30, "properties": [{ "name": "facing", "value": "south" }] },
            { "template": "art\\block.tx", "x": 20, "y": 0 },
        ] },
    ]));
    as_json["tilesets"] = json!([{ "firstgid": 5, "source": "art/set.tsj" }]);
    let things = format!(
        r#"<object template="art/guard.tj" y="30">{}</object><object template="art/block.tx" x="20"/>"#,
        properties("facing=south")
    );
    let body = r#"<tileset firstgid="5" source="art/set.tsj"/>"#.to_owned()
        + &layer("ground", "7,0,0,0,0,0,0,0,0,0,0,0")
        + &objects("", &things);
    for text in [as_json.to_string(), map(4, 3, &body)] {
        let level = open_with(&text, &files, &[]).unwrap();
        assert_eq!(level.grid.rows(), ["@.%%", "....", "...."]);
        assert_eq!(
            (level.markers[0].at.to_array(), level.markers[0].facing, level.markers[0].elite),
            ([50.0; 2], Some(270.0), true)
        );
        assert_warnings(&level, &[]);
    }
}

#[test]
fn old_json_with_tables_for_lists_and_no_types_opens() {
    let old = json!({
        "width": 4, "height": 1, "tilewidth": 10, "tileheight": 10, "version": 1,
        "tilesets": [{
            "firstgid": 1, "tilewidth": 10, "tileheight": 10, "image": "stone.png", "properties": {},
            "tileproperties": { "0": { "collides": "true" } }, "tiles": { "1": { "type": "mud", "terrain": [0, 0, 0, 0] } },
        }],
        "layers": [{ "name": "a", "data": [1, 2, 0, 0] }, { "name": "b", "data": [0, 0, 3, 0], "properties": { "solid": true } }],
    });
    assert_eq!(walls_of(&old.to_string()), "@~@.");
}

#[test]
fn an_infinite_json_map_is_cropped_to_its_chunks_tiles() {
    let chunk = json!({ "x": -16, "y": -2, "width": 2, "height": 2, "data": [1, 0, 0, 1] });
    let mut map = json_map(json!([{ "type": "tilelayer", "name": "walls", "chunks": [chunk], "width": 9000 }]));
    map["infinite"] = true.into();
    assert_eq!(walls_of(&map.to_string()), "@. .@");
}

#[test]
fn each_fault_in_json_names_its_place_and_cause() {
    let good =
        json_map(json!([{ "type": "tilelayer", "name": "walls", "data": [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0] }]))
            .to_string();
    let faults = [
        ("{\n\"layers\": [".to_owned(), "line 2, column 11: the file ends too soon"),
        ("{\n\"width\": 3,,}".to_owned(), "line 2, column 12: broken JSON"),
        (r#"{"name": "my-game"}"#.to_owned(), "expected a Tiled map, but the file holds JSON of some other kind"),
        (tileset().to_string(), "expected a Tiled map, but the file holds a `tileset`"),
        (good.replace("orthogonal", "staggered"), "map: the map is staggered"),
        (good.replace(r#""width":4"#, r#""width":4.5"#), "`4.5` is not a whole number"),
        (good.replace(r#""width":4"#, r#""width":2049"#), "map: 2049×3 cells is outside the limit"),
        (good.replace("[1,0,", "[1,"), "layer `walls`: the layer's data has 11 tiles, but its size needs 12"),
        (good.replace(r#""data""#, r#""tiles""#), "layer `walls`: the layer has no `data`"),
        (format!(r#"{{"type": "map", "layers": {}"#, r#"[{"layers":"#.repeat(1000)), "the file ends too soon"),
        (format!(r#"{{"layers": [{}]}}"#, "{},".repeat(2_000_000)), "passes the limit of 2000000 JSON objects"),
        (format!(r#"{{"layers": [{}]}}"#, "[],".repeat(2_000_000)), "passes the limit of 2000000 JSON objects"),
    ];
    for (text, expected) in faults {
        assert_refused(open_with(&text, &[], &[]), expected);
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn mangled_json_is_playable_or_refused(text in mangled(&busy_json().to_string())) {
        assert_sound(open_with(&text, &[], &[]));
    }
}
