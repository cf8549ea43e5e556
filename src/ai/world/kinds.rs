//! Kinds of enemy, which are plain data.

use std::{collections::BTreeMap, ops::Index};

use bevy::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::{Ability, Becomes, Shield};
use crate::ai::{
    schema::{embedded, settings_section},
    world::Clearance,
};

pub(crate) const ENEMY_DEFAULTS: &str = include_str!("../../../assets/enemies.toml");

/// What a kind does about a shut door.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AtDoors {
    /// It takes the door for a wall.
    #[default]
    Stop,
    /// It opens the door, and leaves it open.
    Open,
    /// It batters the door down, which leaves floor.
    Batter,
}

settings_section! {
    /// What all enemies of one kind share. Start from `Kind::default()` and change fields.
    /// Its lengths are in centimetres.
    ///
    /// Serde knows `turn_rate`, `acceleration`, `notice_seconds`, `muffle`, `search_for`, `attackers`, `cover`, `shield`,
    /// `becomes`, `flies` and `keys` with `ai:` before them, as in `ai:muffle`. The bare names may be a host's own, and stay in `other`.
    #[derive(Reflect)]
    #[serde(default, remote = "Self")]
    #[non_exhaustive]
    pub struct Kind {
        /// The name of its pursuit style. An `evade` kind flees whenever it senses a target.
        pub pursuit: String => Style,
        /// Its full speed. At 0, no other body moves it.
        pub speed: f32 => Number(0.0, 10_000.0, "cm/s"),
        /// How fast it turns. It walks only where it faces. Omitted: at once.
        pub turn_rate: Option<f32> => Number(1.0, 100_000.0, "°/s"); serde(rename = "ai:turn_rate", skip_serializing_if = "Option::is_none"),
        /// How fast it gathers speed, brakes and changes course. Omitted: at once.
        pub acceleration: Option<f32> => Number(1.0, 1_000_000.0, "cm/s²"); serde(rename = "ai:acceleration", skip_serializing_if = "Option::is_none"),
        /// The size of its body.
        pub radius: f32 => Number(1.0, 500.0, "cm"),
        /// In a crowd the lighter is pushed farther, and gives way to four times its mass. The game divides knockback by it.
        pub mass: f32 => Number(0.1, 1000.0, "×"),
        /// How far walls hold it off. Omitted: by its radius.
        pub clearance: Option<f32> => Number(20.0, 500.0, "cm"),
        /// Whether it keeps its full speed in mud and water.
        pub ignores_terrain: bool => Flag,
        /// What it does about a shut door in its way, unless it is idling.
        pub doors: AtDoors => Choice(&["stop", "open", "batter"]),
        /// Whether it breaks a weak wall in its way, unless it is idling.
        pub breaks_walls: bool => Flag,
        /// Whether it crosses pits.
        pub flies: bool => Flag; serde(rename = "ai:flies"),
        /// The names of its keys. It opens the doors that they fit, whatever it does about others.
        pub keys: Vec<String> => Texts; serde(rename = "ai:keys", skip_serializing_if = "Vec::is_empty"),
        /// How far it sees. 0: it sees nothing.
        pub sight: f32 => Number(0.0, 200_000.0, "cm"),
        /// The width of its view until it has noticed a target.
        pub view_angle: f32 => Number(0.0, 360.0, "°"),
        /// How far it hears a target, through walls too. Shots carry several times farther. 0: deaf.
        pub hearing: f32 => Number(0.0, 200_000.0, "cm"),
        /// The time to be sure of a still target dead ahead at the edge of its sight. 0: at once. Above 0, it also hears only what moves, investigates noises and minds its fallen.
        pub notice_seconds: f32 => Number(0.0, 600.0, "s"); serde(rename = "ai:notice_seconds"),
        /// The share of its hearing that is left behind any walls or shut doors, for calls too.
        pub muffle: f32 => Number(0.0, 1.0, "share"); serde(rename = "ai:muffle"),
        /// For how long it searches wherever its target could be. 0: it checks only the last known place.
        pub search_for: f32 => Number(0.0, 86_400.0, "s"); serde(rename = "ai:search_for"),
        /// Its hit points.
        pub health: f32 => Number(1.0, 1e9, "hp"),
        /// It flees with less than this share of its health.
        pub flee_below: f32 => Number(0.0, 1.0, "share"),
        /// Whether it hunts with others: they surround their target, cover the ways out of its room, and wait at doors.
        pub pack: bool => Flag,
        /// If above 0, it keeps about this far off, to shoot.
        pub range: f32 => Number(0.0, 5000.0, "cm"),
        /// With a `range`, whether it gets out of its target's sight between shots.
        pub cover: bool => Flag; serde(rename = "ai:cover"),
        /// At most so many of this kind attack one target at once, and the rest wait their turn. 0: all.
        pub attackers: u32 => Whole(0, 10_000, ""); serde(rename = "ai:attackers"),
        /// What spares it harm from ahead.
        pub shield: Option<Shield> => Section(Shield::FIELDS); serde(rename = "ai:shield", skip_serializing_if = "Option::is_none"),
        /// Its next phase.
        pub becomes: Option<Becomes> => Section(Becomes::FIELDS); serde(rename = "ai:becomes", skip_serializing_if = "Option::is_none"),
        /// The pause between its abilities that have no `cooldown`.
        pub reload_seconds: f32 => Number(0.1, 60.0, "s"),
        /// Its side. It hunts every other; players are in `player`.
        pub faction: String => Text,
        /// Idle weights of its own, by action. An omitted action keeps its usual weight.
        pub idle: BTreeMap<String, f32> => IdleWeights; serde(skip_serializing_if = "BTreeMap::is_empty"),
        /// What it does now and then, by names of your choosing.
        pub abilities: BTreeMap<String, Ability> => Named(Ability::FIELDS); serde(skip_serializing_if = "BTreeMap::is_empty"),
    }
    with {
        /// Any other keys that it was read with, such as `damage`. They are the host's: the AI only keeps them.
        #[serde(flatten)]
        #[reflect(ignore)]
        pub other: serde_json::Map<String, serde_json::Value>,
    }
}

