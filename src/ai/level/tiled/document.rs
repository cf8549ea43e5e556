//! What the game uses of a Tiled file, as the file states it. JSON is read straight into these, and XML by `tmx`.

use std::{collections::VecDeque, fmt, marker::PhantomData};

use serde::{
    Deserialize, Deserializer,
    de::{Error, IgnoredAny, MapAccess, SeqAccess, Visitor},
};

use crate::ai::level::{
    layered::Image,
    property::Property,
    values::{Colour, Decimal, Flag, Id, Pixels, RelativePath, Signed, Text, TileSide, Whole},
};

/// Where an element starts in an XML file, in bytes.
pub(super) type Offset = Option<usize>;
/// It is held to the limits of a level later, where the message can say so.
pub(super) type Side = Whole<0, { 1 << 53 }>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct MapFile {
    #[serde(skip)]
    pub offset: Offset,
    pub orientation: Option<Text>,
    pub renderorder: Option<Text>,
    pub infinite: Option<Flag>,
    pub width: Option<Side>,
    pub height: Option<Side>,
    pub tilewidth: Option<TileSide>,
    pub tileheight: Option<TileSide>,
    pub tilesets: Vec<TilesetPart>,
    pub layers: Vec<LayerPart>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct TemplateFile {
    pub tileset: Option<TilesetPart>,
    pub object: ObjectPart,
}

/// A whole tileset, or the `source` of one.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct TilesetPart {
    #[serde(skip)]
    pub offset: Offset,
    pub firstgid: Option<Whole<1, { u32::MAX as i64 }>>,
    pub source: Option<RelativePath>,
    pub name: Option<Text>,
    pub class: Option<Text>,
    pub properties: PropertyList,
    pub tilewidth: Option<Pixels>,
    pub tileheight: Option<Pixels>,
    pub spacing: Option<Pixels>,
    pub margin: Option<Pixels>,
    pub columns: Option<Id>,
    pub image: Option<RelativePath>,
    #[serde(skip)]
    pub embedded: Option<Image>,
    pub transparentcolor: Option<Colour>,
    pub tileoffset: PointPart,
    pub objectalignment: Option<Text>,
    pub tilerendersize: Option<Text>,
    pub fillmode: Option<Text>,
    pub tiles: ById<TilePart>,
    /// Where tiles' properties were before Tiled 1.2.
    pub tileproperties: ById<PropertyList>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct TilePart {
    pub id: Option<Id>,
    /// Tiled 1.9 alone wrote `class` for `type`.
    pub class: Option<Text>,
    pub r#type: Option<Text>,
    pub properties: PropertyList,
    #[serde(skip)]
    pub embedded: Option<Image>,
    pub image: Option<RelativePath>,
    pub imagewidth: Option<Pixels>,
    pub imageheight: Option<Pixels>,
    pub transparentcolor: Option<Colour>,
    pub x: Option<Pixels>,
    pub y: Option<Pixels>,
    pub width: Option<Pixels>,
    pub height: Option<Pixels>,
    pub objectgroup: Option<Box<LayerPart>>,
}

/// A layer of any type, or a group.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct LayerPart {
    #[serde(skip)]
    pub offset: Offset,
    pub r#type: Option<Text>,
    pub name: Option<Text>,
    pub class: Option<Text>,
    pub properties: PropertyList,
    pub visible: Option<Flag>,
    pub opacity: Option<Decimal>,
    pub tintcolor: Option<Colour>,
    pub offsetx: Option<Decimal>,
    pub offsety: Option<Decimal>,
    pub width: Option<Side>,
    pub height: Option<Side>,
    pub encoding: Option<Text>,
    pub compression: Option<Text>,
    pub data: Option<TileData>,
    pub chunks: Vec<ChunkPart>,
    pub draworder: Option<Text>,
    pub objects: Vec<ObjectPart>,
    #[serde(skip)]
    pub embedded: Option<Image>,
    pub image: Option<RelativePath>,
    pub transparentcolor: Option<Colour>,
    pub layers: Vec<LayerPart>,
}

