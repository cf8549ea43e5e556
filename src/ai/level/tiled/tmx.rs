//! From Tiled's XML to the same document that its JSON gives.

use std::collections::VecDeque;

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};
use roxmltree::Node;
use serde::de::IgnoredAny;

use super::{document::*, tile_data::tile_number};
use crate::ai::level::{
    layered::{Embedded, Image},
    values::{Id, Text, Unfit, Written},
};

/// Where in the file, in bytes, and what is wrong.
pub(super) type Fault = (usize, String);

/// A part of a document that an element describes.
pub(super) trait FromXml: Sized {
    fn from_xml(element: Node) -> Result<Self, Fault>;
}

/// A `$part` with each listed field from the attribute of that name, and then the given ones.
macro_rules! with_attributes {
    ($element:expr, $part:ident { $($key:ident),+; $($rest:tt)* }) => {
        $part { $($key: attribute($element, stringify!($key).trim_start_matches("r#"))?,)+ $($rest)* }
    };
}

impl FromXml for MapFile {
    fn from_xml(map: Node) -> Result<Self, Fault> {
        Ok(with_attributes!(map, Self {
            orientation, renderorder, infinite, width, height, tilewidth, tileheight;
            offset: offset_of(map),
            tilesets: all_in(map, &["tileset"])?,
            layers: all_in(map, LAYERS)?,
        }))
    }
}

impl FromXml for TemplateFile {
    fn from_xml(template: Node) -> Result<Self, Fault> {
        Ok(Self { tileset: one_in(template, "tileset")?, object: one_in(template, "object")?.unwrap_or_default() })
    }
}

impl FromXml for TilesetPart {
    fn from_xml(tileset: Node) -> Result<Self, Fault> {
        Ok(with_attributes!(tileset, Self {
            firstgid, source, name, class, tilewidth, tileheight, spacing, margin, columns,
            objectalignment, tilerendersize, fillmode;
            offset: offset_of(tileset),
            properties: properties_of(tileset),
            image: of_child(tileset, "image", "source")?,
            embedded: embedded_in(tileset)?,
            transparentcolor: of_child(tileset, "image", "trans")?,
            tileoffset: PointPart {
                x: of_child(tileset, "tileoffset", "x")?.unwrap_or_default(),
                y: of_child(tileset, "tileoffset", "y")?.unwrap_or_default(),
            },
            tiles: ById(all_in(tileset, &["tile"])?.into_iter().map(|tile| (None, tile)).collect()),
            tileproperties: ById::default(),
        }))
    }
}

impl FromXml for TilePart {
    fn from_xml(tile: Node) -> Result<Self, Fault> {
        Ok(with_attributes!(tile, Self {
            class, r#type, x, y, width, height;
            id: Some(required::<Id>(tile, "id")?),
            properties: properties_of(tile),
            image: of_child(tile, "image", "source")?,
            embedded: embedded_in(tile)?,
            imagewidth: of_child(tile, "image", "width")?,
            imageheight: of_child(tile, "image", "height")?,
            transparentcolor: of_child(tile, "image", "trans")?,
            objectgroup: one_in(tile, "objectgroup")?.map(Box::new),
        }))
    }
}

const LAYERS: &[&str] = &["layer", "objectgroup", "imagelayer", "group"];

impl FromXml for LayerPart {
    fn from_xml(layer: Node) -> Result<Self, Fault> {
        let data = child(layer, "data");
        let chunks = data.map_or(Ok(Vec::new()), |data| all_in(data, &["chunk"]))?;
        Ok(with_attributes!(layer, Self {
            name, class, visible, opacity, tintcolor, offsetx, offsety, width, height, draworder;
            offset: offset_of(data.unwrap_or(layer)),
            r#type: layer.has_tag_name("layer").then(|| "tilelayer".into()),
            properties: properties_of(layer),
            encoding: of_child(layer, "data", "encoding")?,
            compression: of_child(layer, "data", "compression")?,
            data: data.filter(|_| chunks.is_empty()).map(|data| tiles_in(data, data)).transpose()?,
            chunks,
            objects: all_in(layer, &["object"])?,
            image: of_child(layer, "image", "source")?,
            embedded: embedded_in(layer)?,
            transparentcolor: of_child(layer, "image", "trans")?,
            layers: all_in(layer, LAYERS)?,
        }))
    }
}

impl FromXml for ChunkPart {
    fn from_xml(chunk: Node) -> Result<Self, Fault> {
        Ok(Self {
            offset: offset_of(chunk),
            x: required(chunk, "x")?,
            y: required(chunk, "y")?,
            width: required(chunk, "width")?,
            height: required(chunk, "height")?,
            data: tiles_in(chunk.parent().unwrap_or(chunk), chunk)?,
        })
    }
}

