//! Writes text maps.

use bevy::prelude::*;

use crate::ai::world::{CHEST, CellKind, Grid};

const START: u8 = b'P';

/// In the Moving AI format.
pub(in crate::game::lab) fn written(grid: &Grid, start: Option<Vec2>) -> String {
    let mut rows = grid.rows();
    if let Some(cell) = start.map(Grid::cell_at).filter(|&cell| grid.kind(cell) == CellKind::Floor) {
        let (column, row) = (cell.x as usize, (grid.height() as i32 - 1 - cell.y) as usize);
        rows[row].replace_range(column..=column, "P");
    }
    format!("type octile\nheight {}\nwidth {}\nmap\n{}\n", grid.height(), grid.width(), rows.join("\n"))
}

/// The `file` that holds `grid`, with one byte changed for each painted cell. So its header, its choice of
/// symbols, its line endings and its encoding all stay.
pub(super) fn repainted(mut file: Vec<u8>, grid: &Grid, paint: &[(IVec2, CellKind)]) -> Result<Vec<u8>, String> {
    let is_cell =
        |&at: &usize| file[at] == START || file[at] == CHEST as u8 || CellKind::from_symbol(file[at].into()).is_some();
    // From the end, since a header has symbols too. That is row by row from the bottom, each from its right.
    let places = Vec::from_iter((0..file.len()).rev().filter(is_cell));
    let uses_hashes = file.contains(&b'#') || !file.contains(&b'@');
    for &(cell, kind) in paint.iter().filter(|&&(cell, kind)| grid.kind(cell) != kind) {
        let place = grid.index(cell.with_x(grid.width() as i32 - 1 - cell.x)).and_then(|index| places.get(index));
        let symbol = &mut file[*place.ok_or("it has fewer cells than the level")?];
        if *symbol == START {
            return Err("the start, `P`, has been painted over; paint it floor again, or move it in the file".into());
        }
        *symbol = if kind == CellKind::Wall && uses_hashes { b'#' } else { kind.symbol() as u8 };
    }
    Ok(file)
}
