//! What earlier runs have opened. It only chooses the settings of later ones.

use std::collections::BTreeSet;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{BestRuns, Stored};
use crate::{
    ai::sim::SimClock,
    game::{
        rules::{Stealth, TIERS, WaveSettings},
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
    pub(in crate::game::view) weapon: &'static str,
    pub(in crate::game::view) is_met: fn(&World) -> bool,
}

pub(in crate::game::view) const GOALS: [Goal; 3] = [
    Goal {
        task: "Kill 100 enemies by ambush in one run",
        weapon: "long-rifle",
        is_met: |world| world.resource::<Stealth>().ambushes >= 100,
    },
    Goal {
        task: "Take 5 chests unseen in one run",
        weapon: "frost-bell",
        is_met: |world| world.resource::<Stealth>().unseen_chests >= 5,
    },
    Goal {
        task: "Last seven minutes",
        weapon: "thorn-ring",
        is_met: |world| world.resource::<SimClock>().seconds() >= 420.0,
    },
];

#[derive(Resource, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::game::view) struct Progress {
    /// The highest tier that has been won, or 0.
    pub(in crate::game::view) tier_won: u32,
    /// The weapons that goals have given.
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
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::view::stored::file::{folder_holding, load};

    fn locked(settings: &Settings) -> BTreeSet<&str> {
        settings.weapons.iter().filter(|(_, weapon)| weapon.locked).map(|(name, _)| name.as_str()).collect()
    }

    #[test]
    fn format_1_still_reads_and_opens_what_it_names() {
        let folder = folder_holding::<Progress>(include_str!("../../../../tests/samples/progress-v1.json"));
        let (progress, mut settings) = (load::<Progress>(folder.path()).unwrap().0, Settings::default());
        progress.unlock_in(&mut settings);
        assert_eq!((progress.top_tier(&default()), locked(&settings)), (3, ["frost-bell", "thorn-ring"].into()));
    }

    #[test]
    fn every_locked_weapon_has_a_goal() {
        assert_eq!(locked(&Settings::default()), GOALS.map(|goal| goal.weapon).into());
    }
}
