//! Moving AI `.scen` files: route queries with their published lengths.

use std::path::Path;

use bevy::prelude::*;

use crate::ai::{
    files::{InputError, TextFile, excerpt},
    level::{Level, contents::MAX_LEVEL_BYTES},
    world::{Grid, filled_lines},
};

/// A route to find. Both cells lie inside the grid, with y up, though either may be a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ScenQuery {
    pub from: IVec2,
    pub to: IVec2,
    /// The length of the shortest 8-way route, in cells.
    pub optimum: f64,
}

/// Queries that name another map of the same size add a warning to the level.
pub(crate) fn load_scen(path: &Path, level: &mut Level) -> Result<Vec<ScenQuery>, InputError> {
    let (file, TextFile { text, warning }) = (path.display().to_string(), TextFile::read(path, MAX_LEVEL_BYTES)?);
    level.warnings.extend(warning.map(|warning| warning.to_string()));
    let queries = parse(&file, &text, &level.grid)?;
    if let Some((line, map)) = other_map(&text, &level.name) {
        let cause =
            format!("the query names another map, `{}`, so its length may not fit {}", excerpt(&map), level.name);
        level.warnings.push(InputError::new(file, cause).at_line(line).to_string());
    }
    Ok(queries)
}

/// The first query for a map with another name, whatever its folder and extension: its line, and that name.
fn other_map(text: &str, level: &str) -> Option<(usize, String)> {
    let stem = |path: &str| {
        let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
        Path::new(file).file_stem().map(|stem| stem.to_ascii_lowercase())
    };
    filled_lines(text).find_map(|(number, line)| {
        let fields: Vec<&str> = line.split_whitespace().collect();
        let map = fields.get(1..fields.len().checked_sub(7)?)?.join(" ");
        (stem(&map) != stem(level)).then_some((number, map))
    })
}

fn parse(file: &str, text: &str, grid: &Grid) -> Result<Vec<ScenQuery>, InputError> {
    let mut lines = filled_lines(text).peekable();
    let is_version = |line: &str| line.get(..7).is_some_and(|word| word.eq_ignore_ascii_case("version"));
    if lines.next_if(|(_, line)| is_version(line)).is_none() && lines.peek().is_none() {
        return Err(InputError::new(file, "is empty; expected `version 1` and then one query a line"));
    }
    lines
        .map(|(number, line)| parse_query(line, grid).map_err(|cause| InputError::new(file, cause).at_line(number)))
        .collect()
}

fn parse_query(line: &str, grid: &Grid) -> Result<ScenQuery, String> {
    // Fields count from the end, because the map's name may hold spaces.
    let fields: Vec<&str> = line.split_whitespace().rev().take(9).collect();
    let [optimum, goal_row, goal_column, start_row, start_column, height, width, _, _] = fields[..] else {
        return Err(format!(
            "a query has 9 fields (bucket, map, width, height, start column and row, goal column and row, length), \
             not {}",
            fields.len()
        ));
    };
    let whole = |field: &str| field.parse::<u32>().map_err(|_| format!("`{}` is not a whole number", excerpt(field)));
    let (width, height) = (whole(width)?, whole(height)?);
    if (width, height) != (grid.width(), grid.height()) {
        return Err(format!(
            "the query is for a {width}×{height} map, but the level is {}×{}",
            grid.width(),
            grid.height()
        ));
    }
    let cell = |column, row| match (whole(column)?, whole(row)?) {
        (column, row) if column < width && row < height => Ok(UVec2::new(column, height - 1 - row).as_ivec2()),
        (column, row) => Err(format!("column {column}, row {row} is outside the map")),
    };
    let length = optimum.parse().ok().filter(|length| (0.0..f64::INFINITY).contains(length));
    Ok(ScenQuery {
        from: cell(start_column, start_row)?,
        to: cell(goal_column, goal_row)?,
        optimum: length.ok_or_else(|| format!("`{}` is not a length", excerpt(optimum)))?,
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::ai::files::mangling::{mangled, seeded};

    fn read(text: &str) -> Result<Vec<ScenQuery>, InputError> {
        parse("room.scen", text, &Grid::from_fn(4, 3, |_, _| false))
    }

    #[test]
    fn rows_count_from_the_top_however_the_file_is_spaced() {
        let expected = ScenQuery { from: IVec2::new(0, 2), to: IVec2::new(3, 0), optimum: 3.83 };
        for text in
            ["version 1\n0\troom.map\t4\t3\t0\t0\t3\t2\t3.83", "Version 1.0\r\n0 my room.map 4 3 0 0 3 2 3.83\r\n\r\n"]
        {
            assert_eq!(read(text).unwrap(), [expected]);
        }
    }

    #[test]
    fn only_a_query_for_a_map_of_another_name_is_noticed() {
        let naming = |map: &str| other_map(&format!("version 1\n0 {map} 4 3 0 0 3 2 3.83"), "levels/my room.tmx");
        assert_eq!(["my room.map", "maps\\dao\\My Room.map"].map(naming), [None, None]);
        assert_eq!(naming("hall.map"), Some((2, "hall.map".into())));
    }

    #[test]
    fn each_fault_names_its_line_and_cause() {
        let faults = [
            ("0 a 4 3 0 0", "a query has 9 fields"),
            ("0 a 5 3 0 0 1 1 1", "the query is for a 5×3 map"),
            ("0 a 4 3 0 3 1 1 1", "column 0, row 3 is outside"),
            ("0 a 4 3 0 x 1 1 1", "`x` is not a whole number"),
            ("0 a 4 3 0 0 1 1 NaN", "`NaN` is not a length"),
        ];
        for (line, expected) in faults {
            let message = read(&format!("version 1\n{line}")).unwrap_err().to_string();
            assert!(message.starts_with(&format!("room.scen: line 2: {expected}")), "{message}");
        }
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn mangled_queries_stay_on_the_map_or_are_refused(text in mangled("version 1\n0 a 4 3 0 0 3 2 3.83\n")) {
            for query in read(&text).unwrap_or_default() {
                let inside = |cell: IVec2| (0..4).contains(&cell.x) && (0..3).contains(&cell.y);
                prop_assert!(inside(query.from) && inside(query.to) && query.optimum.is_finite());
            }
        }
    }
}
