//! Moves bodies out of walls that have just appeared, before anything senses, plans or moves.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::Body;
use crate::ai::world::Grid;

/// The fingerprint of the grid that bodies were last fitted to.
#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub(super) struct FittedTo(u64);

pub(super) fn ease_out_of_walls(mut bodies: Query<&mut Body>, mut fitted: ResMut<FittedTo>, grid: Option<Res<Grid>>) {
    let Some(grid) = grid.filter(|grid| grid.fingerprint() != fitted.0) else {
        return;
    };
    fitted.0 = grid.fingerprint();
    for mut body in &mut bodies {
        let place = grid.floor_for(body.size_class()).settled(body.position, body.position);
        if place != body.position {
            body.position = place;
        }
    }
}
