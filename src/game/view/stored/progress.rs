//! What earlier runs have opened. It only chooses the settings of later ones.

use std::collections::BTreeSet;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{BestRuns, Stored};
use crate::{
    ai::sim::SimClock,
    game::{
        rules::{ObjectiveProgress, Objectives, Outcome, RunStatus, Stealth, TIERS, WaveSettings},
        settings::Settings,
    },
};

const TIER_NAMES: [&str; TIERS as usize] = ["Normal", "Hard", "Cruel", "Dire"];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::game::view) struct Mode {
    pub(in crate::game::view) tier: u32,
    pub(in crate::game::view) endless: bool,
}

impl Default for Mode {
    fn default() -> Self {
        Self { tier: 1, endless: false }
    }
}

impl Mode {
    pub(in crate::game::view) fn of(waves: &WaveSettings) -> Self {
        Self { tier: waves.tier, endless: waves.endless }
    }

    pub(in crate::game::view) fn choose(self, waves: &mut WaveSettings) {
        (waves.tier, waves.endless) = (self.tier, self.endless);
    }

    pub(in crate::game::view) fn name(self) -> String {
        let tier = TIER_NAMES[self.tier.clamp(1, TIERS) as usize - 1];
        if self.endless { format!("{tier}, endless") } else { tier.into() }
    }
}

pub(in crate::game::view) struct Goal {
    pub(in crate::game::view) task: &'static str,
    /// The name of a weapon or an upgrade.
    pub(in crate::game::view) reward: &'static str,
    pub(in crate::game::view) is_met: fn(&World) -> bool,
}

pub(in crate::game::view) const GOALS: [Goal; 6] = [
    Goal {
        task: "Kill 100 enemies by ambush in one run",
        reward: "long-rifle",
        is_met: |world| world.resource::<Stealth>().ambushes >= 100,
    },
    Goal {
        task: "Take 5 chests unseen in one run",
        reward: "frost-bell",
        is_met: |world| world.resource::<Stealth>().unseen_chests >= 5,
    },
    Goal {
        task: "Last seven minutes",
        reward: "thorn-ring",
        is_met: |world| world.resource::<SimClock>().seconds() >= 420.0,
    },
    Goal {
        task: "Win a heist, taking every relic unseen",
        reward: "night-cloak",
        is_met: |world| {
            let relics = world.resource::<Objectives>().0.iter().map(|objective| objective.points.len()).sum::<usize>();
            is_heist_won(world) && relics > 0 && world.resource::<ObjectiveProgress>().unseen as usize == relics
        },
    },
    Goal {
        task: "Win a heist, and leave the warden alive",
        reward: "cut-purse",
        is_met: |world| is_heist_won(world) && !is_warden_slain(world),
    },
    Goal { task: "Kill the warden", reward: "giant-slayer", is_met: is_warden_slain },
];

fn is_heist_won(world: &World) -> bool {
    let status = world.resource::<RunStatus>();
    status.outcome == Outcome::Won && status.objectives_met > 0
}

fn is_warden_slain(world: &World) -> bool {
    world.resource::<ObjectiveProgress>().kills.contains_key("warden")
}

#[derive(Resource, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::game::view) struct Progress {
    /// The highest tier that has been won, or 0.
    pub(in crate::game::view) tier_won: u32,
    /// The weapons and upgrades that goals have given.
    pub(in crate::game::view) unlocked: BTreeSet<String>,
}

impl Stored for Progress {
    const NAME: &str = "progress";
    const VERSION: u64 = 1;

    fn tidy(&mut self) {
        self.tier_won = self.tier_won.min(TIERS);
    }
}

impl Progress {
    /// A win from before there were tiers counts too.
    pub(in crate::game::view) fn top_tier(&self, best: &BestRuns) -> u32 {
        (self.tier_won.max(u32::from(best.runs.iter().any(|run| run.won))) + 1).min(TIERS)
    }

    pub(in crate::game::view) fn unlock_in(&self, settings: &mut Settings) {
        settings.weapons.iter_mut().for_each(|(name, weapon)| weapon.locked &= !self.unlocked.contains(name));
        settings.upgrades.iter_mut().for_each(|(name, upgrade)| upgrade.locked &= !self.unlocked.contains(name));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::view::stored::file::{folder_holding, load};

    fn locked(settings: &Settings) -> BTreeSet<&str> {
        let weapons = settings.weapons.iter().map(|(name, weapon)| (name, weapon.locked));
        let all = weapons.chain(settings.upgrades.iter().map(|(name, upgrade)| (name, upgrade.locked)));
        all.filter(|(_, locked)| *locked).map(|(name, _)| name.as_str()).collect()
    }

    #[test]
    fn format_1_still_reads_and_opens_what_it_names() {
        let folder = folder_holding::<Progress>(include_str!("../../../../tests/samples/progress-v1.json"));
        let (progress, mut settings) = (load::<Progress>(folder.path()).unwrap().0, Settings::default());
        progress.unlock_in(&mut settings);
        assert_eq!(
            (progress.top_tier(&default()), locked(&settings)),
            (3, ["frost-bell", "thorn-ring", "cut-purse", "giant-slayer", "night-cloak"].into())
        );
    }

    #[test]
    fn every_locked_card_has_a_goal() {
        assert_eq!(locked(&Settings::default()), GOALS.map(|goal| goal.reward).into());
    }
}
