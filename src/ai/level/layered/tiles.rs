//! Tilesets, and the tiles that are painted on a layer.

use std::{
    collections::BTreeMap,
    hash::{Hash, Hasher},
    path::Path,
    rc::Rc,
};

use bevy::math::{DVec2, IVec2, URect, UVec2};

use super::{Labels, Object};

/// The bits of a tile's number that flip it across, down and about its diagonal.
pub(in crate::ai::level) const FLIPS: [u32; 3] = [1 << 31, 1 << 30, 1 << 29];
/// The fourth bit from the top only turns hexagons.
pub(in crate::ai::level) const NUMBER_BITS: u32 = (1 << 28) - 1;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::ai::level) enum Image {
    /// With the colour in it that is see-through.
    File { path: Rc<Path>, clear: Option<[u8; 3]> },
    /// A file that the map holds.
    Embedded(Embedded),
    /// One pixel.
    Colour([u8; 4]),
}

/// Its bytes are compared by address, as an image is looked up for every tile.
#[derive(Clone, Eq)]
pub(in crate::ai::level) struct Embedded(pub Rc<[u8]>);

impl PartialEq for Embedded {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Hash for Embedded {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.len().hash(state);
    }
}

#[derive(Default)]
pub(in crate::ai::level) struct Tileset {
    /// Those of any tile that has no entry.
    pub labels: Labels,
    pub tile_pixels: UVec2,
    pub sheet: Option<Sheet>,
    pub entries: BTreeMap<u32, TileEntry>,
    /// How far its pictures are drawn from their place, in their own pixels.
    pub offset: DVec2,
    /// The point of a tile object that lies at its position, from (0, 0) at the top left to (1, 1).
    pub anchor: DVec2,
    /// Whether a painted tile is stretched to fill its place.
    pub fills_place: bool,
    /// Whether stretching keeps a picture's proportions.
    pub keeps_aspect: bool,
    /// Its tiles are the editor's signs for what things mean, such as the values of an IntGrid, and no scenery.
    pub is_legend: bool,
}

/// One image with the tiles in rows.
pub(in crate::ai::level) struct Sheet {
    pub image: Image,
    pub margin: u32,
    pub spacing: u32,
    /// Zero for as many as fit.
    pub columns: u32,
}

#[derive(Default)]
pub(in crate::ai::level) struct TileEntry {
    pub labels: Labels,
    /// Its collision shapes, in its own pixels.
    pub shapes: Vec<Object>,
    /// An image of its own, and its part of that.
    pub picture: Option<(Image, URect)>,
}

impl Tileset {
    pub(in crate::ai::level) fn labels_of(&self, id: u32) -> &Labels {
        self.entries.get(&id).map_or(&self.labels, |entry| &entry.labels)
    }

    pub(super) fn shapes_of(&self, id: u32) -> &[Object] {
        self.entries.get(&id).map_or(&[], |entry| &entry.shapes)
    }

    pub(super) fn own_picture_of(&self, id: u32) -> Option<&(Image, URect)> {
        self.entries.get(&id)?.picture.as_ref()
    }

    pub(super) fn has_picture_of(&self, id: u32) -> bool {
        !self.is_legend && (self.sheet.is_some() || self.own_picture_of(id).is_some())
    }

    /// The size of a tile's picture.
    pub(super) fn pixels_of(&self, id: u32) -> UVec2 {
        self.own_picture_of(id).map_or(self.tile_pixels, |(_, part)| part.size()).max(UVec2::ONE)
    }
}

/// Each with the number of its first tile, in rising order.
#[derive(Default)]
pub(in crate::ai::level) struct Tilesets(pub Vec<(u32, Rc<Tileset>)>);

impl Tilesets {
    fn find(&self, number: u32) -> Option<(&Rc<Tileset>, u32)> {
        let number = number & NUMBER_BITS;
        let (first, set) = self.0[..self.0.partition_point(|(first, _)| *first <= number)].last()?;
        Some((set, number - first))
    }

    pub(in crate::ai::level) fn tile(&self, number: u32) -> Option<Tile> {
        self.find(number).map(|(set, id)| Tile { set: set.clone(), id, flips: flips_of(number) })
    }

    /// The first of these numbers that is neither empty nor in any tileset.
    pub(in crate::ai::level) fn stray_among(&self, numbers: &[u32]) -> Option<u32> {
        let first = self.0.first().map_or(u32::MAX, |(first, _)| *first);
        numbers.iter().map(|number| number & NUMBER_BITS).find(|number| (1..first).contains(number))
    }
}

fn flips_of(number: u32) -> [bool; 3] {
    FLIPS.map(|bit| number & bit != 0)
}

/// The tile of a tile object.
#[derive(Clone)]
pub(in crate::ai::level) struct Tile {
    pub set: Rc<Tileset>,
    pub id: u32,
    /// In the order of [`FLIPS`].
    pub flips: [bool; 3],
}

/// The tiles of one layer, by number. Zero is no tile.
pub(in crate::ai::level) struct Tiles {
    pub sets: Rc<Tilesets>,
    /// The side of one tile's place, in cells.
    pub pitch: f64,
    pub blocks: Vec<Block>,
    pub loose: Vec<LooseTile>,
    /// The way that drawing goes across and down, each 1 or -1. `None` for the order that they are stored in.
    pub order: Option<DVec2>,
}

/// A rectangle of places, row by row.
pub(in crate::ai::level) struct Block {
    pub corner: IVec2,
    pub width: u32,
    pub numbers: Vec<u32>,
}

/// A tile that may lie anywhere, and on top of others.
pub(in crate::ai::level) struct LooseTile {
    /// Its top left, in cells.
    pub at: DVec2,
    pub number: u32,
    pub opacity: f32,
}

impl Tiles {
    pub(super) fn painted(&self, offset: DVec2) -> impl Iterator<Item = Painted<'_>> {
        let in_blocks = self.blocks.iter().flat_map(move |block| {
            (0..).zip(&block.numbers).filter(|(_, number)| **number != 0).map(move |(index, &number)| {
                let place = block.corner + UVec2::new(index % block.width, index / block.width).as_ivec2();
                (place.as_dvec2() * self.pitch, number, 1.0)
            })
        });
        let loose = self.loose.iter().map(|tile| (tile.at, tile.number, tile.opacity));
        in_blocks.chain(loose).filter_map(move |(at, number, opacity)| {
            let (set, id) = self.sets.find(number)?;
            let (at, pitch, flips) = (at + offset, self.pitch, flips_of(number));
            Some(Painted { set, id, number: number & NUMBER_BITS, flips, at, pitch, opacity })
        })
    }
}

/// A tile on a layer.
pub(super) struct Painted<'map> {
    pub set: &'map Tileset,
    pub id: u32,
    /// Tells it from the layer's other tiles, however it is flipped.
    pub number: u32,
    pub flips: [bool; 3],
    /// The top left and the side of its place, in cells.
    pub at: DVec2,
    pub pitch: f64,
    pub opacity: f32,
}

impl<'map> Painted<'map> {
    pub(super) fn labels(&self) -> &'map Labels {
        self.set.labels_of(self.id)
    }

    /// The cell that holds the middle of its place.
    pub(super) fn cell(&self) -> IVec2 {
        (self.at + self.pitch / 2.0).floor().as_ivec2()
    }
}
