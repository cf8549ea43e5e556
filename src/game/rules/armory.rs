//! Weapons, passive upgrades and starting loadouts, as data.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    PlayerSettings,
    stat::{STATS, Stat},
};
use crate::ai::schema::settings_section;

pub(crate) const DEFAULTS: &str = include_str!("../../../assets/armory.toml");

#[derive(Resource, Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Armory {
    pub(crate) weapons: BTreeMap<String, Weapon>,
    pub(crate) upgrades: BTreeMap<String, Upgrade>,
    pub(crate) loadouts: BTreeMap<String, Loadout>,
}

impl Armory {
    /// What the checksum covers: a card may be reworded or redrawn without changing a run.
    pub(crate) fn without_wording(&self) -> Self {
        let mut bare = self.clone();
        let weapons =
            bare.weapons.values_mut().flat_map(|weapon| [&mut weapon.title, &mut weapon.description, &mut weapon.icon]);
        let upgrades = bare.upgrades.values_mut().flat_map(|it| [&mut it.title, &mut it.description, &mut it.icon]);
        let loadouts = bare.loadouts.values_mut().map(|loadout| &mut loadout.description);
        weapons.chain(upgrades).chain(loadouts).for_each(String::clear);
        bare
    }

    /// The name of the chosen hero's trait.
    pub(crate) fn trait_of(&self, player: &PlayerSettings) -> Option<&String> {
        self.loadouts.get(&player.loadout)?.r#trait.as_ref()
    }

