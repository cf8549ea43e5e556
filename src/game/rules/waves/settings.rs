//! The schedule of a run, as data.

use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::{ai::schema::settings_section, game::rules::MAX_ENEMIES};

pub(crate) const DEFAULTS: &str = include_str!("../../../../assets/waves.toml");

pub(crate) const TIERS: u32 = 4;
/// The share that each tier adds to the rate of waves and to their health.
const PER_TIER: f32 = 0.2;

settings_section! {
    #[derive(Resource)]
    pub(crate) struct WaveSettings {
        /// If false, only placed enemies spawn, and only objectives win the run.
        pub(crate) enabled: bool => Flag,
        /// How long the player must last to win a run with no objectives.
        pub(crate) duration: f32 => Number(1.0, 86_400.0, "s"),
        /// If true, waves go on rising, events come round after each `duration`, and a map's objectives are dropped.
        pub(crate) endless: bool => Flag,
        /// The difficulty. Each tier after the first adds a fifth to the rate of waves and to their health.
        pub(crate) tier: u32 => Whole(1, TIERS, ""),
        /// How fast enemies arrive at the start.
        pub(crate) first_rate: f32 => Number(0.0, 10_000.0, "/s"),
        /// How fast they arrive at the end. The rate rises with the square of the time.
        pub(crate) last_rate: f32 => Number(0.0, 10_000.0, "/s"),
        /// How many times its kind's health a new enemy has gained by the end.
        pub(crate) health_growth: f32 => Number(0.0, 1000.0, "×"),
        /// What their rate is multiplied by while an objective's alarm rings.
        pub(crate) alarm_pace: f32 => Number(0.0, 100.0, "×"),
        /// The share that each alarm adds to their rate for good.
        pub(crate) alarm_growth: f32 => Number(0.0, 100.0, "share"),
        /// Groups and summons wait while this many enemies are alive.
        pub(crate) max_alive: u32 => Whole(0, MAX_ENEMIES, ""),
        /// An elite's health, in times an ordinary one's.
        pub(crate) elite_health: f32 => Number(1.0, 1000.0, "×"),
        /// Unaware camps, each guarding a chest. The first is in view at the start.
        pub(crate) camps: u32 => Whole(0, 1000, ""),
        /// Enemies in a camp.
        pub(crate) camp_size: u32 => Whole(1, 100, ""),
        /// The kinds that camps take in turn.
        pub(crate) camp_kinds: Vec<String> => EntriesOf("kinds"),
        /// Where waves come in. Omitted: at the level's entrances, or else about a screen from the last contact.
        pub(crate) entrances: Vec<Vec2> => Points; serde(default),
        /// What waves are drawn from.
        pub(crate) groups: BTreeMap<String, Group> => Named(Group::FIELDS),
        /// What happens once.
        pub(crate) events: BTreeMap<String, WaveEvent> => Named(WaveEvent::FIELDS),
    }
}

impl WaveSettings {
    /// What the tier multiplies rate and health by.
    pub(super) fn severity(&self) -> f32 {
        1.0 + PER_TIER * (self.tier - 1) as f32
    }

    /// The entrances in force on a level that marks these.
    pub(crate) fn entrances_on<'a>(&'a self, marked: &'a [Vec2]) -> &'a [Vec2] {
        if self.entrances.is_empty() { marked } else { &self.entrances }
    }

    /// What the checksum covers: news may be reworded without changing a run.
    pub(crate) fn without_wording(&self) -> Self {
        let mut bare = self.clone();
        bare.groups.values_mut().for_each(|group| group.news.clear());
        bare.events.values_mut().for_each(|event| event.news.clear());
        bare
    }
}

settings_section! {
    #[serde(default)]
    pub(crate) struct Group {
        /// Its members' kind.
        pub(crate) kind: String => EntryOf("kinds"),
        /// When it first may come.
        pub(crate) from: f32 => Number(0.0, 86_400.0, "s"),
        /// When it stops coming. Omitted: never.
        pub(crate) until: Option<f32> => Number(0.0, 86_400.0, "s"),
        /// It is drawn only once the horde has kept contact with the player for this long without a break.
        pub(crate) after_chase: f32 => Number(0.0, 86_400.0, "s"),
        /// How many arrive together.
        pub(crate) size: u32 => Whole(1, 1000, ""),
        /// How often it is drawn.
        pub(crate) weight: f32 => Weight,
        /// A line shown when its time comes.
        pub(crate) news: String => Text,
    }
}

impl Group {
    pub(super) fn is_over(&self, seconds: f32) -> bool {
        self.until.is_some_and(|until| seconds >= until)
    }
}

impl Default for Group {
    fn default() -> Self {
        Self {
            kind: "shambler".into(),
            from: 0.0,
            until: None,
            after_chase: 0.0,
            size: 1,
            weight: 1.0,
            news: String::new(),
        }
    }
}

settings_section! {
    #[serde(default)]
    pub(crate) struct WaveEvent {
        /// When it happens.
        pub(crate) at: f32 => Number(0.0, 86_400.0, "s"),
        /// The kind that arrives.
        pub(crate) kind: String => EntryOf("kinds"),
        /// How many. 0 cancels the event.
        pub(crate) count: u32 => Whole(0, MAX_ENEMIES, ""),
        /// Whether they are elites.
        pub(crate) elite: bool => Flag,
        /// Whether it is the climax of a run that is won by lasting, and so left out of one with objectives.
        pub(crate) finale: bool => Flag,
        /// A line shown when it happens.
        pub(crate) news: String => Text,
    }
}

impl Default for WaveEvent {
    fn default() -> Self {
        Self { at: 0.0, kind: "shambler".into(), count: 1, elite: false, finale: false, news: String::new() }
    }
}
