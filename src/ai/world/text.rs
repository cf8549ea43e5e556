//! Grids written as text: Moving AI `.map` files, and the same rows typed with no header.

use std::iter::Peekable;

use bevy::prelude::*;

use super::{CellKind, Grid, check_size};
use crate::ai::files::{InputError, excerpt};

const SYMBOLS: &str = "floor is one of .GS, wall one of #@OTW, the start P, a door + (shut) or / (open), \
    a wall that can be broken %, mud ~, water =, tall grass \", a window |, a pit _, smoke *, a chest $";
const START: char = 'P';
pub(crate) const CHEST: char = '$';

/// A line's number, from 1, and its text without the space round it.
type Line<'a> = (usize, &'a str);

impl Grid {
    /// Reads a Moving AI map, or rows typed in the symbols of [`CellKind`], top row first.
    /// Indentation and blank lines are ignored, so a map can sit in a string literal.
    pub fn parse(text: &str) -> Result<Grid, InputError> {
        parse("map", text).map(|map| map.grid)
    }
}

/// A grid, and the cells that its text marks.
pub(crate) struct TextMap {
    pub(crate) grid: Grid,
    pub(crate) start: Option<IVec2>,
    pub(crate) chests: Vec<IVec2>,
}

impl TextMap {
    /// Errors name `file`.
    pub(crate) fn parse(file: &str, text: &str) -> Result<Self, InputError> {
        parse(file, text)
    }
}

/// The lines that hold something. DOS editors end a file with Ctrl-Z.
pub(crate) fn filled_lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let lines = text.trim_start_matches('\u{FEFF}').trim_end_matches('\u{1A}').lines();
    (1..).zip(lines.map(str::trim)).filter(|(_, line)| !line.is_empty())
}

fn parse(file: &str, text: &str) -> Result<TextMap, InputError> {
    let mut lines = filled_lines(text).peekable();
    let declared = read_header(file, &mut lines)?;
    let mut rows: Vec<Line> = Vec::new();
    let mut start = None;
    for (number, row) in lines {
        let fail = |cause: String| Err(InputError::new(file, cause).at_line(number));
        for (column, symbol) in row.chars().enumerate() {
            let cause = match symbol {
                START if start.replace((column, rows.len())).is_some() => "a second start; keep one `P`".to_owned(),
                _ if symbol == START || symbol == CHEST || CellKind::from_symbol(symbol).is_some() => continue,
                _ => format!("unknown symbol {symbol:?}; {SYMBOLS}"),
            };
            let indent =
                text.lines().nth(number - 1).map_or(0, |line| line.chars().take_while(|c| c.is_whitespace()).count());
            return Err(InputError::new(file, cause).at(format!("line {number}, column {}", indent + column + 1)));
        }
        let cells = row.len();
        match (declared, rows.first()) {
            (Some((width, _)), _) if cells != width => {
                return fail(format!("this row has {cells} cells, but the header says width {width}"));
            }
            (Some((_, height)), _) if rows.len() == height => {
                return fail(format!("there are more rows than the header's height {height}"));
            }
            (None, Some((_, first))) if cells != first.len() => {
                return fail(format!("this row has {cells} cells, but the first has {}", first.len()));
            }
            _ => rows.push((number, row)),
        }
        check_size(cells as u64, rows.len() as u64).map_err(|cause| InputError::new(file, cause).at_line(number))?;
    }
    let Some(&(last_line, last_row)) = rows.last() else {
        return Err(InputError::new(file, "has no rows; type them with # for wall and . for floor"));
    };
    if let Some((_, height)) = declared.filter(|&(_, height)| rows.len() < height) {
        let cause = format!("the map ends after {} rows, but the header says height {height}", rows.len());
        return Err(InputError::new(file, cause).at_line(last_line));
    }
    let top = rows.len() - 1;
    let symbol = |x: u32, y: u32| char::from(rows[top - y as usize].1.as_bytes()[x as usize]);
    let kind = |x, y| CellKind::from_symbol(symbol(x, y)).unwrap_or_default();
    let grid = Grid::from_kinds(last_row.len() as u32, rows.len() as u32, kind);
    if grid.floor_cells().next().is_none() {
        let error = InputError::new(file, "there is no floor; mark some cells with `.`");
        return Err(error.at(format!("lines {} to {last_line}", rows[0].0)));
    }
    let chests = grid.cells().filter(|cell| symbol(cell.x as u32, cell.y as u32) == CHEST).collect();
    Ok(TextMap { grid, start: start.map(|(column, row)| IVec2::new(column as i32, (top - row) as i32)), chests })
}

