//! Which floor connects to which: a flood fill of each tile, joined across the seams, so that an
//! edit fills one tile again and not the level.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

use bevy::prelude::*;

use super::{CellKind, Clearance, Grid, SIDES, TILE, Tiles};

const AREA: usize = (TILE * TILE) as usize;
const BLOCKED: u16 = u16::MAX;
/// The most answers that [`Regions::nearest`] keeps.
const REMEMBERED: usize = 4096;

/// What a body can get through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Passage {
    /// The narrowest gap, in cells.
    pub(crate) span: i32,
    pub(crate) doors: bool,
    pub(crate) weak_walls: bool,
}

impl Passage {
    pub(crate) const COUNT: usize = 4 * Clearance::WIDEST_SPAN;

    /// For a body that every wall stops.
    pub(crate) fn of(clearance: Clearance) -> Self {
        Self { span: clearance.span(), doors: false, weak_walls: false }
    }

    /// For tables with a row for each.
    #[inline]
    pub(crate) fn index(self) -> usize {
        4 * (self.span as usize - 1) + 2 * usize::from(self.doors) + usize::from(self.weak_walls)
    }

    fn allows(self, grid: &Grid, block: IVec2) -> bool {
        grid.block(block, self.span).all(|kind| match kind {
            CellKind::Door => self.doors,
            CellKind::WeakWall => self.weak_walls,
            _ => !kind.is_wall(),
        })
    }
}

/// The separate pieces of one tile.
struct Patch {
    pieces: [u16; AREA],
    sizes: Vec<u32>,
}

impl Patch {
    fn of(grid: &Grid, passage: Passage, corner: IVec2) -> Self {
        let mut is_new: [bool; AREA] = std::array::from_fn(|index| passage.allows(grid, corner + within(index)));
        let (mut patch, mut open) = (Self { pieces: [BLOCKED; AREA], sizes: Vec::new() }, Vec::new());
        for seed in 0..AREA {
            let mut size = 0;
            open.extend(std::mem::take(&mut is_new[seed]).then_some(seed));
            while let Some(index) = open.pop() {
                patch.pieces[index] = patch.sizes.len() as u16;
                size += 1;
                let beside = SIDES.map(|side| within(index) + side).into_iter();
                let inside = beside.filter(|cell| cell.min_element() >= 0 && cell.max_element() < TILE).map(index_of);
                open.extend(inside.filter(|&next| std::mem::take(&mut is_new[next])));
            }
            patch.sizes.extend((size > 0).then_some(size));
        }
        patch
    }
}

fn within(index: usize) -> IVec2 {
    IVec2::new(index as i32 % TILE, index as i32 / TILE)
}

#[inline]
fn index_of(cell: IVec2) -> usize {
    (cell.y * TILE + cell.x) as usize
}

/// The separate areas of floor for one [`Passage`]. Blocks connect through sides, never through corners.
pub(crate) struct Regions {
    grid: Grid,
    passage: Passage,
    tiles: Tiles,
    /// Each tile's pieces, and where they start in `regions`.
    patches: Vec<(Arc<Patch>, u32)>,
    /// The region of each piece.
    regions: Vec<u32>,
    /// The number of blocks in each region.
    pub(crate) sizes: Vec<u32>,
    /// A horde that is shut out asks the same question thousands of times.
    nearest: Mutex<BTreeMap<(u32, [i32; 2]), IVec2>>,
}

impl Regions {
    /// For a small body.
    pub(crate) fn of(grid: &Grid) -> Self {
        Self::through(grid, Passage::of(Clearance::SMALL))
    }

    pub(crate) fn through(grid: &Grid, passage: Passage) -> Self {
        let tiles = Tiles::of(grid);
        let patches = (0..tiles.count()).map(|tile| Arc::new(Patch::of(grid, passage, tiles.corner(tile))));
        Self::joined(grid, passage, patches.collect())
    }

    /// For a grid that differs from this one's in the `changed` cells.
    pub(crate) fn edited(&self, grid: &Grid, changed: &[IVec2]) -> Self {
        let mut patches: Vec<_> = self.patches.iter().map(|(patch, _)| patch.clone()).collect();
        for tile in self.tiles.touched_by(changed, self.passage.span, 0) {
            patches[tile] = Arc::new(Patch::of(grid, self.passage, self.tiles.corner(tile)));
        }
        Self::joined(grid, self.passage, patches)
    }

