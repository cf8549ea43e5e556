//! Where a host's entities are, whatever they are children of.

use bevy::{ecs::system::SystemParam, math::Affine3A, prelude::*};

use super::GridScale;
use crate::platform::engine::{ChildOf, parent_of};

/// `GlobalTransform` is a frame old in a fixed step, and a headless app has none. So parents are followed here.
#[derive(SystemParam)]
pub(crate) struct Placing<'w, 's> {
    transforms: Query<'w, 's, (&'static Transform, Option<&'static ChildOf>)>,
    pub(crate) scale: Res<'w, GridScale>,
}

impl Placing<'_, '_> {
    pub(crate) fn transform_of(&self, entity: Entity) -> Option<Affine3A> {
        let (own, parent) = self.transforms.get(entity).ok()?;
        let above = parent.and_then(|parent| self.transform_of(parent_of(parent)));
        Some(above.map_or(own.compute_affine(), |above| above * own.compute_affine()))
    }
}
