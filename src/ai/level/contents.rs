//! What a level holds, whichever format it came from.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    sync::Arc,
};

use bevy::prelude::*;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::LevelArt;
use crate::ai::{
    files::{InputError, MIB},
    sim::DEFAULT_SEED,
    world::{Grid, TextMap},
};

/// The most that a level may hold once unpacked.
pub(crate) const MAX_LEVEL_BYTES: u64 = 64 * MIB;

/// A grid with at least one floor cell, and whatever else its file describes. From
/// [`LevelFile::load`](crate::LevelFile::load).
#[derive(Clone, Debug)]
pub struct Level {
    /// The built-in name, or the path as given.
    pub(crate) name: String,
    /// The seed that it was asked for with.
    pub(crate) seed: u32,
    pub(crate) grid: Grid,
    /// On floor, in centimetres. `None` if the level names no start.
    pub(crate) start: Option<Vec2>,
    /// The enemies that the level places, in file order.
    pub(crate) markers: Vec<Marker>,
    /// On floor, in centimetres.
    pub(crate) chests: Vec<Vec2>,
    /// Where waves come in. On floor, in centimetres.
    pub(crate) entrances: Vec<Vec2>,
    /// The keys that lie about, on floor, in centimetres.
    pub(crate) keys: Vec<(String, Vec2)>,
    /// The keys of each objective, named as in the game's settings. Only the game reads or checks them.
    pub(crate) objectives: Vec<Value>,
    /// How the game is to dress its own look. Later ones cover earlier ones.
    pub(crate) decor: Vec<Decor>,
    /// `None` if the game is to draw its own look.
    pub(crate) art: Option<Arc<LevelArt>>,
    /// Each layer that gave walls, and the rule by which it did.
    pub(crate) wall_sources: Vec<(String, &'static str)>,
    /// The names of objects that placed nothing, and how many have each.
    pub(crate) ignored: BTreeMap<String, u32>,
    /// What the map could have, and may not want. Only `inspect` shows these.
    pub(crate) hints: Vec<String>,
    pub(crate) warnings: Vec<String>,
    /// Every file that it was read from.
    pub(crate) files: Vec<PathBuf>,
}

/// An enemy that a level places. Replay files store these as JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Marker {
    /// One of [`LevelRequest::kinds`].
    pub kind: String,
    /// On floor, in centimetres.
    pub at: Vec2,
    /// In degrees, anticlockwise from +x. `None` for any way.
    pub facing: Option<f32>,
    /// The stops that it walks round, on floor.
    pub beat: Vec<Vec2>,
    pub alert: bool,
    pub elite: bool,
    /// Of the markers that share this name, the seed places one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub one_of: Option<String>,
}

/// An area or a prop that a map gives a look. No rule reads it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Decor {
    pub look: String,
    /// What players are told that the area is called. It may be empty.
    pub title: String,
    /// In centimetres.
    pub area: Rect,
}

pub(crate) struct LevelRequest<'a> {
    /// A built-in name or a path, which may end in `#` and a level of an LDtk project.
    pub level: &'a str,
    pub walls: WallChoice<'a>,
    /// Whether objects place what they are named after.
    pub markers: bool,
    /// Whether collision shapes become obstacles, and not the cells that they cover.
    pub exact_shapes: bool,
    /// Decides the `generated` level.
    pub seed: u32,
    /// The names of the enemy kinds that a map may place.
    pub kinds: Vec<&'a str>,
}

/// What is wall in a layered map. If it is empty, the map's own names and properties decide.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct WallChoice<'a> {
    pub layers: &'a [String],
    pub classes: &'a [String],
    /// Each is `NAME` or `NAME=VALUE`.
    pub properties: &'a [String],
}

impl<'a> WallChoice<'a> {
    /// Each choice, with the flag that makes it.
    pub(crate) fn flags(self) -> impl Iterator<Item = (&'static str, &'a String)> {
        let lists =
            [("--wall-layer", self.layers), ("--wall-class", self.classes), ("--wall-property", self.properties)];
        lists.into_iter().flat_map(|(flag, values)| values.iter().map(move |value| (flag, value)))
    }
}

impl Level {
    /// A level of floor and walls alone.
    pub(crate) fn bare(name: &str, grid: Grid) -> Self {
        Self {
            name: name.to_owned(),
            seed: DEFAULT_SEED,
            grid,
            start: None,
            markers: Vec::new(),
            chests: Vec::new(),
            entrances: Vec::new(),
            keys: Vec::new(),
            objectives: Vec::new(),
            decor: Vec::new(),
            art: None,
            wall_sources: Vec::new(),
            ignored: BTreeMap::new(),
            hints: Vec::new(),
            warnings: Vec::new(),
            files: Vec::new(),
        }
    }

    /// The enemies that a seed places, in file order.
    pub(crate) fn markers_for(&self, seed: u32) -> impl Iterator<Item = &Marker> {
        let mut groups = BTreeMap::<_, Vec<usize>>::new();
        for (index, marker) in self.markers.iter().enumerate() {
            marker.one_of.iter().for_each(|name| groups.entry(name).or_default().push(index));
        }
        // The high half keeps this stream apart from a run's own.
        let mut rng = ChaCha8Rng::seed_from_u64(u64::from(seed) | 2 << 32);
        let chosen: BTreeSet<_> = groups.values().map(|all| all[rng.gen_range(0..all.len() as u32) as usize]).collect();
        let placed =
            self.markers.iter().enumerate().filter(move |(index, it)| it.one_of.is_none() || chosen.contains(index));
        placed.map(|(_, marker)| marker)
    }

    /// A level from a format that has no layers.
    pub(super) fn plain(request: &LevelRequest, grid: Grid, start: Option<IVec2>) -> Self {
        let unused =
            |(flag, _)| format!("{}: {flag} is ignored, because only Tiled and LDtk maps have layers", request.level);
        let mut warnings: Vec<String> = request.walls.flags().map(unused).collect();
        warnings.dedup();
        Self { start: start.map(Grid::centre), warnings, ..Self::bare(request.level, grid) }
    }

    pub(super) fn from_text_map(request: &LevelRequest, text: &str) -> Result<Self, InputError> {
        let TextMap { grid, start, chests } = TextMap::parse(request.level, text)?;
        Ok(Self { chests: chests.into_iter().map(Grid::centre).collect(), ..Self::plain(request, grid, start) })
    }
}

impl<'a> LevelRequest<'a> {
    /// By the usual rules, with no kinds to place.
    pub(crate) fn new(level: &'a str, seed: u32) -> Self {
        Self { level, walls: default(), markers: true, exact_shapes: false, seed, kinds: Vec::new() }
    }

    #[cfg(test)]
    pub(super) fn named(level: &'a str) -> Self {
        Self { kinds: vec!["shambler", "crab", "sentry", "hound", "bat"], ..Self::new(level, 1) }
    }
}
