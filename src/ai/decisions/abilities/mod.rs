//! Abilities: an enemy chooses one, stands through its wind-up, and tells the host when it lands.

mod choose;
mod perform;
mod resume;

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub use choose::Intention;

use super::{PursuitPlugin, pursuit::steer};
use crate::{
    ai::{
        nav::NavMesh,
        sim::{Part, SimClock, SimId, SimTick, Stage, Track, require},
        world::{Ability, Kind, KindId},
    },
    platform::engine::{Message, add_message},
};

/// Has enemies use their kinds' [`abilities`](Kind::abilities). It times them, holds the enemy still for the
/// wind-up and runs a charge. What the rest do is yours: read [`AbilityEvent`]. It brings in [`PursuitPlugin`].
#[derive(Default)]
pub struct AbilityPlugin;

impl Plugin for AbilityPlugin {
    fn build(&self, app: &mut App) {
        require(app, PursuitPlugin);
        app.track_each::<AbilityUse>(Part::Minds, "ability_use").track_each::<Cooldowns>(Part::Minds, "cooldowns");
        app.register_type::<AbilityUse>();
        add_message::<AbilityEvent>(app);
        let systems =
            (choose::choose.run_if(choose::is_due), perform::perform.run_if(any_with_component::<AbilityUse>));
        app.add_systems(SimTick, systems.chain().after(steer).in_set(Stage::Steer).run_if(resource_exists::<NavMesh>));
    }
}

/// On an enemy from the start of a wind-up until the ability is over. Draw your warning from it.
#[derive(Component, Reflect, Clone, Debug, Serialize, Deserialize)]
#[reflect(Component)]
pub struct AbilityUse {
    pub(crate) name: String,
    pub(crate) aim: Vec2,
    pub(crate) target: Option<SimId>,
    pub(crate) began_at: u32,
    pub(crate) lands_at: u32,
    /// Once a charge is under way, the tick on which it is given up.
    pub(crate) charges_until: Option<u32>,
}

impl AbilityUse {
    /// Its key in [`Kind::abilities`].
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What is being used, unless the kind has lost it since.
    pub fn ability<'a>(&self, kind: &'a Kind) -> Option<&'a Ability> {
        kind.abilities.get(&self.name)
    }

    /// In centimetres: where a charge ends, a slam falls or a shot's target is. For the rest, where the enemy is.
    pub fn aim(&self) -> Vec2 {
        self.aim
    }

    /// How much of the wind-up is over, from 0 to 1. It stays 1 through a charge.
    pub fn progress(&self, clock: &SimClock) -> f32 {
        let length = self.lands_at.saturating_sub(self.began_at).max(1);
        1.0 - self.lands_at.saturating_sub(clock.tick) as f32 / length as f32
    }
}

/// The tick on which each ability that an enemy has used is ready again.
#[derive(Component, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Cooldowns(pub(crate) BTreeMap<String, u32>);

impl Cooldowns {
    fn own(&self, name: &str) -> u32 {
        self.0.get(name).copied().unwrap_or(0)
    }

    /// For an ability that was begun and held back.
    fn forget(&mut self, name: &str) {
        self.0.remove(name);
    }

    /// Abilities with no cooldown of their own wait for each other.
    pub(crate) fn ready_at(&self, name: &str, kind: &Kind) -> u32 {
        let shared = kind.abilities.iter().filter(|(_, ability)| ability.cooldown.is_none());
        match kind.abilities.get(name) {
            Some(Ability { cooldown: None, .. }) => shared.map(|(name, _)| self.own(name)).max().unwrap_or(0),
            _ => self.own(name),
        }
    }
}

/// An ability has begun, landed or been cancelled. It is sent before [`SimStage::Act`](crate::SimStage::Act).
///
/// ```
/// # use {bevy::prelude::*, topdown_survival::prelude::*};
/// fn shoot(mut events: EventReader<AbilityEvent>, kinds: Res<Kinds>) {
///     for event in events.read().filter(|event| event.phase == AbilityPhase::Landed) {
///         if kinds[event.kind].abilities[&event.name].action == AbilityAction::Shoot {
///             println!("a shot from {} toward {}", event.at, event.aim);
///         }
///     }
/// }
/// ```
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AbilityEvent {
    /// The enemy.
    pub entity: Entity,
    /// Its kind.
    pub kind: KindId,
    /// The ability's key in [`Kind::abilities`].
    pub name: String,
    /// What has happened.
    pub phase: AbilityPhase,
    /// Where the enemy is, in world units.
    pub at: Vec2,
    /// As [`AbilityUse::aim`], in world units.
    pub aim: Vec2,
    /// Whom it is meant for, if they are still there and in a clear line.
    pub target: Option<Entity>,
}

/// The steps of a use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AbilityPhase {
    /// The wind-up has begun.
    Began,
    /// The wind-up is over: apply the effect. A charge sets off.
    Landed,
    /// A charge has run into its target.
    Struck,
    /// The wind-up was broken by a stun, by health falling to 0, by a change of sides, or by an ally in a shot's way.
    Cancelled,
}