    /// The weapon that `name` evolves from, or `name` itself. An evolution shares its base's look.
    pub(crate) fn base_of<'a>(&'a self, name: &'a str) -> &'a str {
        let evolves = |(_, weapon): &(&String, &Weapon)| weapon.evolves_to.as_deref() == Some(name);
        self.weapons.iter().find(evolves).map_or(name, |(base, _)| base)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Action {
    Shot,
    Orbit,
    Pulse,
    Chain,
    Charm,
}

settings_section! {
    #[serde(default)]
    pub(crate) struct Weapon {
        /// Its name on screen.
        pub(crate) title: String => Text,
        /// One line for its card.
        pub(crate) description: String => Text,
        /// The name of a built-in weapon, upgrade or sprite whose picture it has, or a PNG file relative to the settings file.
        pub(crate) icon: String => Text; serde(skip_serializing_if = "String::is_empty"),
        /// Whether it shoots, circles the player, bursts round them, leaps between enemies, or turns one against the rest.
        pub(crate) action: Action => Choice(&["shot", "orbit", "pulse", "chain", "charm"]),
        /// The damage of one hit at rank 1.
        pub(crate) damage: f32 => Number(0.0, 1e6, "hp"),
        /// The share of that damage that each further rank adds.
        pub(crate) damage_per_rank: f32 => Number(0.0, 10.0, "share"),
        /// The time between uses, or between an orbit's cuts of one enemy.
        pub(crate) cooldown: f32 => Number(0.02, 60.0, "s"),
        /// How far it reaches.
        pub(crate) range: f32 => Number(50.0, 5000.0, "cm"),
        /// The speed of its shots or blades.
        pub(crate) speed: f32 => Number(50.0, 100_000.0, "cm/s"),
        /// Its shots, blades, leaps or turned enemies at rank 1.
        pub(crate) count: u32 => Whole(1, 64, ""),
        /// How many more each further rank adds, rounded down.
        pub(crate) count_per_rank: f32 => Number(0.0, 8.0, ""),
        /// How many enemies a shot passes through.
        pub(crate) pierce: u32 => Whole(0, 100, ""),
        /// How many more each further rank adds, rounded down.
        pub(crate) pierce_per_rank: f32 => Number(0.0, 8.0, ""),
        /// The angle between shots fired together.
        pub(crate) spread: f32 => Number(0.0, 180.0, "°"),
        /// How far a hit throws an enemy of mass 1.
        pub(crate) knockback: f32 => Number(0.0, 1000.0, "cm"),
        /// How long a hit stuns an ordinary enemy.
        pub(crate) stun: f32 => Number(0.0, 60.0, "s"),
        /// How long a hit puts an ordinary enemy to sleep, unless harm ends that.
        pub(crate) sleep: f32 => Number(0.0, 600.0, "s"),
        /// The share of its speed that a hit leaves any enemy.
        pub(crate) slow: f32 => Number(0.0, 1.0, "share"),
        /// How long that lasts.
        pub(crate) slow_for: f32 => Number(0.0, 600.0, "s"),
        /// Enemies hear it from this many times their hearing. 0: silent.
        pub(crate) loudness: f32 => Number(0.0, 100.0, "×"),
        /// Its top rank.
        pub(crate) ranks: u32 => Whole(1, 20, ""),
        /// How often it is offered. At 0 it comes only from a loadout or an evolution, and has one rank.
        pub(crate) weight: f32 => Weight,
        /// If true it is never offered. A goal of the played game unlocks it.
        pub(crate) locked: bool => Flag,
        /// The weapon that it can become at its top rank.
        pub(crate) evolves_to: Option<String> => EntryOf("weapons"),
        /// The upgrade that the evolution needs.
        pub(crate) evolves_with: Option<String> => EntryOf("upgrades"),
    }
}

impl Default for Weapon {
    fn default() -> Self {
        Self {
            title: String::new(),
            description: String::new(),
            icon: String::new(),
            action: Action::Shot,
            damage: 10.0,
            damage_per_rank: 0.25,
            cooldown: 1.0,
            range: 800.0,
            speed: 1500.0,
            count: 1,
            count_per_rank: 0.0,
            pierce: 0,
            pierce_per_rank: 0.0,
            spread: 10.0,
            knockback: 20.0,
            stun: 0.0,
            sleep: 0.0,
            slow: 1.0,
            slow_for: 2.0,
            loudness: 3.0,
            ranks: 5,
            weight: 1.5,
            locked: false,
            evolves_to: None,
            evolves_with: None,
        }
    }
}

settings_section! {
    #[serde(default)]
    pub(crate) struct Upgrade {
        /// Its name on screen.
        pub(crate) title: String => Text,
        /// One line for its card.
        pub(crate) description: String => Text,
        /// The name of a built-in weapon, upgrade or sprite whose picture it has, or a PNG file relative to the settings file.
        pub(crate) icon: String => Text; serde(skip_serializing_if = "String::is_empty"),
        /// What it improves, or the [trick](game.md#tricks) that it gives.
        pub(crate) stat: Stat => Choice(&STATS),
        /// What each rank adds: hit points for `health`, as many a second for `regeneration`, a trick's own figure, else a share.
        pub(crate) per_rank: f32 => Number(0.0, 1000.0, ""),
        /// Its top rank.
        pub(crate) ranks: u32 => Whole(1, 20, ""),
        /// How often it is offered.
        pub(crate) weight: f32 => Weight,
        /// If true it is never offered. A goal of the played game unlocks it.
        pub(crate) locked: bool => Flag,
    }
}

impl Default for Upgrade {
    fn default() -> Self {
        Self {
            title: String::new(),
            description: String::new(),
            icon: String::new(),
            stat: Stat::Damage,
            per_rank: 0.1,
            ranks: 5,
            weight: 1.0,
            locked: false,
        }
    }
}

settings_section! {
    #[derive(Default)]
    #[serde(default)]
    pub(crate) struct Loadout {
        /// One line for the title screen.
        pub(crate) description: String => Text,
        /// The weapon that it starts with.
        pub(crate) weapon: Option<String> => EntryOf("weapons"),
        /// The upgrade that it starts with one rank of.
        pub(crate) upgrade: Option<String> => EntryOf("upgrades"),
        /// The upgrade that it always has one rank of, in no slot.
        pub(crate) r#trait: Option<String> => EntryOf("upgrades"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_listed_stats_are_the_enums_in_order() {
        for (index, name) in STATS.into_iter().enumerate() {
            assert_eq!(serde_json::from_value::<Stat>(name.into()).unwrap() as usize, index);
        }
    }
}
