//! An ability, as plain data.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::ai::{math::unit_at, schema::settings_section, world::Kind};

/// What an ability does. It prints as it does in settings.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AbilityAction {
    /// It rushes along a line that is fixed when the wind-up begins.
    Charge,
    /// It looses one shot, a fan or a ring.
    #[default]
    Shoot,
    /// It strikes a circle where its target is about to be.
    Slam,
    /// It calls up others.
    Summon,
    /// It strikes a circle round itself, and dies.
    Explode,
    /// It heals the allies round it. It waits until one is hurt.
    Heal,
    /// It moves to another place from which it can attack.
    Reposition,
}

impl AbilityAction {
    /// Whether it is aimed at doing harm, and so needs a turn.
    pub(crate) fn is_attack(self) -> bool {
        matches!(self, Self::Charge | Self::Shoot | Self::Slam | Self::Explode)
    }
}

impl std::fmt::Display for AbilityAction {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

// Saves hold these fields by position, so a new one goes last.
settings_section! {
    /// Something that a kind does now and then. Start from `Ability::default()` and change fields.
    /// Its lengths are in centimetres.
    #[derive(Reflect)]
    #[serde(default)]
    #[non_exhaustive]
    pub struct Ability {
        /// What it does.
        pub action: AbilityAction => Choice(&["charge", "shoot", "slam", "summon", "explode", "heal", "reposition"]),
        /// If false it is never used, which takes away one that a kind started with.
        pub enabled: bool => Flag,
        /// It is used when the enemy senses its target this near. Omitted: by its action.
        pub within: Option<f32> => Number(0.0, 200_000.0, "cm"),
        /// It is not used on a target nearer than this.
        pub beyond: f32 => Number(0.0, 200_000.0, "cm"),
        /// It is used only with at most this share of the enemy's health left.
        pub health_below: f32 => Number(0.0, 1.0, "share"),
        /// The enemy stands still for this long first.
        pub windup: f32 => Number(0.0, 60.0, "s"),
        /// From the start of one use to the start of the next. Omitted: it takes turns with others that have none, `reload_seconds` after each lands.
        pub cooldown: Option<f32> => Number(0.0, 86_400.0, "s"),
        /// The speed of a charge or of shots. Omitted: 900 for a charge, and the kind's `shot_speed` for shots.
        pub speed: Option<f32> => Number(50.0, 10_000.0, "cm/s"),
        /// The length of a charge, or the farthest that it repositions. Omitted: to 2 m past its target, or 6 m.
        pub distance: Option<f32> => Number(0.0, 10_000.0, "cm"),
        /// How far a slam, an explosion or a healing reaches.
        pub radius: f32 => Number(1.0, 5000.0, "cm"),
        /// How many shots it looses, or enemies it summons.
        pub count: u32 => Whole(1, 200, ""),
        /// The angle from a fan's first shot to its last. 360 is a ring.
        pub spread: f32 => Number(0.0, 360.0, "°"),
        /// The kind that it summons. Omitted: its own.
        pub kind: Option<String> => EntryOf("kinds"),
        /// What a hit takes. Omitted: the kind's `damage`.
        pub damage: Option<f32> => Number(0.0, 1e6, "hp"),
        /// That damage is multiplied by this.
        pub power: f32 => Number(0.0, 1000.0, "×"),
        /// What a healing gives each ally.
        pub amount: f32 => Number(0.0, 1e9, "hp"),
        /// It is used only with more than this share of the enemy's health left.
        pub health_above: f32 => Number(0.0, 1.0, "share"),
        /// How long a hit stuns.
        pub stun: f32 => Number(0.0, 600.0, "s"),
        /// How long a hit puts to sleep, unless harm ends that.
        pub sleep: f32 => Number(0.0, 600.0, "s"),
        /// The share of its speed that a hit leaves its victim.
        pub slow: f32 => Number(0.0, 1.0, "share"),
        /// How long that lasts.
        pub slow_for: f32 => Number(0.0, 600.0, "s"),
    }
}

impl Default for Ability {
    fn default() -> Self {
        Self {
            action: default(),
            enabled: true,
            within: None,
            beyond: 0.0,
            health_below: 1.0,
            windup: 0.6,
            cooldown: None,
            speed: None,
            distance: None,
            radius: 250.0,
            count: 1,
            spread: 40.0,
            kind: None,
            damage: None,
            power: 1.0,
            amount: 10.0,
            health_above: 0.0,
            stun: 0.0,
            sleep: 0.0,
            slow: 1.0,
            slow_for: 2.0,
        }
    }
}

impl Ability {
    /// The direction of each of its shots, when the fan or the ring is aimed along `middle`.
    pub fn headings(&self, middle: Vec2) -> impl Iterator<Item = Vec2> + use<> {
        let (gaps, first) = match self.count.saturating_sub(1) as f32 {
            _ if self.spread >= 360.0 => (self.count as f32, 0.0),
            gaps => (gaps, -gaps / 2.0),
        };
        let step = self.spread.to_radians() / gaps.max(1.0);
        (0..self.count).map(move |shot| middle.rotate(unit_at(step * (first + shot as f32))))
    }

    /// Whether its shots go all round, and so are aimed past no ally in particular.
    pub(crate) fn is_ring(&self) -> bool {
        self.count > 1 && self.spread >= 360.0
    }

    /// From the start of one use until it is ready again, in seconds.
    pub(crate) fn period(&self, kind: &Kind) -> f32 {
        self.cooldown.unwrap_or(self.windup + kind.reload_seconds)
    }

    /// How near its target must be, in centimetres. `None`: within the `range` of its kind, as its state tells.
    pub(crate) fn trigger_distance(&self, range: f32) -> Option<f32> {
        self.within.or(match self.action {
            AbilityAction::Shoot | AbilityAction::Reposition if range > 0.0 => None,
            AbilityAction::Charge | AbilityAction::Shoot | AbilityAction::Reposition => Some(800.0),
            AbilityAction::Slam => Some(self.radius),
            AbilityAction::Explode => Some(0.6 * self.radius),
            AbilityAction::Summon | AbilityAction::Heal => Some(1200.0),
        })
    }

    /// In centimetres a second.
    pub(crate) fn charge_speed(&self) -> f32 {
        self.speed.unwrap_or(900.0).max(1.0)
    }
}
