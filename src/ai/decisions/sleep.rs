//! Sleep is a stun that harm ends.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Brain, EnemyState};
use crate::ai::sim::{Health, SimClock};

/// On an enemy that [`sleep`](crate::AiCommands::sleep) has put in [`EnemyState::Stunned`], until it wakes.
#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Asleep {
    /// Any less than this wakes it.
    pub(super) health: f32,
    /// The tick on which a stun that it also has wears off.
    pub(super) stunned_until: u32,
}

impl Asleep {
    pub(crate) fn with(health: &Health) -> Self {
        Self { health: health.current, stunned_until: 0 }
    }
}

pub(super) fn wake(
    mut commands: Commands,
    mut sleepers: Query<(Entity, &mut Asleep, &mut Brain, &Health)>,
    clock: Res<SimClock>,
) {
    for (entity, mut asleep, mut brain, health) in &mut sleepers {
        let is_hurt = health.current < std::mem::replace(&mut asleep.health, health.current);
        if brain.state == EnemyState::Stunned && is_hurt {
            brain.bypass_change_detection().until = asleep.stunned_until.max(clock.tick);
        }
        if brain.state != EnemyState::Stunned || is_hurt {
            commands.entity(entity).remove::<Asleep>();
        }
    }
}
