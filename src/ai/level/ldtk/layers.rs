//! LDtk's layers of values and of tiles.

use std::{
    collections::{BTreeMap, HashMap},
    path::Path,
    rc::Rc,
};

use bevy::math::{DVec2, IVec2, URect, UVec2};

use super::document::{Definitions, EntityDefinition, LayerDefinition, LayerPart, TilePart, TilesetDefinition, Uid};
use crate::ai::{
    files::MIB,
    level::{
        contents::MAX_LEVEL_BYTES,
        files::beside,
        layered::{
            Block, FLIPS, Image, Labels, Layer, LooseTile, NUMBER_BITS, Properties, Sheet, TileEntry, Tiles, Tileset,
            Tilesets,
        },
        values::{Text, opacity_of},
    },
    world::check_size,
};

/// The most properties in one tile's custom data.
const MOST_NOTES: usize = 64;

/// A project's definitions, each made into a tileset at most once.
pub(super) struct Library<'a> {
    pub entities: HashMap<Uid, &'a EntityDefinition>,
    pub sheets: HashMap<Uid, Rc<Tileset>>,
    legends: HashMap<Uid, Rc<Tileset>>,
    pivots: HashMap<Uid, DVec2>,
    /// The side of a cell, in pixels.
    cell: f64,
    unpacked_bytes: u64,
}

impl<'a> Library<'a> {
    pub(super) fn new(definitions: &'a Definitions, project: &Path, cell: f64) -> Self {
        Self {
            entities: definitions.entities.iter().map(|entity| (entity.uid, entity)).collect(),
            sheets: definitions.tilesets.iter().map(|set| (set.uid, sheet_of(set, project).into())).collect(),
            legends: definitions.layers.iter().map(|layer| (layer.uid, legend_of(layer).into())).collect(),
            pivots: definitions
                .layers
                .iter()
                .map(|it| (it.uid, DVec2::new(it.tile_pivot_x.0, it.tile_pivot_y.0)))
                .collect(),
            cell,
            unpacked_bytes: 0,
        }
    }

    /// An IntGrid with tiles becomes two layers: its values, and the tiles that hide them. With `has_zero`, an
    /// empty square is a value called `0`.
    pub(super) fn add_layers(
        &mut self,
        mut part: LayerPart,
        has_zero: bool,
        layers: &mut Vec<Layer>,
    ) -> Result<(), String> {
        let grid = part.grid_size.map_or(self.cell, |side| side.0 as f64);
        let (values, pictures) = (self.values_of(&mut part, grid, has_zero)?, self.pictures_of(&part, grid)?);
        let layer = |tiles| Layer {
            labels: Labels::new(Some(part.name.clone()), None, Properties::default()),
            offset: DVec2::new(part.offset_x.0, part.offset_y.0) / self.cell,
            opacity: if part.visible == Some(false) { 0.0 } else { opacity_of(part.opacity) },
            tiles,
            ..Layer::default()
        };
        match (values, pictures) {
            (Some(values), Some(pictures)) => layers.extend([
                Layer { opacity: 0.0, ..layer(Some(values)) },
                Layer { labels: Labels::default(), is_generated: true, ..layer(Some(pictures)) },
            ]),
            (values, pictures) => layers.push(Layer {
                objects: part.entity_instances.iter().map(|entity| self.object_of(entity, grid)).collect(),
                is_generated: &*part.kind == "AutoLayer",
                ..layer(values.or(pictures))
            }),
        }
        Ok(())
    }

    fn values_of(&mut self, part: &mut LayerPart, grid: f64, has_zero: bool) -> Result<Option<Tiles>, String> {
        if &*part.kind != "IntGrid" {
            return Ok(None);
        }
        let (width, height) = (part.columns.unsigned(), part.rows.unsigned());
        check_size(width.into(), height.into())?;
        let count = (width * height) as usize;
        self.unpacked_bytes += 4 * count as u64;
        if self.unpacked_bytes > MAX_LEVEL_BYTES {
            return Err(format!("the layers unpack to more than the limit of {} MiB", MAX_LEVEL_BYTES / MIB));
        }
        let mut numbers = part.int_grid_csv.take().unwrap_or_else(|| {
            let mut numbers = vec![0; count];
            for old in part.int_grid.iter().flatten().filter(|old| old.coord_id < count && old.v >= 0) {
                numbers[old.coord_id] = old.v as u32 + 1;
            }
            numbers
        });
        if numbers.len() != count {
            return Err(format!("`intGridCsv` has {} values, but {width}×{height} needs {count}", numbers.len()));
        }
        numbers.iter_mut().filter(|number| has_zero && **number == 0).for_each(|number| *number = NUMBER_BITS);
        let legend = part.layer_def_uid.and_then(|uid| self.legends.get(&uid).cloned());
        let legend = legend.unwrap_or_else(|| legend_of(&LayerDefinition::default()).into());
        let blocks = vec![Block { corner: IVec2::ZERO, width, numbers }];
        Ok(Some(Tiles {
            sets: Tilesets(vec![(1, legend)]).into(),
            pitch: grid / self.cell,
            blocks,
            loose: Vec::new(),
            order: None,
        }))
    }

