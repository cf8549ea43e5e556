//! A grid in a save: its rows as it was made, the changes since, and its fixtures.

use bevy::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::{CellKind, Fixtures, Grid, check_size};

#[derive(Serialize, Deserialize)]
struct Stored {
    rows: Vec<String>,
    changes: Vec<(IVec2, CellKind)>,
    #[serde(default)]
    routed: Fixtures,
    #[serde(default)]
    loose: Fixtures,
}

impl Serialize for Grid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (routed, loose) = (self.routed.clone(), self.loose.clone());
        Stored { rows: self.original().rows(), changes: self.changes(), routed, loose }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Grid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored { rows, changes, routed, loose } = Stored::deserialize(deserializer)?;
        let (width, height) = (rows.first().map_or(0, String::len), rows.len());
        check_size(width as u64, height as u64).map_err(D::Error::custom)?;
        let read = |row: &String| row.chars().map(CellKind::from_symbol).collect::<Option<Vec<_>>>();
        let kinds: Option<Vec<_>> = rows.iter().rev().map(|row| read(row).filter(|row| row.len() == width)).collect();
        let kinds =
            kinds.ok_or_else(|| D::Error::custom("a grid's rows are equally long, and hold a map's symbols"))?;
        let mut grid = Self::from_kinds(width as u32, height as u32, |x, y| kinds[y as usize][x as usize]);
        for (cell, kind) in changes {
            grid.set(cell, kind);
        }
        (grid.routed, grid.loose) = (routed, loose);
        Ok(grid)
    }
}
