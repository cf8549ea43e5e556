//! Each level gained, and each chest, offers three upgrades by seeded weighted choice.

use bevy::prelude::*;
use serde::Serialize;

use super::{
    Armory, Build, Input, PlayerSettings, Weapon,
    armory::{Action, Stat},
    build::{Power, raise, rank_in},
    run::Streams,
};
use crate::sim::{Health, Player, weighted_choice};

const CARDS: usize = 3;
const MAX_WEAPONS: usize = 4;
/// An evolution that has been earned should turn up almost at once.
const EVOLUTION_WEIGHT: f32 = 30.0;
/// The share of full health that the fallback reward restores.
const RATIONS: f32 = 0.3;

#[derive(Clone, Debug, PartialEq, Serialize)]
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

/// One card.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Offer {
    pub(crate) reward: Reward,
    pub(crate) title: String,
    pub(crate) description: String,
    /// The rank that it would give, and the top rank.
    pub(crate) rank: (u32, u32),
    /// What it changes: a label, the value before (empty if new), and the value after.
    pub(crate) changes: Vec<[String; 3]>,
}

/// The rules never wait for a pick. The window stops ticking while there are cards.
#[derive(Resource, Clone, Default, Serialize)]
pub(crate) struct Offers {
    /// Picks earned and not yet made, the one on the table included.
    pub(crate) owed: u32,
    pub(crate) cards: Vec<Offer>,
}

pub(super) fn take_pick(
    mut offers: ResMut<Offers>,
    mut build: ResMut<Build>,
    mut health: Single<&mut Health, With<Player>>,
    (input, armory): (Res<Input>, Res<Armory>),
) {
    let Some(card) = input.pick().and_then(|pick| offers.cards.get(pick)) else {
        return;
    };
    match &card.reward {
        Reward::Weapon(name) => raise(&mut build.weapons, name),
        Reward::Upgrade(name) => {
            raise(&mut build.upgrades, name);
            if let Some(upgrade) = armory.upgrades.get(name).filter(|upgrade| upgrade.stat == Stat::Health) {
                health.max += upgrade.per_rank;
                health.heal(upgrade.per_rank);
            }
        }
        Reward::Evolution { from, to } => {
            for held in build.weapons.iter_mut().filter(|held| held.name == *from) {
                (held.name, held.rank) = (to.clone(), 1);
            }
        }
        Reward::Rations => {
            let amount = health.max * RATIONS;
            health.heal(amount);
        }
    }
    offers.cards.clear();
    offers.owed -= 1;
}

pub(super) fn make_offer(
    mut offers: ResMut<Offers>,
    mut streams: ResMut<Streams>,
    (build, armory, player): (Res<Build>, Res<Armory>, Res<PlayerSettings>),
) {
    if offers.owed == 0 || !offers.cards.is_empty() {
        return;
    }
    let dealer = Dealer { build: &build, armory: &armory, player: &player };
    let (mut deck, mut weights): (Vec<Offer>, Vec<f32>) = dealer.deck().into_iter().unzip();
    while offers.cards.len() < CARDS
        && let Some(roll) = weighted_choice(&weights, &mut streams.upgrades)
    {
        weights.remove(roll.index);
        offers.cards.push(deck.remove(roll.index));
    }
    if offers.cards.len() < CARDS {
        offers.cards.push(Offer {
            reward: Reward::Rations,
            title: "Rations".into(),
            description: "A moment's rest.".into(),
            rank: (1, 1),
            changes: vec![["Heals".into(), String::new(), format!("{:.0}%", RATIONS * 100.0)]],
        });
    }
}

struct Dealer<'a> {
    build: &'a Build,
    armory: &'a Armory,
    player: &'a PlayerSettings,
}

