//! The level as routes know it: a mesh and regions for each size of body that has been asked about.

use std::sync::{Arc, OnceLock};

use bevy::prelude::*;

use super::{Mobility, bake::Progress, mesh::SizedMesh};
use crate::ai::world::{CellKind, Clearance, Grid, Passage, Regions};

/// A point that a body cannot stand on is traded for one within this many cells of floor.
const ROOM_SEARCH: usize = 64;

/// The cells that are not as the level made them, as [`Grid::changes`] lists them. They name a
/// version of the level.
pub(super) type Changes = Arc<[(IVec2, CellKind)]>;

/// Triangles that cover exactly the places where a body's centre may be. Clones share them.
///
/// It is baked for small bodies. The triangles for another size are made when they are first needed.
#[derive(Resource, Clone)]
pub struct NavMesh(Arc<Version>);

struct Version {
    grid: Grid,
    changes: Changes,
    /// For small bodies, before any change.
    level: Arc<SizedMesh>,
    meshes: [OnceLock<Arc<SizedMesh>>; Clearance::CLASSES],
    regions: [OnceLock<Regions>; Passage::COUNT],
}

/// Where a body that makes for a goal can really go.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Destination {
    pub(crate) at: Vec2,
    /// There is no way to the goal, and this is the nearest place that there is a way to.
    pub(crate) is_cut_off: bool,
}

impl NavMesh {
    /// Bakes the mesh for a grid. [`NavPlugin`](crate::NavPlugin) does this for you.
    pub fn bake(grid: &Grid) -> Self {
        Self::bake_with_progress(grid, 1, &|_, _| {})
    }

    /// `progress` gets the number of tiles done and the total.
    pub(crate) fn bake_with_progress(grid: &Grid, threads: usize, progress: Progress) -> Self {
        Self::new(grid, SizedMesh::of_level(&grid.original(), None, threads, progress))
    }

    fn new(grid: &Grid, level: SizedMesh) -> Self {
        let (level, meshes, regions) =
            (Arc::new(level), [const { OnceLock::new() }; _], [const { OnceLock::new() }; _]);
        let version = Version { grid: grid.original(), changes: default(), level, meshes, regions };
        version.meshes[Clearance::SMALL.class()].get_or_init(|| version.level.clone());
        let mesh = Self(Arc::new(version)).updated(grid);
        mesh.regions();
        mesh
    }

    /// The mesh for a grid that has changed. Only the tiles that differ are baked again.
    /// [`NavPlugin`](crate::NavPlugin) does this for you.
    #[must_use]
    pub fn updated(&self, grid: &Grid) -> Self {
        let old = &*self.0;
        if old.grid.level_fingerprint() != grid.level_fingerprint() {
            return Self::new(grid, SizedMesh::of_level(&grid.original(), Some(&old.level), 1, &|_, _| {}));
        } else if old.grid.fingerprint() == grid.fingerprint() {
            return self.clone();
        }
        let mut changed = grid.differences(&old.grid);
        changed.retain(|&cell| grid.is_wall(cell) || old.grid.is_wall(cell));
        let (changes, original) = (grid.changes(), grid.original());
        let is_no_more_open = changes.iter().all(|&(cell, kind)| kind.is_wall() || !original.is_wall(cell));
        let mesh = |mesh: &Arc<SizedMesh>| Arc::new(mesh.edited(grid, &changed, &old.level, is_no_more_open));
        Self(Arc::new(Version {
            grid: grid.clone(),
            changes: changes.into(),
            level: old.level.clone(),
            meshes: carried_over(&old.meshes, mesh),
            regions: carried_over(&old.regions, |regions| regions.edited(grid, &changed)),
        }))
    }

    /// The same level as it was at another time.
    pub(super) fn at_version(&self, changes: &Changes) -> Self {
        if *changes == self.0.changes {
            return self.clone();
        }
        let mut grid = self.grid().original();
        for &(cell, kind) in changes.iter() {
            grid.set(cell, kind);
        }
        self.updated(&grid)
    }

    pub(crate) fn grid(&self) -> &Grid {
        &self.0.grid
    }

    pub(super) fn changes(&self) -> &Changes {
        &self.0.changes
    }

    #[inline]
    pub(super) fn sized(&self, clearance: Clearance) -> &Arc<SizedMesh> {
        self.0.meshes[clearance.class()].get_or_init(|| Arc::new(SizedMesh::of_size(self.grid(), clearance)))
    }

    #[inline]
    fn regions_through(&self, passage: Passage) -> &Regions {
        self.0.regions[passage.index()].get_or_init(|| Regions::through(self.grid(), passage))
    }

