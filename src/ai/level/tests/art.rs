//! Drawing a map with its own images.

use bevy::math::{Rect, URect};

use super::*;

#[test]
fn tiles_keep_their_place_picture_and_flips() {
    for flips in 0..8u32 {
        let hidden = format!(r#"<group visible="0">{}</group>"#, layer("walls", "1,0,0,0"));
        let faint =
            format!(r#"<group opacity="0.5">{}</group>"#, layer("ground", &format!("0,{},0,0", 2 | flips << 29)));
        let art = open(&map(2, 2, &(hidden + &faint))).art.unwrap();
        let [layer] = &art.layers[..] else { panic!("only one layer is visible") };
        let tile = &layer.tiles[0];
        assert_eq!((tile.opacity, layer.tiles.len()), (0.5, 1));
        assert_eq!((tile.area, tile.source), (Rect::new(100.0, 100.0, 200.0, 200.0), URect::new(10, 0, 20, 10)));
        assert_eq!([tile.flip_h, tile.flip_v, tile.flip_d], [4, 2, 1].map(|bit| flips & bit != 0));
    }
}

#[test]
fn margins_spacing_and_collections_pick_the_right_pixels() {
    let tilesets = r#"<tileset firstgid="5" tilewidth="8" tileheight="8" margin="1" spacing="2"><image source="stone.png"/></tileset>
        <tileset firstgid="9" tilewidth="20" tileheight="20" columns="0">
        <tile id="7" x="5" y="0" width="10" height="20"><image source="stone.png" width="20" height="20"/></tile></tileset>"#;
    let art = open(&map(2, 1, &(tilesets.to_owned() + &layer("ground", "8,16")))).art.unwrap();
    let tiles: Vec<_> = art.layers[0].tiles.iter().map(|tile| (tile.source, tile.area)).collect();
    let small = (URect::new(11, 11, 19, 19), Rect::new(0.0, 0.0, 80.0, 80.0));
    assert_eq!(tiles, [small, (URect::new(5, 0, 15, 20), Rect::new(100.0, 0.0, 200.0, 200.0))]);
    assert_eq!(art.images.len(), 1);
}

#[test]
fn a_tile_object_turns_about_its_bottom_left_corner() {
    let plank = objects("things", r#"<object gid="1" width="20" height="10" rotation="90"/>"#);
    let art = open(&map(2, 2, &plank)).art.unwrap();
    let tile = &art.layers[0].tiles[0];
    assert!(tile.area.min.length() < 0.01 && tile.area.max.distance([100.0, 200.0].into()) < 0.01, "{tile:?}");
    assert_eq!([tile.flip_h, tile.flip_v, tile.flip_d], [true, false, true]);
}

#[test]
fn image_layers_take_their_tint_and_see_through_colour() {
    let layers = r##"<imagelayer tintcolor="#00ffff" offsetx="10"><image source="stone.png"/></imagelayer>
        <imagelayer><image source="stone.png" trans="c86432"/></imagelayer>"##;
    let art = open(&map(3, 2, layers)).art.unwrap();
    assert_eq!(art.layers[0].tiles[0].area, Rect::new(100.0, 0.0, 300.0, 200.0));
    assert_eq!(Vec::from_iter(art.images.iter().map(|image| image[(0, 0)].0)), [[0, 100, 50, 255], [0; 4]]);
}

#[test]
fn an_unusable_image_earns_a_warning_and_the_games_own_look() {
    let mut wide = std::io::Cursor::new(Vec::new());
    image::GrayImage::new(8193, 1).write_to(&mut wide, image::ImageFormat::Png).unwrap();
    let files = [("junk.png", &b"junk"[..]), ("wide.png", wide.get_ref())];
    for (name, cause) in [("gone.png", "cannot be read"), ("junk.png", "is not a readable"), ("wide.png", "8193×1")] {
        let level = open_with(&map(2, 1, &layer("walls", "1,0")).replace("stone.png", name), &files, &[]).unwrap();
        assert!(level.art.is_none());
        assert!(level.warnings[0].contains(&format!("{name}: {cause}")), "{:?}", level.warnings);
    }
}

#[test]
fn a_tile_beyond_its_image_is_left_out_with_a_warning() {
    let level = open(&map(3, 1, &layer("walls", "1,99,0")));
    assert_eq!(level.art.unwrap().layers[0].tiles.len(), 1);
    assert!(level.warnings[0].contains("no picture"));
}

#[test]
fn a_collections_picture_has_its_own_size_whatever_the_file_says() {
    for stated in ["", r#"width="50" height="50""#, r#"width="5" height="5""#] {
        let tileset = format!(
            r#"<tileset firstgid="5" tilewidth="50" tileheight="50"><tile id="0"><image source="stone.png" {stated}/></tile></tileset>"#
        );
        let level = open(&map(2, 1, &(tileset + &layer("walls", "5,0"))));
        assert_warnings(&level, &[]);
        assert_eq!(level.art.unwrap().layers[0].tiles[0].source, URect::new(0, 0, 20, 20));
    }
}

#[test]
fn tiles_and_objects_are_drawn_in_the_order_that_the_map_asks_for() {
    let pictures = |text: &str| {
        let tiles = open(text)
            .art
            .unwrap()
            .layers
            .iter()
            .flat_map(|layer| &layer.tiles)
            .map(|tile| (tile.source.min / 10, tile.opacity))
            .collect::<Vec<_>>();
        Vec::from_iter(tiles.into_iter().map(|(place, opacity)| (1 + place.x + 2 * place.y, opacity)))
    };
    for (order, expected) in [("right-down", [1, 2, 3, 4]), ("left-down", [2, 1, 4, 3]), ("right-up", [3, 4, 1, 2])] {
        let text = map(2, 2, &layer("ground", "1,2,3,4")).replace("<map", &format!(r#"<map renderorder="{order}""#));
        assert_eq!(pictures(&text), expected.map(|tile| (tile, 1.0)));
    }
    let props = map(2, 2, &objects("props", r#"<object gid="1" y="20" opacity="0.25"/><object gid="2" y="10"/>"#));
    assert_eq!(pictures(&props), [(2, 1.0), (1, 0.25)]);
    assert_eq!(pictures(&props.replace(r#"name="props""#, r#"draworder="index""#)), [(1, 0.25), (2, 1.0)]);
}

#[test]
fn a_picture_may_be_in_the_map_itself() {
    use base64::Engine;

    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbaImage::new(20, 20).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let data = base64::prelude::BASE64_STANDARD.encode(png.into_inner());
    let embedded =
        format!(r#"<image format="png" width="20" height="20"><data encoding="base64">{data}</data></image>"#);
    let level = open(
        &map(2, 1, &layer("walls", "1,0")).replace(r#"<image source="stone.png" width="20" height="20"/>"#, &embedded),
    );
    assert!(level.art.is_some() && level.warnings.is_empty(), "{:?}", level.warnings);
}

#[test]
fn an_aseprite_tileset_gets_advice_to_export_it() {
    let room = map(2, 1, &layer("walls", "1,0")).replace("stone.png", "stone.aseprite");
    assert_warnings(&open_with(&room, &[("stone.aseprite", b"layers")], &[]).unwrap(), &["PNG"]);
}
