//! A reward in words and figures. No rule reads them.

use super::{
    Armory, Build, PlayerSettings, Reward, Weapon,
    armory::{Action, Stat},
    build::{Power, raise, rank_in},
    offers::RATIONS,
};

#[derive(Clone, Debug)]
pub(crate) struct Card {
    pub(crate) title: String,
    pub(crate) description: String,
    /// The rank that it would give, and the top rank.
    pub(crate) rank: (u32, u32),
    /// What it changes: a label, the value before (empty if new), and the value after.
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
                    recipe: recipe_of(name, &weapon),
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
                let recipes = armory.weapons.iter().filter_map(|(name, weapon)| recipe_of(name, weapon));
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

fn recipe_of(name: &str, weapon: &Weapon) -> Option<[String; 3]> {
    Some([name.to_owned(), weapon.evolves_with.clone()?, weapon.evolves_to.clone()?])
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
        ]
    };
    let labels = ["Damage", counted, "Pierce", "Every"].into_iter();
    let rows = labels.zip(before.map(values).unwrap_or_default()).zip(values(after));
    rows.filter(|((label, before), after)| before != after && after != "0" && *label != "Blasts")
        .map(|((label, before), after)| [label.into(), before, after])
        .collect()
}

impl Armory {
    /// A weapon's or an upgrade's name on screen.
    pub(crate) fn title_of<'a>(&'a self, name: &'a str) -> &'a str {
        let title = self.weapons.get(name).map(|it| &it.title).or(self.upgrades.get(name).map(|it| &it.title));
        title.filter(|title| !title.is_empty()).map_or(name, String::as_str)
    }
}

impl Stat {
    /// Its label, and a value with its unit.
    pub(crate) fn show(self, value: f32) -> (&'static str, String) {
        let percent = format!("{:.0}%", value * 100.0);
        match self {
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
}
