//! Every layer's settings as one TOML format, laid over the embedded defaults.

mod check;
mod expect;
mod file;
mod fixtures;
mod look;
mod save;
#[cfg(test)]
mod spelling_tests;
mod unread_keys;

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock},
};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use check::check_moment;
pub(crate) use expect::{CheckSettings, Expect};
pub(crate) use file::SettingsFile;
use fixtures::{LinkEntry, LockEntry, ObstacleEntry, RouteCostEntry, StoreyEntry};
pub(crate) use look::{Look, PROP_LOOKS, read_picture, unknown_looks};
#[cfg(test)]
pub(crate) use look::{ROOM_LOOKS, SPRITES};

pub(crate) use crate::{
    ai::settings::{Fault, Names, toml_shape, tree},
    game::rules::Place,
};
use crate::{
    ai::{
        decisions::{GroupSettings, IdleSettings, LearningSettings},
        level::{DEFAULT_LEVEL, Level, LevelRequest, WallChoice},
        locomotion::{Body, BreachSettings},
        perception::{PlaceSettings, SenseSettings},
        schema::{Field, Rule, settings_section},
        settings::{kinds, like},
        sim::{DEFAULT_SEED, Part, Track},
        world::{ENEMY_DEFAULTS, Enemy, Kind, Kinds, TERRAIN_DEFAULTS, TerrainSettings},
    },
    game::rules::{
        self, Armory, Change, Changes, DirectorSettings, FoeKind, Hazard, Key, LevelHazards, Loadout, Moment,
        Objective, PlayerSettings, StealthSettings, Upgrade, WaveSettings, Weapon,
    },
};

const VERSION: u32 = 2;

/// `like`, the look, the AI's keys of a kind, then the game's.
const KIND_FIELDS: [Field; 1 + Look::FIELDS.len() + Kind::FIELDS.len() + FoeKind::FIELDS.len()] = {
    let mut fields = [like::FIELD; _];
    let (look, rest) = fields.split_at_mut(1).1.split_at_mut(Look::FIELDS.len());
    let (ai, game) = rest.split_at_mut(Kind::FIELDS.len());
    look.copy_from_slice(Look::FIELDS);
    ai.copy_from_slice(Kind::FIELDS);
    game.copy_from_slice(FoeKind::FIELDS);
    fields
};

/// Has the game's settings rewind with a run, as the AI's do.
pub(crate) fn plugin(app: &mut App) {
    app.track_given::<PlayerSettings>(Part::Settings, "game/player")
        .track_given::<StealthSettings>(Part::Settings, "game/stealth")
        .track_given::<DirectorSettings>(Part::Settings, "game/director")
        .track_observed(Part::Settings, "game/waves", WaveSettings::without_wording)
        .track_observed(Part::Settings, "game/armory", Armory::without_wording)
        .track_observed(Part::Settings, "game/tuning", |_: &Tuning| ());
}

