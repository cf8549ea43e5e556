//! Kinds of enemy, which are plain data.

use std::{collections::BTreeMap, ops::Index};

use bevy::prelude::*;
use serde::Serialize;

use super::{BUILT_IN_STYLES, DEFAULTS};
use crate::schema::{embedded, settings_section};

settings_section! {
    /// What all enemies of one kind share. Start from `Kind::default()` and change fields.
    #[serde(default)]
    #[non_exhaustive]
    pub struct Kind {
        /// The name of its pursuit style. An `evade` kind flees whenever it senses the player.
        pub pursuit: String => Choice(&BUILT_IN_STYLES),
        /// Its full speed.
        pub speed: f32 => Number(0.0, 10_000.0, "cm/s"),
        /// The size of its body.
        pub radius: f32 => Number(1.0, 500.0, "cm"),
        /// How far it sees. 0: it sees nothing.
        pub sight: f32 => Number(0.0, 200_000.0, "cm"),
        /// The width of its view until it has noticed the player.
        pub view_angle: f32 => Number(0.0, 360.0, "°"),
        /// How far it hears the player, through walls too. Shots carry several times farther. 0: deaf.
        pub hearing: f32 => Number(0.0, 200_000.0, "cm"),
        /// Its hit points.
        pub health: f32 => Number(1.0, 1e9, "hp"),
        /// It flees with less than this share of its health.
        pub flee_below: f32 => Number(0.0, 1.0, "share"),
        /// Whether it spreads out with others to surround the player.
        pub pack: bool => Flag,
        /// If above 0, it keeps about this far off and shoots.
        pub range: f32 => Number(0.0, 5000.0, "cm"),
        /// The time between its shots, or a boss's attacks.
        pub(crate) reload_seconds: f32 => Number(0.1, 60.0, "s"),
        /// The speed of its shots.
        pub(crate) shot_speed: f32 => Number(50.0, 10_000.0, "cm/s"),
        /// What its touch or shot takes from the player.
        pub(crate) damage: f32 => Number(0.0, 1e6, "hp"),
        /// Knockback is divided by this.
        pub(crate) mass: f32 => Number(0.1, 1000.0, "×"),
        /// The experience that it drops.
        pub(crate) experience: u32 => Whole(0, 10_000, "xp"),
        /// Whether it drops a chest.
        pub(crate) loot: bool => Flag,
        /// Whether it makes a boss's announced attacks.
        pub(crate) boss: bool => Flag,
    }
}

impl Default for Kind {
    fn default() -> Self {
        Self {
            pursuit: "path".into(),
            speed: 300.0,
            radius: 20.0,
            sight: 900.0,
            view_angle: 130.0,
            hearing: 350.0,
            health: 20.0,
            flee_below: 0.0,
            pack: false,
            range: 0.0,
            reload_seconds: 3.0,
            shot_speed: 620.0,
            damage: 10.0,
            mass: 1.0,
            experience: 1,
            loot: false,
            boss: false,
        }
    }
}

impl Kind {
    pub(crate) fn is_timid(&self) -> bool {
        self.pursuit == "evade"
    }
}

/// A kind's place in [`Kinds`]. Kinds are never removed, so it holds for a whole run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct KindId(u32);

impl KindId {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// Every kind, by name. It starts with the built-in ones, and changes apply at once to living
/// enemies, apart from their health and size.
#[derive(Resource, Clone, Debug, Serialize)]
pub struct Kinds {
    entries: Vec<(String, Kind)>,
    ids: BTreeMap<String, KindId>,
}

impl Default for Kinds {
    fn default() -> Self {
        let mut kinds = Self { entries: Vec::new(), ids: BTreeMap::new() };
        for (name, kind) in embedded::<BTreeMap<String, Kind>>(DEFAULTS, "kinds") {
            kinds.define(&name, kind);
        }
        kinds
    }
}

impl Kinds {
    /// Adds a kind, or replaces the one of that name.
    pub fn define(&mut self, name: &str, kind: Kind) {
        match self.get_mut(name) {
            Some(old) => *old = kind,
            None => {
                self.ids.insert(name.to_owned(), KindId(self.entries.len() as u32));
                self.entries.push((name.to_owned(), kind));
            }
        }
    }

    /// The kind of that name, to tune it.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut Kind> {
        self.id(name).map(|id| &mut self.entries[id.index()].1)
    }

    pub(crate) fn id(&self, name: &str) -> Option<KindId> {
        self.ids.get(name).copied()
    }

    pub(crate) fn name(&self, id: KindId) -> &str {
        &self.entries[id.index()].0
    }

    /// In the order of their ids.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (KindId, &str, &Kind)> {
        (0..).zip(&self.entries).map(|(id, (name, kind))| (KindId(id), name.as_str(), kind))
    }
}

impl Index<KindId> for Kinds {
    type Output = Kind;

    #[inline]
    fn index(&self, id: KindId) -> &Kind {
        &self.entries[id.index()].1
    }
}
