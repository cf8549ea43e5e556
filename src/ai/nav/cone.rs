//! The geometry of one cone of straight lines.

use bevy::prelude::*;

use super::{mesh::Placed, tile::split, tiling::cross};

/// The straight lines from `origin` that lie between two directions.
#[derive(Clone, Copy)]
pub(super) struct Cone {
    pub(super) origin: IVec2,
    pub(super) right: IVec2,
    pub(super) left: IVec2,
    /// The route's length from the source to the origin.
    pub(super) distance: f32,
    /// The vertex at the origin.
    pub(super) root: u32,
    pub(super) tile: u16,
    /// The edge of that tile that it enters by, as `4 × triangle + edge`.
    pub(super) entry: u16,
    /// The cone that reached the same triangle before it.
    pub(super) earlier: u32,
}

impl Cone {
    #[inline]
    pub(super) fn holds(&self, offset: IVec2) -> bool {
        (cross(self.right, offset) | cross(offset, self.left)) >= 0
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        cross(self.right, self.left) <= 0
    }

    /// The part between two more directions, which lie in the same half of the plane.
    #[inline]
    pub(super) fn narrowed(self, right: IVec2, left: IVec2) -> Self {
        Self {
            right: if cross(self.right, right) > 0 { right } else { self.right },
            left: if cross(left, self.left) > 0 { left } else { self.left },
            ..self
        }
    }
}

/// The edge that a cone enters by, left end first, relative to the cone's origin.
pub(super) struct Gate {
    pub(super) vertices: [u32; 2],
    pub(super) ends: [IVec2; 2],
}

impl Gate {
    #[inline]
    pub(super) fn of(placed: &Placed, cone: &Cone) -> Self {
        let (triangle, edge) = split(cone.entry);
        let (triangle, corners) = (&placed.tile.triangles[triangle], [edge, (edge + 1) % 3]);
        Self {
            vertices: corners.map(|corner| placed.first_vertex + u32::from(triangle.vertices[corner])),
            ends: corners.map(|corner| triangle.corners[corner] + placed.origin - cone.origin),
        }
    }

    /// The ends of the part that the cone lights.
    #[inline]
    pub(super) fn lit(&self, cone: &Cone) -> [Vec2; 2] {
        let (left, span) = (self.ends[0], self.ends[1] - self.ends[0]);
        let hit = |ray: IVec2| left.as_vec2() + span.as_vec2() * (cross(left, ray) as f32 / cross(ray, span) as f32);
        [hit(cone.left), hit(cone.right)]
    }
}

/// The right and left bounds of the shadow behind a corner, for a line that arrives along `heading`.
#[inline]
pub(super) fn shadow(heading: IVec2, wall: IVec2) -> Option<(IVec2, IVec2)> {
    let (right_face, left_face) = (wall - wall.perp(), wall + wall.perp());
    match (cross(heading, right_face), cross(heading, left_face)) {
        (1.., 0..) => Some((heading, right_face)),
        (..=0, ..0) => Some((left_face, heading)),
        _ => None,
    }
}

/// The length of the shortest line from the origin to `goal` that touches a segment.
pub(super) fn shortest_via(left: Vec2, right: Vec2, mut goal: Vec2) -> f32 {
    let outward = (right - left).perp().normalize_or_zero();
    // A goal on this side of the segment is as far as its mirror image.
    goal -= outward * (2.0 * (goal - left).dot(outward).min(0.0));
    if outward != Vec2::ZERO && right.perp_dot(goal) >= 0.0 && goal.perp_dot(left) >= 0.0 {
        goal.length()
    } else {
        (left.length() + left.distance(goal)).min(right.length() + right.distance(goal))
    }
}