settings_section! {
    pub(crate) struct Settings {
        /// The version of this format.
        pub(crate) version: u32 => Whole(1, VERSION, ""),
        /// Omitted: 12345, or a fresh one for each played run.
        pub(crate) seed: Option<u32> => Whole(0, u32::MAX, ""),
        /// A built-in level's name, or a path relative to the settings file.
        pub(crate) level: String => Text,
        /// The layers of a Tiled or LDtk map that are walls, in place of the usual rules.
        pub(crate) wall_layers: Vec<String> => Texts,
        /// The classes or names of the objects and tiles that are walls, in place of the usual rules.
        pub(crate) wall_classes: Vec<String> => Texts,
        /// The properties that mark a wall, each NAME or NAME=VALUE, in place of the usual rules.
        pub(crate) wall_properties: Vec<String> => Texts,
        /// Whether a map's objects place what they are named after.
        pub(crate) markers: bool => Flag,
        /// Whether a map's collision shapes become obstacles, and not the cells that they cover.
        pub(crate) exact_shapes: bool => Flag; serde(default),
        /// The player.
        pub(crate) player: PlayerSettings => Section(PlayerSettings::FIELDS),
        /// What the player gains by going unnoticed.
        pub(crate) stealth: StealthSettings => Section(StealthSettings::FIELDS),
        /// What unaware enemies do.
        pub(crate) idle: IdleSettings => Section(IdleSettings::FIELDS),
        /// How enemies keep and lose the player.
        pub(crate) senses: SenseSettings => Section(SenseSettings::FIELDS),
        /// How enemies work together.
        pub(crate) groups: GroupSettings => Section(GroupSettings::FIELDS),
        /// How enemies weigh the places that they choose.
        pub(crate) places: PlaceSettings => Section(PlaceSettings::FIELDS); serde(default),
        /// How much mud and water slow those who cross them.
        pub(crate) terrain: TerrainSettings => Section(TerrainSettings::FIELDS),
        /// How long doors and weak walls hold.
        pub(crate) breach: BreachSettings => Section(BreachSettings::FIELDS),
        /// What adapts to the player.
        pub(crate) learning: Learning => Section(Learning::FIELDS),
        /// Changes a built-in kind of enemy, or defines a new one.
        pub(crate) kinds: BTreeMap<String, Kind> => Named(&KIND_FIELDS),
        /// What arrives, and when.
        pub(crate) waves: WaveSettings => Section(WaveSettings::FIELDS),
        /// Changes a built-in weapon, or defines a new one.
        pub(crate) weapons: BTreeMap<String, Weapon> => Named(Weapon::FIELDS),
        /// Changes a built-in passive upgrade, or defines a new one.
        pub(crate) upgrades: BTreeMap<String, Upgrade> => Named(Upgrade::FIELDS),
        /// What the player can start with.
        pub(crate) loadouts: BTreeMap<String, Loadout> => Named(Loadout::FIELDS),
        /// How far the run has got when it starts.
        pub(crate) moment: Moment => Section(Moment::FIELDS); serde(default),
        /// What the player must do to win, in order, in place of the map's own. With none, a run is won by lasting.
        pub(crate) objective: Vec<Objective> => List(Objective::FIELDS); serde(default),
        /// Enemies that are there from the start.
        pub(crate) place: Vec<Place> => List(Place::FIELDS),
        /// Cells that change at set times.
        pub(crate) change: Vec<Change> => List(Change::FIELDS),
        /// Ground that enemies keep out of.
        pub(crate) hazard: Vec<Hazard> => List(Hazard::FIELDS); serde(default),
        /// Circles, thin walls and polygons.
        pub(crate) obstacle: Vec<ObstacleEntry> => List(ObstacleEntry::FIELDS); serde(default),
        /// Stairs, teleporters and ledges.
        pub(crate) link: Vec<LinkEntry> => List(LinkEntry::FIELDS); serde(default),
        /// The floors of a building. No sense or call crosses the edge of one.
        pub(crate) storey: Vec<StoreyEntry> => List(StoreyEntry::FIELDS); serde(default),
        /// Doors that open only for those with a key.
        pub(crate) lock: Vec<LockEntry> => List(LockEntry::FIELDS); serde(default),
        /// Keys for the player to pick up.
        pub(crate) key: Vec<Key> => List(Key::FIELDS); serde(default),
        /// Areas that routes avoid, and that slow nobody.
        pub(crate) route_cost: Vec<RouteCostEntry> => List(RouteCostEntry::FIELDS); serde(default),
        /// What `check` holds the enemies of a kind to.
        pub(crate) expect: Vec<Expect> => List(Expect::FIELDS),
        /// How `check` plays this scene.
        pub(crate) check: CheckSettings => Section(CheckSettings::FIELDS),
    }
}

settings_section! {
    pub(crate) struct Learning {
        /// Whether `intercept_learned` learns its target's habits. Without it, it is `intercept_exact`.
        pub(crate) prediction: bool => Flag,
        /// Whether waves shift toward the kinds that work, and ease off after a near death.
        pub(crate) director: bool => Flag,
    }
}

static DEFAULTS: LazyLock<Settings> = LazyLock::new(|| {
    let mut tree = serde_json::json!({ "version": VERSION, "level": DEFAULT_LEVEL, "wall_layers": [], "wall_classes": [], "wall_properties": [], "markers": true, "place": [], "change": [], "hazard": [], "expect": [], "check": {} });
    for text in [TERRAIN_DEFAULTS, ENEMY_DEFAULTS, rules::CAST_DEFAULTS, rules::ARMORY_DEFAULTS, rules::WAVE_DEFAULTS] {
        tree::merge(&mut tree, &toml::from_str(text).expect("embedded settings are TOML"));
    }
    check::accept(tree, &serde_json::json!({}), &Names::default()).expect("embedded settings are valid")
});

impl Default for Settings {
    fn default() -> Self {
        DEFAULTS.clone()
    }
}

impl Settings {
    /// As a JSON tree, without the keys that are unset.
    pub(crate) fn to_tree(&self) -> Value {
        let mut tree = tree::of(self);
        tree::drop_nulls(&mut tree);
        kinds::drop_prefixes(&mut tree["kinds"]);
        tree
    }

    /// These settings with a merge patch laid over them, if the result is valid.
    pub(crate) fn patched(&self, patch: &Value) -> Result<Self, Fault> {
        self.patched_for(patch, &Names::default())
    }

    /// The settings that [`Self::to_tree`] wrote, in this version or an earlier one. An entry or a key
    /// of an entry that they lacked stays out, where a patch would bring the built-in one back.
    pub(crate) fn from_tree(whole: &Value) -> Result<Self, Fault> {
        let mut tree = DEFAULTS.to_tree();
        drop_entries(&mut tree, whole, Self::FIELDS);
        check::accept(tree, whole, &Names::default())
    }

