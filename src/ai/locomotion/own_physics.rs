//! Bodies that the host moves.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Body, Crowd, CrowdRow};
use crate::ai::{
    sim::{SimClock, SimId},
    world::{Grid, GridScale, Hierarchy, Placing},
};

/// Leaves the moving of a [`Body`] to you. Each tick reads its place from its `Transform`, or from
/// [`Body::position`] if it has none, and gives you the velocity that it wants.
///
/// ```
/// # use {bevy::prelude::*, topdown_survival::prelude::*};
/// fn my_physics(mut bodies: Query<(&OwnPhysics, &mut Transform)>, clock: Res<SimClock>) {
///     for (body, mut transform) in &mut bodies {
///         transform.translation += body.desired_velocity().extend(0.0) * clock.dt;
///     }
/// }
/// App::new().add_plugins(MovementPlugin).add_systems(SimTick, my_physics.after(SimStage::Move));
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[reflect(Component)]
pub struct OwnPhysics {
    desired_velocity: Vec2,
    /// The body's position and velocity at the start of the last tick, in centimetres.
    found: Option<(Vec2, Vec2)>,
}

impl OwnPhysics {
    /// For a body that has been put somewhere else, and has not got there at any speed.
    pub(crate) fn forget_place(&mut self) {
        self.found = None;
    }

    /// How it would have moved in the last tick, round other bodies, along walls and with any push.
    /// In world units a second.
    pub fn desired_velocity(&self) -> Vec2 {
        self.desired_velocity
    }
}

pub(super) fn read_places(
    mut bodies: Query<(Entity, &mut OwnPhysics, &mut Body)>,
    (grid, placing, clock): (Option<Res<Grid>>, Placing, Res<SimClock>),
) {
    for (entity, mut physics, mut body) in &mut bodies {
        let position = placing.position_of(entity).filter(|at| at.is_finite()).unwrap_or(body.position);
        // The host's collider may come nearer a wall than any route does.
        body.position =
            grid.as_ref().map_or(position, |grid| grid.floor_for(body.size_class()).settled(position, position));
        body.velocity = physics.found.map_or(Vec2::ZERO, |(last, _)| (body.position - last) / clock.dt);
        physics.found = Some((body.position, body.velocity));
    }
}

/// Takes back the move that was just made, and leaves it as the desired velocity.
pub(super) fn hand_over_moves(
    mut bodies: Query<(&SimId, &CrowdRow, &mut OwnPhysics, &mut Body)>,
    (mut crowd, scale): (ResMut<Crowd>, Res<GridScale>),
) {
    for (&id, &row, mut physics, mut body) in &mut bodies {
        physics.desired_velocity = body.velocity * scale.units_per_cm();
        (body.position, body.velocity) = physics.found.unwrap_or((body.position, body.velocity));
        if crowd.holds(id, row) {
            crowd.note_move(row, &body);
        }
    }
}