// `other` needs a format that names its fields, so in a binary one a kind goes as MessagePack bytes.
impl Serialize for Kind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return Self::serialize(self, serializer);
        }
        let mut bytes = Vec::new();
        Self::serialize(self, &mut rmp_serde::Serializer::new(&mut bytes)).map_err(ser::Error::custom)?;
        bytes.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Kind {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            return Self::deserialize(deserializer);
        }
        let bytes = Vec::<u8>::deserialize(deserializer)?;
        Self::deserialize(&mut rmp_serde::Deserializer::from_read_ref(&bytes)).map_err(de::Error::custom)
    }
}

impl Default for Kind {
    fn default() -> Self {
        Self {
            pursuit: "path".into(),
            speed: 300.0,
            turn_rate: None,
            acceleration: None,
            radius: 20.0,
            mass: 1.0,
            clearance: None,
            ignores_terrain: false,
            doors: AtDoors::Stop,
            breaks_walls: false,
            flies: false,
            keys: Vec::new(),
            sight: 900.0,
            view_angle: 130.0,
            hearing: 350.0,
            notice_seconds: 0.0,
            muffle: 1.0,
            search_for: 0.0,
            health: 20.0,
            flee_below: 0.0,
            pack: false,
            range: 0.0,
            cover: false,
            attackers: 0,
            shield: None,
            becomes: None,
            reload_seconds: 3.0,
            faction: "horde".into(),
            idle: BTreeMap::new(),
            abilities: BTreeMap::new(),
            other: default(),
        }
    }
}

impl Kind {
    /// The keys that serde knows with [`Self::PREFIX`] before them, and settings without.
    pub(crate) const PREFIXED: [&str; 11] = [
        "flies",
        "keys",
        "turn_rate",
        "acceleration",
        "notice_seconds",
        "muffle",
        "search_for",
        "cover",
        "attackers",
        "shield",
        "becomes",
    ];
    pub(crate) const PREFIX: &str = "ai:";

    /// Whether its awareness takes time to fill.
    #[inline]
    pub(crate) fn is_gradual(&self) -> bool {
        self.notice_seconds > 0.0
    }

    /// Whether it has stages between idling and hunting, of which its brain alone cannot keep track.
    #[inline]
    pub(crate) fn inquires(&self) -> bool {
        self.is_gradual() || self.search_for > 0.0
    }

    /// How far walls hold its bodies off.
    pub fn size_class(&self) -> Clearance {
        self.clearance.map_or_else(|| Clearance::for_radius(self.radius), Clearance::of).flying(self.flies)
    }
}

/// A kind's place in [`Kinds`]. Kinds are never removed, so it holds for a whole run.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct KindId(u32);

impl KindId {
    /// From 0, in order of definition, for tables of your own.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Every kind, by name. It starts with the built-in ones, and changes apply to living enemies
/// from the next tick. One that has been given a size, a faction or a `max` of health of its own keeps that.
#[derive(Resource, Clone, Debug, Serialize, Deserialize)]
pub struct Kinds {
    entries: Vec<(String, Kind)>,
    ids: BTreeMap<String, KindId>,
}

impl Default for Kinds {
    fn default() -> Self {
        let mut kinds = Self { entries: Vec::new(), ids: BTreeMap::new() };
        for (name, kind) in embedded::<BTreeMap<String, Kind>>(ENEMY_DEFAULTS, "kinds") {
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

    /// The id of the kind of that name. Index `Kinds` with it to get the kind.
    pub fn id(&self, name: &str) -> Option<KindId> {
        self.ids.get(name).copied()
    }

    /// The name of a kind.
    pub fn name(&self, id: KindId) -> &str {
        &self.entries[id.index()].0
    }

    /// In the order of their ids.
    pub fn iter(&self) -> impl Iterator<Item = (KindId, &str, &Kind)> {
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

/// Marks an enemy. Spawn one with [`SpawnEnemy`](crate::SpawnEnemy).
#[derive(Component, Reflect, Clone, Copy, Debug, Serialize, Deserialize)]
#[reflect(Component)]
pub struct Enemy {
    pub(crate) kind: KindId,
    /// An alert enemy always knows where its targets are.
    pub(crate) alert: bool,
}

impl Enemy {
    /// The name of its kind.
    pub fn kind<'a>(&self, kinds: &'a Kinds) -> &'a str {
        kinds.name(self.kind)
    }

    /// The id of its kind.
    pub fn kind_id(&self) -> KindId {
        self.kind
    }
}
