//! What an upgrade can change: one of the player's numbers, or a rule.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stat {
    Damage,
    FireRate,
    Speed,
    Health,
    Magnet,
    Regeneration,
    Armor,
    Quiet,
    DashRate,
    Range,
    // Tricks, from here on.
    AmbushChain,
    AmbushLoot,
    AmbushDash,
    LureBlast,
    LureStun,
    DashSmoke,
    DoorTrap,
    SleepDart,
    HiddenHealing,
    Cloak,
    Fury,
    DashStrike,
    Bloodlust,
    Retaliation,
    Slayer,
    PointBlank,
}

pub(super) const STATS: [&str; Stat::PointBlank as usize + 1] = [
    "damage",
    "fire_rate",
    "speed",
    "health",
    "magnet",
    "regeneration",
    "armor",
    "quiet",
    "dash_rate",
    "range",
    "ambush_chain",
    "ambush_loot",
    "ambush_dash",
    "lure_blast",
    "lure_stun",
    "dash_smoke",
    "door_trap",
    "sleep_dart",
    "hidden_healing",
    "cloak",
    "fury",
    "dash_strike",
    "bloodlust",
    "retaliation",
    "slayer",
    "point_blank",
];

impl Stat {
    /// Whether it changes a rule.
    pub(crate) fn is_trick(self) -> bool {
        self as usize >= Self::AmbushChain as usize
    }

    /// Its label, and a value with its unit.
    pub(crate) fn show(self, value: f32) -> (&'static str, String) {
        let percent = format!("{:.0}%", value * 100.0);
        match self {
            Self::Damage => ("Damage", percent),
            Self::FireRate => ("Fire rate", percent),
            Self::Range => ("Range", percent),
            Self::Armor => ("Damage taken", percent),
            Self::Quiet => ("Noise", percent),
            Self::Speed => ("Speed", format!("{:.1} m/s", value / 100.0)),
            Self::Magnet => ("Pick-up", format!("{:.1} m", value / 100.0)),
            Self::Health => ("Health", format!("{value:.0}")),
            Self::Regeneration | Self::HiddenHealing => ("Heals", format!("{value:.2}/s")),
            Self::DashRate => ("Dash every", format!("{value:.1} s")),
            Self::AmbushChain => ("Leaps", format!("{value:.0}")),
            Self::AmbushLoot => ("Extra experience", percent),
            Self::AmbushDash => ("Dash regained", percent),
            Self::LureBlast | Self::DoorTrap | Self::DashStrike | Self::Retaliation => {
                ("Damage", format!("{value:.0}"))
            }
            Self::LureStun | Self::DashSmoke | Self::SleepDart => ("Lasts", format!("{value:.1} s")),
            Self::Cloak => ("Their sight cut by", percent),
            Self::Fury => ("Extra fire rate", percent),
            Self::Bloodlust => ("Extra hearts", percent),
            Self::Slayer | Self::PointBlank => ("Extra damage", percent),
        }
    }
}
