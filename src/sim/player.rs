//! Who the enemies are after.

use bevy::prelude::*;
use serde::Serialize;

/// Marks the entity that enemies hunt. Give it a `Transform` and move it however you like, or a
/// [`Body`](crate::Body) and an [`Intent`](crate::Intent) to have walls stop it.
#[derive(Component, Clone, Copy, Debug, Default, Serialize)]
pub struct Player;

/// The player as this tick finds them.
#[derive(Resource, Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Prey {
    /// False while no entity is marked [`Player`]; the other fields then mean nothing.
    pub(crate) present: bool,
    pub(crate) position: Vec2,
    pub(crate) velocity: Vec2,
    pub(crate) radius: f32,
}
