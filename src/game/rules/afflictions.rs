//! Stun, sleep and slow, which any weapon or ability may carry.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::Weapon;
use crate::ai::api::*;

/// What a hit does beside its damage. Times are in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Afflictions {
    pub(super) stun: f32,
    pub(super) sleep: f32,
    /// The share of speed that is left, and for how long.
    pub(super) slow: Option<(f32, f32)>,
}

impl Afflictions {
    pub(super) fn new(stun: f32, sleep: f32, slow: f32, slow_for: f32) -> Self {
        Self { stun, sleep, slow: (slow < 1.0 && slow_for > 0.0).then_some((slow, slow_for)) }
    }

    pub(super) fn of_weapon(weapon: &Weapon) -> Self {
        Self::new(weapon.stun, weapon.sleep, weapon.slow, weapon.slow_for)
    }

    pub(super) fn of_ability(ability: &Ability) -> Self {
        Self::new(ability.stun, ability.sleep, ability.slow, ability.slow_for)
    }

    /// Each lasts only that share of its time.
    pub(super) fn shortened(self, share: f32) -> Self {
        let (slow, slow_for) = self.slow.unwrap_or((1.0, 0.0));
        Self::new(self.stun * share, self.sleep * share, slow, slow_for * share)
    }

    pub(super) fn slow_down(self, victim: Entity, commands: &mut Commands) {
        if let Some((share, seconds)) = self.slow {
            commands.queue(move |world: &mut World| Slowed::begin(world, victim, share, seconds));
        }
    }
}

/// On the player or an enemy.
#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Slowed {
    pub(super) share: f32,
    pub(super) until: u32,
}

impl Slowed {
    /// A weaker slow never replaces a stronger one.
    pub(super) fn begin(world: &mut World, victim: Entity, share: f32, seconds: f32) {
        let until = world.resource::<SimClock>().after(seconds);
        let Ok(mut victim) = world.get_entity_mut(victim) else { return };
        if victim.get::<Self>().is_none_or(|old| share < old.share || (share == old.share && until > old.until)) {
            victim.insert(Self { share, until });
            victim.get_mut::<Body>().into_iter().for_each(|mut body| body.speed_factor = share);
        }
    }
}

pub(super) fn wear_off(mut commands: Commands, mut slowed: Query<(Entity, &Slowed, &mut Body)>, clock: Res<SimClock>) {
    for (entity, _, mut body) in slowed.iter_mut().filter(|(_, slowed, _)| clock.tick >= slowed.until) {
        body.speed_factor = 1.0;
        commands.entity(entity).remove::<Slowed>();
    }
}
