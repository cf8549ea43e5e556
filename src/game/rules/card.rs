//! A reward in words and figures. No rule reads them.

use super::{
    Armory, Build, PlayerSettings, Reward, Weapon,
    armory::Action,
    build::{Power, raise, rank_in},
    offers::RATIONS,
};
use crate::ai::api::Kind;

#[derive(Clone, Debug)]
pub(crate) struct Card {
    pub(crate) title: String,
    pub(crate) description: String,
    /// The rank that it would give, and the top rank.
    pub(crate) rank: (u32, u32),
    /// What it changes: a label, the value before (empty if new or the same), and the value after.
    pub(crate) changes: Vec<[String; 3]>,
    /// The evolution that it leads to: the names of the weapon, the upgrade that it needs, and what it becomes.
    pub(crate) recipe: Option<[String; 3]>,
}

impl Card {
    pub(crate) fn of(reward: &Reward, build: &Build, armory: &Armory, player: &PlayerSettings) -> Self {
        let held_power = |name: &String| {
            let rank = Some(rank_in(&build.weapons, name)).filter(|&rank| rank > 0)?;
            Some(build.power(armory.weapons.get(name)?, rank, armory, player))
        };
        // An edit may have removed the weapon or upgrade since it was dealt.
        match reward {
            Reward::Weapon(name) | Reward::Evolution { to: name, .. } => {
                let weapon = armory.weapons.get(name).cloned().unwrap_or_default();
                let (before, rank) = match reward {
                    Reward::Evolution { from, .. } => (held_power(from), (1, 1)),
                    _ => (held_power(name), (rank_in(&build.weapons, name) + 1, weapon.ranks)),
                };
                let changes = weapon_changes(weapon.action, before, build.power(&weapon, rank.0, armory, player));
                Self {
                    title: armory.title_of(name).into(),
                    recipe: recipe_of(name, &weapon, build),
                    description: weapon.description,
                    rank,
                    changes,
                }
            }
            Reward::Upgrade(name) => {
                let upgrade = armory.upgrades.get(name).cloned().unwrap_or_default();
                let mut raised = build.clone();
                raise(&mut raised.upgrades, name);
                let [(label, before), (_, after)] =
                    [build, &raised].map(|build| upgrade.stat.show(build.stat(upgrade.stat, armory, player)));
                let recipes = armory.weapons.iter().filter_map(|(name, weapon)| recipe_of(name, weapon, build));
                let recipe = recipes
                    .filter(|[_, with, _]| with == name)
                    .max_by_key(|[weapon, ..]| rank_in(&build.weapons, weapon));
                Self {
                    title: armory.title_of(name).into(),
                    description: upgrade.description,
                    rank: (rank_in(&raised.upgrades, name), upgrade.ranks),
                    changes: vec![[label.into(), before, after]],
                    recipe,
                }
            }
            Reward::Rations => Self {
                title: "Rations".into(),
                description: "A moment's rest.".into(),
                rank: (1, 1),
                changes: vec![["Heals".into(), String::new(), format!("{:.0}%", RATIONS * 100.0)]],
                recipe: None,
            },
        }
    }
}

/// One that has been made is none.
fn recipe_of(name: &str, weapon: &Weapon, build: &Build) -> Option<[String; 3]> {
    let to = weapon.evolves_to.clone().filter(|to| rank_in(&build.weapons, to) == 0)?;
    Some([name.to_owned(), weapon.evolves_with.clone()?, to])
}

fn weapon_changes(action: Action, before: Option<Power>, after: Power) -> Vec<[String; 3]> {
    let counted = match action {
        Action::Shot => "Shots",
        Action::Orbit => "Blades",
        Action::Chain => "Targets",
        Action::Pulse => "Blasts",
        Action::Charm => "Turned",
    };
    let values = |power: Power| {
        [
            format!("{:.0}", power.damage),
            power.count.to_string(),
            power.pierce.to_string(),
            format!("{:.2} s", power.cooldown),
            format!("{:.1} m", power.range / 100.0),
            // As far as an enemy with ordinary ears hears it.
            match power.loudness * Kind::default().hearing / 100.0 {
                0.0 => "Silent".into(),
                metres => format!("{metres:.0} m"),
            },
        ]
    };
    let labels = ["Damage", counted, "Pierce", "Every", "Range", "Heard from"].into_iter();
    let rows = labels.zip(before.map(values).unwrap_or_default()).zip(values(after));
    let is_told = |label, before: &str, after: &str| match label {
        "Range" | "Heard from" => true,
        _ => before != after && after != "0" && label != "Blasts",
    };
    rows.filter(|((label, before), after)| is_told(*label, before, after))
        .map(|((label, before), after)| [label.into(), if before == after { String::new() } else { before }, after])
        .collect()
}

impl Armory {
    /// A weapon's or an upgrade's name on screen.
    pub(crate) fn title_of<'a>(&'a self, name: &'a str) -> &'a str {
        let title = self.weapons.get(name).map(|it| &it.title).or(self.upgrades.get(name).map(|it| &it.title));
        title.filter(|title| !title.is_empty()).map_or(name, String::as_str)
    }
}
