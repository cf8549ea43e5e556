//! Which layers, tiles and shapes become walls.

use super::*;
use crate::ai::files::quoted;

const SOLID: &str = r#"<properties><property name="solid" type="bool" value="true"/></properties>"#;

#[test]
fn layer_names_properties_and_collision_shapes_all_mark_walls() {
    for name in ["Wall", "WALLS", "collision", "Collisions", "solid", "obstacle", "Obstacles"] {
        assert_eq!(walls_of(&map(2, 1, &layer(name, "1,0"))), "@.");
    }
    assert_eq!(walls_of(&map(4, 1, &layer("ground", "1,2,3,4"))), "..@@");
    assert_eq!(walls_of(&map(2, 1, &format!("<group>{SOLID}{}</group>", layer("rock", "1,0")))), "@.");
    let crates = format!(
        r#"<object width="10" height="10">{SOLID}</object><object x="10" width="10" height="10">{}</object>"#,
        SOLID.replace("true", "false")
    );
    assert_eq!(walls_of(&map(2, 1, &objects("things", &crates))), "@.");
}

#[test]
fn a_hidden_group_passes_on_its_name_and_offset() {
    let inner = format!(r#"<group offsetx="9" offsety="10">{}</group>"#, layer("rock", "1,0,0,0,0,0"));
    assert_eq!(
        walls_of(&map(3, 2, &format!(r#"<group name="Walls" visible="0" offsetx="10">{inner}</group>"#))),
        "... ..@"
    );
}

#[test]
fn named_wall_layers_replace_every_other_rule() {
    let text = map(4, 1, &[layer("walls", "1,0,0,0"), layer("Rock", "0,1,0,0"), layer("ground", "1,1,3,4")].concat());
    assert_eq!(open_with(&text, &[], &["--wall-layer rock"]).unwrap().grid.rows(), [".@.."]);
    assert_refused(
        open_with(&text, &[], &["--wall-layer rok"]),
        "`rok` matches no layer; the layers are `walls`, `Rock`, `ground`",
    );
}

#[test]
fn a_map_with_no_walls_opens_with_advice() {
    let level = open(&map(2, 1, &layer("Tile Layer 1", "1,2")));
    assert_eq!(level.grid.rows(), [".."]);
    assert!(
        level.warnings[0].contains("nothing marks a wall")
            && level.warnings[0].contains(&format!("--wall-layer {}", quoted("Tile Layer 1")))
    );
}

#[test]
fn a_shape_blocks_the_centres_it_covers_or_if_thin_the_cells_it_crosses() {
    let shapes = [
        (r#"x="10" y="10" width="20" height="10">"#, ".... .@@. .... ...."),
        (r#"x="8" y="8" width="16" height="14">"#, ".... .@.. .... ...."),
        // Drawn freehand, a pixel too thin and too high.
        (r#"x="0" y="9" width="30" height="9">"#, ".... @@@. .... ...."),
        (r#"x="20" y="10" width="30" height="10" rotation="90">"#, ".... .@.. .@.. .@.."),
        // A diamond round the middle, whose points are 17 pixels out.
        (r#"x="20" y="3" width="24" height="24" rotation="45">"#, ".... .@@. .@@. ...."),
        (r#"width="40" height="40"><ellipse/>"#, ".@@. @@@@ @@@@ .@@."),
        (r#"><polygon points="0,0 39,0 0,39"/>"#, "@@@. @@.. @... ...."),
        (r#"x="10" y="0" width="2" height="30">"#, ".@.. .@.. .@.. ...."),
        (r#"x="18" y="0" width="2" height="30">"#, ".@.. .@.. .@.. ...."),
        (r#"x="1" y="8" width="38" height="1" rotation="20">"#, "@... @@@@ ...@ ...."),
        (r#"><polygon points="0,0 40,0 40,7 2,7 2,30 0,30"/>"#, "@@@@ @... @... ...."),
        (r#"y="10"><polyline points="0,0 25,0 25,30"/>"#, ".... @@@. ..@. ..@."),
        (r#"x="-1e8" y="2"><polyline points="0,0 2e8,0"/>"#, "@@@@ .... .... ...."),
        (r#"gid="1" x="10" y="30" width="20" height="20">"#, ".... .@@. .@@. ...."),
    ];
    for (shape, expected) in shapes {
        assert_eq!(walls_of(&map(4, 4, &objects("walls", &format!("<object {shape}</object>")))), expected, "{shape}");
    }
}

#[test]
fn a_tall_tile_blocks_only_where_its_collision_shape_is() {
    let trees = r#"<tileset firstgid="5" tilewidth="20" tileheight="20"><image source="stone.png"/>
        <tile id="0"><objectgroup><object x="10" y="10" width="10" height="10"/></objectgroup></tile></tileset>"#;
    let planted = |gid: u32| walls_of(&map(2, 2, &(trees.to_owned() + &layer("trees", &format!("0,0,{gid},0")))));
    assert_eq!(planted(5), ".. .@");
    assert_eq!(planted(5 | 0x8000_0000), ".. @.");
    assert_eq!(planted(5 | 0x4000_0000), ".@ ..");
}

#[test]
fn a_line_along_the_edge_of_a_wall_or_of_the_map_takes_no_floor() {
    let lines = [r#"y="10""#, r#"y="10.5""#, r#"y="19.5""#, r#"y="20""#];
    for line in lines.map(|y| format!(r#"<object x="10" {y}><polyline points="0,0 30,0"/></object>"#)) {
        let body = objects("collisions", &line) + &layer("walls", "0,1,1,1, 0,0,0,0, 0,1,1,1");
        assert_eq!(walls_of(&map(4, 3, &body)), ".@@@ .... .@@@", "{line}");
    }
    let rim = objects("walls", r#"<object><polyline points="0,0 20,0 20,20 0,20 0,0"/></object>"#);
    assert_eq!(walls_of(&map(2, 2, &rim)), ".. ..");
}

#[test]
fn a_capsule_has_round_ends_and_straight_sides() {
    let capsule = objects("walls", r#"<object width="80" height="40"><capsule/></object>"#);
    assert_eq!(walls_of(&map(8, 4, &capsule)), ".@@@@@@. @@@@@@@@ @@@@@@@@ .@@@@@@.");
}

#[test]
fn a_tile_object_follows_its_tileset_and_may_overrule_its_tile() {
    let whole = r#"<tile id="0"><objectgroup><object width="10" height="10"/></objectgroup></tile>"#;
    let corner = r#"<tile id="0"><objectgroup><object x="5" y="5" width="5" height="5"/></objectgroup></tile>"#;
    let note =
        r#"<tile id="0"><objectgroup><object width="10" height="10"><text>a</text></object></objectgroup></tile>"#;
    let (solid, not_solid) = (format!(r#"<tile id="0">{SOLID}</tile>"#), properties("solid=false"));
    let cases = [
        (
            r#"fillmode="preserve-aspect-fit">"#.to_owned() + whole,
            "props",
            r#"width="40" height="20">"#.to_owned(),
            ".@@. .@@.",
        ),
        (r#"><tileoffset x="10"/>"#.to_owned(), "walls", r#"width="20" height="20">"#.to_owned(), "..@@ ..@@"),
        (format!(">{corner}"), "obstacles", r#"width="20" height="20">"#.to_owned(), ".... .@.."),
        (format!(">{note}"), "props", ">".to_owned(), ".... ...."),
        (format!(">{solid}"), "props", ">".to_owned(), ".... @..."),
        (format!(">{solid}"), "props", format!(">{not_solid}"), ".... ...."),
        (format!(">{whole}"), "walls", format!(">{not_solid}"), ".... ...."),
    ];
    for (tileset, layer, object, rows) in cases {
        let body = format!(r#"<tileset firstgid="5" tilewidth="10" tileheight="10" {tileset}</tileset>"#)
            + &objects(layer, &format!(r#"<object gid="5" y="20" {object}</object>"#));
        assert_eq!(walls_of(&map(4, 2, &body)), rows, "{body}");
    }
}
