//! The level as square cells of floor and wall.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

/// The side of a cell, in centimetres.
pub const CELL: f32 = 100.0;

/// The most cells along either side of a level.
pub(crate) const MAX_SIDE: u32 = 1024;

/// Which cells are walls. Cell (0, 0) is at the bottom left, and everything outside is wall.
///
/// Insert one as a resource to give the plugins a level, and insert another to change it.
/// Clones share their cells.
#[derive(Resource, Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    size: IVec2,
    walls: Arc<[bool]>,
    /// For each cell, one bit for each wall in the 3×3 block round it: see [`neighbour_bit`].
    walls_around: Arc<[u16]>,
    fingerprint: u64,
}

/// The bit of [`Grid::walls_around`] for the cell at this offset.
pub(super) const fn neighbour_bit(dx: i32, dy: i32) -> u16 {
    1 << ((dy + 1) * 3 + dx + 1)
}

impl Grid {
    /// A grid whose cell at column `x` and row `y`, counted from the bottom left, is a wall
    /// when `is_wall(x, y)`.
    ///
    /// # Panics
    /// If a side is zero or more than 1,024 cells.
    pub fn from_fn(width: u32, height: u32, mut is_wall: impl FnMut(u32, u32) -> bool) -> Self {
        let allowed = 1..=MAX_SIDE;
        assert!(
            allowed.contains(&width) && allowed.contains(&height),
            "a grid is 1 to {MAX_SIDE} cells on a side, not {width}×{height}"
        );
        let walls = (0..width * height).map(|index| is_wall(index % width, index / width)).collect();
        let mut grid =
            Self { size: UVec2::new(width, height).as_ivec2(), walls, walls_around: Arc::new([]), fingerprint: 0 };
        let around = |cell: IVec2| {
            let offsets = (0..9).map(|index| IVec2::new(index % 3 - 1, index / 3 - 1));
            offsets.filter(|&offset| grid.is_wall(cell + offset)).map(|offset| neighbour_bit(offset.x, offset.y)).sum()
        };
        grid.walls_around = grid.cells().map(around).collect();
        grid.fingerprint = xxhash_rust::xxh3::xxh3_64(grid.rows().join("\n").as_bytes());
        grid
    }

    /// The number of columns.
    pub fn width(&self) -> u32 {
        self.size.x as u32
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.size.y as u32
    }

    /// Width and height in centimetres.
    pub fn extent(&self) -> Vec2 {
        self.size.as_vec2() * CELL
    }

    /// Whether this cell is a wall or lies outside the grid.
    #[inline]
    pub fn is_wall(&self, cell: IVec2) -> bool {
        self.index(cell).is_none_or(|index| self.walls[index])
    }

    /// The cell that holds a point.
    #[inline]
    pub fn cell_at(point: Vec2) -> IVec2 {
        IVec2::new(floor(point.x / CELL), floor(point.y / CELL))
    }

    /// The middle of a cell.
    #[inline]
    pub fn centre(cell: IVec2) -> Vec2 {
        (cell.as_vec2() + 0.5) * CELL
    }

    /// The cell's place in a table that runs row by row from the bottom left.
    #[inline]
    pub(crate) fn index(&self, cell: IVec2) -> Option<usize> {
        let inside = (cell.x as u32) < self.width() && (cell.y as u32) < self.height();
        inside.then(|| (cell.y * self.size.x + cell.x) as usize)
    }

    /// Every cell, in the order of [`Self::index`].
    pub(crate) fn cells(&self) -> impl Iterator<Item = IVec2> + use<> {
        let size = self.size;
        (0..size.x * size.y).map(move |index| IVec2::new(index % size.x, index / size.x))
    }

    pub(crate) fn floor_cells(&self) -> impl Iterator<Item = IVec2> {
        self.cells().filter(|&cell| !self.is_wall(cell))
    }

    #[inline]
    pub(super) fn walls_around(&self, cell: IVec2) -> u16 {
        self.index(cell).map_or(u16::MAX, |index| self.walls_around[index])
    }

    /// A hash of the cells, which tells one grid from another.
    pub(crate) fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// The rows from the top, with `.` for floor and `@` for wall.
    pub(crate) fn rows(&self) -> Vec<String> {
        let draw = |row: &[bool]| row.iter().map(|&wall| if wall { '@' } else { '.' }).collect();
        self.walls.chunks(self.size.x as usize).rev().map(draw).collect()
    }
}

/// As its rows of text.
impl Serialize for Grid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.rows().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Grid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let rows = Vec::<String>::deserialize(deserializer)?;
        let (width, height) = (rows.first().map_or(0, String::len), rows.len());
        check_size(width as u64, height as u64).map_err(D::Error::custom)?;
        if rows.iter().any(|row| row.len() != width || row.contains(|symbol| symbol != '.' && symbol != '@')) {
            return Err(D::Error::custom("a grid's rows are equally long, and hold only `.` and `@`"));
        }
        let is_wall = |x: u32, y: u32| rows[height - 1 - y as usize].as_bytes()[x as usize] == b'@';
        Ok(Self::from_fn(width as u32, height as u32, is_wall))
    }
}

/// Why a level cannot have this many cells, if it cannot.
pub(crate) fn check_size(width: u64, height: u64) -> Result<(), String> {
    let allowed = 1..=u64::from(MAX_SIDE);
    if allowed.contains(&width) && allowed.contains(&height) {
        return Ok(());
    }
    Err(format!("{width}×{height} cells is outside the limit of 1 to {MAX_SIDE} cells on a side"))
}

/// The floor of a value, clamped to ±4 million. `f32::floor` is a library call on baseline x86-64,
/// `as i32` is slow too, and this runs several times for each body.
#[inline]
pub(crate) fn floor(value: f32) -> i32 {
    const LIMIT: f32 = 4e6;
    // Floats this large are one apart, so adding it rounds to a whole number held in the low bits.
    const SHIFT: f32 = 12_582_912.0;
    let value = if value > -LIMIT { value } else { -LIMIT };
    let value = if value < LIMIT { value } else { LIMIT };
    let shifted = value + SHIFT;
    shifted.to_bits() as i32 - SHIFT.to_bits() as i32 - i32::from(shifted - SHIFT > value)
}

#[cfg(test)]
mod tests {
    #[test]
    fn floor_agrees_with_the_standard_library() {
        for half in (-4000..4000).map(|half| half as f32 / 2.0) {
            for value in [half.next_down(), half, half.next_up()] {
                assert_eq!(super::floor(value), value.floor() as i32);
            }
        }
        assert_eq!([f32::MAX, f32::NAN].map(super::floor), [4_000_000, -4_000_000]);
    }
}
