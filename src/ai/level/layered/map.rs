//! Layers and their objects. Lengths are from the map's top left, with y down.

use std::{collections::HashSet, rc::Rc};

use bevy::math::{DVec2, IVec2, URect};

use super::{Image, Labels, Tile, Tiles, tiles::Painted};
use crate::ai::level::values::Text;

pub(in crate::ai::level) const MAX_OBJECTS: usize = 250_000;

pub(in crate::ai::level) struct Map {
    /// The size of one cell in the map's pixels.
    pub cell_pixels: DVec2,
    /// In cells. `None` for an infinite map.
    pub size: Option<IVec2>,
    /// The bottom one comes first. Groups are gone, and their members have what they passed on.
    pub layers: Vec<Layer>,
}

impl Map {
    pub(super) fn objects(&self) -> impl Iterator<Item = (&Layer, &Object)> {
        self.layers.iter().flat_map(|layer| layer.objects.iter().map(move |object| (layer, object)))
    }

    /// Those of each object, and of each different tile in each layer.
    pub(super) fn labels_in_use(&self) -> impl Iterator<Item = &Labels> {
        let tiles = self.layers.iter().flat_map(|layer| {
            let mut seen = HashSet::new();
            layer.painted().filter(move |painted| seen.insert(painted.number)).map(|painted| painted.labels())
        });
        self.objects().map(|(_, object)| &object.labels).chain(tiles)
    }
}

pub(in crate::ai::level) struct Layer {
    /// The names of its groups, outermost first.
    pub groups: Vec<Text>,
    pub labels: Labels,
    /// In cells.
    pub offset: DVec2,
    /// Zero for a hidden layer.
    pub opacity: f32,
    /// Red, green, blue and alpha, which multiply the layer's own.
    pub tint: [u8; 4],
    pub tiles: Option<Tiles>,
    pub objects: Vec<Object>,
    /// Whether objects are drawn from the top of the map down, and not in their own order.
    pub sorts_objects: bool,
    pub backdrop: Option<Backdrop>,
    /// The editor's rules painted it, shadows and all, so its name says nothing about walls or terrain.
    pub is_generated: bool,
}

impl Default for Layer {
    fn default() -> Self {
        Self {
            groups: Vec::new(),
            labels: Labels::default(),
            offset: DVec2::ZERO,
            opacity: 1.0,
            tint: [u8::MAX; 4],
            tiles: None,
            objects: Vec::new(),
            sorts_objects: false,
            backdrop: None,
            is_generated: false,
        }
    }
}

impl Layer {
    pub(super) fn painted(&self) -> impl Iterator<Item = Painted<'_>> {
        self.tiles.iter().flat_map(|tiles| tiles.painted(self.offset))
    }

    /// Its groups' names, and then its own.
    pub(super) fn names(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.groups.iter().chain([&self.labels.name]).map(|name| &**name)
    }

    pub(super) fn path(&self) -> String {
        Vec::from_iter(self.names()).join("/")
    }
}

/// One picture, with its top left at its layer's offset.
pub(in crate::ai::level) struct Backdrop {
    pub image: Image,
    /// In pixels. `None` for all of it.
    pub crop: Option<URect>,
    /// The size of one of its pixels, in cells.
    pub scale: DVec2,
}

#[derive(Clone)]
pub(in crate::ai::level) struct Object {
    /// The number that the editor shows, if it has one.
    pub id: Option<u32>,
    /// What links to it call it, where that is not its number.
    pub key: Option<Text>,
    pub labels: Labels,
    /// In pixels, in its layer.
    pub at: DVec2,
    pub size: DVec2,
    /// In degrees clockwise about `at`. `None` if the editor cannot turn it.
    pub rotation: Option<f64>,
    pub shape: Shape,
    pub tile: Option<Tile>,
    pub is_visible: bool,
    pub opacity: f32,
    /// A line that belongs to it, from `at`.
    pub path: Option<Shape>,
}

impl Object {
    /// Each text by which a property may name it, in lower case.
    pub(super) fn references(&self) -> impl Iterator<Item = String> {
        let texts = self.key.iter().chain([&self.labels.name]).map(|text| text.to_lowercase());
        self.id.map(|id| id.to_string()).into_iter().chain(texts)
    }

    /// The line that it is, or else has.
    pub(super) fn line(&self) -> &Shape {
        self.path.as_ref().filter(|_| self.shape.points().is_empty()).unwrap_or(&self.shape)
    }
}

impl Default for Object {
    fn default() -> Self {
        Self {
            id: None,
            key: None,
            labels: Labels::default(),
            at: DVec2::ZERO,
            size: DVec2::ZERO,
            rotation: None,
            shape: Shape::Rectangle,
            tile: None,
            is_visible: true,
            opacity: 1.0,
            path: None,
        }
    }
}

/// Points are in pixels from the object's position.
#[derive(Clone)]
pub(in crate::ai::level) enum Shape {
    Point,
    Text,
    Rectangle,
    Ellipse,
    Capsule,
    Polygon(Rc<[DVec2]>),
    Polyline(Rc<[DVec2]>),
}

impl Shape {
    /// Those of a polygon or a polyline.
    pub(in crate::ai::level) fn points(&self) -> &[DVec2] {
        match self {
            Self::Polygon(points) | Self::Polyline(points) => points,
            _ => &[],
        }
    }

    pub(in crate::ai::level) fn covers_something(&self, size: DVec2) -> bool {
        match self {
            Self::Point | Self::Text => false,
            Self::Polygon(points) | Self::Polyline(points) => !points.is_empty(),
            Self::Rectangle | Self::Ellipse | Self::Capsule => size != DVec2::ZERO,
        }
    }
}

pub(in crate::ai::level) fn tinted(colour: [u8; 4], tint: [u8; 4]) -> [u8; 4] {
    std::array::from_fn(|channel| (u16::from(colour[channel]) * u16::from(tint[channel]) / 255) as u8)
}
