//! Borrows a host's camera to show an enemy. Only its `GlobalTransform` is shifted, from when that has been worked out
//! until the next frame begins, so the host's own systems see nothing of it.

use bevy::{math::Affine3A, prelude::*};

use super::{AiLab, focus::selected_record};
use crate::ai::{
    overlay::{Projection, main_camera},
    world::{GridScale, Hierarchy, Kinds},
};

/// The camera that is shifted in this frame, and where it really is.
#[derive(Resource, Default)]
pub(super) struct Shift(Option<(Entity, GlobalTransform)>);

/// The main camera, and its transform as it is drawn.
pub(super) fn drawn_camera(world: &mut World) -> Option<(Entity, Camera, Affine3A)> {
    let (mut cameras, scale) = (world.query::<(Entity, &Camera, Has<Camera2d>)>(), *world.get_resource::<GridScale>()?);
    let (entity, camera) = main_camera(cameras.iter(world), &scale).map(|(entity, camera)| (entity, camera.clone()))?;
    let own = world.transform_of(entity)?;
    let is_following = world.resource::<AiLab>().follows && world.contains_resource::<Kinds>();
    let enemy = is_following.then(|| selected_record(world)).flatten();
    let seen = enemy.zip(Projection::of(camera.clip_from_view(), own, &scale));
    let offset = seen.map_or(Vec2::ZERO, |(enemy, seen)| (enemy.at() - seen.centre) * scale.units_per_cm());
    Some((entity, camera, Affine3A::from_translation(scale.lift(offset, 0.0)) * own))
}

pub(super) fn shift(world: &mut World) {
    if let Some((entity, _, drawn)) = world.resource::<AiLab>().follows.then(|| drawn_camera(world)).flatten()
        && let Some(mut global) = world.get_mut::<GlobalTransform>(entity)
    {
        let own = std::mem::replace(&mut *global, drawn.into());
        world.resource_mut::<Shift>().0 = Some((entity, own));
    }
}

pub(super) fn unshift(mut shift: ResMut<Shift>, mut cameras: Query<&mut GlobalTransform>) {
    if let Some((entity, own)) = shift.0.take() {
        cameras.get_mut(entity).into_iter().for_each(|mut global| *global = own);
    }
}