impl FromXml for ObjectPart {
    fn from_xml(object: Node) -> Result<Self, Fault> {
        Ok(with_attributes!(object, Self {
            id, name, class, r#type, template, gid, visible, opacity, x, y, width, height, rotation;
            offset: offset_of(object),
            properties: properties_of(object),
            point: child(object, "point").is_some(),
            ellipse: child(object, "ellipse").is_some(),
            capsule: child(object, "capsule").is_some(),
            text: child(object, "text").map(|_| IgnoredAny),
            polygon: child(object, "polygon").map(points_of).transpose()?,
            polyline: child(object, "polyline").map(points_of).transpose()?,
        }))
    }
}

fn embedded_in(owner: Node) -> Result<Option<Image>, Fault> {
    let Some(data) = child(owner, "image").and_then(|image| child(image, "data")) else { return Ok(None) };
    let text: String = data.text().unwrap_or("").split_whitespace().collect();
    let bytes = STANDARD_NO_PAD
        .decode(text.trim_end_matches('='))
        .map_err(|error| fault(data, format!("is damaged: {error}")))?;
    Ok(Some(Image::Embedded(Embedded(bytes.into()))))
}

fn points_of(shape: Node) -> Result<Vec<PointPart>, Fault> {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',').unwrap_or((pair, ""));
        let [x, y] = [x, y].map(|number| Written(number.to_owned()).try_into());
        Ok(PointPart { x: x?, y: y? })
    };
    let points = shape.attribute("points").unwrap_or("").split_whitespace().map(point);
    points.collect::<Result<_, Unfit>>().map_err(|unfit| fault(shape, format!("has a bad point: {unfit}")))
}

/// `block` is the `<data>` element itself, or one of its chunks.
fn tiles_in(data: Node, block: Node) -> Result<TileData, Fault> {
    if data.has_attribute("encoding") {
        return Ok(TileData::Encoded(block.children().filter(Node::is_text).filter_map(|node| node.text()).collect()));
    }
    let tiles = block.children().filter(|child| child.has_tag_name("tile"));
    let number =
        |tile: Node| tile_number(tile.attribute("gid").unwrap_or("0")).map_err(|cause| (tile.range().start, cause));
    tiles.map(number).collect::<Result<_, _>>().map(TileData::Numbers)
}

fn properties_of(element: Node) -> PropertyList {
    let (mut owners, mut pairs) = (VecDeque::from([element]), Vec::new());
    while let Some(owner) = owners.pop_front() {
        let lists = owner.children().filter(|child| child.has_tag_name("properties"));
        for property in lists.flat_map(|list| list.children()).filter(|child| child.has_tag_name("property")) {
            match (property.attribute("name"), property.attribute("type")) {
                (_, Some("class")) => owners.push_back(property),
                (None, _) | (_, Some("list")) => {}
                (Some(name), _) if owner != element && is_about_owner(name) => {}
                (Some(name), kind) => {
                    let value = property.attribute("value").or(property.text()).unwrap_or("");
                    pairs.push((
                        Text::from(name),
                        unless_enum_index(name, value, kind, property.attribute("propertytype")),
                    ));
                }
            }
        }
    }
    PropertyList(pairs)
}

fn attribute<T: TryFrom<Written, Error: Into<Unfit>>>(element: Node, name: &str) -> Result<Option<T>, Fault> {
    let read = |value: &str| T::try_from(Written(value.to_owned())).map_err(Into::into);
    let refuse = |Unfit { found, wanted }| fault(element, format!("has {name}=\"{found}\", which is not {wanted}"));
    element.attribute(name).map(read).transpose().map_err(refuse)
}

fn required<T: TryFrom<Written, Error: Into<Unfit>>>(element: Node, name: &str) -> Result<T, Fault> {
    attribute(element, name)?.ok_or_else(|| fault(element, format!("has no `{name}`")))
}

fn of_child<T: TryFrom<Written, Error: Into<Unfit>>>(parent: Node, tag: &str, name: &str) -> Result<Option<T>, Fault> {
    child(parent, tag).map_or(Ok(None), |child| attribute(child, name))
}

fn child<'a, 'input>(parent: Node<'a, 'input>, tag: &str) -> Option<Node<'a, 'input>> {
    parent.children().find(|child| child.has_tag_name(tag))
}

fn one_in<T: FromXml>(parent: Node, tag: &str) -> Result<Option<T>, Fault> {
    child(parent, tag).map(T::from_xml).transpose()
}

fn all_in<T: FromXml>(parent: Node, tags: &[&str]) -> Result<Vec<T>, Fault> {
    parent.children().filter(|child| tags.contains(&child.tag_name().name())).map(T::from_xml).collect()
}

fn offset_of(element: Node) -> Offset {
    Some(element.range().start)
}

fn fault(element: Node, cause: String) -> Fault {
    (element.range().start, format!("<{}> {cause}", element.tag_name().name()))
}
