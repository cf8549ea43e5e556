//! Which floor connects to which: a flood fill of each tile, joined across the seams, so that an
//! edit fills one tile again and not the level. Near obstacles, the fill follows the [`Roadmap`].

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, Mutex},
};

use bevy::prelude::*;

use super::{CellKind, Clearance, Grid, Node, Roadmap, SIDES, TILE, Tiles};

const AREA: usize = (TILE * TILE) as usize;
const BLOCKED: u16 = u16::MAX;
/// The most answers that [`Regions::nearest`] keeps.
const REMEMBERED: usize = 4096;

/// What a body can get through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Passage {
    pub(crate) clearance: Clearance,
    pub(crate) doors: bool,
    pub(crate) weak_walls: bool,
    /// A bit for each key that it has.
    pub(crate) keys: u32,
}

impl Passage {
    /// For a body that every wall stops.
    pub(crate) fn of(clearance: Clearance) -> Self {
        Self { clearance, doors: false, weak_walls: false, keys: 0 }
    }

    fn allows(self, grid: &Grid, block: IVec2) -> bool {
        let span = self.clearance.span();
        let gets_through = |cell: IVec2| match grid.kind(cell) {
            CellKind::Door => grid.lock_on(cell).map_or(self.doors, |key| self.keys & grid.key_bit(key) != 0),
            CellKind::WeakWall => self.weak_walls,
            kind => !kind.stops(self.clearance.flies()),
        };
        !grid.floor_for(self.clearance).is_blocked(block)
            || (0..span).all(|y| (0..span).all(|x| gets_through(block + IVec2::new(x, y))))
    }
}

/// The separate pieces of one tile.
struct Patch {
    /// Of each block that no obstacle touches.
    pieces: [u16; AREA],
    sizes: Vec<u32>,
    /// Of each node in the other blocks, and the nodes outside its piece that a piece has edges to.
    nodes: BTreeMap<Node, u16>,
    joins: Vec<(u16, Node)>,
}

impl Patch {
    fn of(grid: &Grid, roadmap: Option<&Roadmap>, passage: Passage, corner: IVec2) -> Self {
        let is_touched = |index: usize| roadmap.is_some_and(|roadmap| roadmap.is_touched(corner + within(index)));
        let is_allowed = |index: usize| passage.allows(grid, corner + within(index));
        let mut is_new: [bool; AREA] = std::array::from_fn(|index| !is_touched(index) && is_allowed(index));
        let (mut patch, mut open) =
            (Self { pieces: [BLOCKED; AREA], sizes: Vec::new(), nodes: default(), joins: Vec::new() }, Vec::new());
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
        if let Some(roadmap) = roadmap {
            let touched = (0..AREA).filter(|&index| is_touched(index) && is_allowed(index));
            let nodes = touched.flat_map(|index| roadmap.stops_in(corner + within(index)));
            patch.nodes = nodes.map(|(node, _)| (node, BLOCKED)).collect();
            patch.fill_nodes(roadmap, corner);
        }
        patch
    }

    fn fill_nodes(&mut self, roadmap: &Roadmap, corner: IVec2) {
        for seed in self.nodes.keys().copied().collect::<Vec<_>>() {
            let (piece, mut joined) = (self.sizes.len() as u16, Vec::new());
            let mut open = Vec::from_iter((self.nodes[&seed] == BLOCKED).then_some(seed));
            self.sizes.extend(open.iter().map(|_| 0));
            open.iter().for_each(|&seed| _ = self.nodes.insert(seed, piece));
            while let Some(node) = open.pop() {
                for &(next, _) in roadmap.edges(node).unwrap_or_default() {
                    let block = next.block() - corner;
                    let is_inside = block.min_element() >= 0 && block.max_element() < TILE;
                    match is_inside.then(|| self.pieces[index_of(block)]) {
                        None => self.joins.push((piece, next)),
                        Some(BLOCKED) => {
                            let own = self.nodes.get_mut(&next).filter(|own| **own == BLOCKED);
                            open.extend(own.map(|own| *own = piece).map(|()| next));
                        }
                        Some(theirs) if !joined.contains(&theirs) => {
                            joined.push(theirs);
                            self.joins.push((piece, next));
                        }
                        Some(_) => {}
                    }
                }
            }
        }
        self.joins.sort_unstable();
        self.joins.dedup();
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
    roadmap: Option<Arc<Roadmap>>,
    tiles: Tiles,
    /// Each tile's pieces, and where they start in `regions`.
    patches: Vec<(Arc<Patch>, u32)>,
    /// The region of each piece.
    regions: Vec<u32>,
    /// The number of blocks in each region that no obstacle touches.
    pub(crate) sizes: Vec<u32>,
    /// Each region with each other that one-way links lead to from it, in order.
    leads: Vec<(u32, u32)>,
    /// A horde that is shut out asks the same question thousands of times.
    nearest: Mutex<BTreeMap<RegionAndCell, Option<Node>>>,
}

type RegionAndCell = (u32, [i32; 2]);

impl Regions {
    /// For a small body.
    pub(crate) fn of(grid: &Grid) -> Self {
        Self::through(grid, Passage::of(Clearance::SMALL))
    }

