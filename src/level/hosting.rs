//! Levels in a host's own app.

use std::path::Path;

use bevy::prelude::*;

use super::{Level, LevelRequest};
use crate::{
    ai::{Kinds, SpawnEnemy},
    files::InputError,
    grid::{Grid, GridScale, Regions},
    sim::DEFAULT_SEED,
};

/// A level to read: a Tiled or text map, or the name of a built-in one.
///
/// ```
/// # use {bevy::prelude::*, topdown_survival::prelude::*};
/// fn set_up(mut commands: Commands, kinds: Res<Kinds>, scale: Res<GridScale>) {
///     let level = LevelFile::new("assets/levels/crypt.tmx").load(&kinds).expect("the level opens");
///     level.spawn(&mut commands, &scale);
///     commands.spawn((Player, Transform::from_translation(level.start(&scale).extend(0.0))));
/// }
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct LevelFile {
    name: String,
    wall_layers: Vec<String>,
    seed: u32,
}

impl LevelFile {
    /// A relative path is from the working folder.
    pub fn new(path: impl AsRef<Path>) -> Self {
        Self { name: path.as_ref().to_string_lossy().into_owned(), wall_layers: Vec::new(), seed: DEFAULT_SEED }
    }

    /// Takes this Tiled layer as wall, in place of the usual rules. It may be repeated.
    pub fn wall_layer(mut self, name: &str) -> Self {
        self.wall_layers.push(name.to_owned());
        self
    }

    /// The seed of the built-in level `generated`.
    pub fn seed(self, seed: u32) -> Self {
        Self { seed, ..self }
    }

    /// Reads it. An object that is named after one of `kinds` places an enemy.
    ///
    /// # Errors
    /// If it is missing, malformed or too large. The error names the file, the place and the cause.
    pub fn load(&self, kinds: &Kinds) -> Result<Level, InputError> {
        let kinds: Vec<&str> = kinds.iter().map(|(_, name, _)| name).collect();
        Level::load(&LevelRequest { level: &self.name, wall_layers: &self.wall_layers, seed: self.seed, kinds: &kinds })
    }
}

impl Level {
    /// Its floor and walls.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Where the player starts, in world units: its marked start, or open floor in its largest region.
    pub fn start(&self, scale: &GridScale) -> Vec2 {
        scale.to_world(self.start.or_else(|| Regions::of(&self.grid).default_start()).unwrap_or_default())
    }

    /// What was odd about its file.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Inserts its grid, and spawns the enemies that it places.
    pub fn spawn(&self, commands: &mut Commands, scale: &GridScale) -> Vec<Entity> {
        commands.insert_resource(self.grid.clone());
        self.markers.iter().map(|marker| commands.spawn_enemy(&marker.kind, scale.to_world(marker.at)).id()).collect()
    }
}
