//! The settings that a host's file may hold: the AI's own sections of the game's format.

use std::{collections::BTreeMap, path::Path};

use bevy::prelude::*;
use serde_json::{Map, Value};

use super::{Fault, Names, Scope, Source, check, kinds, like, save_tree, tree, unread_keys, weights};
use crate::ai::{
    decisions::{GroupSettings, IdleSettings},
    files::InputError,
    locomotion::BreachSettings,
    perception::{PlaceSettings, SenseSettings},
    schema::{Field, Rule, settings_section},
    world::{Kind, Kinds, TerrainSettings},
};

/// The table of a kind in which a host may put anything.
const OTHER: &str = "other";

const KIND_FIELDS: [Field; 1 + Kind::FIELDS.len()] = {
    let mut fields = [like::FIELD; _];
    fields.split_at_mut(1).1.copy_from_slice(Kind::FIELDS);
    fields
};

settings_section! {
    pub(crate) struct AiSettings {
        /// Kinds of enemy, by name.
        kinds: BTreeMap<String, Kind> => Named(&KIND_FIELDS),
        /// What unaware enemies do.
        idle: IdleSettings => Section(IdleSettings::FIELDS),
        /// How every kind senses and forgets.
        senses: SenseSettings => Section(SenseSettings::FIELDS),
        /// How enemies call each other, and share a target.
        groups: GroupSettings => Section(GroupSettings::FIELDS),
        /// How tactics choose a place.
        places: PlaceSettings => Section(PlaceSettings::FIELDS),
        /// How mud and water slow a body.
        terrain: TerrainSettings => Section(TerrainSettings::FIELDS),
        /// How long doors and weak walls take.
        breach: BreachSettings => Section(BreachSettings::FIELDS),
    }
}

impl AiSettings {
    /// What the world lacks has its default.
    pub(crate) fn of(world: &World) -> Self {
        fn section<R: Resource + Clone + Default>(world: &World) -> R {
            world.get_resource().cloned().unwrap_or_default()
        }
        Self {
            kinds: section::<Kinds>(world).iter().map(|(_, name, kind)| (name.to_owned(), kind.clone())).collect(),
            idle: section(world),
            senses: section(world),
            groups: section(world),
            places: section(world),
            terrain: section(world),
            breach: section(world),
        }
    }

    /// Gives the world each kind and section that is not as it is in `old`. So other changes in the meantime stay.
    pub(crate) fn apply_changes(&self, old: &Self, world: &mut World) {
        fn section<R: Resource + Clone + PartialEq>(world: &mut World, old: &R, new: &R) {
            if old != new && world.contains_resource::<R>() {
                world.insert_resource(new.clone());
            }
        }
        for (name, kind) in self.kinds.iter().filter(|&(name, kind)| old.kinds.get(name) != Some(kind)) {
            world.get_resource_mut::<Kinds>().into_iter().for_each(|mut kinds| kinds.define(name, kind.clone()));
        }
        section(world, &old.idle, &self.idle);
        section(world, &old.senses, &self.senses);
        section(world, &old.groups, &self.groups);
        section(world, &old.places, &self.places);
        section(world, &old.terrain, &self.terrain);
        section(world, &old.breach, &self.breach);
    }

    pub(crate) fn to_tree(&self) -> Value {
        let mut bare = self.clone();
        bare.kinds.values_mut().for_each(|kind| kind.other.clear());
        let mut tree = tree::of(&bare);
        tree::drop_nulls(&mut tree);
        kinds::drop_prefixes(&mut tree["kinds"]);
        for (name, kind) in self.kinds.iter().filter(|(_, kind)| !kind.other.is_empty()) {
            tree["kinds"][name][OTHER] = kind.other.clone().into();
        }
        tree
    }

