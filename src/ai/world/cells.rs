//! The level as square cells.

use std::sync::Arc;

use bevy::prelude::*;

use super::{CellKind, Fixtures, cell_kind::KindSet, no_room::NoRoom};

/// The side of a cell, in centimetres.
pub const CELL: f32 = 100.0;

/// The most cells along either side of a level, and in all of it.
const MAX_SIDE: u64 = 2048;
const MAX_CELLS: u64 = 1 << 20;

/// The four cells beside one.
pub(crate) const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// What each cell is, and the level's [`Fixture`](crate::Fixture)s. Cell (0, 0) is at the bottom left, and everything outside is wall.
///
/// Insert one as a resource to give the plugins a level, [`set`](Self::set) its cells to change it,
/// and insert another for a new level. Clones share their cells until one is changed.
#[derive(Resource, Clone, Debug)]
pub struct Grid {
    size: IVec2,
    /// For each cell, a bit for each wall in the 3×3 block round it (see [`neighbour_bit`]), and its kind above.
    cells: Arc<[u16]>,
    /// The cells as they were made. The navmesh bakes these well, and what has changed since quickly.
    original: Arc<[u16]>,
    /// How many cells there are of each kind.
    counts: [u32; CellKind::ALL.len()],
    fingerprint: u64,
    original_fingerprint: u64,
    /// Among the cells alone, and among the obstacles too.
    pub(super) no_room: Arc<[NoRoom; 2]>,
    pub(super) routed: Fixtures,
    pub(super) loose: Fixtures,
    /// The sum of the hashes of a host's components when they were last placed. It only spares work.
    pub(super) hosts_sum: Option<u64>,
}

/// Grids are equal when their cells and fixtures are, however they came to be so.
impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        self.size == other.size
            && self.cells == other.cells
            && (&self.routed, &self.loose) == (&other.routed, &other.loose)
    }
}

impl Eq for Grid {}

const KIND_SHIFT: u16 = 9;
const WALL_BITS: u16 = (1 << KIND_SHIFT) - 1;

/// The bit of [`Grid::walls_around`] for the cell at this offset.
pub(super) const fn neighbour_bit(dx: i32, dy: i32) -> u16 {
    1 << ((dy + 1) * 3 + dx + 1)
}

fn block_offsets() -> impl Iterator<Item = IVec2> {
    (0..9).map(|index| IVec2::new(index % 3 - 1, index / 3 - 1))
}

#[inline]
fn kind_in(bits: u16) -> CellKind {
    CellKind::ALL[usize::from(bits >> KIND_SHIFT)]
}

/// A cell's term in the fingerprint, which is a sum so that an edit need not read the other cells.
fn term(index: usize, kind: CellKind) -> u64 {
    xxhash_rust::xxh3::xxh3_64_with_seed(&(index as u32).to_le_bytes(), kind as u64)
}

impl Grid {
    /// A grid whose cell at column `x` and row `y`, counted from the bottom left, is a wall
    /// when `is_wall(x, y)`.
    ///
    /// # Panics
    /// If a side is zero or more than 2,048 cells, or there are more than 1,048,576 in all.
    pub fn from_fn(width: u32, height: u32, mut is_wall: impl FnMut(u32, u32) -> bool) -> Self {
        Self::from_kinds(width, height, |x, y| if is_wall(x, y) { CellKind::Wall } else { CellKind::Floor })
    }

    /// As [`Self::from_fn`], with any kind of cell.
    ///
    /// # Panics
    /// If a side is zero or more than 2,048 cells, or there are more than 1,048,576 in all.
    pub fn from_kinds(width: u32, height: u32, mut kind_at: impl FnMut(u32, u32) -> CellKind) -> Self {
        if let Err(cause) = check_size(width.into(), height.into()) {
            panic!("a grid of {cause}");
        }
        let (mut counts, mut fingerprint) = ([0; CellKind::ALL.len()], u64::from(width) << 32 | u64::from(height));
        let make = |index: u32| {
            let kind = kind_at(index % width, index / width);
            counts[kind as usize] += 1;
            fingerprint = fingerprint.wrapping_add(term(index as usize, kind));
            (kind as u16) << KIND_SHIFT
        };
        let (size, cells) = (UVec2::new(width, height).as_ivec2(), (0..width * height).map(make).collect());
        let bare = Self {
            size,
            cells,
            original: default(),
            counts,
            fingerprint,
            original_fingerprint: 0,
            no_room: default(),
            routed: default(),
            loose: default(),
            hosts_sum: None,
        };
        let with_walls = |(cell, bits): (IVec2, &u16)| {
            let walls = block_offsets().filter(|&offset| bare.kind(cell + offset).is_wall());
            walls.fold(*bits, |bits, offset| bits | neighbour_bit(offset.x, offset.y))
        };
        Self { cells: bare.cells().zip(&*bare.cells).map(with_walls).collect(), ..bare }.as_new_level()
    }

