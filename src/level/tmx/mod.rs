//! Maps made in the Tiled editor. One tile is one cell.

mod draft;
mod drawing;
mod files;
mod frame;
mod images;
mod layers;
mod markers;
mod outline;
mod placement;
mod raster;
mod schema;
#[cfg(test)]
mod tests;
mod tile_data;
mod vetting;
mod wall_rules;
mod xml;

use std::{path::Path, sync::Arc};

pub(super) use files::Files;
use frame::Frame;

use super::{Level, LevelRequest};
use crate::files::InputError;

/// `text` is the map itself, and the files that it names are looked up beside `request.level`.
pub(super) fn load(request: &LevelRequest, text: &str, files: Files) -> Result<Level, InputError> {
    let name = request.level;
    let fail = |cause: String| InputError::new(name, cause);
    let map = vetting::read_map(Path::new(name), text, files)?;
    let layers = layers::flatten(&map);
    let frame = Frame::of(&map, &layers).map_err(fail)?;
    let grid = wall_rules::find_walls(&layers, frame, request).map_err(fail)?;

    let advice = format!("name the wall layer with --wall-layer; {}", wall_rules::list_layers(&layers));
    let mut warnings = Vec::new();
    match grid.floor_cells().count() {
        0 => return Err(fail(format!("there is no floor, because every cell is a wall; erase some, or {advice}"))),
        floor if floor == grid.cells().count() => {
            warnings.push(format!("{name}: nothing marks a wall, so the map is all floor; {advice}"));
        }
        _ => {}
    }
    let mut level = Level { warnings, ..Level::bare(name, grid) };
    markers::place_markers(&mut level, &layers, frame, request.kinds, text)?;

    let (art, warnings) = drawing::draw(&map, &layers, frame, files, request.kinds);
    level.art = art.map(Arc::new);
    level.warnings.extend(warnings.iter().map(|warning| format!("{name}: {warning}")));
    Ok(level)
}