    /// With a merge patch laid over them. Only the patch is checked: code may set what a file may not.
    pub(crate) fn patched(&self, patch: &Value, names: &Names) -> Result<Self, Fault> {
        let (mut tree, mut stated) = (self.to_tree(), patch.clone());
        tree::merge(&mut tree, patch);
        tree::drop_nulls(&mut stated);
        take_others(&mut stated)?;
        let abilities = self.kinds.values().flat_map(|kind| kind.abilities.keys());
        let reserved: Vec<&str> = self.kinds.keys().chain(abilities).map(String::as_str).collect();
        check(&stated, Rule::Section(Self::FIELDS), Scope { root: &tree, names, reserved: &reserved })?;
        like::expand(&mut tree["kinds"], &patch["kinds"])?;
        let others = take_others(&mut tree)?;
        kinds::add_prefixes(&mut tree["kinds"]);
        let mut new: Self = serde_json::from_value(tree).map_err(|error| Fault::new(&["settings"], error))?;
        for (name, kind) in &mut new.kinds {
            match self.kinds.get(name).filter(|_| patch["kinds"][name].is_null()) {
                Some(untouched) => kind.clone_from(untouched),
                None => kind.other = others.get(name).cloned().unwrap_or_default(),
            }
        }
        kinds::check_abilities(&new.kinds)?;
        weights::check_sums(&weights::of_idling(&new.idle, &new.kinds))?;
        Ok(new)
    }

    /// With a file laid over them, and the warnings about that.
    pub(crate) fn with_file(&self, source: &Source, names: &Names) -> Result<(Self, Vec<InputError>), InputError> {
        let patch = source.tree()?;
        let new = self.patched(&patch, names).map_err(|fault| source.error(&fault))?;
        let faults = weights::warnings(weights::of_idling(&new.idle, &new.kinds));
        let faults = faults.chain(unread_keys::of_kinds(&new.kinds, &self.kinds));
        let is_files = |fault: &Fault| fault.path.iter().take(2).fold(&patch, |table, key| &table[key]) != &Value::Null;
        let warnings = faults.filter(is_files).map(|fault| source.error(&fault)).collect();
        Ok((new, warnings))
    }

    /// Makes the file at `path`, laid over `base`, give these.
    pub(crate) fn save(&self, path: &Path, base: &Self, names: &Names) -> Result<(), InputError> {
        let read = |text: &str| Ok(base.with_file(&Source::new(path.display(), text), names)?.0.to_tree());
        save_tree(path, |_| Ok(self.to_tree()), read, &Value::Null)
    }
}

/// Takes the host's own keys out of each kind.
fn take_others(tree: &mut Value) -> Result<BTreeMap<String, Map<String, Value>>, Fault> {
    let kinds = tree.get_mut("kinds").and_then(Value::as_object_mut).into_iter().flatten();
    let others = kinds.filter_map(|(name, kind)| Some((name, kind.as_object_mut()?.remove(OTHER)?)));
    let as_table = |(name, other): (&String, Value)| match other {
        Value::Object(table) => Ok((name.clone(), table)),
        _ => Err(Fault::new(&["kinds", name, OTHER], "must be a table, of keys of your own")),
    };
    others.map(as_table).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_save_changes_only_what_was_tuned_and_keeps_comments_and_likes() {
        let (folder, base, names) = (tempfile::tempdir().unwrap(), AiSettings::of(&World::new()), Names::default());
        let (path, text) = (
            folder.path().join("kinds.toml"),
            "[kinds.guard] # ours\nlike = 'wolf'\nsight = 500 # dim\nother.pay = 3\n",
        );
        std::fs::write(&path, text).unwrap();
        let loaded = base.with_file(&Source::new("kinds.toml", text), &names).unwrap().0;
        let tuned =
            loaded.patched(&json!({ "kinds": { "guard": { "sight": 650 } }, "idle": { "wait": 9 } }), &names).unwrap();
        tuned.save(&path, &base, &names).unwrap();
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text.replace("500", "650") + "\n[idle]\nwait = 9\n");
    }
}
