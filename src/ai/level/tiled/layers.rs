//! The tree of layers as a flat list, each with what it inherits from its groups.

use std::rc::Rc;

use bevy::math::{DVec2, IVec2, UVec2};

use super::{
    document::{LayerPart, MapFile, TileData},
    reader::{Place, Reader, Source},
    tile_data::{size_of, unpack},
    tilesets::image_of,
};
use crate::ai::{
    files::{InputError, MIB},
    level::{
        contents::MAX_LEVEL_BYTES,
        layered::{Backdrop, Block, Layer, Tiles, Tilesets, tinted},
        values::{Whole, opacity_of},
    },
};

pub(super) struct Layers<'a, 'files> {
    reader: &'a mut Reader<'files>,
    source: Source<'a>,
    sets: Rc<Tilesets>,
    cell_pixels: DVec2,
    /// `None` for an infinite map.
    map_size: Option<UVec2>,
    order: DVec2,
    /// Bottom layer first, which is also file order.
    flat: Vec<Layer>,
}

impl<'a, 'files> Layers<'a, 'files> {
    pub(super) fn read(
        reader: &'a mut Reader<'files>,
        source: Source<'a>,
        file: MapFile,
        cell_pixels: DVec2,
        map_size: Option<UVec2>,
    ) -> Result<Vec<Layer>, InputError> {
        let way =
            |back: &str| if file.renderorder.as_deref().is_some_and(|order| order.contains(back)) { -1.0 } else { 1.0 };
        let order = DVec2::new(way("left"), way("up"));
        let sets = reader.read_tilesets(file.tilesets, source)?.into();
        let mut layers = Self { reader, source, sets, cell_pixels, map_size, order, flat: Vec::new() };
        layers.check_unpacked_size(&file.layers, &mut 0)?;
        file.layers.into_iter().try_for_each(|part| layers.add(part, None))?;
        Ok(layers.flat)
    }

    /// Adds up the layers from their stated sizes, before any is unpacked.
    fn check_unpacked_size(&self, parts: &[LayerPart], bytes: &mut u64) -> Result<(), InputError> {
        for part in parts {
            self.check_unpacked_size(&part.layers, bytes)?;
            for (place, _, size, _) in self.blocks_of(part)? {
                *bytes += 4 * u64::from(size.element_product());
                if *bytes > MAX_LEVEL_BYTES {
                    let limit = MAX_LEVEL_BYTES / MIB;
                    return Err(place.fault(format!("the layers unpack to more than the limit of {limit} MiB")));
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, part: LayerPart, group: Option<&Layer>) -> Result<(), InputError> {
        self.reader.count_part(self.source.place(part.offset, "layer", part.name.as_deref()))?;
        let tiles = self.tiles_of(&part)?;
        let image = image_of(self.source.path, part.image.as_ref(), part.transparentcolor).or(part.embedded);
        let labels = self.reader.labels(part.name, [part.class, None], part.properties);
        let objects = part.objects.into_iter().map(|object| self.reader.read_object(object, &self.sets, self.source));
        let mut layer = Layer {
            labels,
            offset: DVec2::new(part.offsetx.unwrap_or_default().0, part.offsety.unwrap_or_default().0)
                / self.cell_pixels,
            opacity: if part.visible.is_none_or(|visible| visible.0) { opacity_of(part.opacity) } else { 0.0 },
            tint: part.tintcolor.map_or([u8::MAX; 4], |tint| tint.0),
            tiles,
            objects: objects.collect::<Result<_, _>>()?,
            sorts_objects: part.draworder.as_deref() != Some("index"),
            backdrop: image.map(|image| Backdrop { image, crop: None, scale: self.cell_pixels.recip() }),
            ..Layer::default()
        };
        if let Some(group) = group {
            layer.groups = group.groups.iter().chain([&group.labels.name]).cloned().collect();
            layer.labels = layer.labels.over(&group.labels.without_name());
            layer.offset += group.offset;
            layer.opacity *= group.opacity;
            layer.tint = tinted(layer.tint, group.tint);
        }
        if part.layers.is_empty() {
            self.flat.push(layer);
            return Ok(());
        }
        part.layers.into_iter().try_for_each(|member| self.add(member, Some(&layer)))
    }

    fn tiles_of(&self, part: &LayerPart) -> Result<Option<Tiles>, InputError> {
        let mut blocks = Vec::new();
        for (place, corner, size, data) in self.blocks_of(part)? {
            let numbers = unpack(part, data, size.element_product() as usize).map_err(|cause| place.fault(cause))?;
            if let Some(stray) = self.sets.stray_among(&numbers) {
                return Err(place.fault(format!("tile {stray} belongs to no tileset; add its tileset to the map")));
            }
            blocks.push(Block { corner, width: size.x, numbers });
        }
        let tiles =
            |blocks| Tiles { sets: self.sets.clone(), pitch: 1.0, blocks, loose: Vec::new(), order: Some(self.order) };
        Ok((!blocks.is_empty()).then(|| tiles(blocks)))
    }

    /// The whole of a tile layer or each of its chunks, still packed, with its corner and size.
    fn blocks_of<'p>(&'p self, part: &'p LayerPart) -> Result<Vec<PackedBlock<'p>>, InputError> {
        let place_at = |offset| self.source.place(offset, "layer", part.name.as_deref());
        let place = place_at(part.offset);
        match (self.map_size, &part.data) {
            (Some(whole), Some(data)) => {
                let or_whole = |side: Option<_>, whole: u32| side.unwrap_or(Whole(whole.into()));
                let size = size_of(or_whole(part.width, whole.x), or_whole(part.height, whole.y), place)?;
                Ok(vec![(place, IVec2::ZERO, size, data)])
            }
            (None, Some(data)) if !data.is_empty() => {
                Err(place.fault("the map is infinite, but this layer's tiles are not in chunks"))
            }
            (Some(_), None) if part.r#type.as_deref() == Some("tilelayer") && part.chunks.is_empty() => {
                Err(place.fault("the layer has no `data`"))
            }
            _ => {
                let blocks = part.chunks.iter().map(|chunk| {
                    let (place, corner) = (place_at(chunk.offset), IVec2::new(chunk.x.0 as i32, chunk.y.0 as i32));
                    Ok((place, corner, size_of(chunk.width, chunk.height, place)?, &chunk.data))
                });
                blocks.collect()
            }
        }
    }
}

type PackedBlock<'a> = (Place<'a>, IVec2, UVec2, &'a TileData);
