//! What a route must know of a body: its size, what slows it and what it can get through.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::ai::world::{CELL, CellKind, Clearance, Grid, Passage, TerrainSettings, cells_along};

/// How a body gets about. The default is a small one that nothing slows and every wall stops.
/// Bodies that are alike in this share their searches.
///
/// ```
/// # use {bevy::math::Vec2, topdown_survival::prelude::*};
/// let mesh = NavMesh::bake(&Grid::parse("..#..\n..+..")?);
/// let (from, to) = (Vec2::new(50.0, 50.0), Vec2::new(450.0, 50.0));
/// let guard = Mobility::of(Clearance::for_radius(30.0)).slowed_by(&TerrainSettings::default());
/// assert!(!mesh.connects_for(guard, from, to));
/// assert!(mesh.route_for(guard.through_doors(150.0), from, to).is_some());
/// # Ok::<(), InputError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[must_use]
pub struct Mobility {
    clearance: Clearance,
    /// What a cell of each adds to a walk, in centimetres.
    mud: u16,
    water: u16,
    /// The same in cells, or 0 if it stops the body.
    door: u16,
    weak_wall: u16,
}

impl Mobility {
    /// A body of that size that nothing slows and every wall stops.
    #[inline]
    pub const fn of(clearance: Clearance) -> Self {
        Self { clearance, mud: 0, water: 0, door: 0, weak_wall: 0 }
    }

    /// Mud and water slow it.
    pub fn slowed_by(self, terrain: &TerrainSettings) -> Self {
        let added = |kind| (CELL / terrain.speed_on(kind) - CELL + 0.5) as u16;
        Self { mud: added(CellKind::Mud), water: added(CellKind::Water), ..self }
    }

    /// It gets through a shut door, in the time that it takes to walk `delay` centimetres.
    pub fn through_doors(self, delay: f32) -> Self {
        Self { door: in_cells(delay), ..self }
    }

    /// It gets through a weak wall, in the time that it takes to walk `delay` centimetres.
    pub fn through_weak_walls(self, delay: f32) -> Self {
        Self { weak_wall: in_cells(delay), ..self }
    }

    /// Its size.
    #[inline]
    pub fn clearance(self) -> Clearance {
        self.clearance
    }

    /// A small body that gets through the same things.
    pub(crate) fn as_small(self) -> Self {
        Self { clearance: Clearance::SMALL, ..self }
    }

    #[inline]
    pub(crate) fn can_enter(self, kind: CellKind) -> bool {
        self.cost_of(kind).is_finite()
    }

    /// Without what a level has none of.
    #[inline]
    pub(crate) fn on(self, grid: &Grid) -> Self {
        let kept = |cost: u16, kind| if grid.count(kind) > 0 { cost } else { 0 };
        Self {
            mud: kept(self.mud, CellKind::Mud),
            water: kept(self.water, CellKind::Water),
            door: kept(self.door, CellKind::Door),
            weak_wall: kept(self.weak_wall, CellKind::WeakWall),
            ..self
        }
    }

    /// Whether its quickest route is its shortest.
    #[inline]
    pub(super) fn is_plain(self) -> bool {
        self == Self::of(self.clearance)
    }

    #[inline]
    pub(super) fn passage(self) -> Passage {
        Passage { doors: self.door > 0, weak_walls: self.weak_wall > 0, ..Passage::of(self.clearance) }
    }

    /// What it costs to cross a cell, as a walk over plain floor in centimetres.
    #[inline]
    pub(super) fn cost_of(self, kind: CellKind) -> f32 {
        let shut = |cells: u16| if cells > 0 { f32::from(cells) * CELL } else { f32::INFINITY };
        CELL + match kind {
            CellKind::Floor | CellKind::OpenDoor | CellKind::TallGrass => 0.0,
            CellKind::Wall => f32::INFINITY,
            CellKind::Door => shut(self.door),
            CellKind::WeakWall => shut(self.weak_wall),
            CellKind::Mud => f32::from(self.mud),
            CellKind::Water => f32::from(self.water),
        }
    }

    /// What the worst cell of a block adds to a walk across it. Infinite if the body cannot get through.
    pub(crate) fn delay_in(self, grid: &Grid, block: IVec2) -> f32 {
        grid.block(block, self.clearance.span()).map(|kind| self.cost_of(kind) - CELL).fold(0.0, f32::max)
    }

    /// What it costs to walk a line that no wall blocks.
    pub(crate) fn cost_along(self, grid: &Grid, from: Vec2, to: Vec2) -> f32 {
        let length = from.distance(to);
        if (self.mud, self.water) == (0, 0) || length == 0.0 {
            return length;
        }
        let (mut cost, mut since, mut added) = (length, 0.0, 0);
        for (cell, entered) in cells_along(from, (to - from) / length) {
            cost += (entered.min(length) - since) * f32::from(added) / CELL;
            if entered >= length {
                break;
            }
            since = entered;
            added = match grid.kind(cell) {
                CellKind::Mud => self.mud,
                CellKind::Water => self.water,
                _ => 0,
            };
        }
        cost
    }

    /// Whether the straight line is plainly its best way: it is clear, and short or over nothing slow.
    #[inline]
    pub(crate) fn goes_straight(self, grid: &Grid, from: Vec2, to: Vec2) -> bool {
        grid.floor_for(self.clearance).can_walk(from, to)
            && (from.distance_squared(to) <= CELL * CELL || self.cost_along(grid, from, to) <= from.distance(to) + 1.0)
    }
}

fn in_cells(delay: f32) -> u16 {
    ((delay / CELL + 0.5) as u16).max(1)
}
