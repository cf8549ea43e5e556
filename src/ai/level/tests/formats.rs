//! The many ways in which Tiled and other tools save the same map.

use std::io::Read;

use base64::{Engine, engine::general_purpose::STANDARD};
use bevy::math::{IVec2, Vec2};
use flate2::{Compression, read};

use super::*;

#[test]
fn a_wall_at_the_top_left_is_at_the_top_left() {
    let level = open(&map(3, 2, &layer("walls", "1,0,0,\n0,0,0")));
    assert_eq!(level.grid.rows(), ["@..", "..."]);
    assert!(level.grid.is_wall(IVec2::new(0, 1)));
    assert_eq!(level.warnings, [""; 0]);
}

#[test]
fn every_encoding_gives_the_same_walls() {
    let flipped = 0x8000_0001u32;
    let raw: Vec<u8> = [flipped, 0, 0, 0, 0, 2].iter().flat_map(|tile| tile.to_le_bytes()).collect();
    // As the reference library packs them, with a checksum.
    let zstd = STANDARD.decode("KLUv/SQYfQAASAEAAIAAAgAAAAEAHdACCPh8aQ==").unwrap();
    let packers: [(&str, Box<dyn Read>); 4] = [
        ("", Box::new(&raw[..])),
        ("gzip", Box::new(read::GzEncoder::new(&raw[..], Compression::fast()))),
        ("zlib", Box::new(read::ZlibEncoder::new(&raw[..], Compression::fast()))),
        ("zstd", Box::new(&zstd[..])),
    ];
    let mut forms = vec![format!(r#"<data><tile gid="{flipped}"/><tile/><tile/><tile/><tile/><tile gid="2"/></data>"#)];
    for (compression, mut packer) in packers {
        let mut packed = Vec::new();
        packer.read_to_end(&mut packed).unwrap();
        let text = STANDARD.encode(packed);
        forms.push(format!("<data encoding=\"base64\" compression=\"{compression}\">\n  {text}\n</data>"));
    }
    for data in forms {
        assert_eq!(walls_of(&map(3, 2, &format!(r#"<layer name="walls">{data}</layer>"#))), "@.. ..@", "{data}");
    }
}

#[test]
fn a_map_resaved_by_a_text_editor_reads_like_a_clean_one() {
    let body = map(2, 1, &layer("walls", "1,0")).replace('\n', "\r\n");
    let text = format!("\u{FEFF}\r\n<?xml version=\"1.0\" encoding=\"UTF-8\"?><!DOCTYPE map SYSTEM \"map.dtd\">{body}");
    for bytes in [text.encode_utf16().flat_map(u16::to_be_bytes).collect(), text.into_bytes()] {
        assert_eq!(open_with("", &[("room.tmx", &bytes)], &[]).unwrap().grid.rows(), ["@."]);
    }
}

#[test]
fn features_that_the_game_does_not_use_do_no_harm() {
    let body = r#"<properties><property name="c" type="color" value=""/><property name="k" type="class"/></properties>
        <imagelayer name="empty"><image source=""/></imagelayer>
        <objectgroup name="walls"><object x="10" width="10" height="10"><text/></object></objectgroup>"#;
    assert_eq!(walls_of(&map(2, 1, &format!("{body}{}", layer("Walls", "1,0")))), "@.");
}

#[test]
fn an_infinite_map_is_cropped_to_its_tiles() {
    let chunks = r#"<chunk x="-18" y="-1" width="2" height="2">0,1,0,0</chunk>
        <chunk x="-16" y="-1" width="3" height="3">0,0,0, 0,1,0, 0,0,0</chunk>"#;
    let start = objects("things", r#"<object name="player" x="-165" y="5"><point/></object>"#);
    let level = open(&infinite_map(&(layer("walls", chunks) + &start)));
    assert_eq!(level.grid.rows(), ["@..", "..@"]);
    assert_eq!(level.start, Some(Vec2::new(50.0, 50.0)));
}

#[test]
fn tilesets_and_templates_are_found_beside_the_file_that_names_them() {
    let tileset = r#"<tileset tilewidth="10" tileheight="10"><image source="../stone.png"/>
        <tile id="0"><objectgroup><object template="block.tx"/></objectgroup></tile>
        <tile id="1" class="Crab"/></tileset>"#;
    let block = r#"<template><object width="10" height="10"/></template>"#;
    let crab =
        r#"<template><tileset firstgid="1" source="set.tsx"/><object gid="2" width="10" height="10"/></template>"#;
    let files =
        [("art/set.tsx", tileset.as_bytes()), ("art/block.tx", block.as_bytes()), ("art/crab.tx", crab.as_bytes())];
    let body = r#"<tileset firstgid="5" source="art\set.tsx"/>"#.to_owned()
        + &layer("ground", "5,6,6")
        + &objects("things", r#"<object template="art/crab.tx" x="20" y="10"/>"#);
    let level = open_with(&map(3, 1, &body), &files, &[]).unwrap();
    assert_eq!(level.grid.rows(), ["@.."]);
    assert_eq!((level.markers[0].kind.as_str(), level.markers[0].at), ("crab", Vec2::new(250.0, 50.0)));
    assert_eq!(level.warnings, [""; 0]);
}
