//! Where a host's entities are, whatever they are children of.

use bevy::{ecs::system::SystemParam, math::Affine3A, prelude::*};

use super::GridScale;
use crate::platform::engine::{ChildOf, parent_of};

/// A child that is this near to where it should be is left alone, in centimetres. Its parent's transform rounds.
const NEAR_ENOUGH: f32 = 0.01;

/// `GlobalTransform` is a frame old in a fixed step, and a headless app has none. So parents are followed here.
pub(crate) trait Hierarchy {
    fn own_and_parent(&self, entity: Entity) -> Option<(&Transform, Option<Entity>)>;

    fn scale(&self) -> GridScale;

    fn transform_of(&self, entity: Entity) -> Option<Affine3A> {
        let own = self.own_and_parent(entity)?.0.compute_affine();
        Some(self.frame_of(entity).map_or(own, |frame| frame * own))
    }

    /// The transform of its parent.
    fn frame_of(&self, entity: Entity) -> Option<Affine3A> {
        self.transform_of(self.own_and_parent(entity)?.1?)
    }

    fn depth_of(&self, entity: Entity) -> usize {
        std::iter::successors(Some(entity), |&entity| self.own_and_parent(entity)?.1).count()
    }

    /// In centimetres.
    fn position_of(&self, entity: Entity) -> Option<Vec2> {
        let (own, scale) = (self.own_and_parent(entity)?.0.translation, self.scale());
        Some(scale.to_cm(scale.flatten(self.frame_of(entity).map_or(own, |frame| frame.transform_point3(own)))))
    }

    /// The translation that puts it at a point in centimetres and keeps its height, unless it is there.
    fn translation_for(&self, entity: Entity, point: Vec2) -> Option<Vec3> {
        let (own, scale) = (self.own_and_parent(entity)?.0.translation, self.scale());
        let frame = self.frame_of(entity).unwrap_or_default();
        let (old, new) = (frame.transform_point3(own), scale.to_world(point));
        let is_there = scale.flatten(old).distance(new) < NEAR_ENOUGH * scale.units_per_cm();
        Some(frame.inverse().transform_point3(scale.moved_to(old, new))).filter(|own| !is_there && own.is_finite())
    }
}

#[derive(SystemParam)]
pub(crate) struct Placing<'w, 's> {
    transforms: Query<'w, 's, (&'static Transform, Option<&'static ChildOf>)>,
    pub(crate) scale: Res<'w, GridScale>,
}

impl Hierarchy for Placing<'_, '_> {
    fn own_and_parent(&self, entity: Entity) -> Option<(&Transform, Option<Entity>)> {
        self.transforms.get(entity).ok().map(|(own, parent)| (own, parent.map(parent_of)))
    }

    fn scale(&self) -> GridScale {
        *self.scale
    }
}

impl Hierarchy for World {
    fn own_and_parent(&self, entity: Entity) -> Option<(&Transform, Option<Entity>)> {
        Some((self.get(entity)?, self.get(entity).map(parent_of)))
    }

    fn scale(&self) -> GridScale {
        self.get_resource().copied().unwrap_or_default()
    }
}

/// Moves an entity's `Transform`, if it has one, to a point in centimetres.
pub(crate) fn put_at(world: &mut World, entity: Entity, point: Vec2) {
    if let Some((translation, mut own)) = world.translation_for(entity, point).zip(world.get_mut::<Transform>(entity)) {
        own.translation = translation;
    }
}
