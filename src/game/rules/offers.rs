//! Each level gained, and each chest, offers three upgrades by seeded weighted choice.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Armory, Build, Held, Input, PlayerSettings, PlayerTimers, Stat,
    build::{raise, rank_in},
    player::heal,
    run::Streams,
};
use crate::ai::{api::*, math::weighted_choice};

pub(super) const CARDS: usize = 3;
/// An evolution that has been earned should turn up almost at once.
const EVOLUTION_WEIGHT: f32 = 30.0;
/// The share of full health that the fallback reward restores.
pub(super) const RATIONS: f32 = 0.3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Reward {
    Weapon(String),
    Evolution {
        from: String,
        to: String,
    },
    Upgrade(String),
    /// Offered when everything else is at its top rank.
    Rations,
}

/// The rules never wait for a pick. The window stops ticking while there are cards.
#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Offers {
    /// Picks earned and not yet made, the one on the table included.
    pub(crate) owed: u32,
    pub(crate) cards: Vec<Reward>,
    pub(super) rerolled: u32,
}

impl Offers {
    pub(crate) fn rerolls_left(&self, player: &PlayerSettings) -> u32 {
        player.rerolls.saturating_sub(self.rerolled)
    }
}

pub(super) fn take_pick(
    mut offers: ResMut<Offers>,
    mut build: ResMut<Build>,
    mut health: Single<&mut Health, With<PlayerTimers>>,
    (input, armory): (Res<Input>, Res<Armory>),
) {
    let Some(card) = input.pick().and_then(|pick| offers.cards.get(pick)) else {
        return;
    };
    match card {
        Reward::Weapon(name) => raise(&mut build.weapons, name),
        Reward::Upgrade(name) => {
            raise(&mut build.upgrades, name);
            if let Some(upgrade) = armory.upgrades.get(name).filter(|upgrade| upgrade.stat == Stat::Health) {
                health.max += upgrade.per_rank;
                heal(&mut health, upgrade.per_rank);
            }
        }
        Reward::Evolution { from, to } => {
            for held in build.weapons.iter_mut().filter(|held| held.name == *from) {
                (held.name, held.rank) = (to.clone(), 1);
            }
        }
        Reward::Rations => {
            let amount = health.max * RATIONS;
            heal(&mut health, amount);
        }
    }
    offers.cards.clear();
    offers.owed -= 1;
}

pub(super) fn make_offer(
    mut offers: ResMut<Offers>,
    mut streams: ResMut<Streams>,
    (build, armory, player, input): (Res<Build>, Res<Armory>, Res<PlayerSettings>, Res<Input>),
) {
    let rerolls = input.reroll() && !offers.cards.is_empty() && offers.rerolls_left(&player) > 0;
    if offers.owed == 0 || !(offers.cards.is_empty() || rerolls) {
        return;
    }
    offers.rerolled += u32::from(rerolls);
    let (refused, mut deck) = (std::mem::take(&mut offers.cards), deck(&build, &armory, &player));
    // Those that were refused come back only if there are too few others.
    if deck.iter().filter(|(card, weight)| *weight > 0.0 && !refused.contains(card)).count() >= CARDS {
        deck.retain(|(card, _)| !refused.contains(card));
    }
    let (mut deck, mut weights): (Vec<Reward>, Vec<f32>) = deck.into_iter().unzip();
    while offers.cards.len() < CARDS
        && let Some(roll) = weighted_choice(&weights, &mut streams.upgrades)
    {
        weights.remove(roll.index);
        offers.cards.push(deck.remove(roll.index));
    }
    if offers.cards.len() < CARDS {
        offers.cards.push(Reward::Rations);
    }
}

/// Every reward that could be offered now, with its weight.
fn deck(build: &Build, armory: &Armory, player: &PlayerSettings) -> Vec<(Reward, f32)> {
    let holds_evolved = |name: &str| build.weapons.iter().any(|held| armory.base_of(&held.name) == name);
    let mut deck = Vec::new();
    for (name, weapon) in armory.weapons.iter().filter(|_| player.armed) {
        let rank = rank_in(&build.weapons, name);
        let has_room =
            rank > 0 || (build.weapons.len() < player.weapon_slots as usize && !weapon.locked && !holds_evolved(name));
        if rank < weapon.ranks && has_room {
            deck.push((
                Reward::Weapon(name.clone()),
                (0..rank).fold(weapon.weight, |weight, _| weight * player.rank_weight),
            ));
        } else if rank >= weapon.ranks
            && weapon.evolves_with.as_ref().is_none_or(|key| rank_in(&build.upgrades, key) > 0)
            && let Some(to) = weapon.evolves_to.as_ref().filter(|to| armory.weapons.contains_key(*to))
            && rank_in(&build.weapons, to) == 0
        {
            deck.push((Reward::Evolution { from: name.clone(), to: to.clone() }, EVOLUTION_WEIGHT));
        }
    }
    let is_trick = |held: &&Held| armory.upgrades.get(&held.name).is_some_and(|upgrade| upgrade.stat.is_trick());
    let tricks = build.upgrades.iter().filter(is_trick).count();
    let unfinished = armory.upgrades.iter().filter(|(name, upgrade)| match rank_in(&build.upgrades, name) {
        0 if upgrade.locked => false,
        0 if upgrade.stat.is_trick() => tricks < player.trick_slots as usize,
        0 => build.upgrades.len() - tricks < player.upgrade_slots as usize,
        rank => rank < upgrade.ranks,
    });
    deck.extend(unfinished.map(|(name, upgrade)| (Reward::Upgrade(name.clone()), upgrade.weight)));
    deck
}