impl Dealer<'_> {
    /// Every card that could be offered now, with its weight.
    fn deck(&self) -> Vec<(Offer, f32)> {
        let Self { build, armory, player } = *self;
        let holds_evolved = |name: &str| build.weapons.iter().any(|held| armory.base_of(&held.name) == name);
        let mut deck = Vec::new();
        for (name, weapon) in armory.weapons.iter().filter(|_| player.armed) {
            let rank = rank_in(&build.weapons, name);
            let before = (rank > 0).then(|| build.power(weapon, rank, armory, player));
            let has_room = rank > 0 || (build.weapons.len() < MAX_WEAPONS && !holds_evolved(name));
            if rank < weapon.ranks && has_room {
                let card =
                    self.weapon_card(Reward::Weapon(name.clone()), name, weapon, before, (rank + 1, weapon.ranks));
                deck.push((card, weapon.weight));
            } else if rank >= weapon.ranks
                && weapon.evolves_with.as_ref().is_none_or(|key| rank_in(&build.upgrades, key) > 0)
                && let Some((to, evolved)) = weapon.evolves_to.as_ref().and_then(|to| armory.weapons.get_key_value(to))
                && rank_in(&build.weapons, to) == 0
            {
                let reward = Reward::Evolution { from: name.clone(), to: to.clone() };
                deck.push((self.weapon_card(reward, to, evolved, before, (1, 1)), EVOLUTION_WEIGHT));
            }
        }
        for (name, upgrade) in &armory.upgrades {
            let rank = rank_in(&build.upgrades, name);
            if rank < upgrade.ranks {
                let mut raised = build.clone();
                raise(&mut raised.upgrades, name);
                let [(label, before), (_, after)] =
                    [build, &raised].map(|build| show(upgrade.stat, build.stat(upgrade.stat, armory, player)));
                let card = Offer {
                    reward: Reward::Upgrade(name.clone()),
                    title: title_or(&upgrade.title, name),
                    description: upgrade.description.clone(),
                    rank: (rank + 1, upgrade.ranks),
                    changes: vec![[label.into(), before, after]],
                };
                deck.push((card, upgrade.weight));
            }
        }
        deck
    }

    fn weapon_card(
        &self,
        reward: Reward,
        name: &str,
        weapon: &Weapon,
        before: Option<Power>,
        rank: (u32, u32),
    ) -> Offer {
        let counted = match weapon.action {
            Action::Shot => "Shots",
            Action::Orbit => "Blades",
            Action::Chain => "Targets",
            Action::Pulse => "Blasts",
        };
        let values = |power: Power| {
            [
                format!("{:.0}", power.damage),
                power.count.to_string(),
                power.pierce.to_string(),
                format!("{:.2} s", power.cooldown),
            ]
        };
        let after = values(self.build.power(weapon, rank.0, self.armory, self.player));
        let rows =
            ["Damage", counted, "Pierce", "Every"].into_iter().zip(before.map(values).unwrap_or_default()).zip(after);
        Offer {
            reward,
            title: title_or(&weapon.title, name),
            description: weapon.description.clone(),
            rank,
            changes: rows
                .filter(|((label, before), after)| before != after && after != "0" && *label != "Blasts")
                .map(|((label, before), after)| [label.into(), before, after])
                .collect(),
        }
    }
}

fn title_or(title: &str, name: &str) -> String {
    if title.is_empty() { name } else { title }.to_owned()
}

fn show(stat: Stat, value: f32) -> (&'static str, String) {
    let percent = format!("{:.0}%", value * 100.0);
    match stat {
        Stat::Damage => ("Damage", percent),
        Stat::FireRate => ("Fire rate", percent),
        Stat::Range => ("Range", percent),
        Stat::Armor => ("Damage taken", percent),
        Stat::Quiet => ("Noise", percent),
        Stat::Speed => ("Speed", format!("{:.1} m/s", value / 100.0)),
        Stat::Magnet => ("Pick-up", format!("{:.1} m", value / 100.0)),
        Stat::Health => ("Health", format!("{value:.0}")),
        Stat::Regeneration => ("Heals", format!("{value:.2}/s")),
        Stat::DashRate => ("Dash every", format!("{value:.1} s")),
    }
}
