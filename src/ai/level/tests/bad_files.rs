//! Files that must be refused with a file, a place and a cause.

use base64::{Engine, engine::general_purpose::STANDARD};
use proptest::prelude::*;

use super::*;
use crate::ai::{
    files::mangling::{mangled, seeded},
    level::{files::Files, layered, tiled},
};

fn packed_layer(compression: &str, bytes: &[u8]) -> String {
    let text = STANDARD.encode(bytes);
    format!(r#"<layer><data encoding="base64" compression="{compression}">{text}</data></layer>"#)
}

#[test]
fn each_fault_names_its_place_and_cause() {
    let good = map(2, 1, &layer("walls", "1,0"));
    let far_chunks =
        r#"<chunk x="0" y="0" width="1" height="1">1</chunk><chunk x="2048" y="0" width="1" height="1">1</chunk>"#;
    let faults = [
        (
            good.replace("orthogonal", "isometric"),
            "line 1: the map is isometric, but the game needs square cells; in Tiled",
        ),
        (good.replace("orthogonal", "hexagonal"), "line 1: the map is hexagonal"),
        (good.replace("</map>", ""), "line 2: the file ends too soon"),
        (good.replace("</layer>\n</map>", "</lay"), "line 2: the file ends too soon"),
        (good.replace("</layer>", "</lair>"), "line 2: broken XML"),
        (good.replacen(r#"tilewidth="10""#, r#"tilewidth="0""#, 1), r#"line 1: <map> has tilewidth="0""#),
        (good.replace(r#"firstgid="1""#, r#"firstgid="2""#), "line 2: tile 1 belongs to no tileset"),
        (good.replace("1,0", "1"), "line 2: the layer's data has 1 tiles, but its size needs 2"),
        (good.replace("1,0", "1,x"), "line 2: `x` is not a tile number"),
        (good.replace("1,0", "1,1"), "there is no floor"),
        (map(2, 1, &packed_layer("zlib", b"junk")), "line 2: the layer's data is damaged"),
        (map(2, 1, &packed_layer("lzma", b"junk")), "line 2: unknown compression `lzma`"),
        (map(2, 1, &objects("walls", r#"<object x="NaN"/>"#)), r#"line 2: <object> has x="NaN""#),
        (map(2, 1, r#"<tileset firstgid="5" source="gone.tsx"/>"#), "line 2: tileset "),
        (String::new(), "is empty"),
        ("\u{FEFF} \r\n".to_owned(), "is empty"),
        ("404: Not Found".to_owned(), "is not a map: a .tmx file starts with `<`, not `404: Not Found`"),
        (map(2048, 513, ""), "line 1: 2048×513 cells is outside the limit of 1048576 cells in all"),
        (TILESET.to_owned(), "line 1: expected a Tiled map, but the file holds a <tileset>"),
        (infinite_map(""), "the map is infinite and has no tiles"),
        (infinite_map(&layer("ground", far_chunks)), "the used tiles are too far apart: 2049×1 cells"),
        (map(1025, 4_000_000_000, ""), "line 1: 1025×4000000000 cells is outside the limit"),
        (
            map(1024, 1024, &layer("ground", "").repeat(17)),
            "line 2: the layers unpack to more than the limit of 64 MiB",
        ),
        (map(2, 1, &"<group>".repeat(100_000)), "line 2: elements are nested past the limit"),
        (format!(r#"<!DOCTYPE map [<!ENTITY a "b">]>{good}"#), "line 1: XML entities are not supported"),
    ];
    for (text, expected) in faults {
        assert_refused(open_with(&text, &[], &[]), &format!("room.tmx: {expected}"));
    }
}

#[test]
fn a_layer_is_not_inflated_past_its_size() {
    // Frames may follow one another, so this is 64 GiB of zeros.
    let bomb = zstd_of(&vec![0; 16 << 20]).repeat(4096);
    assert_refused(open_with(&map(2, 1, &packed_layer("zstd", &bomb)), &[], &[]), "has more tiles than the 2");
}

#[test]
fn a_huge_tile_count_allocates_nothing() {
    let text = map(2, 1, &layer("walls", "1,0")).replace(r#"tilecount="4""#, r#"tilecount="4000000000""#);
    assert_eq!(walls_of(&text), "@.");
}

#[test]
fn a_fault_in_another_file_names_that_file() {
    let with = |name: &str, text: &str| {
        let body = objects("things", &format!(r#"<object template="{name}"/>"#));
        open_with(&map(2, 1, &body), &[(name, text.as_bytes())], &[])
    };
    assert_refused(with("a.tj", "{}"), "a.tj: expected a Tiled template");
    assert_refused(with("a.tx", "<template>\n<object"), "a.tx: line 2: the file ends too soon");
    let circular = r#"<template><object template="a.tx"/></template>"#;
    assert_refused(with("a.tx", circular), "a.tx: line 1: templates and tilesets name each other in a circle");
}

fn busy_map(infinite: bool) -> String {
    let tiles = "1,2,3, 4,0,1, 1,2147483649,1";
    let things = objects(
        "walls",
        r#"<object name="player" x="15" y="15"/><object gid="4" x="0" y="4" width="5" height="3" rotation="30"/>
        <object x="1" y="1" width="8" height="3"><ellipse/></object><object><polygon points="1,1 9,2 4,8"/></object>"#,
    );
    let group = format!(r#"<group offsetx="1" offsety="2" opacity="1">{things}</group>"#);
    if infinite {
        infinite_map(
            &(layer("ground", &format!(r#"<chunk x="0" y="0" width="3" height="3">{tiles}</chunk>"#)) + &group),
        )
    } else {
        map(3, 3, &(layer("ground", tiles) + &group))
    }
}

#[test]
fn the_maps_that_get_mangled_start_out_playable() {
    for infinite in [false, true] {
        assert_eq!(walls_of(&busy_map(infinite)), "@.@ @.. ...");
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_mangled_map_is_playable_or_refused(text in prop_oneof![mangled(&busy_map(false)), mangled(&busy_map(true))]) {
        let files = Files::Embedded(&[("stone.png", include_bytes!("../../../../assets/levels/crypt.png"))]);
        let map = tiled::read_map("room.tmx".as_ref(), &text, files);
        assert_sound(map.and_then(|map| layered::to_level(&map, &LevelRequest::named("room.tmx"), files)));
    }
}