    /// What a cell is. Outside the grid that is a wall.
    #[inline]
    pub fn kind(&self, cell: IVec2) -> CellKind {
        self.index(cell).map_or(CellKind::Wall, |index| kind_in(self.cells[index]))
    }

    /// Makes a cell another kind, and returns whether that changed it. A cell outside the grid stays wall.
    ///
    /// Do it before [`SimStage::Prepare`](crate::SimStage::Prepare), and bodies and sight obey in that
    /// tick. A body in a new wall moves to the nearest place where it fits.
    ///
    /// ```
    /// # use {bevy::prelude::*, topdown_survival::prelude::*};
    /// fn shut_the_gate(mut grid: ResMut<Grid>) {
    ///     grid.set(IVec2::new(12, 4), CellKind::Door);
    /// }
    /// ```
    pub fn set(&mut self, cell: IVec2, kind: CellKind) -> bool {
        let old = self.kind(cell);
        let Some(index) = self.index(cell).filter(|_| old != kind) else {
            return false;
        };
        let around: Vec<_> = block_offsets().filter_map(|offset| Some((self.index(cell - offset)?, offset))).collect();
        let cells = Arc::make_mut(&mut self.cells);
        cells[index] = cells[index] & WALL_BITS | (kind as u16) << KIND_SHIFT;
        for (index, offset) in around.into_iter().filter(|_| old.is_wall() != kind.is_wall()) {
            cells[index] ^= neighbour_bit(offset.x, offset.y);
        }
        self.counts[old as usize] -= 1;
        self.counts[kind as usize] += 1;
        self.fingerprint = self.fingerprint.wrapping_sub(term(index, old)).wrapping_add(term(index, kind));
        true
    }

    /// How many cells are of a kind.
    #[inline]
    pub fn count(&self, kind: CellKind) -> u32 {
        self.counts[kind as usize]
    }