    /// Union-find over the pieces, in which a piece only ever points to an earlier one.
    fn joined(grid: &Grid, passage: Passage, patches: Vec<Arc<Patch>>) -> Self {
        let (tiles, mut parents) = (Tiles::of(grid), Vec::<u32>::new());
        let number = |patch: Arc<Patch>| {
            let first = parents.len() as u32;
            parents.extend(first..first + patch.sizes.len() as u32);
            (patch, first)
        };
        let patches: Vec<_> = patches.into_iter().map(number).collect();
        for (tile, (patch, first)) in patches.iter().enumerate() {
            for side in [IVec2::X, IVec2::Y] {
                let Some((other, others_first)) = tiles.beside(tile, side).map(|tile| &patches[tile]) else { continue };
                let mut last = (BLOCKED, BLOCKED);
                for theirs in (0..TILE).map(|along| side.yx() * along) {
                    let pair = (patch.pieces[index_of(theirs + side * (TILE - 1))], other.pieces[index_of(theirs)]);
                    if std::mem::replace(&mut last, pair) != pair && pair.0 != BLOCKED && pair.1 != BLOCKED {
                        let pieces = [first + u32::from(pair.0), others_first + u32::from(pair.1)];
                        let [a, b] = pieces.map(|piece| root(&mut parents, piece));
                        parents[a.max(b) as usize] = a.min(b);
                    }
                }
            }
        }
        let (mut regions, mut sizes) = (Vec::with_capacity(parents.len()), Vec::new());
        for (&parent, size) in parents.iter().zip(patches.iter().flat_map(|(patch, _)| &patch.sizes)) {
            let region = regions.get(parent as usize).copied().unwrap_or(sizes.len() as u32);
            sizes.resize(sizes.len().max(region as usize + 1), 0);
            sizes[region as usize] += size;
            regions.push(region);
        }
        Self { grid: grid.clone(), passage, tiles, patches, regions, sizes, nearest: default() }
    }

    /// The region of a block, or `None` if it is blocked.
    #[inline]
    pub(crate) fn label(&self, block: IVec2) -> Option<u32> {
        let (tile, within) = self.tiles.holding(block)?;
        let (patch, first) = &self.patches[tile];
        let piece = patch.pieces[index_of(within)];
        (piece != BLOCKED).then(|| self.regions[*first as usize + usize::from(piece)])
    }

    pub(crate) fn cells_of(&self, region: u32) -> impl Iterator<Item = IVec2> {
        self.grid.cells().filter(move |&cell| self.label(cell) == Some(region))
    }

    /// The block of a region that is nearest to `goal` as the crow flies.
    pub(crate) fn nearest(&self, region: u32, goal: IVec2) -> IVec2 {
        let Ok(mut known) = self.nearest.lock() else { return self.find_nearest(region, goal) };
        if known.len() >= REMEMBERED {
            known.clear();
        }
        *known.entry((region, goal.to_array())).or_insert_with(|| self.find_nearest(region, goal))
    }

    fn find_nearest(&self, region: u32, goal: IVec2) -> IVec2 {
        let distance = |block: IVec2| block.as_i64vec2().distance_squared(goal.as_i64vec2());
        let holders = self.patches.iter().enumerate().filter_map(|(tile, (patch, first))| {
            let corner = self.tiles.corner(tile);
            let holds = self.regions[*first as usize..][..patch.sizes.len()].contains(&region);
            holds.then(|| (distance(goal.clamp(corner, corner + TILE - 1)), tile))
        });
        let mut holders: Vec<_> = holders.collect();
        holders.sort_unstable();
        let mut best = (i64::MAX, goal);
        for (at_least, tile) in holders {
            if at_least >= best.0 {
                break;
            }
            for block in (0..AREA).map(|index| self.tiles.corner(tile) + within(index)) {
                if distance(block) < best.0 && self.label(block) == Some(region) {
                    best = (distance(block), block);
                }
            }
        }
        best.1
    }

    /// Open floor near the middle of the largest region, for a level that names no start.
    pub(crate) fn default_start(&self) -> Option<Vec2> {
        let most = self.sizes.iter().max()?;
        let mut labels = self.grid.cells().filter_map(|cell| self.label(cell));
        let largest = labels.find(|&region| self.sizes[region as usize] == *most)?;
        let middle = Grid::cell_at(self.grid.extent() / 2.0);
        let crampedness = |&cell: &IVec2| (self.grid.walls_around(cell).count_ones(), cell.distance_squared(middle));
        self.cells_of(largest).min_by_key(crampedness).map(Grid::centre)
    }
}

fn root(parents: &mut [u32], mut piece: u32) -> u32 {
    while parents[piece as usize] != piece {
        parents[piece as usize] = parents[parents[piece as usize] as usize];
        piece = parents[piece as usize];
    }
    piece
}
