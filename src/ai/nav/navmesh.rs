//! The level as routes know it: a mesh or a roadmap, and regions, for each size of body that has been asked about.

use std::sync::Arc;

use bevy::prelude::*;

use super::{Mobility, bake::Progress, memo::Memo, mesh::SizedMesh};
use crate::ai::world::{CellKind, Clearance, Fixtures, Grid, Passage, Regions, Roadmap};

/// A point that a body cannot stand on is traded for one within this many cells of floor.
const ROOM_SEARCH: usize = 64;

/// The cells that are not as the level made them, as [`Grid::changes`] lists them. With the fixtures, they
/// name a version of the level.
pub(super) type Changes = Arc<[(IVec2, CellKind)]>;

/// Triangles that cover exactly the places where the cells let a body's centre be, and a graph round any obstacles.
/// Clones share them.
///
/// It is baked for small bodies. The triangles for another size are made when they are first needed.
#[derive(Resource, Clone)]
pub struct NavMesh {
    grid: Grid,
    version: Arc<Version>,
}

/// All that an obstacle leaves alone while it moves.
struct Version {
    changes: Changes,
    /// For small bodies, before any change.
    level: Arc<SizedMesh>,
    meshes: Memo<Clearance, Arc<SizedMesh>>,
    roadmaps: Memo<Clearance, Option<Arc<Roadmap>>>,
    regions: Memo<Passage, Regions>,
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
        let version = Version {
            changes: default(),
            level: Arc::new(level),
            meshes: default(),
            roadmaps: default(),
            regions: default(),
        };
        version.meshes.get_or(Clearance::SMALL, || version.level.clone());
        let mesh = Self { grid: grid.original(), version: Arc::new(version) }.updated(grid);
        mesh.regions();
        mesh
    }

    /// The mesh for a grid that has changed. Only the tiles that differ are baked again.
    /// [`NavPlugin`](crate::NavPlugin) does this for you.
    #[must_use]
    pub fn updated(&self, grid: &Grid) -> Self {
        let (old, was) = (&*self.version, &self.grid);
        if was.level_fingerprint() != grid.level_fingerprint() {
            return Self::new(grid, SizedMesh::of_level(&grid.original(), Some(&old.level), 1, &|_, _| {}));
        } else if was.routes_fingerprint() == grid.routes_fingerprint() {
            return Self { grid: grid.clone(), version: self.version.clone() };
        }
        let (mut changed, mut changes, mut meshes) =
            (Vec::new(), old.changes.clone(), old.meshes.map(|_, mesh| mesh.clone()));
        if was.cells_fingerprint() != grid.cells_fingerprint() {
            (changed, changes) = (grid.differences(was), grid.changes().into());
            changed.retain(|&cell| grid.is_wall(cell) || was.is_wall(cell));
            let original = grid.original();
            let is_no_more_open = changes.iter().all(|&(cell, kind)| kind.is_wall() || !original.is_wall(cell));
            meshes = meshes.map(|_, mesh| Arc::new(mesh.edited(grid, &changed, &old.level, is_no_more_open)));
        }
        changed.extend(was.routed().differences(grid.routed(), grid));
        let roadmaps = old.roadmaps.map(|clearance, roadmap| {
            roadmap.as_ref().map_or_else(|| Roadmap::of(grid, clearance), |it| it.edited(grid, &changed)).map(Arc::new)
        });
        let regions = old.regions.map(|passage, regions| {
            regions.edited(grid, roadmap_of(&roadmaps, grid, passage.clearance).cloned(), &changed)
        });
        Self {
            grid: grid.clone(),
            version: Arc::new(Version { changes, level: old.level.clone(), meshes, roadmaps, regions }),
        }
    }

    /// The same level as it was at another time.
    pub(super) fn at_version(&self, changes: &Changes, fixtures: &Fixtures) -> Self {
        if changes == self.changes() {
            return self.updated(&self.grid.clone().with_routed(fixtures));
        }
        let mut grid = self.grid.original().with_routed(fixtures);
        for &(cell, kind) in changes.iter() {
            grid.set(cell, kind);
        }
        self.updated(&grid)
    }

    /// The cells in which routes differ from those of another version.
    pub(super) fn changed_since(&self, changes: &Changes, fixtures: &Fixtures) -> Vec<IVec2> {
        let mut cells = fixtures.differences(self.grid.routed(), &self.grid);
        if !Changes::ptr_eq(changes, self.changes()) {
            let mut all = [&changes[..], &self.changes()[..]].concat();
            all.sort_by_key(|(cell, kind)| (cell.y, cell.x, *kind as u8));
            cells.extend(all.chunk_by(|a, b| a == b).filter(|same| same.len() == 1).map(|one| one[0].0));
            cells.dedup();
        }
        cells
    }

    #[inline]
    pub(crate) fn grid(&self) -> &Grid {
        &self.grid
    }

    pub(super) fn changes(&self) -> &Changes {
        &self.version.changes
    }

    #[inline]
    pub(super) fn sized(&self, clearance: Clearance) -> &Arc<SizedMesh> {
        self.version.meshes.get_or(clearance, || Arc::new(SizedMesh::of_size(self.grid(), clearance)))
    }

    /// Whether such a body's routes are searched over triangles, and so are exact.
    pub(super) fn has_triangles_for(&self, mobility: Mobility) -> bool {
        mobility.is_plain() && !self.grid.needs_roadmap() && !self.grid.has_route_costs()
    }

    #[inline]
    pub(crate) fn roadmap(&self, clearance: Clearance) -> Option<&Arc<Roadmap>> {
        roadmap_of(&self.version.roadmaps, &self.grid, clearance)
    }

    #[inline]
    pub(super) fn regions_through(&self, passage: Passage) -> &Regions {
        self.version
            .regions
            .get_or(passage, || Regions::over(&self.grid, self.roadmap(passage.clearance).cloned(), passage))
    }

    /// For small bodies.
    pub(crate) fn regions(&self) -> &Regions {
        self.regions_through(Passage::of(Clearance::SMALL))
    }

    /// Makes now what routes for such a body would otherwise make when they first need it.
    pub(crate) fn prepare(&self, mobility: Mobility) {
        self.regions_through(mobility.passage());
        if self.has_triangles_for(mobility) {
            self.sized(mobility.clearance());
        }
    }

    /// The sizes of body that it has triangles for so far, smallest first.
    pub fn sizes(&self) -> Vec<Clearance> {
        let mut sizes: Vec<_> = self.version.meshes.iter().map(|(clearance, _)| clearance).collect();
        sizes.sort_unstable();
        sizes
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

    /// Whether both points are on floor, with a way from the first to the second for a small body. In centimetres.
    #[inline]
    pub fn connects(&self, a: Vec2, b: Vec2) -> bool {
        self.regions().leads(self.regions().at(a), self.regions().at(b))
    }

    /// Whether such a body has a way from one point of floor to another. If it is too big to stand on one,
    /// it is enough that it can get within its clearance of it. In centimetres.
    pub fn connects_for(&self, mobility: Mobility, a: Vec2, b: Vec2) -> bool {
        self.ends_for(mobility, a, b).is_some()
    }

    /// Where a route between two points of floor starts and ends, if there is one.
    pub(super) fn ends_for(&self, mobility: Mobility, a: Vec2, b: Vec2) -> Option<[Vec2; 2]> {
        let floor = self.grid.floor_for(mobility.clearance());
        let on_floor = |point: Vec2| {
            point.is_finite()
                && !floor.is_wall(Grid::cell_at(point))
                && !self.grid.has_barrier_across(point, point, 0.0)
        };
        let end = |point: Vec2| on_floor(point).then(|| self.room_at(mobility.clearance(), point)).flatten();
        let ends = [end(a)?, end(b)?];
        self.leads(mobility, ends[0], ends[1]).then_some(ends)
    }

    /// Whether there is a way from one legal place to another.
    #[inline]
    pub(super) fn leads(&self, mobility: Mobility, from: Vec2, to: Vec2) -> bool {
        let regions = self.regions_through(mobility.passage());
        regions.leads(regions.at(from), regions.at(to))
    }

    /// Where a body stands to be at a point, if it can.
    #[inline]
    fn room_at(&self, clearance: Clearance, point: Vec2) -> Option<Vec2> {
        let floor = self.grid.floor_for(clearance);
        let point = floor.nearest_floor(point);
        floor.find_room(point, ROOM_SEARCH).filter(|&room| is_at(clearance, room, point))
    }

    /// A body that is wedged where it does not fit can go nowhere.
    #[inline]
    pub(crate) fn destination(&self, mobility: Mobility, from: Vec2, goal: Vec2) -> Destination {
        let regions = self.regions_through(mobility.passage());
        let Some(home) = regions.at(from).filter(|_| goal.is_finite()) else {
            return Destination { at: from, is_cut_off: true };
        };
        match self.room_at(mobility.clearance(), goal) {
            Some(at) if regions.leads(Some(home), regions.at(at)) => Destination { at, is_cut_off: false },
            _ => Destination { at: regions.nearest(home, goal).unwrap_or(from), is_cut_off: true },
        }
    }

    /// Every floor cell that a small body can walk to from a point, row by row from the bottom.
    pub fn reachable_cells(&self, from: Vec2) -> Vec<IVec2> {
        self.regions().cells_from(self.regions().at(from)).collect()
    }
}

/// Whether a body that stands at `room` covers `point`.
pub(super) fn is_at(clearance: Clearance, room: Vec2, point: Vec2) -> bool {
    (room - point).abs().max_element() <= clearance.cm()
}

#[inline]
fn roadmap_of<'a>(
    known: &'a Memo<Clearance, Option<Arc<Roadmap>>>,
    grid: &Grid,
    clearance: Clearance,
) -> Option<&'a Arc<Roadmap>> {
    grid.needs_roadmap().then(|| known.get_or(clearance, || Roadmap::of(grid, clearance).map(Arc::new)).as_ref())?
}
