//! The elements and attributes of Tiled's format that the game uses, and their allowed values.

use roxmltree::Node;

use crate::files::excerpt;

const MAX_POINTS: usize = 10_000;

#[derive(Clone, Copy)]
enum Kind {
    Text,
    Path,
    Colour,
    Flag,
    Decimal,
    Points,
    /// From the first number to the second.
    Whole(i64, i64),
}

#[derive(Clone, Copy)]
enum IfAbsent {
    Refuse,
    Omit,
    Use(&'static str),
}

use IfAbsent::*;
use Kind::*;

type Rule = (&'static str, Kind, IfAbsent);

const ID: Kind = Whole(0, u32::MAX as i64);
const PIXELS: Kind = Whole(0, 1 << 16);
const TILE_SIDE: Kind = Whole(1, 1 << 16);
const SIGNED: Kind = Whole(-(1 << 24), 1 << 24);
const FIRST_GID: Rule = ("firstgid", Whole(1, u32::MAX as i64), Use("1"));

const LAYER: &[Rule] = &[
    ("name", Text, Omit),
    ("visible", Flag, Omit),
    ("opacity", Decimal, Omit),
    ("tintcolor", Colour, Omit),
    ("offsetx", Decimal, Omit),
    ("offsety", Decimal, Omit),
];

fn rules(element: Node) -> &'static [Rule] {
    match element.tag_name().name() {
        "map" => &[("tilewidth", TILE_SIDE, Refuse), ("tileheight", TILE_SIDE, Refuse), ("infinite", Flag, Omit)],
        "tileset" if element.has_attribute("source") => &[FIRST_GID, ("source", Path, Refuse)],
        "tileset" => &[
            FIRST_GID,
            ("name", Text, Omit),
            ("tilewidth", PIXELS, Refuse),
            ("tileheight", PIXELS, Refuse),
            ("spacing", PIXELS, Omit),
            ("margin", PIXELS, Omit),
            ("columns", ID, Use("0")),
        ],
        "tileoffset" => &[("x", SIGNED, Use("0")), ("y", SIGNED, Use("0"))],
        "tile" => &[("id", ID, Refuse), ("type", Text, Omit)],
        "image" => &[
            ("source", Path, Refuse),
            ("trans", Colour, Omit),
            ("width", PIXELS, Use("0")),
            ("height", PIXELS, Use("0")),
        ],
        "layer" | "objectgroup" | "imagelayer" | "group" => LAYER,
        "chunk" => &[("x", SIGNED, Refuse), ("y", SIGNED, Refuse)],
        "object" => &[
            ("name", Text, Omit),
            ("type", Text, Omit),
            ("template", Path, Omit),
            ("gid", ID, Omit),
            ("visible", Flag, Omit),
            ("x", Decimal, Omit),
            ("y", Decimal, Omit),
            ("width", Decimal, Omit),
            ("height", Decimal, Omit),
            ("rotation", Decimal, Omit),
        ],
        "polygon" | "polyline" => &[("points", Points, Refuse)],
        _ => &[],
    }
}

/// Whether the game has any use for this child of its parent. Properties and tile data aside.
pub(super) fn is_used(child: Node) -> bool {
    match (child.parent().map_or("", |parent| parent.tag_name().name()), child.tag_name().name()) {
        ("tileset" | "tile" | "imagelayer", "image") => child.attribute("source").is_some_and(|path| !path.is_empty()),
        ("map" | "template", "tileset")
        | ("map" | "group", "layer" | "objectgroup" | "imagelayer" | "group")
        | ("tileset", "tileoffset" | "tile")
        | ("tile", "objectgroup")
        | ("objectgroup" | "template", "object")
        | ("object", "ellipse" | "point" | "polygon" | "polyline" | "text") => true,
        _ => false,
    }
}

/// The attributes that the game uses, each spelled as the `tiled` crate expects it.
pub(super) fn attributes(element: Node) -> Result<Vec<(&'static str, String)>, String> {
    let tag = element.tag_name().name();
    let mut kept = Vec::new();
    for &(name, kind, if_absent) in rules(element) {
        // Tiled 1.9 alone wrote `class` for `type`.
        let written = element.attribute(name).or(element.attribute("class").filter(|_| name == "type"));
        match (written, if_absent) {
            (Some(value), _) | (None, Use(value)) => {
                let wrong = || format!("<{tag}> has {name}=\"{}\", which is not {}", excerpt(value), kind.described());
                kept.push((name, kind.tidy(value).ok_or_else(wrong)?));
            }
            (None, Refuse) => return Err(format!("<{tag}> has no `{name}`")),
            (None, Omit) => {}
        }
    }
    Ok(kept)
}

pub(super) fn is_true(value: &str) -> bool {
    ["true", "1", "yes"].iter().any(|word| value.trim().eq_ignore_ascii_case(word))
}

impl Kind {
    fn tidy(self, value: &str) -> Option<String> {
        let is_decimal = |text: &str| text.parse::<f32>().is_ok_and(|number| number.abs() <= 1e9);
        let value = value.trim();
        match self {
            Text => Some(value.chars().take(256).collect()),
            Path => (!value.is_empty() && value.len() <= 4096).then(|| value.replace('\\', "/")),
            Colour => value.parse::<tiled::Color>().is_ok().then(|| value.to_owned()),
            Flag => Some(u8::from(is_true(value)).to_string()),
            Decimal => is_decimal(value).then(|| value.to_owned()),
            Whole(least, most) => value.parse().ok().filter(|n| (least..=most).contains(n)).map(|n| n.to_string()),
            Points => {
                let is_point =
                    |point: &&str| point.split_once(',').is_some_and(|(x, y)| is_decimal(x) && is_decimal(y));
                let points: Vec<&str> = value.split_whitespace().take(MAX_POINTS + 1).collect();
                ((1..=MAX_POINTS).contains(&points.len()) && points.iter().all(is_point)).then(|| points.join(" "))
            }
        }
    }

    fn described(self) -> String {
        match self {
            Text | Flag => "text".into(),
            Path => "a file's path".into(),
            Colour => "a colour such as #ff00ff".into(),
            Decimal => "a number between -1e9 and 1e9".into(),
            Points => format!("a list of 1 to {MAX_POINTS} x,y points"),
            Whole(least, most) => format!("a whole number from {least} to {most}"),
        }
    }
}
