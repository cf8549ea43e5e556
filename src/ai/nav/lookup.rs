//! Brings what lookups in a field will read into the cache.
//!
//! A lookup follows half a dozen pointers through memory that the rest of the tick has pushed out, and
//! waits for each. Many that are begun together, with no branch to mispredict, wait only once.

use bevy::prelude::*;

use super::{mesh::SizedMesh, wavefront::Wavefront};
use crate::ai::math::prefetch;

/// A lookup in a flow field that is about to be made.
#[derive(Clone, Copy)]
pub(crate) struct Lookup<'a> {
    pub(super) mesh: &'a SizedMesh,
    pub(super) wavefront: &'a Wavefront,
    pub(super) point: IVec2,
}

impl Lookup<'_> {
    #[inline]
    pub(crate) fn prefetch(self) -> Option<()> {
        let placed = &self.mesh.tiles[self.mesh.tile_at(self.point)?];
        let near = placed.tile.triangles_near(self.point - placed.origin);
        // Few cells have more than two.
        for &triangle in [near.first()?, near.last()?] {
            prefetch(&placed.tile.triangles[usize::from(triangle)]);
            self.wavefront.prefetch_cones(placed.first_triangle + u32::from(triangle));
        }
        Some(())
    }
}
