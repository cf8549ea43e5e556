//! The ground as a camera sees it, flat or in perspective: a homography between the grid's centimetres and the screen.

use bevy::{math::Affine3A, prelude::*};

use crate::ai::world::GridScale;

/// A camera that sees the horizon is taken to see this far, in centimetres.
const FARTHEST: f32 = 10_000.0;

#[derive(Clone, Copy)]
pub(crate) struct Projection {
    /// To normalised device coordinates, with their divisor.
    pub(crate) from_ground: Mat3,
    /// The ground in the middle of the view, and bounds on all that is in view.
    pub(crate) centre: Vec2,
    pub(crate) area: Rect,
}

impl Projection {
    /// `None` if no ground is in view.
    pub(crate) fn of(clip_from_view: Mat4, camera: Affine3A, scale: &GridScale) -> Option<Self> {
        let column = |point: Vec2, weight: f32| {
            (clip_from_view * Mat4::from(camera.inverse()) * scale.lift(point, 0.0).extend(weight)).xyw()
        };
        let (x, y) = (column(Vec2::X * scale.units_per_cm(), 0.0), column(Vec2::Y * scale.units_per_cm(), 0.0));
        let from_ground = Mat3::from_cols(x, y, column(scale.to_world(Vec2::ZERO), 1.0));
        let ground_at = |ndc: Vec2| {
            let point = from_ground.inverse() * ndc.extend(1.0);
            Some(point.xy() / point.z).filter(|at| point.z > 0.0 && at.is_finite())
        };
        let centre = ground_at(Vec2::ZERO).or(ground_at(Vec2::NEG_Y))?;
        let corners = [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)].map(|corner| ground_at(corner.into()));
        let bounds = corners.into_iter().try_fold(Rect::EMPTY, |area, corner| Some(area.union_point(corner?)));
        Some(Self {
            from_ground,
            centre,
            area: bounds.unwrap_or(Rect::from_center_half_size(centre, Vec2::splat(FARTHEST))),
        })
    }
}

/// The first active camera, and on the XZ plane the first that is not a `Camera2d`.
pub(crate) fn main_camera<'a>(
    cameras: impl Iterator<Item = (Entity, &'a Camera, bool)>,
    scale: &GridScale,
) -> Option<(Entity, &'a Camera)> {
    let active = cameras.filter(|(_, camera, _)| camera.is_active);
    active
        .min_by_key(|(_, camera, is_2d)| (*is_2d == scale.is_on_xz(), camera.order))
        .map(|(entity, camera, _)| (entity, camera))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_camera_that_looks_down_at_a_slant_is_centred_on_what_it_looks_at() {
        let camera =
            Transform::from_xyz(3.0, 10.0, 14.0).looking_at(Vec3::new(3.0, 0.0, 4.0), Vec3::Y).compute_affine();
        let lens = Mat4::perspective_infinite_reverse_rh(0.8, 1.0, 0.1);
        let seen = Projection::of(lens, camera, &GridScale::new(1.0).on_xz()).unwrap();
        assert!(seen.centre.distance(Vec2::new(300.0, 400.0)) < 0.1, "{}", seen.centre);
        // The foot of the view is 45° + 0.4 rad below the horizon.
        let nearest = 1400.0 - 1000.0 / (std::f32::consts::FRAC_PI_4 + 0.4).tan();
        assert!((seen.area.max.y - nearest).abs() < 0.5, "{:?}", seen.area);
    }
}
