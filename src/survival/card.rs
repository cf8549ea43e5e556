//! A reward in words and figures. No rule reads them.

use super::{
    Armory, Build, PlayerSettings, Reward,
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
                Self { title: title_or(&weapon.title, name), description: weapon.description, rank, changes }
            }
            Reward::Upgrade(name) => {
                let upgrade = armory.upgrades.get(name).cloned().unwrap_or_default();
                let mut raised = build.clone();
                raise(&mut raised.upgrades, name);
                let [(label, before), (_, after)] =
                    [build, &raised].map(|build| show(upgrade.stat, build.stat(upgrade.stat, armory, player)));
                Self {
                    title: title_or(&upgrade.title, name),
                    description: upgrade.description,
                    rank: (rank_in(&raised.upgrades, name), upgrade.ranks),
                    changes: vec![[label.into(), before, after]],
                }
            }
            Reward::Rations => Self {
                title: "Rations".into(),
                description: "A moment's rest.".into(),
                rank: (1, 1),
                changes: vec![["Heals".into(), String::new(), format!("{:.0}%", RATIONS * 100.0)]],
            },
        }
    }
}

fn weapon_changes(action: Action, before: Option<Power>, after: Power) -> Vec<[String; 3]> {
    let counted = match action {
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
    let labels = ["Damage", counted, "Pierce", "Every"].into_iter();
    let rows = labels.zip(before.map(values).unwrap_or_default()).zip(values(after));
    rows.filter(|((label, before), after)| before != after && after != "0" && *label != "Blasts")
        .map(|((label, before), after)| [label.into(), before, after])
        .collect()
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