#[derive(Deserialize)]
pub(super) struct ChunkPart {
    #[serde(skip)]
    pub offset: Offset,
    pub x: Signed,
    pub y: Signed,
    pub width: Side,
    pub height: Side,
    pub data: TileData,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct ObjectPart {
    #[serde(skip)]
    pub offset: Offset,
    pub id: Option<Id>,
    pub name: Option<Text>,
    pub class: Option<Text>,
    pub r#type: Option<Text>,
    pub properties: PropertyList,
    pub template: Option<RelativePath>,
    pub gid: Option<Id>,
    pub visible: Option<Flag>,
    pub opacity: Option<Decimal>,
    pub x: Option<Decimal>,
    pub y: Option<Decimal>,
    pub width: Option<Decimal>,
    pub height: Option<Decimal>,
    pub rotation: Option<Decimal>,
    pub point: bool,
    pub ellipse: bool,
    pub capsule: bool,
    pub text: Option<IgnoredAny>,
    pub polygon: Option<Vec<PointPart>>,
    pub polyline: Option<Vec<PointPart>>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(super) struct PointPart {
    pub x: Decimal,
    pub y: Decimal,
}

/// Names and values. The members of a class follow the plain properties, as if they were more of them.
#[derive(Default, Deserialize)]
#[serde(from = "Property")]
pub(super) struct PropertyList(pub Vec<(Text, Text)>);

/// These say what the object itself is. A member of a class that has such a name speaks of something else.
pub(super) fn is_about_owner(name: &str) -> bool {
    ["kind", "type"].iter().any(|own| name.eq_ignore_ascii_case(own))
}

/// Tiled may store an enum's value as its place in the list, which as a `facing` would pass for degrees.
pub(super) fn unless_enum_index(name: &str, value: &str, kind: Option<&str>, custom_type: Option<&str>) -> Text {
    match custom_type.filter(|_| kind == Some("int") && name.eq_ignore_ascii_case("facing")) {
        Some(custom_type) => format!("value {value} of {custom_type}").as_str().into(),
        None => value.into(),
    }
}

impl From<Property> for PropertyList {
    fn from(list: Property) -> Self {
        let (mut pairs, mut classes) = (Vec::new(), VecDeque::new());
        let listed = list
            .list()
            .into_iter()
            .flatten()
            .filter_map(|it| Some((it.member("name")?.text()?, it.member("value")?, Some(it))));
        // Before Tiled 1.2 the list was a table.
        for (name, value, entry) in listed.chain(members_of(&list).map(|(name, value)| (name, value, None))) {
            let about = |key: &str| entry?.member(key)?.text().map(|text| &**text);
            pairs.extend(
                value
                    .text()
                    .map(|value| (name.clone(), unless_enum_index(name, value, about("type"), about("propertytype")))),
            );
            classes.extend(members_of(value));
        }
        while let Some((name, value)) = classes.pop_front() {
            classes.extend(members_of(value));
            pairs.extend(value.text().filter(|_| !is_about_owner(name)).map(|value| (name.clone(), value.clone())));
        }
        Self(pairs)
    }
}

fn members_of(table: &Property) -> impl Iterator<Item = (&Text, &Property)> {
    table.members().iter().map(|(name, value)| (name, value))
}

/// A list or, before Tiled 1.2, a table whose keys are tiles' ids.
#[derive(Default)]
pub(super) struct ById<T>(pub Vec<(Option<Id>, T)>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for ById<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for Either<T> {
            type Value = ById<T>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a list of tiles")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<ById<T>, A::Error> {
                let items = std::iter::from_fn(|| list.next_element().transpose());
                items.map(|item| Ok((None, item?))).collect::<Result<_, _>>().map(ById)
            }

            fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<ById<T>, A::Error> {
                std::iter::from_fn(|| table.next_entry().transpose()).collect::<Result<_, _>>().map(ById)
            }
        }
        deserializer.deserialize_any(Either(PhantomData))
    }
}

pub(super) enum TileData {
    Numbers(Vec<u32>),
    /// In the layer's `encoding`.
    Encoded(String),
}

/// By hand, because an untagged enum would first hold each number in eight times its size.
impl<'de> Deserialize<'de> for TileData {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = TileData;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a list of tile numbers, or Base64 text")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<TileData, A::Error> {
                std::iter::from_fn(|| list.next_element().transpose()).collect::<Result<_, _>>().map(TileData::Numbers)
            }

            fn visit_str<E: Error>(self, text: &str) -> Result<TileData, E> {
                Ok(TileData::Encoded(text.to_owned()))
            }
        }
        deserializer.deserialize_any(Either)
    }
}
