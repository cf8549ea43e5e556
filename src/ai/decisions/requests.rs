//! A host's [`MoveRequest`] takes the place of those that an enemy's state would make, and a walk ends with its maker.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Brain, EnemyState};
use crate::ai::{
    locomotion::{Intent, MoveRequest, Navigation, REPLAN_PERIOD, Walk, Walker},
    sim::SimClock,
    world::{Enemy, GridScale},
};

/// Marks an enemy that a host's request has set walking. Bevy's own notice of a removal may be gone by the next tick.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Asked;

pub(super) fn walk_as_asked(
    mut commands: Commands,
    mut enemies: Query<(Walker, &Brain, &MoveRequest, Has<Asked>)>,
    navigation: Navigation,
    scale: Res<GridScale>,
) {
    let tick = navigation.clock.tick;
    for (mut walker, brain, request, was_asked) in &mut enemies {
        if !was_asked {
            commands.entity(walker.entity).insert(Asked);
        }
        let request = request.in_cm(&scale);
        let is_due = walker.walk.replan_at <= tick || !walker.walk.is_for(&request);
        if is_due && brain.state != EnemyState::Stunned && tick >= brain.halted_until {
            walker.go(request, REPLAN_PERIOD, &navigation);
        }
    }
}

/// A state that stands would otherwise walk the last stretch out.
pub(super) fn stop_when_withdrawn(
    mut commands: Commands,
    mut enemies: Query<(Walker, &Brain, &Asked), Without<MoveRequest>>,
    clock: Res<SimClock>,
) {
    for (mut walker, brain, _) in &mut enemies {
        commands.entity(walker.entity).remove::<Asked>();
        if clock.tick >= brain.halted_until {
            walker.stand(1, *clock);
        }
    }
}

type Mindless = Or<(Without<Enemy>, Without<Brain>)>;

/// For bodies that the host has taken out of the AI's hands.
pub(super) fn stop_the_mindless(mut bodies: Query<(&mut Walk, &mut Intent), Mindless>, clock: Res<SimClock>) {
    for (mut walk, mut intent) in bodies.iter_mut().filter(|(_, intent)| intent.is_requested) {
        walk.call_off(clock.tick);
        *intent = Intent::default();
    }
}
