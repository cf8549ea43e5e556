//! Every layer's settings as one TOML format, laid over the embedded defaults.

mod check;
mod file;
mod save;
pub(crate) mod tree;

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock},
};

use bevy::prelude::*;
use serde::Serialize;
use serde_json::Value;

pub(crate) use check::Fault;
pub(crate) use file::SettingsFile;

use crate::{
    ai::{self, Enemy, GroupSettings, IdleSettings, Kind, Kinds, LearningSettings, MAX_ENEMIES, SenseSettings},
    level::BUILT_IN_LEVELS,
    movement::Body,
    schema::settings_section,
    survival::{self, Armory, Loadout, PlayerSettings, Upgrade, WaveSettings, Weapon},
};

const VERSION: u32 = 1;

settings_section! {
    pub(crate) struct Settings {
        /// The version of this format.
        pub(crate) version: u32 => Whole(1, VERSION, ""),
        /// Omitted: 12345, or a fresh one for each played run.
        pub(crate) seed: Option<u32> => Whole(0, u32::MAX, ""),
        /// A built-in level's name, or a path relative to the settings file.
        pub(crate) level: String => Text,
        /// The layers of a Tiled map that are walls, in place of the usual rules.
        pub(crate) wall_layers: Vec<String> => Texts,
        /// The player.
        pub(crate) player: PlayerSettings => Section(PlayerSettings::FIELDS),
        /// What unaware enemies do.
        pub(crate) idle: IdleSettings => Section(IdleSettings::FIELDS),
        /// How enemies keep and lose the player.
        pub(crate) senses: SenseSettings => Section(SenseSettings::FIELDS),
        /// How enemies work together.
        pub(crate) groups: GroupSettings => Section(GroupSettings::FIELDS),
        /// What adapts to the player.
        pub(crate) learning: LearningSettings => Section(LearningSettings::FIELDS),
        /// Changes a built-in kind of enemy, or defines a new one.
        pub(crate) kinds: BTreeMap<String, Kind> => Named(Kind::FIELDS),
        /// What arrives, and when.
        pub(crate) waves: WaveSettings => Section(WaveSettings::FIELDS),
        /// Changes a built-in weapon, or defines a new one.
        pub(crate) weapons: BTreeMap<String, Weapon> => Named(Weapon::FIELDS),
        /// Changes a built-in passive upgrade, or defines a new one.
        pub(crate) upgrades: BTreeMap<String, Upgrade> => Named(Upgrade::FIELDS),
        /// What the player can start with.
        pub(crate) loadouts: BTreeMap<String, Loadout> => Named(Loadout::FIELDS),
        /// Enemies that are there from the start.
        pub(crate) place: Vec<Place> => List(Place::FIELDS),
    }
}

settings_section! {
    #[serde(default)]
    pub(crate) struct Place {
        /// Their kind.
        pub(crate) kind: String => EntryOf("kinds"),
        /// How many.
        pub(crate) count: u32 => Whole(0, MAX_ENEMIES, ""),
        /// Omitted: spread at random over the floor that the player can reach.
        pub(crate) at: Option<Vec2> => Point,
        /// Whether they always know where the player is.
        pub(crate) alert: bool => Flag,
    }
}

impl Default for Place {
    fn default() -> Self {
        Self { kind: String::new(), count: 1, at: None, alert: false }
    }
}

static DEFAULTS: LazyLock<Settings> = LazyLock::new(|| {
    let mut tree =
        serde_json::json!({ "version": VERSION, "level": BUILT_IN_LEVELS[0].0, "wall_layers": [], "place": [] });
    for text in [ai::DEFAULTS, survival::ARMORY_DEFAULTS, survival::WAVE_DEFAULTS] {
        tree::merge(&mut tree, &toml::from_str(text).expect("embedded settings are TOML"));
    }
    check::accept(tree).expect("embedded settings are valid")
});

impl Default for Settings {
    fn default() -> Self {
        DEFAULTS.clone()
    }
}

impl Settings {
    /// As a JSON tree, without the keys that are unset.
    pub(crate) fn to_tree(&self) -> Value {
        // Going through text keeps 0.1 from turning into 0.10000000149.
        let text = serde_json::to_string(self).expect("settings serialise");
        let mut tree = serde_json::from_str(&text).expect("serialised settings parse");
        tree::drop_nulls(&mut tree);
        tree
    }

    /// These settings with a merge patch laid over them, if the result is valid.
    pub(crate) fn patched(&self, patch: &Value) -> Result<Self, Fault> {
        let mut tree = self.to_tree();
        tree::merge(&mut tree, patch);
        check::accept(tree)
    }

    /// Hands each layer its section. Living enemies take their kind's new size.
    pub(crate) fn apply(self: Arc<Self>, world: &mut World) {
        let mut kinds = world.resource::<Kinds>().clone();
        for (name, kind) in &self.kinds {
            kinds.define(name, kind.clone());
        }
        for (enemy, mut body) in world.query::<(&Enemy, &mut Body)>().iter_mut(world) {
            body.radius = kinds[enemy.kind].radius;
        }
        world.insert_resource(kinds);
        world.insert_resource(self.player.clone());
        world.insert_resource(self.idle.clone());
        world.insert_resource(self.senses.clone());
        world.insert_resource(self.groups.clone());
        world.insert_resource(self.learning.clone());
        world.insert_resource(self.waves.clone());
        world.insert_resource(Armory {
            weapons: self.weapons.clone(),
            upgrades: self.upgrades.clone(),
            loadouts: self.loadouts.clone(),
        });
        world.insert_resource(Tuning { settings: self });
    }
}

/// The settings in force, edits included. They rewind with the run. The checksum leaves them to
/// each layer's own copy, so that the path of a level does not change it.
#[derive(Resource, Clone, Deref, Serialize)]
pub(crate) struct Tuning {
    #[serde(skip)]
    settings: Arc<Settings>,
}
