//! Tilesets, in the map or in files of their own.

use std::{collections::BTreeMap, path::Path, rc::Rc};

use bevy::math::{DVec2, URect, UVec2};

use super::{
    document::{TilePart, TilesetPart},
    reader::{Reader, Source},
};
use crate::ai::{
    files::InputError,
    level::{
        files::beside,
        layered::{Image, Sheet, TileEntry, Tileset, Tilesets},
        values::{Colour, Id, Pixels, RelativePath},
    },
};

/// Of one tile. They are visited again wherever it is painted.
const MAX_SHAPES: usize = 64;

impl Reader<'_> {
    pub(super) fn read_tilesets(&mut self, parts: Vec<TilesetPart>, source: Source) -> Result<Tilesets, InputError> {
        let mut sets = Vec::new();
        for part in parts {
            let first = part.firstgid.map_or(1, |first| first.unsigned());
            let set = match beside(source.path, part.source.as_ref()) {
                None => self.read_tileset(part, source)?,
                Some(path) if self.tilesets.contains_key(&path) => self.tilesets[&path].clone(),
                Some(path) => {
                    let set =
                        self.follow(&path, "tileset", source.place(part.offset, "tilesets", None), Self::read_tileset)?;
                    self.tilesets.entry(path).or_insert(set).clone()
                }
            };
            sets.push((first, set));
        }
        sets.sort_by_key(|(first, _)| *first);
        Ok(Tilesets(sets))
    }

    fn read_tileset(&mut self, part: TilesetPart, source: Source) -> Result<Rc<Tileset>, InputError> {
        let place = source.place(part.offset, "tileset", part.name.as_deref());
        let (width, height) =
            (place.require(part.tilewidth, "tilewidth")?, place.require(part.tileheight, "tileheight")?);
        let tile_pixels = UVec2::new(width.unsigned(), height.unsigned());
        let labels = self.labels(None, [part.class, None], part.properties);

        let mut tiles = BTreeMap::new();
        for (key, tile) in part.tiles.0 {
            tiles.insert(tile.id.or(key).ok_or_else(|| place.fault("a tile has no `id`"))?.unsigned(), tile);
        }
        for (id, properties) in part.tileproperties.0 {
            tiles.entry(id.unwrap_or_default().unsigned()).or_default().properties = properties;
        }
        let mut entries = BTreeMap::new();
        for (id, tile) in tiles {
            let entry = self.read_tile(tile, tile_pixels, source)?;
            entries.insert(id, TileEntry { labels: entry.labels.over(&labels), ..entry });
        }

        let sheet =
            image_of(source.path, part.image.as_ref(), part.transparentcolor).or(part.embedded).map(|image| Sheet {
                image,
                margin: part.margin.map_or(0, Pixels::unsigned),
                spacing: part.spacing.map_or(0, Pixels::unsigned),
                columns: part.columns.map_or(0, Id::unsigned),
            });
        Ok(Rc::new(Tileset {
            labels,
            tile_pixels,
            sheet,
            entries,
            offset: DVec2::new(part.tileoffset.x.0, part.tileoffset.y.0),
            anchor: anchor_of(part.objectalignment.as_deref()),
            fills_place: part.tilerendersize.as_deref() == Some("grid"),
            keeps_aspect: part.fillmode.as_deref() == Some("preserve-aspect-fit"),
            is_legend: false,
        }))
    }

    fn read_tile(&mut self, tile: TilePart, usual_size: UVec2, source: Source) -> Result<TileEntry, InputError> {
        let pair =
            |x: Option<Pixels>, y: Option<Pixels>| UVec2::from([x, y].map(|side| side.map_or(0, Pixels::unsigned)));
        let picture =
            image_of(source.path, tile.image.as_ref(), tile.transparentcolor).or(tile.embedded).map(|image| {
                // Tiled goes by the picture itself, so the size in the file may be stale or absent.
                let sizes =
                    [pair(tile.width, tile.height), self.measure(&image), pair(tile.imagewidth, tile.imageheight)];
                let (corner, size) = (pair(tile.x, tile.y), sizes.into_iter().find(|size| size.min_element() > 0));
                (image, URect { min: corner, max: corner.saturating_add(size.unwrap_or(usual_size)) })
            });
        let mut shapes = Vec::new();
        for object in tile.objectgroup.into_iter().flat_map(|group| group.objects) {
            shapes.push(self.read_object(object, &Tilesets::default(), source)?);
        }
        // Points mark things like a torch's flame, and text is a note.
        shapes.retain(|object| object.shape.covers_something(object.size));
        shapes.truncate(MAX_SHAPES);
        let labels = self.labels(None, [tile.r#type, tile.class], tile.properties);
        Ok(TileEntry { labels, shapes, picture })
    }

    /// Zero if it cannot be read.
    fn measure(&mut self, image: &Image) -> UVec2 {
        let Image::File { path, .. } = image else { return UVec2::ZERO };
        self.image_sizes.entry(path.clone()).or_insert_with(|| self.files.measure(path)).unwrap_or_default()
    }
}

pub(super) fn image_of(file: &Path, named: Option<&RelativePath>, clear: Option<Colour>) -> Option<Image> {
    let clear = clear.map(|Colour([red, green, blue, _])| [red, green, blue]);
    Some(Image::File { path: beside(file, named)?.into(), clear })
}

fn anchor_of(alignment: Option<&str>) -> DVec2 {
    let Some(name) = alignment.filter(|&name| name != "unspecified") else { return DVec2::Y };
    let along = |low, high| if name.contains(low) { 0.0 } else { 0.5 + 0.5 * f64::from(name.contains(high)) };
    DVec2::new(along("left", "right"), along("top", "bottom"))
}
