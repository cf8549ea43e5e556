//! Bodies and their `Transform`s: a parent carries a body, and a transform follows it.

use std::time::Duration;

use bevy::{ecs::system::SystemParam, math::Affine3A, prelude::*};
use serde::{Deserialize, Serialize};

use super::{Body, Crossing, MovementPlugin, OwnPhysics, step::slide};
use crate::{
    ai::{
        sim::{SimClock, require},
        world::{Grid, GridScale, Hierarchy, Placing},
    },
    platform::engine::{AFTER_FIXED_LOOP, ChildOf},
};

/// Draws each body between where it was in its last two ticks, so that it moves smoothly at any frame rate.
///
/// Only `Transform`s are smoothed, and in `FixedUpdate` they are exact again. It leaves [`OwnPhysics`] alone.
#[derive(Default)]
#[non_exhaustive]
pub struct SmoothingPlugin;

impl Plugin for SmoothingPlugin {
    fn build(&self, app: &mut App) {
        require(app, MovementPlugin);
        app.add_systems(FixedFirst, write_transforms);
        app.add_systems(RunFixedMainLoop, smooth.in_set(AFTER_FIXED_LOOP));
    }
}

/// The transform of a body's parent in the last tick.
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Carrier([f32; 12]);

/// A host may animate a crossing.
type IsDrawn = (Without<OwnPhysics>, Without<Crossing>);
type Rider<'a> = (Entity, &'a mut Body, Ref<'a, ChildOf>, Option<&'a mut Carrier>);

/// Whatever a parent does, its children do too, as far as walls let them. A new parent moves nothing.
pub(super) fn carry(
    mut commands: Commands,
    mut riders: Query<Rider, Without<OwnPhysics>>,
    (placing, grid): (Placing, Option<Res<Grid>>),
) {
    for (entity, mut body, parent, carrier) in &mut riders {
        let frame = placing.frame_of(entity).unwrap_or_default();
        let (now, scale) = (Carrier(frame.to_cols_array()), &*placing.scale);
        let Some(mut carrier) = carrier else {
            commands.entity(entity).insert(now);
            continue;
        };
        let before = std::mem::replace(&mut *carrier, now);
        let motion = frame * Affine3A::from_cols_array(&before.0).inverse();
        if before != now && motion.is_finite() && !parent.is_changed() {
            let to =
                scale.to_cm(scale.flatten(motion.transform_point3(scale.lift(scale.to_world(body.position), 0.0))));
            body.position = slide(grid.as_deref(), body.size_class(), body.position, to - body.position);
            body.facing =
                scale.flatten(motion.transform_vector3(scale.lift(body.facing, 0.0))).normalize_or(body.facing);
        }
    }
}

type Roots<'w, 's> = Query<'w, 's, (&'static Body, &'static mut Transform), (IsDrawn, Without<ChildOf>)>;

#[derive(SystemParam)]
pub(super) struct Transforms<'w, 's> {
    access: ParamSet<'w, 's, (Roots<'w, 's>, Placing<'w, 's>, Query<'w, 's, &'static mut Transform>)>,
    children: Query<'w, 's, (Entity, &'static Body), (IsDrawn, With<ChildOf>)>,
    scale: Res<'w, GridScale>,
}

impl Transforms<'_, '_> {
    /// As they were `lag` seconds before the end of the tick. One that rests is not marked as changed.
    fn write(&mut self, lag: f32) {
        let (scale, drawn_at) = (*self.scale, |body: &Body| body.position - body.velocity * lag);
        for (body, mut transform) in &mut self.access.p0() {
            let translation = scale.moved_to(transform.translation, scale.to_world(drawn_at(body)));
            if transform.translation != translation {
                transform.translation = translation;
            }
        }
        // A parent may be a body too.
        let mut children: Vec<_> = self.children.iter().collect();
        children.sort_by_cached_key(|(entity, _)| self.access.p1().depth_of(*entity));
        for (entity, body) in children {
            if let Some(translation) = self.access.p1().translation_for(entity, drawn_at(body)) {
                self.access.p2().get_mut(entity).into_iter().for_each(|mut own| own.translation = translation);
            }
        }
    }
}

pub(super) fn write_transforms(mut transforms: Transforms) {
    transforms.write(0.0);
}

/// How far sprites are drawn behind the last tick, in seconds. It is there only while they are.
#[derive(Resource)]
pub(crate) struct DrawingLag(pub(crate) f32);

/// A fixed step with no tick in it means that the AI is paused, and has no move to smooth.
fn smooth(
    (mut commands, mut transforms): (Commands, Transforms),
    mut ticks: Local<(u32, Duration)>,
    (time, clock): (Res<Time<Fixed>>, Res<SimClock>),
) {
    if ticks.0 != clock.tick {
        *ticks = (clock.tick, time.elapsed());
    }
    let lag = if ticks.1 == time.elapsed() { clock.dt * (1.0 - time.overstep_fraction()) } else { 0.0 };
    transforms.write(lag);
    commands.insert_resource(DrawingLag(lag));
}