/// Takes the header's lines, and gives the width and height if there is a header.
fn read_header<'a>(
    file: &str,
    lines: &mut Peekable<impl Iterator<Item = Line<'a>>>,
) -> Result<Option<(usize, usize)>, InputError> {
    let (mut width, mut height, mut last_line) = (None, None, None);
    while let Some(&(number, line)) = lines.peek() {
        let fail = |cause: String| InputError::new(file, cause).at_line(number);
        let (key, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let key = excerpt(key).to_lowercase();
        match key.as_str() {
            "type" | "map" => {}
            "width" | "height" => {
                let side = if key == "width" { &mut width } else { &mut height };
                let not_whole = |_| fail(format!("{key} must be a whole number, not `{}`", excerpt(value.trim())));
                let cells: u64 = value.trim().parse().map_err(not_whole)?;
                if side.replace(cells).is_some_and(|earlier| earlier != cells) {
                    return Err(fail(format!("the header gives two different values for {key}")));
                }
            }
            "version" => return Err(fail("this is a .scen file of queries, not a map".into())),
            // A word and a value cannot be a row.
            _ if !value.is_empty() && key.chars().all(char::is_alphabetic) => {
                return Err(fail(format!("unknown header line `{key}`; expected type, height, width or map")));
            }
            _ => break,
        }
        if let (Some(width), Some(height)) = (width, height) {
            check_size(width, height).map_err(fail)?;
        }
        last_line = Some(number);
        lines.next();
    }
    match (last_line, width, height) {
        (None, ..) => Ok(None),
        (_, Some(width), Some(height)) => Ok(Some((width as usize, height as usize))),
        (Some(line), ..) => {
            let missing = if width.is_none() { "width" } else { "height" };
            Err(InputError::new(file, format!("the header has no `{missing}` line")).at_line(line))
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;
    use crate::ai::files::mangling::{mangled, seeded};

    #[test]
    fn the_first_row_is_the_top() {
        let TextMap { grid, start, .. } = parse("map", "\n    #..\n    ..P\n  ").unwrap();
        assert_eq!(grid.rows(), ["@..", "..."]);
        assert!(grid.is_wall(IVec2::new(0, 1)));
        assert_eq!(start, Some(IVec2::new(2, 0)));
    }

    #[test]
    fn header_lines_come_in_any_order_and_case() {
        for header in ["type octile\nheight 2\nwidth 4\nmap", "WIDTH\t4\n\nMap\nHeight  2 \r\nType Octile\n"] {
            assert_eq!(Grid::parse(&format!("{header}\n@OTW\n\n.GS.\n\n")).unwrap().rows(), ["@@@@", "...."]);
        }
    }

    #[test]
    fn each_fault_names_its_place_and_cause() {
        let (wide, tall) = (".".repeat(2049), ".\n".repeat(2049));
        let vast = format!("{}\n", ".".repeat(2048)).repeat(513);
        let faults = [
            ("...\n..\n", "line 2: this row has 2 cells, but the first has 3"),
            ("  ...\n  .x.", "line 2, column 4: unknown symbol 'x'"),
            ("P.P", "line 1, column 3: a second start"),
            ("##\n##", "lines 1 to 2: there is no floor"),
            (" \n", "has no rows"),
            ("height 2\nwidth 2\nmap\n..", "line 4: the map ends after 1 rows"),
            ("height 1\nwidth 2\nmap\n..\n..", "line 5: there are more rows"),
            ("height 1\nwidth 2\nmap\n...", "line 4: this row has 3 cells, but the header says width 2"),
            ("height 1\nmap\n...", "line 2: the header has no `width`"),
            ("height 1\nheight 2", "line 2: the header gives two different values"),
            ("hieght 1\nwidth 2", "line 1: unknown header line `hieght`"),
            ("height -1", "line 1: height must be a whole number"),
            ("height 99999999999\nwidth 2", "line 2: 2×99999999999 cells is outside the limit"),
            ("height 0\nwidth 2", "line 2: 2×0 cells is outside the limit"),
            (&wide, "line 1: 2049×1 cells is outside the limit of 1 to 2048"),
            (&tall, "line 2049: 1×2049 cells is outside the limit"),
            (&vast, "line 513: 2048×513 cells is outside the limit of 1048576 cells in all"),
        ];
        for (text, expected) in faults {
            let message = Grid::parse(text).unwrap_err().to_string();
            assert!(message.starts_with(&format!("map: {expected}")), "{message}");
        }
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn a_grid_survives_being_written_and_read(width in 1..12u32, height in 1..12u32, kinds in vec(0..CellKind::ALL.len(), 121)) {
            let grid = Grid::from_kinds(width, height, |x, y| CellKind::ALL[if x + y > 0 { kinds[(y * 11 + x) as usize] } else { 0 }]);
            prop_assert_eq!(Grid::parse(&grid.rows().join("\r\n")), Ok(grid));
        }

        #[test]
        fn a_mangled_map_is_playable_or_refused(text in mangled("type octile\nheight 3\nwidth 4\nmap\n@..T\n.P..\n..@@\n")) {
            match parse("room.map", &text) {
                Ok(TextMap { grid, start, .. }) => prop_assert!(start.is_none_or(|cell| !grid.is_wall(cell))),
                Err(error) => prop_assert!(error.to_string().starts_with("room.map: ")),
            }
        }
    }
}
