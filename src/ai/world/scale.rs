//! Where the grid lies in a host's world, and how large.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{CELL, Grid};

/// Your own cell size and origin, as a resource. Without one, a world unit is a centimetre and the
/// grid begins at zero.
///
/// What you tell the AI and what it tells you is in world units: `Transform`s, spawn points, orders,
/// noises, pushes, [`Nearby`](crate::Nearby), events and desired velocities. Its own data stays in
/// centimetres, 100 to a cell: kinds, settings, [`Body`](crate::Body), [`Intent`](crate::Intent),
/// [`Grid`], [`NavMesh`](crate::NavMesh), and what styles, actions and decisions see. So the built-in
/// kinds suit any scale.
///
/// ```
/// # use {bevy::math::{IVec2, Vec2}, topdown_survival::prelude::*};
/// let scale = GridScale::new(16.0).centred(&Grid::from_fn(40, 20, |_, _| false));
/// assert_eq!(scale.centre(IVec2::ZERO), Vec2::new(-312.0, -152.0));
/// ```
#[derive(Resource, Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Resource)]
pub struct GridScale {
    cell_size: f32,
    origin: Vec2,
    #[serde(default)]
    is_on_xz: bool,
}

impl Default for GridScale {
    fn default() -> Self {
        Self::new(CELL)
    }
}

impl GridScale {
    /// Cells that are `cell_size` world units wide, with the grid's bottom-left corner at zero.
    ///
    /// # Panics
    /// If the size is not a finite number above zero.
    pub fn new(cell_size: f32) -> Self {
        assert!(
            cell_size.is_finite() && cell_size > 0.0,
            "a cell's size is a finite number above zero, not {cell_size}"
        );
        Self { cell_size, origin: Vec2::ZERO, is_on_xz: false }
    }

    /// With the grid's bottom-left corner at `origin`.
    pub fn with_origin(self, origin: Vec2) -> Self {
        Self { origin, ..self }
    }

    /// For a 3D game whose ground is the XZ plane. A point of the world is then `translation.xz()`, and heights are yours.
    pub fn on_xz(self) -> Self {
        Self { is_on_xz: true, ..self }
    }

    /// With the middle of this grid at zero.
    pub fn centred(self, grid: &Grid) -> Self {
        self.with_origin(UVec2::new(grid.width(), grid.height()).as_vec2() * self.cell_size / -2.0)
    }

    /// The side of a cell, in world units.
    pub fn cell_size(&self) -> f32 {
        self.cell_size
    }

    /// World units for each centimetre. Multiply a length or a velocity by it.
    #[inline]
    pub fn units_per_cm(&self) -> f32 {
        self.cell_size / CELL
    }

    /// A point of the world, in the grid's centimetres.
    #[inline]
    pub fn to_cm(&self, point: Vec2) -> Vec2 {
        (point - self.origin) * (CELL / self.cell_size)
    }

    /// A point in the grid's centimetres, in the world.
    #[inline]
    pub fn to_world(&self, point: Vec2) -> Vec2 {
        point * self.units_per_cm() + self.origin
    }

    /// A place in three dimensions, as a point of the world.
    #[inline]
    pub fn flatten(&self, place: Vec3) -> Vec2 {
        if self.is_on_xz { place.xz() } else { place.xy() }
    }

    /// A point of the world, as a place in three dimensions. The height is y on the XZ plane, and else z.
    #[inline]
    pub fn lift(&self, point: Vec2, height: f32) -> Vec3 {
        if self.is_on_xz { point.extend(height).xzy() } else { point.extend(height) }
    }

    /// A place at the same height, over another point of the world.
    #[inline]
    pub(crate) fn moved_to(&self, place: Vec3, point: Vec2) -> Vec3 {
        self.lift(point, if self.is_on_xz { place.y } else { place.z })
    }

    pub(crate) fn is_on_xz(&self) -> bool {
        self.is_on_xz
    }

    /// The cell that holds a point of the world.
    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        Grid::cell_at(self.to_cm(point))
    }

    /// The middle of a cell, in the world.
    pub fn centre(&self, cell: IVec2) -> Vec2 {
        (cell.as_vec2() + 0.5) * self.cell_size + self.origin
    }
}
