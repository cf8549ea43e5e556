//! Levels in a host's own app.

use std::path::Path;

use bevy::prelude::*;

use super::{Level, LevelRequest, Marker, WallChoice};
use crate::ai::{
    decisions::{Order, SpawnEnemy},
    files::InputError,
    locomotion::Body,
    math::unit_at,
    sim::DEFAULT_SEED,
    world::{Grid, GridScale, Kinds, Regions},
};

/// A level to read: a Tiled, LDtk or text map, or the name of a built-in one.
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
    wall_classes: Vec<String>,
    wall_properties: Vec<String>,
    markers: bool,
    exact_shapes: bool,
    seed: u32,
}

impl LevelFile {
    /// A relative path is from the working folder, or for `AiAssetPlugin` from your assets.
    /// `FILE#Level` names one level of an LDtk project.
    pub fn new(path: impl AsRef<Path>) -> Self {
        Self {
            name: path.as_ref().to_string_lossy().into_owned(),
            wall_layers: Vec::new(),
            wall_classes: Vec::new(),
            wall_properties: Vec::new(),
            markers: true,
            exact_shapes: false,
            seed: DEFAULT_SEED,
        }
    }

    /// Takes this layer as wall, in place of the usual rules. It may be repeated.
    pub fn wall_layer(mut self, name: &str) -> Self {
        self.wall_layers.push(name.to_owned());
        self
    }

    /// Takes the objects and tiles of this class or name as wall, in place of the usual rules. It may be repeated.
    pub fn wall_class(mut self, name: &str) -> Self {
        self.wall_classes.push(name.to_owned());
        self
    }

    /// Takes what has this property, `NAME` or `NAME=VALUE`, as wall, in place of the usual rules. It may be repeated.
    pub fn wall_property(mut self, property: &str) -> Self {
        self.wall_properties.push(property.to_owned());
        self
    }

    /// Its objects place nothing, whatever they are called.
    pub fn without_markers(self) -> Self {
        Self { markers: false, ..self }
    }

    /// Its collision shapes become [`Obstacle`](crate::Obstacle)s, and not the cells that they cover.
    pub fn with_exact_shapes(self) -> Self {
        Self { exact_shapes: true, ..self }
    }

    /// It decides the built-in level `generated`, and which of a map's `one_of` enemies are placed.
    pub fn seed(self, seed: u32) -> Self {
        Self { seed, ..self }
    }

    /// Reads it. An object that is named after one of `kinds` places an enemy.
    ///
    /// # Errors
    /// If it is missing, malformed or too large. The error names the file, the place and the cause.
    pub fn load(&self, kinds: &Kinds) -> Result<Level, InputError> {
        Level::load(&self.request(kinds))
    }

    pub(crate) fn request<'a>(&'a self, kinds: &'a Kinds) -> LevelRequest<'a> {
        LevelRequest {
            walls: WallChoice {
                layers: &self.wall_layers,
                classes: &self.wall_classes,
                properties: &self.wall_properties,
            },
            markers: self.markers,
            exact_shapes: self.exact_shapes,
            kinds: kinds.iter().map(|(_, name, _)| name).collect(),
            ..LevelRequest::new(&self.name, self.seed)
        }
    }
}

impl Level {
    /// Its cells and fixtures.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Where the player starts, in world units: its marked start, or open floor in its largest region.
    pub fn start(&self, scale: &GridScale) -> Vec2 {
        scale.to_world(self.start.or_else(|| Regions::of(&self.grid).default_start()).unwrap_or_default())
    }

    /// Where it marks chests, in world units.
    pub fn chests(&self, scale: &GridScale) -> Vec<Vec2> {
        self.chests.iter().map(|&at| scale.to_world(at)).collect()
    }

    /// Where it marks entrances for waves, in world units.
    pub fn entrances(&self, scale: &GridScale) -> Vec<Vec2> {
        self.entrances.iter().map(|&at| scale.to_world(at)).collect()
    }

    /// The name of each key that it marks, and where that lies in world units.
    pub fn keys(&self, scale: &GridScale) -> Vec<(&str, Vec2)> {
        self.keys.iter().map(|(name, at)| (name.as_str(), scale.to_world(*at))).collect()
    }

    /// What was odd about its file.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Inserts its grid, and spawns the enemies that it places, with their facing and beats.
    pub fn spawn(&self, commands: &mut Commands, scale: &GridScale) -> Vec<Entity> {
        commands.insert_resource(self.grid.clone());
        self.markers_for(self.seed).map(|marker| spawn_marked(commands, marker, scale)).collect()
    }
}

fn spawn_marked(commands: &mut Commands, marker: &Marker, scale: &GridScale) -> Entity {
    let (kind, at) = (&marker.kind, scale.to_world(marker.at));
    let mut enemy = if marker.alert { commands.spawn_alert_enemy(kind, at) } else { commands.spawn_enemy(kind, at) };
    if !marker.beat.is_empty() {
        enemy.insert(Order::beat(marker.beat.iter().map(|&stop| scale.to_world(stop))));
    }
    if let Some(facing) = marker.facing.map(|degrees| unit_at(degrees.to_radians())) {
        enemy.entry::<Body>().and_modify(move |mut body| body.facing = facing);
    }
    enemy.id()
}