    /// Whether it has no door, weak wall or slow floor.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        use CellKind::*;
        self.count(Door) | self.count(OpenDoor) | self.count(WeakWall) | self.count(Mud) | self.count(Water) == 0
    }

    /// Each cell that is not what it was when the grid was made, and what it is now, row by row from the bottom.
    pub fn changes(&self) -> Vec<(IVec2, CellKind)> {
        self.cells_unlike(&self.original).into_iter().map(|cell| (cell, self.kind(cell))).collect()
    }

    /// The cells that are of another kind in a grid of the same size.
    pub(crate) fn differences(&self, other: &Self) -> Vec<IVec2> {
        self.cells_unlike(&other.cells)
    }

    fn cells_unlike(&self, other: &[u16]) -> Vec<IVec2> {
        let width = self.size.x as usize;
        let rows = (0..).zip(self.cells.chunks(width).zip(other.chunks(width))).filter(|(_, (a, b))| a != b);
        let cells = rows.flat_map(|(y, (a, b))| (0..).zip(a.iter().zip(b)).map(move |(x, pair)| (x, y, pair)));
        cells.filter(|(.., (a, b))| kind_in(**a) != kind_in(**b)).map(|(x, y, _)| IVec2::new(x, y)).collect()
    }

    /// With its cells as they were made.
    pub(crate) fn original(&self) -> Self {
        let mut counts = self.counts;
        for cell in self.cells_unlike(&self.original) {
            counts[self.kind(cell) as usize] -= 1;
            counts[kind_in(self.original[(cell.y * self.size.x + cell.x) as usize]) as usize] += 1;
        }
        Self { cells: self.original.clone(), counts, fingerprint: self.original_fingerprint, ..self.clone() }
    }

    /// The same cells, as if it had been made so.
    pub(crate) fn as_new_level(&self) -> Self {
        Self { original: self.cells.clone(), original_fingerprint: self.fingerprint, ..self.clone() }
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

    /// Whether this cell stops those who walk: a wall of any kind, a shut door, a window, a pit, or the outside.
    #[inline]
    pub fn is_wall(&self, cell: IVec2) -> bool {
        self.index(cell).is_none_or(|index| self.cells[index] & neighbour_bit(0, 0) != 0)
    }

    /// Every set of kinds holds the outside.
    #[inline(always)]
    pub(super) fn is_among(&self, cell: IVec2, kinds: KindSet) -> bool {
        self.index(cell).is_none_or(|index| kinds.has(self.cells[index] >> KIND_SHIFT))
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
        self.index(cell).map_or(u16::MAX, |index| self.walls_around_index(index))
    }

    #[inline(always)]
    pub(super) fn walls_around_index(&self, index: usize) -> u16 {
        self.cells.get(index).map_or(u16::MAX, |bits| bits & WALL_BITS)
    }

    /// Whether there is a wall in any of the nine cells round a point.
    #[inline]
    pub(crate) fn is_by_wall(&self, point: Vec2) -> bool {
        self.walls_around(Self::cell_at(point)) != 0
    }

    /// A hash of the cells and the fixtures, which tells one grid from another.
    pub(crate) fn fingerprint(&self) -> u64 {
        self.routes_fingerprint().wrapping_add(self.loose.fingerprint().rotate_left(32))
    }

    /// The same for all that routes know.
    pub(crate) fn routes_fingerprint(&self) -> u64 {
        self.fingerprint.wrapping_add(self.routed.fingerprint())
    }

    pub(crate) fn cells_fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// The fixtures that routes know.
    pub(crate) fn routed(&self) -> &Fixtures {
        &self.routed
    }

    /// With those in place of its own.
    pub(crate) fn with_routed(self, routed: &Fixtures) -> Self {
        Self { routed: routed.clone(), hosts_sum: None, ..self }
    }

    /// The fingerprint of the grid as it was made, which tells one level from another.
    pub(crate) fn level_fingerprint(&self) -> u64 {
        self.original_fingerprint
    }

    /// The rows from the top, in the symbols of a text map.
    pub(crate) fn rows(&self) -> Vec<String> {
        let draw = |row: &[u16]| row.iter().map(|&bits| kind_in(bits).symbol()).collect();
        self.cells.chunks(self.size.x as usize).rev().map(draw).collect()
    }
}

/// The cells that hold any of the rectangle between two corners, row by row from the bottom.
#[inline]
pub(crate) fn cells_in(low: Vec2, high: Vec2) -> impl Iterator<Item = IVec2> {
    let (low, high) = (Grid::cell_at(low), Grid::cell_at(high));
    (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
}

/// Why a level cannot have this many cells, if it cannot.
pub(crate) fn check_size(width: u64, height: u64) -> Result<(), String> {
    let limit = match width.min(height) == 0 || width.max(height) > MAX_SIDE {
        true => format!("1 to {MAX_SIDE} cells on a side"),
        false if width * height > MAX_CELLS => format!("{MAX_CELLS} cells in all"),
        false => return Ok(()),
    };
    Err(format!("{width}×{height} cells is outside the limit of {limit}"))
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
    use rand::{Rng, SeedableRng, seq::SliceRandom};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn an_edited_grid_is_the_grid_that_is_made_so_and_remembers_what_it_was() {
        let mut rng = ChaCha8Rng::seed_from_u64(5);
        let first = Grid::from_kinds(7, 5, |_, _| *CellKind::ALL.choose(&mut rng).unwrap());
        let mut grid = first.clone();
        for _ in 0..200 {
            grid.set(IVec2::new(rng.gen_range(-1..8), rng.gen_range(-1..6)), *CellKind::ALL.choose(&mut rng).unwrap());
            let fresh = Grid::from_kinds(7, 5, |x, y| grid.kind(UVec2::new(x, y).as_ivec2()));
            let read: Grid = serde_json::from_str(&serde_json::to_string(&grid).unwrap()).unwrap();
            for (a, b) in [(&grid, &fresh), (&grid.original(), &first), (&read, &grid), (&read.original(), &first)] {
                assert_eq!((a, a.counts, a.fingerprint), (b, b.counts, b.fingerprint));
            }
            assert_eq!(grid.changes().len(), grid.cells().filter(|&cell| grid.kind(cell) != first.kind(cell)).count());
        }
    }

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