    pub(crate) fn through(grid: &Grid, passage: Passage) -> Self {
        Self::over(grid, Roadmap::of(grid, passage.clearance).map(Arc::new), passage)
    }

    /// With the level's roadmap for that size.
    pub(crate) fn over(grid: &Grid, roadmap: Option<Arc<Roadmap>>, passage: Passage) -> Self {
        let tiles = Tiles::of(grid);
        let patch = |tile| Arc::new(Patch::of(grid, roadmap.as_deref(), passage, tiles.corner(tile)));
        let patches = (0..tiles.count()).map(patch).collect();
        Self::joined(grid, roadmap, passage, patches)
    }

    /// For a grid that differs from this one's in the `changed` cells.
    pub(crate) fn edited(&self, grid: &Grid, roadmap: Option<Arc<Roadmap>>, changed: &[IVec2]) -> Self {
        let mut patches: Vec<_> = self.patches.iter().map(|(patch, _)| patch.clone()).collect();
        let (clearance, had_roadmap) = (self.passage.clearance, self.roadmap.is_some() || roadmap.is_some());
        // The end of a link may have moved as far again.
        let border = if had_roadmap { Roadmap::reach(clearance) + clearance.span() + 1 } else { 0 };
        for tile in self.tiles.touched_by(changed, clearance.span(), border) {
            patches[tile] = Arc::new(Patch::of(grid, roadmap.as_deref(), self.passage, self.tiles.corner(tile)));
        }
        Self::joined(grid, roadmap, self.passage, patches)
    }