    /// For small bodies.
    pub(crate) fn regions(&self) -> &Regions {
        self.regions_through(Passage::of(Clearance::SMALL))
    }

    /// Makes now what routes for such a body would otherwise make when they first need it.
    pub(crate) fn prepare(&self, mobility: Mobility) {
        self.regions_through(mobility.passage());
        if mobility.is_plain() {
            self.sized(mobility.clearance());
        }
    }

    /// The sizes of body that it has triangles for so far, smallest first.
    pub fn sizes(&self) -> Vec<Clearance> {
        self.0.meshes.iter().filter_map(|mesh| Some(mesh.get()?.clearance())).collect()
    }

    pub(crate) fn repaired_tiles(&self) -> usize {
        self.sized(Clearance::SMALL).tiles.iter().filter(|placed| placed.tile.is_repaired).count()
    }

    pub(crate) fn triangle_count(&self) -> usize {
        self.sized(Clearance::SMALL).triangle_count
    }

    pub(crate) fn piece_count(&self) -> usize {
        self.sized(Clearance::SMALL).piece_count()
    }

    /// The triangles for one size that lie in an area, and some round it.
    pub(crate) fn triangles_near(&self, clearance: Clearance, area: Rect) -> impl Iterator<Item = [Vec2; 3]> {
        self.sized(clearance).triangles_near(area)
    }

    /// Whether both points are on floor, with a way between them for a small body.
    #[inline]
    pub fn connects(&self, a: Vec2, b: Vec2) -> bool {
        let [a, b] = [a, b].map(|point| self.regions().label(Grid::cell_at(point)));
        a.is_some() && a == b
    }

    /// Whether such a body has a way between two points of floor. If it is too big to stand on one,
    /// it is enough that it can get within its clearance of it.
    pub fn connects_for(&self, mobility: Mobility, a: Vec2, b: Vec2) -> bool {
        self.ends_for(mobility, a, b).is_some()
    }

    /// Where a route between two points of floor starts and ends, if there is one.
    pub(super) fn ends_for(&self, mobility: Mobility, a: Vec2, b: Vec2) -> Option<[Vec2; 2]> {
        let on_floor = |point: Vec2| point.is_finite() && !self.grid().is_wall(Grid::cell_at(point));
        let end = |point: Vec2| on_floor(point).then(|| self.room_at(mobility.clearance(), point)).flatten();
        let ends = [end(a)?, end(b)?];
        (self.region_at(mobility, ends[0]) == self.region_at(mobility, ends[1])).then_some(ends)
    }

    /// For a legal place.
    #[inline]
    pub(super) fn region_at(&self, mobility: Mobility, place: Vec2) -> Option<u32> {
        self.regions_through(mobility.passage()).label(self.grid().floor_for(mobility.clearance()).block_at(place))
    }

    /// Where a body stands to be at a point, if it can.
    #[inline]
    fn room_at(&self, clearance: Clearance, point: Vec2) -> Option<Vec2> {
        let point = self.grid().nearest_floor(point);
        let room = self.grid().floor_for(clearance).find_room(point, ROOM_SEARCH);
        room.filter(|&room| is_at(clearance, room, point))
    }

    /// A body that is wedged where it does not fit can go nowhere.
    #[inline]
    pub(crate) fn destination(&self, mobility: Mobility, from: Vec2, goal: Vec2) -> Destination {
        let Some(home) = self.region_at(mobility, from).filter(|_| goal.is_finite()) else {
            return Destination { at: from, is_cut_off: true };
        };
        match self.room_at(mobility.clearance(), goal) {
            Some(at) if self.region_at(mobility, at) == Some(home) => Destination { at, is_cut_off: false },
            _ => {
                let floor = self.grid().floor_for(mobility.clearance());
                let block = self.regions_through(mobility.passage()).nearest(home, floor.block_at(goal));
                Destination { at: floor.nearest_in(block, goal), is_cut_off: true }
            }
        }
    }

    /// Every floor cell that a small body can walk to from a point, row by row from the bottom.
    pub fn reachable_cells(&self, from: Vec2) -> Vec<IVec2> {
        let region = self.regions().label(Grid::cell_at(from));
        region.map(|region| self.regions().cells_of(region).collect()).unwrap_or_default()
    }
}

/// Whether a body that stands at `room` covers `point`.
pub(super) fn is_at(clearance: Clearance, room: Vec2, point: Vec2) -> bool {
    (room - point).abs().max_element() <= clearance.cm()
}

fn carried_over<T, const N: usize>(old: &[OnceLock<T>; N], edit: impl Fn(&T) -> T) -> [OnceLock<T>; N] {
    old.each_ref().map(|old| old.get().map_or_else(OnceLock::new, |old| edit(old).into()))
}
