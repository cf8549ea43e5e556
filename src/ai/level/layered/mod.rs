//! A map as an editor holds it, in layers of tiles and objects, and the one set of rules that makes a level of it.

mod advice;
mod beats;
mod cells;
mod decor;
mod drawing;
mod fixtures;
mod frame;
mod images;
mod labels;
mod map;
mod markers;
mod objectives;
mod outline;
mod placement;
mod raster;
mod roles;
mod start;
mod tiles;
mod walls;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

pub(super) use labels::{Labels, Properties};
pub(super) use map::{Backdrop, Layer, MAX_OBJECTS, Map, Object, Shape, tinted};
pub(super) use tiles::{
    Block, Embedded, FLIPS, Image, LooseTile, NUMBER_BITS, Sheet, Tile, TileEntry, Tiles, Tileset, Tilesets,
};
pub(super) use walls::is_wall_layer;

use super::{Level, LevelRequest, files::Files};
use crate::ai::files::InputError;
use cells::paint_cells;
use frame::Frame;
use roles::Roles;
use walls::WallRule;

/// More warnings than this would bury the first.
const MAX_WARNINGS: usize = 20;

pub(super) fn to_level(map: &Map, request: &LevelRequest, files: Files) -> Result<Level, InputError> {
    let fail = |cause: String| InputError::new(request.level, cause);
    let frame = Frame::of(map).map_err(fail)?;
    let mut roles = Roles::new(request);
    let mut warnings = advice::check_choice(map, request.walls, &roles).map_err(fail)?;
    let mut cells = paint_cells(map, frame, &roles).map_err(fail)?;
    if matches!(roles.walls, WallRule::Usual) && cells.wall_sources.is_empty() {
        roles.walls = WallRule::Guess;
        cells = paint_cells(map, frame, &roles).map_err(fail)?;
    }
    warnings.extend(advice::judge_walls(map, &cells, &roles).map_err(fail)?);
    warnings.append(&mut cells.warnings);

    let (art, mut about_art) = match files {
        // A host draws its own.
        Files::Fetched(..) => (None, Vec::new()),
        _ => drawing::draw(map, frame, files, &roles, cells.is_drawn),
    };
    warnings.append(&mut about_art);
    let bare = Level::bare(request.level, cells.grid);
    let mut level =
        Level { seed: request.seed, art: art.map(Arc::new), wall_sources: cells.wall_sources, warnings, ..bare };
    markers::place_markers(&mut level, map, frame, &roles).map_err(fail)?;
    fixtures::place_fixtures(&mut level, map, frame, &roles).map_err(fail)?;
    objectives::read_objectives(&mut level, map, frame, &roles);
    level.decor = decor::read_decor(map, frame, &roles);
    if level.start.is_none() {
        start::choose_start(&mut level, map, frame);
    }
    let labels = || map.layers.iter().map(|layer| &layer.labels).chain(map.labels_in_use());
    level.hints.extend(labels().filter_map(|labels| roles.hint_for(labels)).collect::<BTreeMap<_, _>>().into_values());
    level.warnings.extend(labels().filter_map(|labels| roles.misspelt_marker(labels)).collect::<BTreeSet<_>>());

    let unlisted = level.warnings.len().saturating_sub(MAX_WARNINGS);
    level.warnings.truncate(MAX_WARNINGS);
    level.warnings.extend((unlisted > 0).then(|| format!("and {unlisted} more warnings")));
    level.warnings.iter_mut().for_each(|warning| *warning = format!("{}: {warning}", request.level));
    Ok(level)
}