    /// Union-find over the pieces, in which a piece only ever points to an earlier one.
    fn joined(grid: &Grid, roadmap: Option<Arc<Roadmap>>, passage: Passage, patches: Vec<Arc<Patch>>) -> Self {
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
                        unite(&mut parents, [first + u32::from(pair.0), others_first + u32::from(pair.1)]);
                    }
                }
            }
            for &(piece, node) in &patch.joins {
                piece_of(tiles, &patches, node)
                    .into_iter()
                    .for_each(|other| unite(&mut parents, [first + u32::from(piece), other]));
            }
        }
        let mut one_way = Vec::new();
        for (link, (end, _)) in grid.links().iter().zip(grid.link_ends().step_by(2)) {
            let piece_at = |end| piece_of(tiles, &patches, roadmap.as_ref()?.stop_of(end)?.0);
            match piece_at(end).zip(piece_at(end.other())) {
                Some(pieces) if link.is_one_way => one_way.push(pieces),
                pieces => pieces.into_iter().for_each(|pieces| unite(&mut parents, pieces.into())),
            }
        }
        let (mut regions, mut sizes) = (Vec::with_capacity(parents.len()), Vec::new());
        for (&parent, size) in parents.iter().zip(patches.iter().flat_map(|(patch, _)| &patch.sizes)) {
            let region = regions.get(parent as usize).copied().unwrap_or(sizes.len() as u32);
            sizes.resize(sizes.len().max(region as usize + 1), 0);
            sizes[region as usize] += size;
            regions.push(region);
        }
        let leads =
            closure(one_way.into_iter().map(|(from, to)| (regions[from as usize], regions[to as usize])).collect());
        Self { grid: grid.clone(), passage, roadmap, tiles, patches, regions, sizes, leads, nearest: default() }
    }

    #[inline]
    fn label(&self, node: Node) -> Option<u32> {
        piece_of(self.tiles, &self.patches, node).map(|piece| self.regions[piece as usize])
    }

    /// The region of a place, or `None` if its block is blocked.
    #[inline]
    pub(crate) fn at(&self, place: Vec2) -> Option<u32> {
        let block = self.grid.floor_for(self.passage.clearance).block_at(place);
        match self.roadmap.as_ref().filter(|roadmap| roadmap.is_touched(block)) {
            Some(roadmap) => self.label(roadmap.anchor(place)?.0),
            None => self.label(self.grid.index(block).map(|_| Node::of(block))?),
        }
    }

    /// Whether there is a way from one region to another.
    #[inline]
    pub(crate) fn leads(&self, from: Option<u32>, to: Option<u32>) -> bool {
        from.zip(to).is_some_and(|pair| pair.0 == pair.1 || self.leads.binary_search(&pair).is_ok())
    }

    /// The blocks whose middles there is a way to from a region.
    pub(crate) fn cells_from(&self, region: Option<u32>) -> impl Iterator<Item = IVec2> {
        let floor = self.grid.floor_for(self.passage.clearance);
        self.grid.cells().filter(move |&block| {
            let centre = floor.centre(block);
            floor.passes_barriers(centre, centre) && self.leads(region, self.at(centre))
        })
    }

    /// The place in a region that is nearest to `goal` as the crow flies.
    pub(crate) fn nearest(&self, region: u32, goal: Vec2) -> Option<Vec2> {
        let floor = self.grid.floor_for(self.passage.clearance);
        let (block, mut known) = (floor.block_at(goal), self.nearest.lock().ok()?);
        if known.len() >= REMEMBERED {
            known.clear();
        }
        let node = (*known.entry((region, block.to_array())).or_insert_with(|| self.find_nearest(region, block)))?;
        let roadmap = self.roadmap.as_ref().filter(|roadmap| roadmap.is_touched(node.block()));
        Some(roadmap.map_or_else(|| floor.nearest_in(node.block(), goal), |roadmap| roadmap.place(node)))
    }

    fn find_nearest(&self, region: u32, goal: IVec2) -> Option<Node> {
        let distance = |block: IVec2| block.as_i64vec2().distance_squared(goal.as_i64vec2());
        let holders = self.patches.iter().enumerate().filter_map(|(tile, (patch, first))| {
            let corner = self.tiles.corner(tile);
            let holds = self.regions[*first as usize..][..patch.sizes.len()].contains(&region);
            holds.then(|| (distance(goal.clamp(corner, corner + TILE - 1)), tile))
        });
        let mut holders: Vec<_> = holders.collect();
        holders.sort_unstable();
        let mut best = (i64::MAX, None);
        for (at_least, tile) in holders {
            if at_least >= best.0 {
                break;
            }
            let blocks = (0..AREA).map(|index| self.tiles.corner(tile) + within(index)).map(Node::of);
            for node in blocks.chain(self.patches[tile].0.nodes.keys().copied()) {
                if distance(node.block()) < best.0 && self.label(node) == Some(region) {
                    best = (distance(node.block()), Some(node));
                }
            }
        }
        best.1
    }

    /// Open floor near the middle of the largest region, for a level that names no start.
    pub(crate) fn default_start(&self) -> Option<Vec2> {
        let most = self.sizes.iter().max()?;
        let mut labels = self.grid.cells().filter_map(|cell| self.label(Node::of(cell)));
        let largest = labels.find(|&region| self.sizes[region as usize] == *most)?;
        let middle = Grid::cell_at(self.grid.extent() / 2.0);
        let crampedness = |&cell: &IVec2| (self.grid.walls_around(cell).count_ones(), cell.distance_squared(middle));
        let cells = self.cells_from(Some(largest)).filter(|&cell| self.at(Grid::centre(cell)) == Some(largest));
        cells.min_by_key(crampedness).map(Grid::centre)
    }
}

#[inline]
fn piece_of(tiles: Tiles, patches: &[(Arc<Patch>, u32)], node: Node) -> Option<u32> {
    let (tile, within) = tiles.holding(node.block())?;
    let (patch, first) = &patches[tile];
    let piece = Some(patch.pieces[index_of(within)]).filter(|&piece| piece != BLOCKED);
    piece.or_else(|| patch.nodes.get(&node).copied()).map(|piece| first + u32::from(piece))
}

fn unite(parents: &mut [u32], pieces: [u32; 2]) {
    let [a, b] = pieces.map(|piece| root(parents, piece));
    parents[a.max(b) as usize] = a.min(b);
}

/// Every pair that a chain of `steps` leads between, in order.
fn closure(steps: BTreeSet<(u32, u32)>) -> Vec<(u32, u32)> {
    let (mut open, mut pairs) = (Vec::from_iter(steps.iter().copied()), steps.clone());
    while let Some((from, by)) = open.pop() {
        let onward = steps.range((by, 0)..=(by, u32::MAX)).map(|&(_, to)| (from, to));
        open.extend(onward.filter(|&pair| pairs.insert(pair)));
    }
    pairs.into_iter().collect()
}

fn root(parents: &mut [u32], mut piece: u32) -> u32 {
    while parents[piece as usize] != piece {
        parents[piece as usize] = parents[parents[piece as usize] as usize];
        piece = parents[piece as usize];
    }
    piece
}
