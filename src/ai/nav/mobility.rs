//! What a route must know of a body: its size, what slows it and what it can get through.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::ai::world::{CELL, CellKind, Clearance, Grid, Link, Passage, TerrainSettings, cells_along};

/// A link's time counts as a walk at this speed, in cm/s, unless the body's own is given.
const USUAL_SPEED: u16 = 300;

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
    /// The same for a locked door that one of its keys fits, and a bit for each of those.
    #[serde(default)]
    locked_door: u16,
    #[serde(default)]
    keys: u32,
    /// In cm/s, or 0 for the usual.
    #[serde(default)]
    speed: u16,
}

impl Mobility {
    /// A body of that size that nothing slows and every wall stops.
    #[inline]
    pub const fn of(clearance: Clearance) -> Self {
        Self { clearance, mud: 0, water: 0, door: 0, weak_wall: 0, locked_door: 0, keys: 0, speed: 0 }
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

    /// It gets through the doors of this level that these keys fit, in the time that it takes to walk `delay` centimetres.
    pub fn with_keys(self, grid: &Grid, keys: impl IntoIterator<Item = impl AsRef<str>>, delay: f32) -> Self {
        let keys = keys.into_iter().fold(0, |bits, key| bits | grid.key_bit(key.as_ref()));
        Self { keys, locked_door: if keys == 0 { 0 } else { in_cells(delay) }, ..self }
    }

    /// The time that a link takes counts as a walk at this speed, in cm/s. Without this, 300.
    pub fn at_speed(self, speed: f32) -> Self {
        Self { speed: Some((speed as u16).max(1)).filter(|&speed| speed != USUAL_SPEED).unwrap_or(0), ..self }
    }

    /// Its size.
    #[inline]
    pub fn clearance(self) -> Clearance {
        self.clearance
    }

    /// A small body that gets through the same things.
    pub(crate) fn as_small(self) -> Self {
        Self { clearance: self.clearance.as_small(), ..self }
    }

    #[inline]
    pub(crate) fn can_enter(self, grid: &Grid, cell: IVec2) -> bool {
        self.cost_at(grid, cell).is_finite()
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
            locked_door: kept(self.locked_door, CellKind::Door),
            keys: if grid.count(CellKind::Door) > 0 { self.keys } else { 0 },
            speed: if grid.links().is_empty() { 0 } else { self.speed },
            clearance: self.clearance.on(grid),
        }
    }

    /// Whether every cell that it can enter costs the same.
    #[inline]
    pub(super) fn is_plain(self) -> bool {
        self == Self::of(self.clearance)
    }

    #[inline]
    pub(super) fn passage(self) -> Passage {
        Passage { clearance: self.clearance, doors: self.door > 0, weak_walls: self.weak_wall > 0, keys: self.keys }
    }

    /// What it costs to cross a cell, as a walk over plain floor in centimetres.
    #[inline]
    pub(super) fn cost_at(self, grid: &Grid, cell: IVec2) -> f32 {
        let kind = grid.kind(cell);
        let cost = match (kind == CellKind::Door).then(|| grid.lock_on(cell)).flatten() {
            Some(key) if self.keys & grid.key_bit(key) != 0 => CELL + shut(self.locked_door),
            Some(_) => f32::INFINITY,
            None => self.cost_of(kind),
        };
        cost + grid.added_cost(cell)
    }

    /// The same where there is no lock and no route cost.
    #[inline]
    pub(super) fn cost_of(self, kind: CellKind) -> f32 {
        CELL + match kind {
            CellKind::Floor | CellKind::OpenDoor | CellKind::TallGrass | CellKind::Smoke => 0.0,
            CellKind::Pit if self.clearance.flies() => 0.0,
            CellKind::Wall | CellKind::Window | CellKind::Pit => f32::INFINITY,
            CellKind::Door => shut(self.door),
            CellKind::WeakWall => shut(self.weak_wall),
            CellKind::Mud => f32::from(self.mud),
            CellKind::Water => f32::from(self.water),
        }
    }

    /// What the worst cell of a block adds to a walk across it. Infinite if the body cannot get through.
    pub(crate) fn delay_in(self, grid: &Grid, block: IVec2) -> f32 {
        self.cells_of(block).map(|cell| self.cost_at(grid, cell) - CELL).fold(0.0, f32::max)
    }

    #[inline]
    pub(super) fn cells_of(self, block: IVec2) -> impl Iterator<Item = IVec2> {
        let span = self.clearance.span();
        (0..span).flat_map(move |y| (0..span).map(move |x| block + IVec2::new(x, y)))
    }

    /// The walk that takes as long as a link.
    pub(super) fn cost_of_link(self, link: &Link) -> f32 {
        link.seconds * f32::from(if self.speed == 0 { USUAL_SPEED } else { self.speed })
    }

    /// What it costs to walk a line that no wall blocks.
    pub(crate) fn cost_along(self, grid: &Grid, from: Vec2, to: Vec2) -> f32 {
        let length = from.distance(to);
        if ((self.mud, self.water) == (0, 0) && !grid.has_route_costs()) || length == 0.0 {
            return length;
        }
        let (mut cost, mut since, mut added) = (length, 0.0, 0.0);
        for (cell, entered) in cells_along(from, (to - from) / length) {
            cost += (entered.min(length) - since) * added / CELL;
            if entered >= length {
                break;
            }
            since = entered;
            added = grid.added_cost(cell)
                + f32::from(match grid.kind(cell) {
                    CellKind::Mud => self.mud,
                    CellKind::Water => self.water,
                    _ => 0,
                });
        }
        cost
    }

    /// Whether the straight line is plainly its best way: it is clear, and short or over nothing slow, and no link is quicker.
    #[inline]
    pub(crate) fn goes_straight(self, grid: &Grid, from: Vec2, to: Vec2) -> bool {
        let length = from.distance(to);
        let is_quicker =
            |link: Link| from.distance(link.from) + self.cost_of_link(&link) + link.to.distance(to) < length;
        grid.floor_for(self.clearance).can_walk(from, to)
            && (length <= CELL
                || (self.cost_along(grid, from, to) <= length + 1.0 && !grid.link_ways().any(is_quicker)))
    }
}

fn shut(cells: u16) -> f32 {
    if cells > 0 { f32::from(cells) * CELL } else { f32::INFINITY }
}

fn in_cells(delay: f32) -> u16 {
    ((delay / CELL + 0.5) as u16).max(1)
}
