//! What the player has gathered in this run, and the numbers that follow from it.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Armory, PlayerSettings, Stat, Weapon};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Held {
    pub(crate) name: String,
    pub(crate) rank: u32,
    /// For a weapon, the tick on which it can next be used.
    pub(super) ready_at: u32,
}

/// Both lists are in the order that things were gained.
#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Build {
    pub(crate) weapons: Vec<Held>,
    pub(crate) upgrades: Vec<Held>,
}

/// A weapon's numbers at some rank, with the player's upgrades counted in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Power {
    pub(crate) damage: f32,
    pub(crate) cooldown: f32,
    pub(crate) range: f32,
    pub(crate) count: u32,
    pub(crate) pierce: u32,
    pub(crate) loudness: f32,
}

pub(super) fn rank_in(list: &[Held], name: &str) -> u32 {
    list.iter().find(|held| held.name == name).map_or(0, |held| held.rank)
}

pub(super) fn raise(list: &mut Vec<Held>, name: &str) {
    match list.iter_mut().find(|held| held.name == name) {
        Some(held) => held.rank += 1,
        None => list.push(Held { name: name.to_owned(), rank: 1, ready_at: 0 }),
    }
}

impl Build {
    /// What each upgrade adds, the hero's trait among them.
    pub(super) fn bonuses<'a>(
        &'a self,
        armory: &'a Armory,
        player: &'a PlayerSettings,
    ) -> impl Iterator<Item = (Stat, f32)> {
        let ranks = self
            .upgrades
            .iter()
            .map(|held| (&held.name, held.rank))
            .chain(armory.trait_of(player).map(|name| (name, 1)));
        ranks.filter_map(|(name, rank)| armory.upgrades.get(name).map(|it| (it.stat, it.per_rank * rank as f32)))
    }

    /// A stat's present value: in its own unit if it is a trick or has a base in the settings, else as a factor.
    pub(crate) fn stat(&self, stat: Stat, armory: &Armory, player: &PlayerSettings) -> f32 {
        let bonus = self.bonuses(armory, player).filter(|(of, _)| *of == stat).fold(0.0, |sum, (_, bonus)| sum + bonus);
        match stat {
            Stat::Damage | Stat::FireRate => 1.0 + bonus,
            Stat::Range => (1.0 + bonus).min(10.0),
            Stat::Speed => player.speed * (1.0 + bonus).min(10.0),
            Stat::Magnet => player.magnet * (1.0 + bonus),
            Stat::Health => player.health + bonus,
            Stat::Armor => (1.0 - bonus).max(0.1),
            Stat::Quiet => (1.0 - bonus).max(0.0),
            Stat::DashRate => player.dash_cooldown / (1.0 + bonus),
            _ => bonus,
        }
    }

    pub(crate) fn power(&self, weapon: &Weapon, rank: u32, armory: &Armory, player: &PlayerSettings) -> Power {
        let stat = |stat| self.stat(stat, armory, player);
        let gained = rank.saturating_sub(1) as f32;
        Power {
            damage: weapon.damage * (1.0 + weapon.damage_per_rank * gained) * stat(Stat::Damage),
            cooldown: weapon.cooldown / stat(Stat::FireRate),
            range: weapon.range * stat(Stat::Range),
            count: weapon.count + (weapon.count_per_rank * gained) as u32,
            pierce: weapon.pierce + (weapon.pierce_per_rank * gained) as u32,
            loudness: weapon.loudness * stat(Stat::Quiet),
        }
    }
}