    pub(crate) fn level_request(&self) -> LevelRequest<'_> {
        LevelRequest {
            walls: WallChoice {
                layers: &self.wall_layers,
                classes: &self.wall_classes,
                properties: &self.wall_properties,
            },
            markers: self.markers,
            exact_shapes: self.exact_shapes,
            kinds: self.kinds.keys().map(String::as_str).collect(),
            ..LevelRequest::new(&self.level, self.seed.unwrap_or(DEFAULT_SEED))
        }
    }

    /// Takes the level, and the way that it is read, from other settings.
    pub(crate) fn with_level_of(self, other: &Self) -> Self {
        let Self { level, wall_layers, wall_classes, wall_properties, markers, exact_shapes, .. } = other.clone();
        Self { level, wall_layers, wall_classes, wall_properties, markers, exact_shapes, ..self }
    }

    /// For a text map of `level`'s cells, called `map`. It has no layers to choose from, and marks no entrances,
    /// fixtures, keys or objectives.
    pub(crate) fn for_text_map(mut self, map: &str, level: &Level) -> Self {
        self.waves.entrances = self.waves.entrances_on(&level.entrances).to_vec();
        self.take_in(level.grid.fixtures().collect::<Vec<_>>().into_iter());
        self.key = self.keys_on(level);
        self.objective = self.objectives_on(level);
        Self { level: map.to_owned(), ..self.with_level_of(&DEFAULTS) }
    }

    /// A level's own keys, and then these.
    pub(crate) fn keys_on(&self, level: &Level) -> Vec<Key> {
        let own = level.keys.iter().map(|(name, at)| Key { at: Some(*at), name: name.clone() });
        own.chain(self.key.iter().cloned()).collect()
    }

    /// These, or else a level's own, which [`Self::check_objectives_of`] has passed.
    pub(crate) fn objectives_on(&self, level: &Level) -> Vec<Objective> {
        match self.objective.is_empty() && !self.waves.endless {
            true => level.objectives.iter().filter_map(|keys| Objective::deserialize(keys).ok()).collect(),
            false => self.objective.clone(),
        }
    }

    /// A level's objectives have the keys, ranges and messages of those in settings.
    pub(crate) fn check_objectives_of(&self, level: &Level) -> Result<(), Fault> {
        match level.objectives.is_empty() {
            true => Ok(()),
            false => self.patched(&serde_json::json!({ "objective": level.objectives })).map(drop),
        }
    }

    pub(crate) fn armory(&self) -> Armory {
        Armory { weapons: self.weapons.clone(), upgrades: self.upgrades.clone(), loadouts: self.loadouts.clone() }
    }

    fn patched_for(&self, patch: &Value, names: &Names) -> Result<Self, Fault> {
        check::accept(self.to_tree(), patch, names)
    }

    /// Hands each layer its section. Living enemies take their kind's new size. Looks stay here, out of the checksum.
    pub(crate) fn apply(self: Arc<Self>, world: &mut World) {
        let mut kinds = world.resource::<Kinds>().clone();
        for (name, kind) in &self.kinds {
            let mut kind = kind.clone();
            Look::FIELDS.iter().for_each(|field| _ = kind.other.shift_remove(field.key));
            kinds.define(name, kind);
        }
        for (enemy, mut body) in world.query::<(&Enemy, &mut Body)>().iter_mut(world) {
            body.shape_as(&kinds[enemy.kind]);
        }
        world.insert_resource(kinds);
        world.insert_resource(self.player.clone());
        world.insert_resource(self.stealth);
        world.insert_resource(self.idle.clone());
        world.insert_resource(self.senses.clone());
        world.insert_resource(self.groups.clone());
        world.insert_resource(self.places.clone());
        world.insert_resource(LevelHazards(self.hazard.clone()));
        world.insert_resource(self.terrain);
        world.insert_resource(self.breach);
        world.insert_resource(LearningSettings { prediction: self.learning.prediction });
        world.insert_resource(DirectorSettings { enabled: self.learning.director });
        world.insert_resource(self.waves.clone());
        world.insert_resource(Changes(self.change.clone()));
        world.insert_resource(self.armory());
        world.insert_resource(Tuning { settings: self });
    }
}

/// Empties each table of named entries that `whole` has its own of.
fn drop_entries(tree: &mut Value, whole: &Value, fields: &[Field]) {
    for field in fields {
        match (field.rule, tree.get_mut(field.key).zip(whole.get(field.key))) {
            (Rule::Named(_), Some((table, _))) => *table = Value::Null,
            (Rule::Section(fields), Some((table, own))) => drop_entries(table, own, fields),
            _ => {}
        }
    }
}

/// The settings in force, edits included. They rewind with the run. The checksum leaves them to
/// each layer's own copy, so that the path of a level does not change it.
#[derive(Resource, Clone, Deref, Serialize, Deserialize)]
pub(crate) struct Tuning {
    settings: Arc<Settings>,
}
