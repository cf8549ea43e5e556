//! The state in a form that outlives the process.
//!
//! Each entry is MessagePack with its fields named, in base64. So a field added later can take a
//! default, and every bit of every number survives whichever format the host writes it in.

use std::collections::BTreeMap;

use base64::{Engine, engine::general_purpose::STANDARD};
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{StateRegistry, entry::hash, registry::sorted_ids};
use crate::ai::{
    files::{InputError, excerpt},
    sim::{NextId, SimId, ids::make_way},
};

const VERSION: u32 = 2;
const IDS: &str = "ids";

/// All of the AI's state: the level, settings, clock, random streams, and every enemy, body and
/// target. Write it with any serde format. After a load, play goes on exactly as it would have.
///
/// ```
/// # use {bevy::prelude::*, topdown_survival::prelude::*};
/// # let [mut first, mut second] = [App::new(), App::new()];
/// # first.add_plugins(PursuitPlugin).insert_resource(Grid::from_fn(8, 8, |x, y| x == y));
/// # second.add_plugins(PursuitPlugin);
/// # first.world_mut().commands().spawn_enemy("hound", Vec2::new(450.0, 150.0));
/// # first.world_mut().flush();
/// let text = serde_json::to_string(&SavedAi::take(first.world_mut())?)?;
/// serde_json::from_str::<SavedAi>(&text)?.load(second.world_mut())?;
/// assert_eq!(checksum(first.world_mut()), checksum(second.world_mut()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SavedAi {
    version: u32,
    /// A hash of the entries, against damage.
    #[serde(default)]
    check: String,
    #[serde(default)]
    entries: BTreeMap<String, String>,
}

impl SavedAi {
    /// Saves the world's AI. Call it between ticks.
    ///
    /// # Errors
    /// If the world has none of the plugins, or a type that you track fails to serialise.
    pub fn take(world: &mut World) -> Result<Self, InputError> {
        let registry = registry_of(world)?;
        StateRegistry::settle(world);
        let mut written = vec![(IDS.to_owned(), rmp_serde::to_vec(&sorted_ids(world)))];
        written.extend(registry.entries.iter().map(|(name, entry)| (name.clone(), (entry.write)(world))));
        let encode = |(name, bytes): (String, Result<Vec<u8>, _>)| match bytes {
            Ok(bytes) => Ok((name, STANDARD.encode(bytes))),
            Err(error) => Err(fault_in(&name, format!("cannot be written: {error}"))),
        };
        let entries = written.into_iter().map(encode).collect::<Result<_, _>>()?;
        Ok(Self { version: VERSION, check: check_of(&entries), entries })
    }

    /// Makes the world's AI what was saved. The app needs the same plugins, and the same styles,
    /// actions and decisions, because code is not saved.
    ///
    /// Enemies are replaced by new entities, so give them their sprites on `Added<Enemy>`. Players,
    /// targets and other bodies are matched by [`SimId`]: set them up as the saved game did and they
    /// are kept, and moved to where they were. Those that the save lacks are despawned.
    /// A `Disabled` entity is neither saved nor replaced.
    ///
    /// # Errors
    /// If the save is damaged or newer, or holds state that this app does not track. Nothing changes then.
    pub fn load(&self, world: &mut World) -> Result<(), InputError> {
        let registry = registry_of(world)?;
        if self.version > VERSION {
            return Err(fault(format!(
                "is in format {}, newer than the {VERSION} that this program reads",
                self.version
            )));
        } else if self.check != check_of(&self.entries) {
            return Err(fault("is damaged: it fails its check"));
        } else if let Some(name) =
            self.entries.keys().find(|name| *name != IDS && !registry.entries.contains_key(*name))
        {
            return Err(fault_in(
                name,
                "is not tracked by this app; add the plugin or the `TrackState` call that it is from",
            ));
        }
        let mut ids: Vec<SimId> = self.read(IDS, |bytes| rmp_serde::from_slice(bytes.unwrap_or_default()))?;
        ids.sort_unstable();
        let values = registry.entries.iter().map(|(name, entry)| self.read(name, entry.read));
        let values = values.collect::<Result<Vec<_>, _>>()?;

        registry.before_save.iter().chain(&registry.before_load).for_each(|prepare| prepare(world));
        make_way(world, |_, id| ids.binary_search(&id).is_ok());
        let present = world.query::<(&SimId, Entity)>().iter(world).map(|(&id, entity)| (id, entity)).collect();
        StateRegistry::restore(world, &ids, &present, values.iter());
        make_way(world, |world, id| world.resource::<NextId>().is_ahead(id));
        Ok(())
    }

    fn read<T>(
        &self,
        name: &str,
        read: fn(Option<&[u8]>) -> Result<T, rmp_serde::decode::Error>,
    ) -> Result<T, InputError> {
        let unreadable = |cause: String| fault_in(name, format!("cannot be read: {cause}"));
        let bytes = self.entries.get(name).map(|text| STANDARD.decode(text)).transpose();
        read(bytes.map_err(|error| unreadable(error.to_string()))?.as_deref())
            .map_err(|error| unreadable(error.to_string()))
    }
}

fn registry_of(world: &World) -> Result<StateRegistry, InputError> {
    world.get_resource::<StateRegistry>().cloned().ok_or_else(|| fault("needs an app that has the AI plugins"))
}

fn check_of(entries: &BTreeMap<String, String>) -> String {
    format!("{:016x}", hash(entries, 0, &mut Vec::new()))
}

fn fault(cause: impl ToString) -> InputError {
    InputError::new("the saved AI", cause)
}

fn fault_in(entry: &str, cause: impl ToString) -> InputError {
    fault(cause).at(format!("`{}`", excerpt(entry)))
}
