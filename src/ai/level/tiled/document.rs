//! What the game uses of a Tiled file, as the file states it. JSON is read straight into these, and XML by `tmx`.

use std::{collections::VecDeque, fmt, marker::PhantomData};

use serde::{
    Deserialize, Deserializer,
    de::{Error, IgnoredAny, MapAccess, SeqAccess, Visitor},
};

use crate::ai::level::{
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

impl From<Property> for PropertyList {
    fn from(list: Property) -> Self {
        let listed = list.list().into_iter().flatten();
        let listed = listed.filter_map(|property| Some((property.member("name")?.text()?, property.member("value")?)));
        // Before Tiled 1.2 the list was a table.
        let mut queue: VecDeque<_> = listed.chain(members_of(&list)).collect();
        let mut pairs = Vec::new();
        while let Some((name, value)) = queue.pop_front() {
            queue.extend(members_of(value));
            pairs.extend(value.text().map(|value| (name.clone(), value.clone())));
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