    fn pictures_of(&self, part: &LayerPart, grid: f64) -> Result<Option<Tiles>, String> {
        let tiles =
            || part.grid_tiles.iter().chain(&part.auto_layer_tiles).filter(|tile| tile.src.iter().all(|&at| at >= 0));
        if tiles().next().is_none() {
            return Ok(None);
        }
        let set = part
            .tileset
            .and_then(|uid| self.sheets.get(&uid))
            .ok_or("its tiles belong to no tileset of the project")?;
        let pivot = part.layer_def_uid.and_then(|uid| self.pivots.get(&uid).copied()).unwrap_or_default();
        let shift = pivot * (f64::from(set.tile_pixels.x) - grid);
        let place = |tile: &TilePart| {
            let flips = (0..2).filter(|bit| tile.f >> bit & 1 != 0).fold(0, |flips, bit| flips | FLIPS[bit]);
            let id = tile.t.and_then(|id| u32::try_from(id).ok()).filter(|_| set.sheet.is_none());
            let number =
                id.unwrap_or_else(|| id_at(set, IVec2::from(tile.src).as_uvec2())).saturating_add(1).min(NUMBER_BITS)
                    | flips;
            LooseTile {
                at: (IVec2::from(tile.px).as_dvec2() - shift) / self.cell,
                number,
                opacity: tile.a.unwrap_or(1.0).clamp(0.0, 1.0),
            }
        };
        Ok(Some(Tiles {
            sets: Tilesets(vec![(1, set.clone())]).into(),
            pitch: f64::from(set.tile_pixels.x) / self.cell,
            blocks: Vec::new(),
            loose: tiles().map(place).collect(),
            order: None,
        }))
    }
}

/// The tile whose picture starts at this pixel. Old projects do not state its id.
fn id_at(set: &Tileset, pixel: UVec2) -> u32 {
    set.sheet.as_ref().map_or(0, |sheet| {
        let place = pixel.saturating_sub(UVec2::splat(sheet.margin)) / (set.tile_pixels + sheet.spacing);
        place.y.saturating_mul(sheet.columns).saturating_add(place.x)
    })
}

/// A tile's enum tags are its classes, and its custom data its properties.
/// LDtk's own icons have no file, and so no picture here.
fn sheet_of(set: &TilesetDefinition, project: &Path) -> Tileset {
    let side = set.tile_grid_size.map_or(16, |side| side.unsigned());
    let (margin, spacing) = (set.padding.unsigned(), set.spacing.unsigned());
    let columns = set.px_wid.unsigned().saturating_sub(2 * margin).div_ceil(side + spacing).max(1);
    let image = beside(project, set.rel_path.as_ref()).map(|path| Image::File { path: path.into(), clear: None });
    let mut entries = BTreeMap::<u32, TileEntry>::new();
    for tag in &set.enum_tags {
        tag.tile_ids
            .iter()
            .for_each(|&id| entries.entry(id).or_default().labels.classes.push(tag.enum_value_id.clone()));
    }
    for note in &set.custom_data {
        entries.entry(note.tile_id).or_default().labels.properties = properties_in(&note.data);
    }
    let sheet = image.map(|image| Sheet { image, margin, spacing, columns });
    Tileset { tile_pixels: UVec2::splat(side), sheet, entries, ..Tileset::default() }
}

/// Custom data is free text. Each part between commas or lines is `name`, `name = value` or, as in JSON, `name: value`.
fn properties_in(data: &str) -> Properties {
    let tidy =
        |text: &str| Text::from(text.trim_matches(|letter: char| letter.is_whitespace() || "{}\"'".contains(letter)));
    let pairs =
        data.split([',', ';', '\n']).take(MOST_NOTES).map(|part| part.split_once(['=', ':']).unwrap_or((part, "true")));
    pairs.map(|(name, value)| (tidy(name), tidy(value))).filter(|(name, _)| !name.is_empty()).collect()
}

/// Each value is a tile of its own colour, with its name, and its group as its class.
fn legend_of(layer: &LayerDefinition) -> Tileset {
    let groups: HashMap<_, _> =
        layer.int_grid_values_groups.iter().map(|group| (group.uid, &group.identifier)).collect();
    let entries = (0..).zip(&layer.int_grid_values).filter_map(|(index, value)| {
        let id = value.value.map_or(Some(index), |value| value.unsigned().checked_sub(1))?;
        let group = value.group_uid.and_then(|uid| Option::clone(groups.get(&uid)?));
        let name = value.identifier.clone().unwrap_or_else(|| (id + 1).to_string().as_str().into());
        let picture = value.color.map(|colour| (Image::Colour(colour.0), URect::new(0, 0, 1, 1)));
        Some((
            id,
            TileEntry { labels: Labels::new(Some(name), group, Properties::default()), picture, shapes: Vec::new() },
        ))
    });
    let clear = Some((Image::Colour([0; 4]), URect::new(0, 0, 1, 1)));
    let empty = TileEntry {
        labels: Labels::new(Some("0".into()), None, Properties::default()),
        picture: clear,
        shapes: Vec::new(),
    };
    Tileset {
        entries: entries.chain([(NUMBER_BITS - 1, empty)]).collect(),
        fills_place: true,
        is_legend: true,
        ..Tileset::default()
    }
}
